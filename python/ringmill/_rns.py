"""The operations of ringmill.vector for a list of primes."""

import functools
import operator

import numpy as np

from ringmill import _core
from ringmill._call import Call, Items, whole_numbers
from ringmill._devices import DeviceName, open_device
from ringmill._libraries import Array
from ringmill._rows import Primes, broadcast_shape, shape_of
from ringmill.transforms import plan_cache


@plan_cache
def _plan(device: str, primes: Primes, montgomery: bool) -> _core.RnsOps:
    return _core.RnsOps(open_device(device), [field._native for field in primes.fields], bool(montgomery))


def apply(name: str, arrays: list[Array], primes: Primes, montgomery: bool, out: Array, device: DeviceName) -> Array:
    call = Call(device, *arrays)
    shape = primes.shape_for(*(shape_of(call, x) for x in arrays))
    run = functools.partial(getattr(_plan(call.place.id, primes, montgomery), name), shape[-1])
    return primes.map(call, run, [primes.words(call, x, shape) for x in arrays], shape, out)


def powers(base: Array, count: int, primes: Primes, montgomery: bool, out: Array, device: DeviceName) -> Array:
    """`base` is one number, or has a last axis with one for each prime."""
    call = Call(device, base, out)
    if not call.on_gpu(base):
        bases = broadcast_shape(shape_of(call, base), (len(primes.fields),))
        base = np.broadcast_to(whole_numbers(base), bases)
    shape = primes.shape_for((*base.shape, 1))
    run = functools.partial(_plan(call.place.id, primes, montgomery).powers, count)
    return primes.map(call, run, [primes.words(call, base[..., None], shape)], (*shape[:-1], count), out)


def sum_along(a: Array, primes: Primes, axis: int, out: Array, device: DeviceName) -> Array:
    call = Call(device, a)
    shape = primes.shape_for(shape_of(call, a))
    last = len(shape) - 1
    if not -len(shape) <= operator.index(axis) <= last or axis % len(shape) == last - 1:
        raise ValueError(f"sum: {axis} is no axis of the shape {shape}, or is that of the primes")
    if shape[axis] == 0:
        raise ValueError("sum: with a list of primes, the axis cannot be empty")
    words = primes.words(call, a, shape)
    is_moved = axis % len(shape) != last
    if is_moved:
        # From (terms, ..., primes, n) to (..., n, primes, terms).
        words = call.moveaxis(call.moveaxis(words, last, last - 1), axis % len(shape), last)
    count, length = len(primes.fields), words.shape[-1]
    run = functools.partial(_plan(call.place.id, primes, False).sum, length)
    given = [(words, Items(count * length))]
    sums = call.map(run, given, tuple(words.shape[:-1]), primes.dtype, Items(count), None if is_moved else out)
    if not is_moved:
        return sums
    return apply("add", [call.restore(call.moveaxis(sums, last - 1, last - 2)), 0], primes, False, out, device)
