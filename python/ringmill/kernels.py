"""Your own kernels, in Metal, CUDA C++ or OpenCL C."""

import functools
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from ringmill import _core
from ringmill._arguments import Parameter, Passing, arrays_in
from ringmill._call import Call
from ringmill._devices import DeviceName, open_device, place_named
from ringmill._libraries import Array, gpu_library
from ringmill.fields import Field, prime_field

Extent = int | Sequence[int]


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
    `linked_files` define functions that the source only declares.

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
        linked_files: Sequence[str | os.PathLike[str]] = (),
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
            list(linked_files),
        )
        self.name, self._chosen = name, device
        self._on = functools.cache(lambda where: _core.Kernel(open_device(where), source, name, options))
        self._home = place_named(device or _core.Kernel.default_device(_core.Language[language])).id
        self._parameters = [
            Parameter(f"{name}'s {own.name}", own, language, fields or {}) for own in self._on(self._home).parameters()
        ]

    def run(
        self, *arguments: Array, grid: Extent, group: Extent | None = None, threadgroup_bytes: Sequence[int] = ()
    ) -> None:
        """Runs exactly the threads of `grid`. Arguments are arrays, which are written in place, and NumPy scalars.

        Textures and then samplers follow the buffers. An argument buffer is a dict or a tuple of its members, with a
        list for an array of pointers or textures. None is a null pointer or a null texture.
        """
        if len(arguments) != len(self._parameters):
            raise TypeError(f"{self.name} takes {len(self._parameters)} arguments, not {len(arguments)}")
        arrays = arrays_in(arguments)
        call = Call(self._chosen, *arrays) if any(map(gpu_library, arrays)) else Call(self._home)
        passing = Passing(call)
        given = [passing.add(parameter, x) for parameter, x in zip(self._parameters, arguments, strict=True)]
        passing.require_apart(self.name)
        threads, each = _extent(grid, "the grid"), None if group is None else _extent(group, "the group")
        self._on(call.place.id).launch(call.stream, threads, each, list(threadgroup_bytes), given)
        passing.finish()
