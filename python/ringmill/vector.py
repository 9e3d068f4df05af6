"""Arithmetic on arrays, element by element. Operands broadcast, as NumPy's do.

`field` may be a list of primes, which run along the second-last axis.
With `montgomery`, x is held as x R, where R is 2^32 or 2^64 as the words are.

>>> multiply([1, 2, 3], 6, 17).tolist()
[6, 12, 1]
"""

import functools
import operator
from typing import cast

import numpy as np

from ringmill import _core, _rns
from ringmill._batches import Batch, Operand, coefficient_axis, field_for, native_extension, point_of, split_shape
from ringmill._call import Call, Items
from ringmill._devices import DeviceName, open_device
from ringmill._libraries import Array
from ringmill._rows import Fields, Primes, broadcast_shape, shape_of
from ringmill.fields import Extension, Field, FieldLike, prime_field
from ringmill.transforms import plan_cache

__all__ = ["add", "dot", "evaluate", "invert", "multiply", "powers", "subtract", "sum"]


@plan_cache
def _plan(device: str, field: Field | Extension, montgomery: bool) -> _core.VectorOps:
    return _core.VectorOps(open_device(device), native_extension(field), bool(montgomery))


def _apply(
    name: str,
    arrays: list[Array],
    field: Fields,
    montgomery: bool,
    out: Array,
    device: DeviceName,
    reduces: bool = False,
) -> Array:
    if (primes := Primes.of(field)).is_list:
        return _rns.apply(name, arrays, primes, montgomery, out, device)
    field = cast(FieldLike, field)
    call = Call(device, *arrays)
    base = prime_field(field)
    words = [call.words(x, base.modulus, base.dtype) for x in arrays]
    shapes, degrees = zip(*(split_shape(tuple(x.shape), field) for x in words), strict=True)
    common = broadcast_shape(*shapes)
    words = [
        call.broadcast(x, common + tuple(x.shape[len(shape) :])) if shape or reduces else x
        for x, shape in zip(words, shapes, strict=True)
    ]
    operation = getattr(_plan(call.place.id, field_for(field, None), montgomery), name)
    last = coefficient_axis(field, None, *degrees)

    def whole(i: int) -> Operand:
        if call.on_gpu(words[i]):
            return Items(1, degrees[i]).arrange(call.read(words[i]))
        coefficients: list[int] = words[i].reshape(-1).tolist()
        return coefficients

    def reduced(*some: Array, into: Array = None) -> Array:
        operands = [Items(1, degree).arrange(call.read(x)) for x, degree in zip(some, degrees, strict=True)]
        operation(call.stream, *operands, Items(1, max(degrees)).arrange(call.write(last, base.dtype, into)))
        return call.finish()

    if reduces and call.library:
        return reduced(*words, into=out)
    if reduces:
        rows = [x.reshape(-1, degree) for x, degree in zip(words, degrees, strict=True)]
        return call.deliver(call.reduce(reduced, functools.partial(add, field=base, device=device), *rows), out)

    # An operand of one element is the same for every part.
    single = {i: whole(i) for i, shape in enumerate(shapes) if not shape}
    vectors = [(x, Items(1, degrees[i])) for i, x in enumerate(words) if i not in single]

    def run(stream: _core.Stream, *parts: _core.Array) -> None:
        rest = iter(parts)
        operation(stream, *(single[i] if i in single else next(rest) for i in range(len(words) + 1)))

    return call.map(run, vectors, common + last, base.dtype, Items(1, max(degrees)), out)


def add(a: Array, b: Array, field: Fields, *, out: Array = None, device: DeviceName = None) -> Array:
    """a + b."""
    return _apply("add", [a, b], field, False, out, device)


def subtract(a: Array, b: Array, field: Fields, *, out: Array = None, device: DeviceName = None) -> Array:
    """a - b."""
    return _apply("subtract", [a, b], field, False, out, device)


def multiply(
    a: Array, b: Array, field: Fields, *, montgomery: bool = False, out: Array = None, device: DeviceName = None
) -> Array:
    """a b."""
    return _apply("multiply", [a, b], field, montgomery, out, device)


def invert(a: Array, field: Fields, *, montgomery: bool = False, out: Array = None, device: DeviceName = None) -> Array:
    """1 / a, and 0 for 0."""
    return _apply("invert", [a], field, montgomery, out, device)


def sum(a: Array, field: Fields, *, axis: int | None = None, out: Array = None, device: DeviceName = None) -> Array:
    """The sum along an axis. The default is all of them, or with a list of primes the last.

    >>> sum([[1, 2], [9, 9]], 17, axis=1).tolist()
    [3, 1]
    """
    if (primes := Primes.of(field)).is_list:
        return _rns.sum_along(a, primes, -1 if axis is None else axis, out, device)
    if axis is None:
        return _apply("sum", [a], field, False, out, device, reduces=True)
    shape = shape_of(Call(device, a), a)
    elements = split_shape(shape, cast(FieldLike, field))[0]
    if -len(elements) <= operator.index(axis) < len(elements) and elements[axis] == 0:
        at = axis % len(elements)
        zeros = np.zeros(shape[:at] + shape[at + 1 :], primes.dtype)
        return add(zeros, zeros, field, out=out, device=device)
    return evaluate(a, [1] if isinstance(field, Extension) else 1, field, axis=axis, out=out, device=device)


def dot(
    a: Array,
    b: Array,
    field: Fields,
    *,
    montgomery: bool = False,
    axis: int | None = None,
    out: Array = None,
    device: DeviceName = None,
) -> Array:
    """The sum of the products, along an axis as in `sum`."""
    if axis is None and not Primes.of(field).is_list:
        return _apply("dot", [a, b], field, montgomery, out, device, reduces=True)
    return sum(multiply(a, b, field, montgomery=montgomery, device=device), field, axis=axis, out=out, device=device)


def powers(
    base: Array, count: int, field: Fields, *, montgomery: bool = False, out: Array = None, device: DeviceName = None
) -> Array:
    """base^i for i below `count`. The result is where the base or `out` is.

    With a list of primes, the base is one number, or has a last axis with one for each prime.

    >>> powers(3, 5, 17).tolist()
    [1, 3, 9, 10, 13]
    """
    if count < 0:
        raise ValueError(f"powers: the count is {count}")
    if (primes := Primes.of(field)).is_list:
        return _rns.powers(base, count, primes, montgomery, out, device)
    field = cast(FieldLike, field)
    call = Call(device, base, out)
    operand, degree = point_of(call, base, prime_field(field))
    result = call.write((count, *coefficient_axis(field, degree)), prime_field(field).dtype, out)
    result.arrange(False, degree or 1)
    if count:
        _plan(call.place.id, field_for(field, degree), montgomery).powers(call.stream, operand, result)
    return call.finish()


def evaluate(
    coefficients: Array,
    point: Array,
    field: Fields,
    *,
    montgomery: bool = False,
    axis: int = -1,
    out: Array = None,
    device: DeviceName = None,
) -> Array:
    """As ringmill.evaluate, for polynomials of any length that are given by their coefficients, the lowest first.

    >>> int(evaluate([1, 2, 3], 10, 65537))
    321
    """
    call = Call(device, coefficients, point)
    if (primes := Primes.of(field)).is_list:
        shape = primes.shape_for(shape_of(call, coefficients))
        if axis not in (-1, len(shape) - 1):
            raise ValueError(f"evaluate: with a list of primes, the axis is the last, not {axis}")
        weights = powers(point, shape[-1], field, montgomery=montgomery, device=device)
        return dot(coefficients, weights, field, montgomery=montgomery, out=out, device=device)
    field = cast(FieldLike, field)
    batch = Batch(call, coefficients, field, axis)
    operand, degree = point_of(call, point, batch.base)
    if batch.length == 0:
        raise ValueError("evaluate: a polynomial has at least one coefficient")
    plan = _plan(call.place.id, field_for(field, degree), montgomery)
    last = coefficient_axis(field, degree, batch.degree)
    return batch.reduce(
        lambda stream, some, result: plan.evaluate(stream, some, batch.length, operand, result), last, out
    )
