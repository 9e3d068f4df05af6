"""One call's arrays: where it runs, how they get there, and how the result comes back."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ringmill import _core
from ringmill._devices import DeviceName, place_named
from ringmill._libraries import Array, DType, Shape, as_numpy, gpu_library, in_library_of, is_foreign


def whole_numbers(x: Array) -> Array:
    """A host array of an integer type, or of Python's integers."""
    x = as_numpy(x)
    if x.dtype.kind in "iu":
        return x
    if x.dtype != object:
        raise TypeError(f"expected integers, not an array of {x.dtype}")
    try:
        return np.array([operator.index(each) for each in x.flat], dtype=object).reshape(x.shape)
    except TypeError as error:
        raise TypeError(f"expected integers, in rows of one length: {error}") from None


def residues(x: Array, modulus: int, dtype: DType) -> Array:
    """Host integers of any type as words. An unsigned word stands for its residue already."""
    x = whole_numbers(x)
    if x.dtype.kind == "u" and x.dtype.itemsize <= dtype.itemsize:
        return x.astype(dtype, copy=False)
    if x.dtype.kind == "i":
        sizes = np.abs(x.astype(np.int64)).astype(np.uint64) % np.uint64(modulus)
        return np.where((x < 0) & (sizes != 0), np.uint64(modulus) - sizes, sizes).astype(dtype)
    return np.asarray(x % (modulus if x.dtype == object else np.uint64(modulus))).astype(dtype)


Result = TypeVar("Result")


class Items(NamedTuple):
    """How an array is a batch: each item's elements, their degree, and whether the items are columns."""

    length: int
    degree: int = 1
    row_major: bool = False

    def arrange(self, words: _core.Array) -> _core.Array:
        if self.row_major or self.degree != 1:
            words.arrange(self.row_major, self.degree)
        return words


#: Host arrays of up to so many bytes in all are never cut into parts.
SMALL_BYTES = 1 << 18


class Call:
    """It runs where its arrays are, if one is on a GPU, and else on the named device. Its result is like the first."""

    __slots__ = ("like", "library", "place", "stream", "is_direct", "shape", "dtype", "result", "written", "out")

    def __init__(self, device: DeviceName, *arrays: Array) -> None:
        self.like: Array = arrays[0] if arrays else None
        self.library = None
        for x in arrays:
            self.library = gpu_library(x)
            if self.library:
                self.like = x
                break
        self.place = self.library.place(self.like) if self.library else place_named(device)
        if (
            self.library
            and device is not None
            and place_named(device).id != self.place.id
            and device not in ("auto", "cuda")
        ):
            raise ValueError(f"the array is on {self.place.id}, but the device is {device}: move the array")
        self.stream = self.place.stream
        self.is_direct = self.place.id.startswith("cpu")

    def on_gpu(self, x: Array) -> bool:
        library = self.library if x is self.like else gpu_library(x)
        if library is not None and library is not self.library:
            raise TypeError("the GPU arrays of one call must be of one library")
        return library is not None

    def type_of(self, x: Array) -> DType:
        return self.library.dtype(x) if self.library and self.on_gpu(x) else np.dtype(x.dtype)

    def words(self, x: Array, modulus: int, dtype: DType) -> Array:
        """As an array of a field's words. One on a GPU is not converted."""
        if not (self.library and self.on_gpu(x)):
            return residues(x, modulus, dtype)
        if (found := self.library.dtype(x)) != dtype:
            raise TypeError(f"an array on a GPU must be of {dtype} for the modulus {modulus}, not {found}")
        return x

    def moveaxis(self, x: Array, source: int, destination: int) -> Array:
        if self.library and self.on_gpu(x):
            return self.library.moveaxis(x, source, destination)
        return np.moveaxis(as_numpy(x), source, destination)

    def broadcast(self, x: Array, shape: Shape) -> Array:
        if tuple(x.shape) == shape:
            return x
        return self.library.broadcast(x, shape) if self.library and self.on_gpu(x) else np.broadcast_to(x, shape)

    def read(self, x: Array) -> _core.Array:
        """The device's view of an array, or its copy."""
        if self.library and self.on_gpu(x):
            return self.stream.view(self.library.capsule(self.library.contiguous(x)))
        x = np.require(x, requirements=["C", "A"])
        return self.stream.view(x) if self.is_direct else self.stream.upload(x)

    def keep(self, x: Array) -> _core.Array:
        """As `read`, for an array that is needed after the call. One in host memory is always copied."""
        if self.library and self.on_gpu(x):
            return self.read(x)
        return self.stream.keep(np.require(x, requirements=["C", "A"]))

    def read_for_every_part(self, x: Array, out: Array) -> _core.Array:
        """As `read`, for an operand that `map` must not change when it writes an earlier part of `out`."""
        is_in_the_way = self.library is None and out is not None and np.may_share_memory(x, as_numpy(out))
        return self.read(x.copy() if is_in_the_way else x)

    def reduce(self, work: Callable[..., Result], join: Callable[[Result, Result], Result], *arrays: Array) -> Result:
        """work(*arrays). Host arrays for which the device has no room are halved along their first axis."""
        try:
            return work(*arrays)
        except _core.OutOfMemory:
            if self.library or len(arrays[0]) < 2:
                raise
        half = len(arrays[0]) // 2
        first, second = [x[:half] for x in arrays], [x[half:] for x in arrays]
        return join(self.reduce(work, join, *first), self.reduce(work, join, *second))

    def deliver(self, result: Array, out: Array) -> Array:
        """Returns a result that is in host memory as `finish` would."""
        result = as_numpy(result)
        self.host_result(result.shape, result.dtype, out)[...] = result
        return self.finish()

    def check_out(self, out: Array, shape: Shape, dtype: DType) -> Array:
        if self.on_gpu(out) != bool(self.library):
            raise TypeError("out must be where the input is: both in host memory, or both on a GPU")
        if (
            self.library
            and not self.library.is_mutable
            or not (self.library or hasattr(out, "__setitem__") and hasattr(out, "dtype"))
        ):
            raise TypeError(f"out must be an array that can be written, not {type(out).__name__}")
        target = out if self.library else as_numpy(out)
        if self.type_of(target) != dtype:
            raise TypeError(f"out must be of {dtype}, not {self.type_of(target)}")
        if tuple(target.shape) != shape:
            raise ValueError(f"out must have the shape {shape}, not {tuple(target.shape)}")
        if not self.library and not target.flags.writeable:
            raise ValueError("out is read-only")
        return target

    def host_result(self, shape: Shape, dtype: DType, out: Array) -> Array:
        """The array that `finish` returns, for the caller to fill."""
        target = None if out is None else self.check_out(out, shape, dtype)
        usable = target is not None and target.flags.c_contiguous and target.flags.aligned
        self.result: Array = target if usable else np.empty(shape, dtype)
        self.out: Array = None if out is None else (out, target)
        self.dtype = dtype
        self.written: Any = None
        return self.result

    def write(self, shape: Shape, dtype: DType, out: Array = None) -> _core.Array:
        """The memory for the result, which `finish` returns."""
        library = self.library
        if library is None:
            self.host_result(shape, dtype, out)
        else:
            self.shape, self.dtype, self.out = shape, dtype, out
            target = None if out is None else self.check_out(out, shape, dtype)
            if library.is_mutable:
                self.result = library.empty(self.like, shape, dtype) if target is None else library.contiguous(target)
                return self.stream.view(library.capsule(self.result))
        if self.is_direct:
            return self.stream.view(self.result)
        memory = self.written = self.stream.allocate(math.prod(shape), dtype.itemsize, dtype.kind == "i", bool(library))
        return memory

    def map(
        self,
        run: Callable[..., None],
        inputs: Sequence[tuple[Array, Items]],
        shape: Shape,
        dtype: DType,
        items: Items,
        out: Array,
    ) -> Array:
        """The result of run(stream, *inputs, result), which makes each item from the same item of each input.

        Host arrays go in parts, so that they fit a GPU and Ctrl-C is seen.
        """
        if self.library or sum(x.nbytes for x, _ in inputs) + math.prod(shape) * dtype.itemsize <= SMALL_BYTES:
            given = [each.arrange(self.read(x)) for x, each in inputs]
            result = items.arrange(self.write(shape, dtype, out))
            if 0 not in shape:
                run(self.stream, *given, result)
            return self.finish()
        whole = self.host_result(shape, dtype, out)
        batches = [(_apart_or_same(np.require(x, requirements=["C", "A"]), whole), *each) for x, each in inputs]
        self.stream.map(batches, (whole, *items), lambda stream, parts: run(stream, *parts))
        return self.finish()

    def finish(self) -> Array:
        if self.library is None:
            return self._finish_on_host()
        if not self.library.is_mutable:
            self.stream.synchronize()
            return in_library_of(self.like, self.written.lend(self.shape, self.like.__dlpack_device__()[1]), self.dtype)
        if self.out is None or self.out is self.result:
            return self.result
        self.out[...] = self.result
        return self.out

    def restore(self, x: Array) -> Array:
        """A result in host memory, in the library of the first array."""
        return in_library_of(self.like, x, self.dtype) if not self.library and is_foreign(self.like) else x

    def _finish_on_host(self) -> Any:
        if self.written is not None:
            self.stream.download(self.result, self.written)
        if self.out is None:
            return self.restore(self.result)
        given, target = self.out
        if target is not self.result:
            target[...] = self.result
        return given


def _apart_or_same(x: Array, result: Array) -> Array:
    """A copy of an input that one part's result could overwrite before a later part has read it."""
    is_same = (x.ctypes.data, x.shape, x.itemsize) == (result.ctypes.data, result.shape, result.itemsize)
    return x.copy() if np.may_share_memory(x, result) and not is_same else x


def to_host(x: Array) -> Array:
    """A copy of an array that is on a GPU, and any other as it is."""
    if gpu_library(x) is None:
        return x
    call = Call(None, x)
    copy = np.empty(tuple(x.shape), call.type_of(x))
    call.stream.download(copy, call.read(x))
    return copy
