"""Your own kernels, in Metal, CUDA C++ or OpenCL C."""

import functools
import math
import operator
import os
import re
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from ringmill import _core
from ringmill._call import Call
from ringmill._devices import DeviceName, open_device, place_named
from ringmill._libraries import Array, DType, Shape, as_numpy, gpu_library, is_foreign
from ringmill.fields import Field, prime_field

Extent = int | Sequence[int]

TYPES = {
    "half": "f2",
    "float": "f4",
    "double": "f8",
    "bool": "b1",
    "char": "i1",
    "short": "i2",
    "int": "i4",
    "long": "i8",
    "size_t": "u8",
    "ptrdiff_t": "i8",
    "intptr_t": "i8",
}
WIDEST = 64
QUALIFIERS = r"\b(const|volatile|_*(restrict|global|constant)_*|device)\b|(metal|std) *:: *|packed_|atomic_?|[*&<>]"


def _type_in(spelling: str, fields: Mapping[str, Field | str | int]) -> DType | None:
    """The type of a parameter's scalars, or None if it is one of the source's own."""
    words = re.sub(rf"{QUALIFIERS}|\b(vec|matrix) *<|,[^>]*", " ", spelling).split()
    names = [word for word in words if word not in ("signed", "unsigned")] or ["int"]
    name = names[0] if len(names) == 1 else next((word for word in names if word != "int"), "int")
    if sized := re.fullmatch(r"(u?int\d+)_t", name):
        return np.dtype(sized[1])
    if name.endswith("_word") and name[:-5] in fields:
        return prime_field(fields[name[:-5]]).dtype
    found = re.fullmatch(r"(u)?([a-z_]+?)(long)?(\d+(x\d)?)?", name)
    if not found or found[2] not in TYPES:
        return None
    return np.dtype(TYPES[found[2]].replace("i", "u") if found[1] or "unsigned" in words else TYPES[found[2]])


class Parameter:
    """What a kernel's parameter takes."""

    def __init__(self, what: str, spelling: str, language: str, fields: Mapping[str, Field | str | int]) -> None:
        self.what, self.spelling = what, spelling
        self.dtype = _type_in(spelling, {field.name: field.name for field in _core.Field.named()} | dict(fields))
        self.is_written = not re.search(r"\b(const|_*constant)\b", spelling.partition("*")[0])
        has_three = self.dtype is not None and re.search(r"[a-z]3\b|, *3 *>", spelling)
        self.is_padded = has_three and language != "cuda" and "packed_" not in spelling
        # NumPy aligns to 16 bytes, which is too little for wider vectors, and for structs that may hold them.
        self.may_be_wide = self.dtype is None or bool(re.search(r"(long|double)[34]|[a-z](8|16)\b|vec *<", spelling))

    def check(self, dtype: DType, shape: Shape) -> None:
        if dtype.hasobject or not dtype.isnative or (self.dtype is not None and dtype != self.dtype):
            raise TypeError(f"{self.what} is {self.spelling}, but was given {dtype}")
        if self.is_padded and (math.prod(shape) % 4 or shape[-1] == 3):
            raise ValueError(f"{self.what} is {self.spelling}, whose vectors take four places each, unless packed")


def _aligned(x: Array) -> Array:
    """It, or a copy, at a multiple of the widest vector."""
    if x.ctypes.data % WIDEST == 0:
        return x
    room = np.empty(x.nbytes + WIDEST, np.uint8)
    copy = np.ndarray(x.shape, x.dtype, room, -room.ctypes.data % WIDEST)
    copy[...] = x
    return copy


def _constant(name: str, value: float) -> int | float:
    if isinstance(value, float | np.floating):
        return float(value)
    if not -(2**63) <= (whole := operator.index(value)) < 2**64:
        raise ValueError(f"the constant {name} = {value} does not fit 64 bits")
    return (whole + 2**63) % 2**64 - 2**63


def _extent(given: Extent, what: str) -> list[int]:
    sizes = [operator.index(size) for size in (given if isinstance(given, Sequence | np.ndarray) else [given])]
    if not 1 <= len(sizes) <= 3 or not all(0 <= size < 2**64 for size in sizes):
        raise ValueError(f"{what} is one to three sizes, not {given}")
    return [*sizes, 1, 1][:3]


class Kernel:
    """A kernel of a source, which is compiled now. Metal runs on CUDA and on the CPU too.

    `constants` are Metal's function constants. Each of `fields` can be included as <ringmill/NAME.h>.

    >>> scale = Kernel('''kernel void scale(device float* x, constant float& by, uint i [[thread_position_in_grid]]) {
    ...     x[i] *= by;
    ... }''', "scale")
    >>> x = np.arange(3, dtype=np.float32)
    >>> scale.run(x, np.float32(2), grid=3)
    >>> x.tolist()
    [0.0, 2.0, 4.0]
    """

    def __init__(
        self,
        source: str,
        name: str,
        language: Literal["metal", "cuda", "opencl"] = "metal",
        device: DeviceName = None,
        *,
        defines: Mapping[str, object] | None = None,
        include_folders: Sequence[str | os.PathLike[str]] = (),
        constants: Mapping[str, int | float] | None = None,
        fields: Mapping[str, Field | str | int] | None = None,
    ) -> None:
        if language not in _core.Language.__members__:
            raise ValueError(f"the language is 'metal', 'cuda' or 'opencl', not {language!r}")
        options = _core.KernelOptions(
            _core.Language[language],
            "",
            {key: str(text) for key, text in (defines or {}).items()},
            list(include_folders),
            {key: _constant(key, value) for key, value in (constants or {}).items()},
            {key: prime_field(field)._native for key, field in (fields or {}).items()},
        )
        self.name, self._chosen = name, device
        self._on = functools.cache(lambda where: _core.Kernel(open_device(where), source, name, options))
        self._home = place_named(device or _core.Kernel.default_device(_core.Language[language])).id
        self._parameters = [
            Parameter(f"{name}'s {own}", spelling, language, fields or {})
            for own, spelling in self._on(self._home).parameters()
        ]

    def run(
        self, *arguments: Array, grid: Extent, group: Extent | None = None, threadgroup_bytes: Sequence[int] = ()
    ) -> None:
        """Runs exactly the threads of `grid`. Arguments are arrays, which are written in place, and NumPy scalars."""
        if len(arguments) != len(self._parameters):
            raise TypeError(f"{self.name} takes {len(self._parameters)} arguments, not {len(arguments)}")
        call = Call(self._chosen, *arguments) if any(map(gpu_library, arguments)) else Call(self._home)
        passing = Passing(call)
        given = [passing.add(parameter, x) for parameter, x in zip(self._parameters, arguments, strict=True)]
        passing.require_apart(self.name)
        threads, each = _extent(grid, "the grid"), None if group is None else _extent(group, "the group")
        self._on(call.place.id).launch(call.stream, threads, each, list(threadgroup_bytes), given)
        passing.finish()


class Passing:
    """A run's arrays. One that cannot be used where it is gets a copy, which is written back."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.seen: dict[int, tuple[Array, Array, _core.Array]] = {}
        self.written: set[int] = set()

    def add(self, parameter: Parameter, x: Array) -> _core.Array | tuple[bytes, _core.ValueKind]:
        call, key, what = self.call, id(x), parameter.what
        if not isinstance(x, np.ndarray | np.generic) and not is_foreign(x):
            raise TypeError(f"{what} needs an array or a NumPy scalar such as np.float32(1), not {type(x).__name__}")
        x = x if isinstance(x, np.generic) or call.on_gpu(x) else as_numpy(x)
        parameter.check(dtype := call.type_of(x), tuple(x.shape))
        if isinstance(x, np.generic):
            return x.tobytes(), {
                "i": _core.ValueKind.integer,
                "u": _core.ValueKind.integer,
                "f": _core.ValueKind.real,
            }.get(dtype.kind, _core.ValueKind.other)

        if parameter.is_written:
            if not (call.library and call.library.is_mutable if call.on_gpu(x) else x.flags.writeable):
                raise ValueError(f"{what} is not const, but its array is read-only")
            self.written.add(key)
        if key not in self.seen:
            whole = (
                call.library.contiguous(x)
                if call.library and call.on_gpu(x)
                else np.require(x, requirements=["C", "A"])
            )
            whole = _aligned(whole) if call.is_direct and parameter.may_be_wide else whole
            self.seen[key] = (x, whole, call.read(whole if call.on_gpu(x) else whole.reshape(-1).view(np.uint8)))
        return self.seen[key][2]

    def require_apart(self, kernel: str) -> None:
        """Copies of overlapping views would not see each other's writes."""
        on_host = {key: x for key, (x, _, _) in self.seen.items() if not self.call.on_gpu(x)}
        for key in self.written & on_host.keys():
            if any(other != key and np.shares_memory(x, on_host[key]) for other, x in on_host.items()):
                raise ValueError(f"{kernel} writes to an array that overlaps another: pass the same one, or a copy")

    def finish(self) -> None:
        call = self.call
        for x, whole, memory in map(self.seen.__getitem__, self.written):
            if not call.on_gpu(x) and not call.is_direct:
                call.stream.download(whole.reshape(-1).view(np.uint8), memory)
            if whole is not x:
                x[...] = whole
        if not (call.library and call.library.is_mutable):
            call.stream.synchronize()
