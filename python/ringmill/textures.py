"""Textures and samplers, which are arguments of your Metal kernels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from ringmill import _core
from ringmill._libraries import Array, DType, Shape

Choice = TypeVar("Choice")


@dataclass(frozen=True, eq=False)
class Texture:
    """An array as a texture, which a kernel reads and writes in place. A bare array serves too, as Texture(array).

    Its axes are (height, width), after any depth or layers. A last axis of 1, 2 or 4 channels may follow. `format` is
    Metal's name for the pixels, such as "bgra8unorm". By default integers of 8 or 16 bits are normalised if the kernel
    takes floats.
    """

    array: Array
    format: str | None = None

    def _described(
        self, what: str, spelling: str, dimensions: int, dtype: DType, shape: Shape
    ) -> tuple[str, list[int]]:
        """Its format and its size, for a parameter of that type."""
        if len(shape) not in (dimensions, dimensions + 1):
            raise ValueError(f"{what} needs {dimensions} axes, and one more for channels, not the shape {shape}")
        channels = {1: "r", 2: "rg", 4: "rgba"}.get(count := shape[-1] if len(shape) > dimensions else 1)
        if channels is None:
            raise ValueError(f"{what} needs 1, 2 or 4 channels, not {count}: Metal has no other pixels")
        if dtype.kind not in "uif" or dtype.itemsize > 4 or not dtype.isnative:
            raise TypeError(f"{what} needs numbers of 8, 16 or 32 bits, not {dtype}")
        takes_integers = dtype.itemsize == 4 or re.search(r"< *(unsigned|u?(int|short))", spelling)
        endings = {"u": ("unorm", "uint"), "i": ("snorm", "sint"), "f": ("float", "float")}[dtype.kind]
        stem = f"{channels}{8 * dtype.itemsize}"
        name = self.format.lower() if self.format else stem + endings[bool(takes_integers)]
        if name.replace("bgra", "rgba").removesuffix("_srgb") not in [stem + ending for ending in endings]:
            raise TypeError(f"{what}: {self.format} is not a format for {count} channels of {dtype}")
        return name, [*reversed(shape[:dimensions]), 1, 1][:3]


def _chosen(choices: dict[str, Choice], name: str, what: str) -> Choice:
    if name not in choices:
        raise ValueError(f"a sampler's {what} is one of {', '.join(choices)}, not {name!r}")
    return choices[name]


class Sampler:
    """How a kernel samples a texture, by Metal's names. `address` is one mode, or those of x, y and z.

    >>> blurry = Sampler("linear", "repeat")
    """

    def __init__(
        self,
        filter: str = "nearest",  # noqa: A002
        address: str | Sequence[str] = "clamp_to_edge",
        *,
        normalized: bool = True,
        border: str = "transparent_black",
    ) -> None:
        modes = [address] if isinstance(address, str) else list(address)
        if not 1 <= len(modes) <= 3:
            raise ValueError(f"a sampler has one to three address modes, not {len(modes)}")
        self._native = _core.Sampler(
            _chosen(dict(_core.Filter.__members__), filter, "filter"),
            [_chosen(dict(_core.Address.__members__), mode, "address") for mode in [*modes, modes[-1], modes[-1]][:3]],
            normalized,
            _chosen(dict(_core.Border.__members__), border, "border"),
        )
