"""Cyclotomic rings modulo a prime, and the bare Ajtai hash. An element is a last axis of d coefficients."""

import functools
import math
import operator
from typing import Any, NamedTuple

import numpy as np

from ringmill import _core, vector
from ringmill._call import Call, Items, residues, to_host, whole_numbers
from ringmill._devices import DeviceName, open_device
from ringmill._libraries import Array, Shape
from ringmill.fields import Field, prime_field
from ringmill.transforms import plan_cache

DIGITS = [np.dtype(name) for name in ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8")]


def _digits(call: Call, x: Array, field: Field) -> Array:
    """On the host, integers of 64 bits or more take the narrowest type that holds them, or are reduced."""
    if not call.on_gpu(x):
        x = whole_numbers(x)
        if x.dtype in DIGITS[:6]:
            return x
        low, high = (int(x.min()), int(x.max())) if x.size else (0, 0)
        fitting = [dtype for dtype in DIGITS[:6] if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max]
        return x.astype(fitting[0]) if fitting else residues(x, field.modulus, field.dtype)
    if call.type_of(x) not in DIGITS:
        raise TypeError(f"digits on a GPU are integers of 8 to 64 bits, not {call.type_of(x)}")
    return x


def _leading(x: Array, last: Shape, what: str) -> Shape:
    shape = tuple(x.shape)
    if shape[len(shape) - len(last) :] != last:
        raise ValueError(f"the shape of {what} must end in {last}, but is {shape}")
    return shape[: len(shape) - len(last)]


def _checked_ring(degree: int, middle: int) -> tuple[int, int]:
    if middle not in (-1, 0, 1):
        raise ValueError(f"the middle term's coefficient is -1, 0 or 1, not {middle}")
    if not 0 < operator.index(degree) < 2**63:
        raise ValueError(f"a ring's degree cannot be {degree}")
    _plan("cpu", prime_field(3), int(degree), int(middle))
    return int(degree), int(middle)


def _seed(seed: bytes) -> Array:
    if not isinstance(seed, bytes | bytearray | memoryview):
        raise TypeError(f"a seed is bytes, not {type(seed).__name__}")
    return np.frombuffer(bytes(seed), np.uint8)


class AjtaiHash:
    """The Ajtai (Module-SIS) hash A s, for a key A of the shape (rank, L, d), which is copied. It checks no security.

    `middle` is as in Ring.

    >>> AjtaiHash([[[0, 1], [1, 0]]], 17).hash([[0, 1], [3, 0]]).tolist()  # X X + 3
    [[2, 0]]
    """

    def __init__(self, key: Array, modulus: Field | str | int, *, middle: int = 0, device: DeviceName = None) -> None:
        self._field, self._device = prime_field(modulus), device
        self._key = np.array(residues(to_host(key), self._field.modulus, self._field.dtype), order="C")
        if self._key.ndim != 3:
            raise ValueError(f"the key's shape must be (rank, L, d), not {self._key.shape}")
        if 0 in self._key.shape:
            raise ValueError(f"a key of the shape {self._key.shape} has no elements")
        self._middle = _checked_ring(self._key.shape[2], middle)[1]
        self._plans: dict[tuple[str, str], _core.AjtaiHash] = {}

    def __getstate__(self) -> dict[str, Any]:
        """The plans belong to this process's devices, and are made again."""
        return vars(self) | {"_plans": {}}

    def hash(self, digits: Array, *, out: Array = None) -> Array:
        """Messages of the shape (..., L, d) give hashes of the shape (..., rank, d)."""
        call = Call(self._device, digits)
        digits = _digits(call, digits, self._field)
        rank, columns, degree = self._key.shape
        messages = _leading(digits, (columns, degree), "the digits")
        dtype = call.type_of(digits)
        if (call.place.id, dtype.str) not in self._plans:
            made = _core.AjtaiHash(
                call.place.device, self._field._native, self._key, 8 * dtype.itemsize, dtype.kind == "i", self._middle
            )
            self._plans[call.place.id, dtype.str] = made
        run, given = self._plans[call.place.id, dtype.str].hash, [(digits, Items(columns * degree))]
        return call.map(run, given, (*messages, rank, degree), self._field.dtype, Items(rank * degree), out)


def sis_hash(
    key: Array,
    digits: Array,
    modulus: Field | str | int,
    *,
    middle: int = 0,
    out: Array = None,
    device: DeviceName = None,
) -> Array:
    """A key of the shape (rank, L, d) times digits of the shape (..., L, d), in the shape (..., rank, d).

    To use a key again, make an AjtaiHash.

    >>> sis_hash([[[0, 1]]], [[[0, 1]], [[2, 0]]], 17).tolist()
    [[[16, 0]], [[0, 2]]]
    """
    return AjtaiHash(key, modulus, middle=middle, device=device).hash(digits, out=out)


class Security(NamedTuple):
    """Estimates of log2 of the classical cost of an attack, under the infinity bound and under the Euclidean one."""

    infinity_bits: float
    euclidean_bits: float


def sis_security(
    modulus: Field | str | int,
    rows: int,
    columns: int,
    *,
    infinity_bound: float | None = None,
    euclidean_bound: float | None = None,
) -> Security:
    """The cost of finding a short nonzero z with A z = 0, in the core-SVP model. Sizes count integers, not elements.

    For the binding of a hash, z is the difference of two messages. A bound that is left out follows from the other.

    >>> int(sis_security(8380417, 1024, 2304, infinity_bound=350209).infinity_bits)  # ML-DSA-44
    123
    """
    if not all(0 < operator.index(size) < 2**64 for size in (rows, columns)):
        raise ValueError(f"security: a matrix cannot have {rows} rows and {columns} columns")
    q = prime_field(modulus).modulus if isinstance(modulus, Field | str) else modulus
    bounds = [None if bound is None else float(bound) for bound in (infinity_bound, euclidean_bound)]
    return Security(*_core.sis_security(float(q), int(rows), int(columns), *bounds))


class Norms(NamedTuple):
    """The norms of a vector whose coefficients are taken as integers between -q/2 and q/2."""

    infinity: int
    squared: int
    euclidean: float


@plan_cache
def _plan(device: str, field: Field, degree: int, middle: int) -> _core.Ring:
    return _core.Ring(open_device(device), field._native, degree, middle)


class Ring:
    """The cyclotomic ring Z_q[X]/(X^d + middle X^(d/2) + 1). For sums and differences, use ringmill.vector.

    With `middle` = 0, d is a power of two. With -1 it is 2^a 3^b and even, and with 1 it is 2 * 3^b, up to 1024.

    >>> ring = Ring(17, 2)
    >>> ring.multiply([1, 1], [1, 1]).tolist()
    [0, 2]
    """

    def __init__(self, modulus: Field | str | int, degree: int, *, middle: int = 0, device: DeviceName = None) -> None:
        self.field, self._device = prime_field(modulus), device
        self.degree, self.middle = _checked_ring(degree, middle)

    def _begin(self, *arrays: Array) -> tuple[Call, _core.Ring, list[Array]]:
        call = Call(self._device, *arrays)
        elements = [_digits(call, x, self.field) for x in arrays]
        for x in elements:
            _leading(x, (self.degree,), "ring elements")
        return call, _plan(call.place.id, self.field, self.degree, self.middle), elements

    def multiply(self, a: Array, b: Array, *, out: Array = None) -> Array:
        """Element by element. `a` may also be one element for all of `b`."""
        call, plan, (a, b) = self._begin(a, b)
        if a.ndim != 1 and a.shape != b.shape:
            raise ValueError(f"multiply: the shapes {tuple(a.shape)} and {tuple(b.shape)} differ")
        elements = Items(self.degree)
        if a.shape == b.shape:
            return call.map(
                plan.multiply, [(a, elements), (b, elements)], tuple(b.shape), self.field.dtype, elements, out
            )
        factor = call.read_for_every_part(a, out)
        return call.map(
            lambda stream, *parts: plan.multiply(stream, factor, *parts),
            [(b, elements)],
            tuple(b.shape),
            self.field.dtype,
            elements,
            out,
        )

    def combine(self, factors: Array, vectors: Array, *, out: Array = None) -> Array:
        """The sum over j of the element factors[j] times vectors[j]."""
        call, plan, (factors, vectors) = self._begin(factors, vectors)
        if factors.ndim != 2 or vectors.ndim < 2 or len(factors) != len(vectors) or 0 in vectors.shape:
            raise ValueError(
                f"combine: factors of the shape {tuple(factors.shape)} do not suit vectors of {tuple(vectors.shape)}"
            )

        def work(some: Array, of_these: Array, into: Array = None) -> Array:
            plan.combine(call.stream, call.read(some), call.read(of_these), call.write(shape, self.field.dtype, into))
            return call.finish()

        shape = tuple(vectors.shape[1:])
        if call.library:
            return work(factors, vectors, out)
        add = functools.partial(vector.add, field=self.field, device=self._device)
        return call.deliver(call.reduce(work, add, factors, vectors), out)

    def _places(self, plan: _core.Ring, bits: int) -> int:
        if not 1 <= bits <= 32:
            raise ValueError(f"a digit has from 1 to 32 bits, not {bits}")
        return plan.digit_count(bits)

    def decompose(self, x: Array, bits: int = 8, *, signed: bool = False, out: Array = None) -> Array:
        """Elements of the shape (..., d) as digits of (..., places, d), the lowest first.

        Signed digits are balanced. Those of one bit are -1, 0 and 1.
        """
        call = Call(self._device, x)
        x = call.words(x, self.field.modulus, self.field.dtype)
        plan = _plan(call.place.id, self.field, self.degree, self.middle)
        shape = (*_leading(x, (self.degree,), "ring elements"), self._places(plan, bits), self.degree)
        dtype = next(dtype for dtype in DIGITS if 8 * dtype.itemsize >= bits and (dtype.kind == "i") == bool(signed))
        given, made = [(x, Items(self.degree))], Items(shape[-2] * self.degree)
        return call.map(
            lambda stream, some, result: plan.decompose(stream, some, result, bits), given, shape, dtype, made, out
        )

    def recompose(self, digits: Array, bits: int = 8, *, out: Array = None) -> Array:
        """The reverse of `decompose`, for digits of any size."""
        call, plan, (digits,) = self._begin(digits)
        shape = (*_leading(digits, (self._places(plan, bits), self.degree), "the digits"), self.degree)
        given, made = [(digits, Items(digits.shape[-2] * self.degree))], Items(self.degree)
        return call.map(
            lambda stream, some, result: plan.recompose(stream, some, result, bits),
            given,
            shape,
            self.field.dtype,
            made,
            out,
        )

    def norms(self, x: Array) -> Norms:
        """Of all the coefficients together."""
        call, plan, (x,) = self._begin(x)

        def work(some: Array) -> Norms:
            infinity, low, high, top, euclidean = plan.norms(call.stream, call.read(some))
            return Norms(infinity, top << 128 | high << 64 | low, euclidean)

        def join(a: Norms, b: Norms) -> Norms:
            return Norms(max(a.infinity, b.infinity), a.squared + b.squared, math.sqrt(a.squared + b.squared))

        return call.reduce(work, join, x if call.library else x.reshape(-1, self.degree))

    def automorphism(self, x: Array, k: int, *, out: Array = None) -> Array:
        """Each element with X^k in place of X. k is coprime to the order of X, and -1 gives the conjugation.

        >>> Ring(17, 4).automorphism([1, 2, 3, 4], -1).tolist()
        [1, 13, 14, 15]
        """
        call, plan, (x,) = self._begin(x)
        order = self.degree * {-1: 6, 0: 4, 1: 3}[self.middle] // 2
        if math.gcd(exponent := operator.index(k) % order, order) != 1:
            raise ValueError(f"automorphism: the exponent {k} is not coprime to {order}, the order of X")
        run, elements = functools.partial(plan.automorphism, exponent), Items(self.degree)
        return call.map(run, [(x, elements)], tuple(x.shape), self.field.dtype, elements, out)

    def challenges(
        self, seed: bytes, count: int, *, ones: int, twos: int = 0, operator_norm: float | None = None
    ) -> Array:
        """Short elements from a seed, as a NumPy array of the shape (count, d).

        Each has `ones` coefficients that are 1 or -1, and `twos` that are 2 or -2. Its absolute value at every complex
        root of the ring's polynomial is at most `operator_norm`.

        >>> abs(Ring(17, 64).challenges(b"transcript", 3, ones=31, twos=10, operator_norm=15)).sum(axis=1).tolist()
        [51, 51, 51]
        """
        if not all(0 <= operator.index(each) <= 2**32 for each in (operator.index(count) * self.degree, ones, twos)):
            raise ValueError(f"challenges: there cannot be {count} of them, with {ones} ones and {twos} twos")
        drawn = np.empty((count, self.degree), np.int8)
        bound = None if operator_norm is None else float(operator_norm)
        _plan("cpu", self.field, self.degree, self.middle).challenges(_seed(seed), ones, twos, bound, drawn)
        return drawn

    def project(self, seed: bytes, x: Array, rows: int = 256, *, out: Array = None) -> Array:
        """All of x's coefficients times the ternary matrix of a seed, modulo q: a Johnson-Lindenstrauss projection."""
        if operator.index(rows) > _core.Ring.max_projection_rows:
            raise ValueError(f"projection: the matrix has at most {_core.Ring.max_projection_rows} rows, not {rows}")
        return self._project(seed, x, (rows,), False, out)

    def project_transposed(self, seed: bytes, weights: Array, elements: int, *, out: Array = None) -> Array:
        """The sum of that matrix's rows, each times its weight, in the shape (elements, d)."""
        return self._project(seed, weights, (elements, self.degree), True, out)

    def _project(self, seed: bytes, x: Array, shape: Shape, transposed: bool, out: Array) -> Array:
        if operator.index(shape[0]) < 0:
            raise ValueError(f"projection: the result cannot have the shape {shape}")
        call = Call(self._device, x)
        given = call.read(_digits(call, x, self.field))
        plan = _plan(call.place.id, self.field, self.degree, self.middle)
        plan.project(call.stream, _seed(seed), given, call.write(shape, self.field.dtype, out), transposed)
        return call.finish()
