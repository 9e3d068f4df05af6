"""Number-theoretic transforms (NTTs) and low-degree extension (LDE)."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import cast

from ringmill import _core
from ringmill._batches import Batch, Order, is_reversed
from ringmill._call import Call
from ringmill._devices import DeviceName, open_device
from ringmill._libraries import Array
from ringmill._rows import Fields, Primes, shape_of
from ringmill.fields import Extension, Field, FieldLike, log2_of, prime_field

Roots = int | Sequence[int] | None

plan_cache = functools.lru_cache(maxsize=128, typed=True)


def check_plan(field: Fields, shift: int | None, *orders: str) -> None:
    """Raises for the options that no length could suit. The rest are checked when a call gives the length."""
    if any(prime._residue(shift) == 0 for prime in Primes.of(field).fields):
        raise ValueError(f"a coset's shift cannot be {shift}, which is zero in the field")
    for order in orders:
        is_reversed(order)


@plan_cache
def _ntt_plan(
    device: str,
    primes: Primes,
    length: int,
    input_order: str,
    output_order: str,
    shift: int,
    root: int | tuple[int, ...] | None,
    negacyclic: bool,
    block: int | None,
) -> _core.Ntt:
    fields = primes.fields
    roots = () if root is None else root if isinstance(root, tuple) else (root,)
    if root is not None and len(roots) != len(fields):
        raise ValueError(f"ntt: there are {len(fields)} primes, but {len(roots)} roots")
    if len(fields) > 1 and not 0 <= operator.index(shift) < 2**64:
        raise ValueError(f"ntt: with a list of primes, the shift is from 1 to 2^64 - 1, not {shift}")
    if block == 1 and negacyclic and any(length >> field.two_adicity for field in fields):
        raise ValueError(f"ntt: a prime lacks the roots for a complete negacyclic NTT of the length {length}")
    return _core.Ntt(
        open_device(device),
        [field._native for field in fields],
        primes.is_list,
        log2_of(length, "ntt: the length"),
        is_reversed(input_order),
        is_reversed(output_order),
        operator.index(shift) % (fields[0].modulus if len(fields) == 1 else 2**64),
        [operator.index(each) % field.modulus for each, field in zip(roots, fields, strict=False)],
        bool(negacyclic),
        log2_of(1 if block is None else block, "ntt: the block"),
    )


def _hashable(root: Roots) -> int | tuple[int, ...] | None:
    if isinstance(root, Sequence) or bool(getattr(root, "ndim", None)):
        return tuple(map(operator.index, cast(Sequence[int], root)))
    return None if root is None else operator.index(root)


@plan_cache
def _extension_plan(
    device: str,
    field: Field,
    length: int,
    factor: int,
    input_order: str,
    output_order: str,
    shift: int | None,
    root: int | None,
    from_coefficients: bool,
) -> _core.LowDegreeExtension:
    return _core.LowDegreeExtension(
        open_device(device),
        field._native,
        log2_of(length, "extend: the length"),
        log2_of(factor, "extend: the factor"),
        is_reversed(input_order),
        is_reversed(output_order),
        field._residue(shift),
        field._residue(root),
        bool(from_coefficients),
    )


@plan_cache
def _reversal_plan(device: str, field: Field, length: int) -> _core.BitReversal:
    return _core.BitReversal(open_device(device), field._native, log2_of(length, "bit_reverse: the length"))


def ntt(
    x: Array,
    field: Fields,
    *,
    inverse: bool = False,
    input_order: Order = "natural",
    output_order: Order = "natural",
    shift: int = 1,
    root: Roots = None,
    negacyclic: bool = False,
    block: int | None = None,
    axis: int = -1,
    out: Array = None,
    device: DeviceName = None,
) -> Array:
    """The values f(shift w^i) of each polynomial f along an axis, or with `inverse` its coefficients.

    w has the axis's length n as its order, and is a power of `root`. With `negacyclic` the points are shift u^(2i+1),
    for u of order 2n. The orders describe `x` and the result, in either direction. `out` may be `x`.

    `field` may be a list of primes, which run along the second-last axis, and `root` is then a list too. With `block`,
    the NTT is incomplete, and leaves f's residues of so many coefficients. See Ntt.multiply for their products.

    >>> values = ntt([[1, 2, 3, 4], [0, 1, 0, -1]], 17, output_order="bit-reversed")
    >>> ntt(values, 17, inverse=True, input_order="bit-reversed").tolist()
    [[1, 2, 3, 4], [0, 1, 0, 16]]
    """
    call = Call(device, x)
    primes = Primes.of(field)
    options = (input_order, output_order, operator.index(shift), _hashable(root), negacyclic, block)
    if primes.is_list:
        shape = primes.shape_for(shape_of(call, x))
        if axis not in (-1, len(shape) - 1):
            raise ValueError(f"ntt: with a list of primes, the axis is the last, not {axis}")
        plan = _ntt_plan(call.place.id, primes, shape[-1], *options)
        run = plan.inverse_rows if inverse else plan.forward_rows
        return primes.map(call, run, [primes.words(call, x, shape)], shape, out)
    batch = Batch(call, x, field, axis)  # type: ignore[arg-type]
    plan = _ntt_plan(call.place.id, primes, batch.length, *options)
    return batch.map(plan.inverse if inverse else plan.forward, batch.length, out)


def extend(
    values: Array,
    field: FieldLike,
    factor: int,
    *,
    shift: int | None = None,
    input_order: Order = "natural",
    output_order: Order = "natural",
    root: int | None = None,
    from_coefficients: bool = False,
    coset: int | None = None,
    axis: int = -1,
    out: Array = None,
    device: DeviceName = None,
) -> Array:
    """From values on the subgroup of order n, those on shift * <W>, where W has the order n * factor.

    The shift is the field's generator by default. With `coset`, the result is only the n values on shift W^coset *
    <W^factor>.

    >>> extend([1, 16], 17, 2, shift=1).tolist()  # f(x) = x
    [1, 13, 16, 4]
    """
    call = Call(device, values)
    batch = Batch(call, values, field, axis)
    plan = _extension_plan(
        call.place.id, batch.base, batch.length, factor, input_order, output_order, shift, root, from_coefficients
    )
    if coset is None:
        return batch.map(plan.extend, batch.length * operator.index(factor), out)
    if not 0 <= operator.index(coset) < factor:
        raise ValueError(f"extend: there is no coset {coset} of {factor}")
    return batch.map(functools.partial(plan.extend_coset, coset), batch.length, out)


def bit_reverse(x: Array, field: FieldLike, *, axis: int = -1, out: Array = None, device: DeviceName = None) -> Array:
    """The bit-reversal permutation, which takes natural order to bit-reversed order and back.

    >>> bit_reverse(range(8), 17).tolist()
    [0, 4, 2, 6, 1, 5, 3, 7]
    """
    call = Call(device, x)
    batch = Batch(call, x, field, axis)
    return batch.map(_reversal_plan(call.place.id, batch.base, batch.length).apply, batch.length, out)


@dataclass(frozen=True)
class Ntt:
    """A plan for NTTs with the options of `ntt`, for use many times. The last 128 plans are kept either way.

    >>> plan = Ntt(17, shift=3)
    >>> plan.inverse(plan.forward([5, 6])).tolist()
    [5, 6]
    """

    field: Fields
    _: KW_ONLY
    input_order: Order = "natural"
    output_order: Order = "natural"
    shift: int = 1
    root: Roots = None
    negacyclic: bool = False
    block: int | None = None
    device: DeviceName = None

    def __post_init__(self) -> None:
        check_plan(self.field, self.shift, self.input_order, self.output_order)

    def forward(self, x: Array, *, axis: int = -1, out: Array = None) -> Array:
        return ntt(x, axis=axis, out=out, **vars(self))

    def inverse(self, x: Array, *, axis: int = -1, out: Array = None) -> Array:
        return ntt(x, inverse=True, axis=axis, out=out, **vars(self))

    def multiply(self, a: Array, b: Array, *, out: Array = None) -> Array:
        """The products of polynomials that `forward` has transformed along the last axis. The other axes broadcast.

        >>> plan = Ntt(5, negacyclic=True, block=2)
        >>> plan.inverse(plan.multiply(plan.forward([0, 0, 1, 0]), plan.forward([0, 0, 0, 1]))).tolist()  # X^5 = -X
        [0, 4, 0, 0]
        """
        if isinstance(self.field, Extension):
            raise TypeError("multiply: the polynomials must be over the base field")
        call, primes = Call(self.device, a, b), Primes.of(self.field)
        left, right = shape_of(call, a), shape_of(call, b)
        if left[-1:] != right[-1:]:
            raise ValueError(f"multiply: the last axes of {left} and {right} differ. To scale, use vector.multiply")
        shape = primes.shape_for(left, right)
        options = (self.input_order, self.output_order, self.shift, _hashable(self.root), self.negacyclic, self.block)
        plan = _ntt_plan(call.place.id, primes, shape[-1], *options)
        return primes.map(call, plan.multiply, [primes.words(call, x, shape) for x in (a, b)], shape, out)


@dataclass(frozen=True)
class LowDegreeExtension:
    """A plan for low-degree extensions (LDEs) with the options of `extend`, for use many times.

    >>> LowDegreeExtension(17, 2, shift=1).extend([1, 16], coset=1).tolist()
    [13, 4]
    """

    field: FieldLike
    factor: int
    _: KW_ONLY
    shift: int | None = None
    input_order: Order = "natural"
    output_order: Order = "natural"
    root: int | None = None
    from_coefficients: bool = False
    device: DeviceName = None

    def __post_init__(self) -> None:
        check_plan(prime_field(self.field), self.shift, self.input_order, self.output_order)
        log2_of(self.factor, "extend: the factor")

    def extend(self, values: Array, *, coset: int | None = None, axis: int = -1, out: Array = None) -> Array:
        return extend(values, coset=coset, axis=axis, out=out, **vars(self))
