"""What a kernel's parameters take, and how Python's objects become its arguments."""

import math
import re
from collections.abc import Mapping

import numpy as np

from ringmill import _core
from ringmill._call import Call, to_host
from ringmill._libraries import Array, DType, Shape, as_numpy, is_foreign
from ringmill.fields import Field, prime_field
from ringmill.textures import Sampler, Texture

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
    fields = {field.name: field.name for field in _core.Field.named()} | dict(fields)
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

    def __init__(self, what: str, own: _core.Parameter, language: str, fields: Mapping[str, Field | str | int]) -> None:
        spelling = own.type
        self.what, self.spelling, self.name, self.takes, self.dimensions = (
            what,
            spelling,
            own.name,
            own.takes,
            own.dimensions,
        )
        self.members = [
            Parameter(f"{what}.{each.name}" if own.takes == _core.Takes.members else what, each, language, fields)
            for each in own.members
        ]
        self.is_value = False  # Whether it is a member that is not a pointer.
        for member in self.members if own.takes == _core.Takes.members else []:
            member.is_value = not re.search(r"[*&]", member.spelling) and member.dtype is not None
        # An element's type is spelt as its array's.
        spelling = re.sub(r"^.*\barray *<(.*),[^,]*$", r"\1", spelling)
        self.dtype: DType | None = _type_in(spelling, fields)
        self.is_written = not re.search(r"\b(const|_*constant)\b", spelling.partition("*")[0])
        if own.takes == _core.Takes.texture:
            self.is_written = own.is_written_texture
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


def arrays_in(given: object) -> list[Array]:
    """The leaves of an argument."""
    if isinstance(given, Texture):
        return [given.array]
    if isinstance(given, Mapping | list | tuple):
        return [x for part in (given.values() if isinstance(given, Mapping) else given) for x in arrays_in(part)]
    return [] if given is None or isinstance(given, Sampler) else [given]


def _parts(parameter: Parameter, given: object) -> list[tuple[Parameter, Array]]:
    """A struct's members, by name or in order, or an array's elements."""
    what, members = parameter.what, parameter.members
    names = [member.name for member in members]
    if parameter.takes == _core.Takes.elements:
        if not isinstance(given, list | tuple):
            raise TypeError(f"{what} needs a list of its elements, not {type(given).__name__}")
        return [(members[0], each) for each in given]
    if isinstance(given, Mapping) and set(given) == set(names):
        return [(member, given[member.name]) for member in members]
    if isinstance(given, list | tuple) and len(given) == len(names):
        return list(zip(members, given, strict=True))
    raise TypeError(f"{what} needs a dict or a tuple of {', '.join(names)}")


class Passing:
    """A run's arrays. One that cannot be used where it is gets a copy, which is written back."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.seen: dict[int, tuple[Array, Array, _core.Array]] = {}
        self.written: set[int] = set()

    def add(self, parameter: Parameter, given: Array) -> _core.Argument:
        what = parameter.what
        if given is None:
            return _core.Argument.nothing()
        if parameter.takes == _core.Takes.sampler:
            if not isinstance(given, Sampler):
                raise TypeError(f"{what} needs a Sampler, not {type(given).__name__}")
            return _core.Argument.sampler(given._native)
        if parameter.takes == _core.Takes.texture:
            texture = given if isinstance(given, Texture) else Texture(given)
            x = self._as_array(what, texture.array)
            described = texture._described(
                what, parameter.spelling, parameter.dimensions, self.call.type_of(x), tuple(x.shape)
            )
            return _core.Argument.texture(self._memory(parameter, id(texture.array), x), *described)
        if parameter.takes != _core.Takes.data:
            return _core.Argument.of([self.add(*pair) for pair in _parts(parameter, given)])

        x = self._as_array(what, given)
        parameter.check(dtype := self.call.type_of(x), tuple(x.shape))
        if isinstance(x, np.generic):
            kinds = {"i": _core.ValueKind.integer, "u": _core.ValueKind.integer, "f": _core.ValueKind.real}
            return _core.Argument.value(x.tobytes(), kinds.get(dtype.kind, _core.ValueKind.other))
        if parameter.is_value:
            return _core.Argument.value(to_host(x).tobytes(), _core.ValueKind.other)
        return _core.Argument.buffer(self._memory(parameter, id(given), x))

    def _as_array(self, what: str, x: Array) -> Array:
        if not isinstance(x, np.ndarray | np.generic) and not is_foreign(x):
            raise TypeError(f"{what} needs an array or a NumPy scalar such as np.float32(1), not {type(x).__name__}")
        return x if isinstance(x, np.generic) or self.call.on_gpu(x) else as_numpy(x)

    def _memory(self, parameter: Parameter, key: int, x: Array) -> _core.Array:
        call, what = self.call, parameter.what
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
