"""Trinomials, the steps around the hash, lists of primes, incomplete NTTs, and broadcasting."""

import hashlib
import math

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import oracle
import ringmill as rm

GOLDILOCKS = oracle.PRIMES["goldilocks"]
LISTS = [[97, 113], [0x0FFFFFFFFFFC0001, 65537, GOLDILOCKS]]


def integers(seed, shape, bits=70):
    random = np.random.default_rng(seed)
    return random.integers(-(2**35), 2**35, shape).astype(object) * int(random.integers(2 ** (bits - 35)))


def modulo(poly, degree, middle):
    q = poly.get_modulus()
    rest = poly.rem(sympy.Poly(oracle.X**degree + middle * oracle.X ** (degree // 2) + 1, modulus=q)).all_coeffs()[::-1]
    return [int(c) % q for c in rest] + [0] * (degree - len(rest))


@pytest.mark.parametrize(("degree", "middle"), [(16, 0), (24, -1), (54, 1)])
@pytest.mark.parametrize("q", [2013265921, 2**64 - 59])
def test_products_hashes_and_automorphisms(device, q, degree, middle):
    ring, (a, b) = rm.Ring(q, degree, middle=middle, device=device), integers(1, (2, degree))
    product = modulo(oracle.polynomial(a, q) * oracle.polynomial(b, q), degree, middle)
    assert ring.multiply(a, b).tolist() == product
    assert rm.sis_hash([[a]], [b], q, middle=middle, device=device).tolist() == [product]
    image = oracle.polynomial(a, q).compose(sympy.Poly(oracle.X**5, modulus=q))
    assert ring.automorphism(a, 5).tolist() == modulo(image, degree, middle)
    assert ring.recompose(ring.decompose(a, 7, signed=True), 7).tolist() == (a % q).tolist()
    assert ring.norms(a).squared == sum(min(x % q, -x % q) ** 2 for x in a)


def test_challenges_are_those_that_the_manual_defines():
    key = hashlib.shake_256(b"ringmill challenge 1" + b"seed").digest(32)

    def draws(index):
        for draw in range(4096):
            data = hashlib.shake_256(key + index.to_bytes(8, "little") + draw.to_bytes(8, "little")).digest(8 * 41)
            places, element = list(range(64)), [0] * 64
            for i, word in enumerate(np.frombuffer(data, "<u8").tolist()):
                j = i + word // 2 % (64 - i)
                places[i], places[j] = places[j], places[i]
                element[places[i]] = (1 if i < 31 else 2) * (-1) ** (word % 2)
            if abs(np.fft.fft(element, 128)[1::2]).max() <= 15:
                yield element

    found = rm.Ring(17, 64).challenges(b"seed", 5, ones=31, twos=10, operator_norm=15)
    assert found.tolist() == [next(draws(index)) for index in range(5)]


def test_a_projection_keeps_lengths_and_its_transpose_is_its_adjoint(device):
    ring, x = rm.Ring("goldilocks", 64, device=device), np.random.default_rng(2).integers(-99, 99, (50, 64))
    projection = ring.project(b"seed", x)
    assert ring.norms(projection.reshape(-1, 64)).euclidean / np.linalg.norm(x) == pytest.approx(
        math.sqrt(128), rel=0.15
    )
    weights = integers(3, 256)
    rows = ring.project_transposed(b"seed", weights, 50).astype(object)
    assert (weights * projection.astype(object)).sum() % GOLDILOCKS == (rows * x).sum() % GOLDILOCKS


def test_security_for_a_caller_s_bound():
    assert int(rm.sis_security(12289, 512, 1024, euclidean_bound=5833.9072).euclidean_bits) == 121
    wide, narrow = (rm.sis_security(q, 1024, 2**18, infinity_bound=256) for q in ("goldilocks", 2**32 - 99))
    assert wide.infinity_bits > narrow.infinity_bits > 0


@pytest.mark.parametrize("primes", LISTS)
@pytest.mark.parametrize("count", [1, 9000])
def test_each_row_takes_its_prime(device, primes, count):
    x = np.random.default_rng(4).integers(-(2**63), 2**63, (count, len(primes), 8))
    plan = rm.Ntt(primes, negacyclic=True, device=device)
    values = plan.forward(x)
    squares = plan.inverse(plan.multiply(values, values[0]))
    for i, q in enumerate(primes):
        assert (values[:, i] == rm.ntt(x[:, i], q, negacyclic=True, device="cpu")).all()
        assert (squares[:, i] == rm.Ring(q, 8, device="cpu").multiply(x[0, i], x[:, i])).all()


def test_roots_go_with_their_primes(device):
    found = rm.ntt([[0, 1], [0, 1]], np.array([13, 17]), negacyclic=True, root=[8, 4], device=device)
    assert found.tolist() == [[8, 5], [4, 13]]


@pytest.mark.parametrize("count", [1, 2])
def test_a_list_s_roots_imply_its_blocks(device, count):
    found = rm.ntt([[0, 1] + [0] * 254] * count, [3329] * count, negacyclic=True, root=[17] * count, device=device)
    assert found.tolist() == [[0, 1] * 128] * count


def test_ml_kem_s_products(device):
    a, b = integers(5, (2, 256))
    options = {"negacyclic": True, "root": 17, "device": device}
    plan = rm.Ntt(3329, output_order="bit-reversed", **options)
    values = plan.multiply(plan.forward(a), plan.forward(b))
    found = rm.ntt(values, 3329, inverse=True, input_order="bit-reversed", **options)
    assert found.tolist() == modulo(oracle.polynomial(a, 3329) * oracle.polynomial(b, 3329), 256, 0)


@pytest.mark.parametrize("primes", LISTS)
def test_vectors_with_a_prime_for_each_row(device, primes):
    q = np.array(primes, dtype=object)[:, None]
    a, b, on = integers(6, (2, 3, len(primes), 5)), integers(7, (len(primes), 1)), {"device": device}
    assert (rm.vector.add(a, -1, primes, **on) == (a - 1) % q).all()
    assert (rm.vector.subtract(b, a, primes, **on) == (b - a) % q).all()
    assert (rm.vector.multiply(rm.vector.invert(a, primes, **on), a, primes, **on) == (a % q != 0)).all()
    assert (rm.vector.dot(a, b, primes, **on) == (a * b).sum(-1) % q[:, 0]).all()
    for axis in (0, 1):
        assert rm.vector.sum(a, primes, axis=axis, **on).tolist() == (a.sum(axis) % q).tolist()
    powers = b ** np.arange(5, dtype=object) % q
    assert (rm.vector.powers(b[:, 0], 5, primes, **on) == powers).all()
    assert (rm.vector.evaluate(a, b[:, 0], primes, **on) == (a * powers).sum(-1) % q[:, 0]).all()


@given(
    oracle.fields,
    st.lists(st.sampled_from([(1, 1), (3, 1), (1, 2), (3, 3), (0, 1)]), min_size=1, max_size=3),
    st.data(),
)
def test_vectors_broadcast_and_reduce_as_numpy_does(device, field, sizes, data):
    p, (left, right) = oracle.prime(field), zip(*sizes, strict=True)
    a, b = integers(8, left), integers(9, right[data.draw(st.booleans()) :] or 1)
    axis = data.draw(st.integers(-len(left), len(left) - 1))
    assert rm.vector.subtract(a, b, field, device=device).tolist() == ((a - b) % p).tolist()
    assert rm.vector.dot(a, b, field, device=device) == (a * b).sum() % p
    assert np.array_equal(rm.vector.dot(a, b, field, axis=axis, device=device), (a * b).sum(axis) % p)


def test_an_extension_s_last_axis_is_not_broadcast(device):
    field, a = rm.Extension("babybear"), integers(10, (2, 3, 4))
    assert rm.vector.sum(a, field, axis=-1, device=device).tolist() == (a.sum(1) % 2013265921).tolist()
    assert (
        rm.vector.multiply(a, [[1], [2], [3]], field, device=device).tolist()
        == (a * [[1], [2], [3]] % 2013265921).tolist()
    )


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        (r"must end in \(2, n\)", lambda: rm.ntt([[1, 2]] * 3, [17, 97])),
        ("empty", lambda: rm.ntt([1, 2], [])),
        ("2 primes, but 1 roots", lambda: rm.ntt([[1, 2]] * 2, [17, 97], root=16)),
        ("the axis is the last", lambda: rm.ntt([[1, 2]] * 2, [17, 97], axis=0)),
        ("that of the primes", lambda: rm.vector.sum([[1, 2]] * 2, [17, 97], axis=0)),
        ("do not broadcast", lambda: rm.vector.add([1, 2], [1, 2, 3], 17)),
        ("incomplete", lambda: rm.ntt([0] * 256, 3329, negacyclic=True)),
        ("complete negacyclic", lambda: rm.ntt([0] * 256, 3329, negacyclic=True, root=17, block=1)),
        ("To scale", lambda: rm.Ntt(17, block=2).multiply([1, 2, 3, 4], 3)),
        ("ambiguous", lambda: rm.Ntt(17, block=2, input_order="bit-reversed").multiply([1] * 8, [1] * 8)),
        ("but 0 roots", lambda: rm.ntt([[1, 2]] * 2, [17, 97], root=[])),
        ("do not broadcast", lambda: rm.vector.powers([3, 4, 5], 2, [17, 97])),
        (f"exponent {2**64} ", lambda: rm.Ring(17, 2).automorphism([1, 2], 2**64)),
        ("65536 rows", lambda: rm.Ring(17, 2).project(b"", [1, 2], 2**40)),
        ("middle term", lambda: rm.Ring(17, 24)),
        ("not 2", lambda: rm.Ring(17, 24, middle=2)),
        ("a bound", lambda: rm.sis_security(17, 1, 2)),
    ],
)
def test_a_refusal_names_its_cause(cause, call):
    with pytest.raises(ValueError, match=cause):
        call()
