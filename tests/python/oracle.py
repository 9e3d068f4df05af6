"""Answers from SymPy and gmpy2, on arrays of Python's integers."""

import numpy as np
import sympy
from hypothesis import strategies as st

PRIMES = {"goldilocks": 2**64 - 2**32 + 1, "babybear": 2013265921, "koalabear": 2130706433}
EXTENSIONS = {"goldilocks": (2, 7), "babybear": (4, 11), "koalabear": (4, 3)}
X = sympy.Symbol("x")

fields = st.sampled_from([*PRIMES, 65537, 0x0FFFFFFFFFFC0001])
orders = st.sampled_from(["natural", "bit-reversed"])


def prime(field):
    return PRIMES.get(field, field)


def words(random, shape, field):
    return random.integers(0, prime(field), shape, dtype=np.uint32 if prime(field) < 2**32 else np.uint64)


@st.composite
def batches(draw, field):
    """An array, often a strided view, and an axis whose length is a power of two."""
    shape = draw(st.lists(st.integers(1, 3), max_size=2))
    axis = draw(st.integers(0, len(shape)))
    shape.insert(axis, 2 ** draw(st.integers(0, 5)))
    x = words(np.random.default_rng(draw(st.integers(0, 99))), shape, field)
    x = draw(st.sampled_from([x, np.asfortranarray(x), np.repeat(x, 2, -1)[..., ::2], np.flip(x)]))
    return x, draw(st.sampled_from([axis, axis - len(shape)]))


def along(function, x, axis):
    moved = np.moveaxis(x.astype(object), axis, -1)
    rows = [function(list(row)) for row in moved.reshape(-1, moved.shape[-1])]
    return np.moveaxis(np.array(rows, dtype=object).reshape(*moved.shape[:-1], -1), -1, axis)


def in_order(values, order):
    bits = len(values).bit_length() - 1
    return values if order == "natural" else [values[int(f"{i:0{bits}b}"[::-1], 2)] for i in range(len(values))]


def transform(coefficients, p, shift=1):
    return sympy.ntt([c * pow(shift, i, p) % p for i, c in enumerate(coefficients)], p)


def polynomial(coefficients, p):
    return sympy.Poly([int(c) for c in coefficients][::-1], X, modulus=p)


def reduced(poly, degree, constant):
    """Its coefficients modulo x^degree - constant."""
    p = poly.get_modulus()
    rest = poly.rem(sympy.Poly(X**degree - constant, X, modulus=p)).all_coeffs()[::-1]
    return [int(c) % p for c in rest] + [0] * (degree - len(rest))
