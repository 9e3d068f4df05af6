"""Prime fields and their extensions."""

import functools
import operator
from typing import Any

import numpy as np

from ringmill import _core
from ringmill._libraries import DType


def _as_prime(name: Any) -> int:
    if not hasattr(name, "__index__"):
        raise TypeError(f"a field is a name or a prime, not {name!r}")
    return operator.index(name)


class Field:
    """The integers modulo an odd prime below 2^64, given as that or as "goldilocks", "babybear" or "koalabear".

    Wherever a field is asked for, its name or its prime does too.

    >>> field = Field("babybear")
    >>> field.modulus, field.generator, field.dtype
    (2013265921, 31, dtype('uint32'))
    """

    def __init__(self, name: str | int) -> None:
        self._native = _core.Field.parse(name if isinstance(name, str) else str(_as_prime(name)))
        self.name: str = self._native.name
        self.modulus: int = self._native.modulus
        self.generator: int = self._native.generator
        self.two_adicity: int = self._native.two_adicity
        self.dtype: DType = np.dtype(np.uint32 if self.modulus < 2**32 else np.uint64)

    def root_of_unity(self, order: int) -> int:
        """The default root whose order is this power of two."""
        return self._native.root_of_unity(log2_of(order, "a root's order"))

    def _residue(self, x: int | None) -> int | None:
        return None if x is None else operator.index(x) % self.modulus

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and other.modulus == self.modulus

    def __hash__(self) -> int:
        return self.modulus

    def __reduce__(self) -> tuple[Any, ...]:
        return Field, (self.modulus,)

    def __repr__(self) -> str:
        return f"Field({self.name!r})"


class Extension:
    """The field F[x]/(x^degree - constant), of degree 2 or 4. A named field has a standard one.

    Where one is given as the `field`, every array has one more axis at its end: the coefficients of an element, the
    lowest first. That axis has the length 1 for elements of the base field.

    >>> Extension("goldilocks")
    Extension('goldilocks', 2, 7)
    """

    def __init__(self, base: "Field | str | int", degree: int | None = None, constant: int | None = None) -> None:
        self.base = prime_field(base)
        if degree is None and constant is None:
            self._native = _core.Extension.standard(self.base._native)
        elif degree is None or constant is None or degree not in (2, 4):
            raise ValueError("an extension needs a degree of 2 or 4 and a constant, or neither")
        else:
            self._native = _core.Extension(self.base._native, degree, operator.index(constant) % self.base.modulus)
        self.degree: int = self._native.degree
        self.constant: int = self._native.constant

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Extension) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash((self.base, self.degree, self.constant))

    def __reduce__(self) -> tuple[Any, ...]:
        return Extension, (self.base, self.degree, self.constant)

    def __repr__(self) -> str:
        return f"Extension({self.base.name!r}, {self.degree}, {self.constant})"


FieldLike = Field | Extension | str | int

_named = functools.lru_cache(maxsize=256, typed=True)(Field)


def prime_field(field: FieldLike) -> Field:
    if isinstance(field, str | int):
        return _named(field)
    return (
        field if isinstance(field, Field) else field.base if isinstance(field, Extension) else _named(_as_prime(field))
    )


def log2_of(count: int, what: str) -> int:
    count = operator.index(count)
    if count < 1 or count & (count - 1):
        raise ValueError(f"{what} must be a power of two, not {count}")
    return count.bit_length() - 1
