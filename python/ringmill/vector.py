"""Arithmetic on arrays, element by element. Two operands have one shape, or one of them is an element with no axis.

With `montgomery`, x is held as x R, where R is 2^32 or 2^64 as the words are.

>>> multiply([1, 2, 3], 6, 17).tolist()
[6, 12, 1]
"""

from ringmill import _core
from ringmill._batches import Batch, Operand, coefficient_axis, field_for, native_extension, point_of, split_shape
from ringmill._call import Call
from ringmill._devices import DeviceName, open_device
from ringmill._libraries import Array, Shape
from ringmill.fields import Extension, Field, FieldLike, prime_field
from ringmill.transforms import plan_cache

__all__ = ["add", "dot", "evaluate", "invert", "multiply", "powers", "subtract", "sum"]


@plan_cache
def _plan(device: str, field: Field | Extension, montgomery: bool) -> _core.VectorOps:
    return _core.VectorOps(open_device(device), native_extension(field), bool(montgomery))


def _apply(
    name: str,
    arrays: list[Array],
    field: FieldLike,
    montgomery: bool,
    out: Array,
    device: DeviceName,
    reduces: bool = False,
) -> Array:
    call = Call(device, *arrays)
    base = prime_field(field)
    operands: list[Operand] = []
    shapes: set[Shape] = set()
    degrees = []
    for x in arrays:
        words = call.words(x, base.modulus, base.dtype)
        shape, degree = split_shape(tuple(words.shape), field)
        degrees.append(degree)
        if shape or reduces:
            shapes.add(shape)
        if shape or reduces or call.on_gpu(words):
            operands.append(given := call.read(words))
            given.arrange(False, degree)
        else:
            operands.append(words.reshape(-1).tolist())
    if len(shapes) > 1:
        raise ValueError(f"{name}: the shapes {' and '.join(map(str, sorted(shapes)))} differ")
    shape = shapes.pop() if shapes else ()
    result = call.write((() if reduces else shape) + coefficient_axis(field, None, *degrees), base.dtype, out)
    result.arrange(False, max(degrees))
    if reduces or 0 not in shape:
        getattr(_plan(call.place.id, field_for(field, None), montgomery), name)(call.stream, *operands, result)
    return call.finish()


def add(a: Array, b: Array, field: FieldLike, *, out: Array = None, device: DeviceName = None) -> Array:
    """a + b."""
    return _apply("add", [a, b], field, False, out, device)


def subtract(a: Array, b: Array, field: FieldLike, *, out: Array = None, device: DeviceName = None) -> Array:
    """a - b."""
    return _apply("subtract", [a, b], field, False, out, device)


def multiply(
    a: Array, b: Array, field: FieldLike, *, montgomery: bool = False, out: Array = None, device: DeviceName = None
) -> Array:
    """a b."""
    return _apply("multiply", [a, b], field, montgomery, out, device)


def invert(
    a: Array, field: FieldLike, *, montgomery: bool = False, out: Array = None, device: DeviceName = None
) -> Array:
    """1 / a, and 0 for 0."""
    return _apply("invert", [a], field, montgomery, out, device)


def sum(a: Array, field: FieldLike, *, out: Array = None, device: DeviceName = None) -> Array:
    """The sum of all elements."""
    return _apply("sum", [a], field, False, out, device, reduces=True)


def dot(
    a: Array, b: Array, field: FieldLike, *, montgomery: bool = False, out: Array = None, device: DeviceName = None
) -> Array:
    """The sum of all products."""
    return _apply("dot", [a, b], field, montgomery, out, device, reduces=True)


def powers(
    base: Array, count: int, field: FieldLike, *, montgomery: bool = False, out: Array = None, device: DeviceName = None
) -> Array:
    """base^i for i below `count`. The result is where the base or `out` is.

    >>> powers(3, 5, 17).tolist()
    [1, 3, 9, 10, 13]
    """
    if count < 0:
        raise ValueError(f"powers: the count is {count}")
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
    field: FieldLike,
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
    batch = Batch(call, coefficients, field, axis)
    operand, degree = point_of(call, point, batch.base)
    if batch.length == 0:
        raise ValueError("evaluate: a polynomial has at least one coefficient")
    last = coefficient_axis(field, degree, batch.degree)
    result = call.write(batch.others() + last, batch.base.dtype, out)
    result.arrange(False, *last or [1])
    if 0 not in batch.shape:
        _plan(call.place.id, field_for(field, degree), montgomery).evaluate(
            call.stream, batch.read(), batch.length, operand, result
        )
    return call.finish()
