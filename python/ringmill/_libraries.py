"""What differs between array libraries. None but NumPy is imported unless one of its arrays is given.

PyTorch and CuPy have a current stream and allocate in its order, so work is queued there and nothing waits. For any
other library with DLPack, such as JAX, work goes on the default stream, and a call waits for it.
"""

import functools
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from ringmill import _core
from ringmill._devices import DeviceAndStream, open_device

#: An array of any of these libraries. Where it is an input, lists and integers do too.
Array = Any
Shape = tuple[int, ...]
DType = np.dtype[Any]

DLPACK_CPU, DLPACK_CUDA, DLPACK_PINNED, DLPACK_MANAGED = 1, 2, 3, 13
LEGACY_STREAM, PER_THREAD_STREAM = 1, 2


@functools.lru_cache(maxsize=64)
def lasting_place(gpu: int, stream: int, thread: int = 0) -> DeviceAndStream:
    """On another library's CUDA stream. It is kept for its scratch memory."""
    device = open_device(f"cuda:{gpu}")
    return DeviceAndStream(device.info.id, device, _core.Stream.wrap(device, stream))


class Exchange:
    """A GPU's library that is known only by DLPack and the array API. Its arrays are never written."""

    is_mutable = False
    is_rocm = False  # Built for AMD's GPUs, which such a library also calls "cuda".

    def place(self, x: Array) -> DeviceAndStream:
        return lasting_place(x.__dlpack_device__()[1], LEGACY_STREAM)

    def dtype(self, x: Array) -> DType:
        dtype: DType = np.dtype(x.dtype)
        return dtype

    def contiguous(self, x: Array) -> Array:
        return x

    def capsule(self, x: Array) -> Any:
        return x.__dlpack__(stream=LEGACY_STREAM)

    def moveaxis(self, x: Array, source: int, destination: int) -> Array:
        return x.__array_namespace__().moveaxis(x, source, destination)

    def broadcast(self, x: Array, shape: Shape) -> Array:
        return x.__array_namespace__().broadcast_to(x, shape)

    def empty(self, like: Array, shape: Shape, dtype: DType) -> Array:
        raise NotImplementedError


class Torch(Exchange):
    is_mutable = True

    def __init__(self) -> None:
        self.torch = sys.modules["torch"]
        self.is_rocm = getattr(self.torch.version, "hip", None) is not None
        self.current_stream: Callable[[int], int] = getattr(
            self.torch._C, "_cuda_getCurrentRawStream", lambda gpu: self.torch.cuda.current_stream(gpu).cuda_stream
        )
        self.to_dlpack = self.torch.utils.dlpack.to_dlpack
        self.numpy_type = functools.cache(lambda dtype: np.dtype(str(dtype).removeprefix("torch.")))
        self.torch_type = functools.cache(lambda dtype: getattr(self.torch, dtype.name))

    def place(self, x: Array) -> DeviceAndStream:
        gpu = x.get_device()
        return lasting_place(gpu, self.current_stream(gpu))

    def dtype(self, x: Array) -> DType:
        return self.numpy_type(x.dtype)

    def contiguous(self, x: Array) -> Array:
        return x.contiguous()

    def capsule(self, x: Array) -> Any:
        return self.to_dlpack(x)

    def moveaxis(self, x: Array, source: int, destination: int) -> Array:
        return x.movedim(source, destination)

    def broadcast(self, x: Array, shape: Shape) -> Array:
        return x.expand(shape)

    def empty(self, like: Array, shape: Shape, dtype: DType) -> Array:
        return like.new_empty(shape, dtype=self.torch_type(dtype))


class CuPy(Exchange):
    is_mutable = True

    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]
        self.current_gpu = self.cupy.cuda.runtime.getDevice
        self.is_rocm = self.cupy.cuda.runtime.is_hip

    def place(self, x: Array) -> DeviceAndStream:
        gpu = x.data.device_id
        stream = self.cupy.cuda.get_current_stream(gpu).ptr
        # A per-thread stream has one handle in all threads.
        return lasting_place(gpu, stream, threading.get_ident() if stream == PER_THREAD_STREAM else 0)

    def contiguous(self, x: Array) -> Array:
        return x if x.flags.c_contiguous else x.copy(order="C")

    def capsule(self, x: Array) -> Any:
        return x.__dlpack__(stream=-1)

    def moveaxis(self, x: Array, source: int, destination: int) -> Array:
        return self.cupy.moveaxis(x, source, destination)

    def broadcast(self, x: Array, shape: Shape) -> Array:
        return self.cupy.broadcast_to(x, shape)

    def empty(self, like: Array, shape: Shape, dtype: DType) -> Array:
        if like.data.device_id == self.current_gpu():
            return self.cupy.ndarray(shape, dtype)
        with like.device:
            return self.cupy.ndarray(shape, dtype)


@functools.cache
def _library_of_type(kind: type) -> Exchange | None:
    homes = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if "numpy" in homes or not hasattr(kind, "__dlpack__"):
        return None
    name = "torch" if "torch" in homes else "cupy" if "cupy" in homes else ""
    return _library_named(name)


@functools.cache
def _library_named(name: str) -> Exchange:
    return {"torch": Torch, "cupy": CuPy, "": Exchange}[name]()


def gpu_library(x: Array) -> Exchange | None:
    """None for what is in host memory."""
    library = _library_of_type(type(x))  # type: ignore[arg-type]
    if library is None:
        return None
    if type(library) is CuPy or (type(library) is Torch and x.is_cuda):
        if library.is_rocm:
            raise TypeError("the array is on an AMD GPU, through ROCm: copy it to the host, and name an OpenCL device")
        return library
    memory = x.__dlpack_device__()[0]
    if memory in (DLPACK_CPU, DLPACK_PINNED):
        return None
    if memory not in (DLPACK_CUDA, DLPACK_MANAGED):
        raise TypeError(f"arrays must be in host memory or on a CUDA GPU, not on {x.device}")
    return library


def is_foreign(x: Array) -> bool:
    return _library_of_type(type(x)) is not None  # type: ignore[arg-type]


def is_torch(x: Array) -> bool:
    return type(_library_of_type(type(x))) is Torch  # type: ignore[arg-type]


def as_numpy(x: Array) -> Array:
    """A host array as NumPy's, with no copy. Lists keep their integers whole, where NumPy could make them floats."""
    if isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array has no value for its masked elements: use its filled()")
    if is_foreign(x):
        return x.detach().numpy() if is_torch(x) else np.from_dlpack(x)
    if isinstance(x, str | bytes):
        raise TypeError(f"expected an array or a list of integers, not {type(x).__name__}")
    return np.array(x, dtype=object) if isinstance(x, list | tuple | range | int) else np.asarray(x)


def in_library_of(like: Array, x: Any, dtype: DType) -> Array:
    """What has DLPack, as an array of the same library as `like`, or as it is if that library has no array API."""
    if is_torch(like):
        return sys.modules["torch"].from_dlpack(x)
    if not hasattr(like, "__array_namespace__"):
        return x
    result = like.__array_namespace__().from_dlpack(x)
    if np.dtype(result.dtype) != dtype:
        raise TypeError(f"the array's library has no {dtype}. For JAX, set jax_enable_x64")
    return result
