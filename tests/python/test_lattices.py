import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import ringmill as rm

moduli = st.sampled_from([3329, 2130706433, 4294967197, 2**40 - 195, 2**64 - 59])
types = st.sampled_from(["u1", "i1", "u2", "i2", "u4", "i4", "i8"])


def anything(seed, shape, dtype):
    limits = np.iinfo(np.dtype(dtype))
    return np.random.default_rng(seed).integers(limits.min, limits.max, shape, np.dtype(dtype), endpoint=True)


def dot(left, right, q):
    return oracle.reduced(
        sum(oracle.polynomial(a, q) * oracle.polynomial(b, q) for a, b in zip(left, right, strict=True)),
        len(left[0]),
        -1,
    )


@given(moduli, types, st.sampled_from([1, 4, 32]), st.integers(1, 2), st.integers(1, 3), st.integers(0, 2))
def test_sis_hash(device, q, dtype, degree, rank, columns, count):
    key, digits = anything(1, (rank, columns, degree), "i8"), anything(2, (count, columns, degree), dtype)
    found = rm.sis_hash(key, digits, q, device=device)
    assert found.shape == (count, rank, degree)
    assert found.tolist() == [[dot(row, message, q) for row in key] for message in digits]


@given(moduli, types, st.integers(1, 32), st.booleans())
def test_ring(device, q, dtype, bits, signed):
    ring, a, b = rm.Ring(q, 8, device=device), anything(3, (2, 8), dtype), anything(4, (2, 8), "u8")
    assert ring.multiply(a, b).tolist() == [dot([x], [y], q) for x, y in zip(a, b, strict=True)]
    assert ring.combine(a, b).tolist() == dot(a, b, q)
    digits = ring.decompose(b, max(bits, 2) if signed else bits, signed=signed)
    bits = max(bits, 2) if signed else bits
    assert (sum(digits[:, place].astype(object) << bits * place for place in range(digits.shape[1])) % q).tolist() == (
        b % q
    ).tolist()
    assert ring.recompose(digits.tolist(), bits).tolist() == (b % q).tolist()
    sizes = [min(x % q, -x % q) for x in a.ravel().tolist()]
    assert ring.norms(a)[:2] == (max(sizes), sum(size**2 for size in sizes))


def test_every_form_of_a_message_gives_the_program_s_digest(device, tmp_path):
    message = anything(5, 70000, "u1")
    (path := tmp_path / "message").write_bytes(message)
    command = [
        sys.executable,
        "-m",
        "ringmill",
        "commit",
        "--device",
        "cpu",
        "--block-elements",
        "16",
        "--seed",
        "ab" * 32,
        path,
    ]
    digest = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[0]
    forms = [
        path,
        message,
        bytes(message),
        memoryview(message),
        message.tolist(),
        np.repeat(message, 2)[::2],
        message.reshape(7, -1),
    ]
    assert {rm.commit(form, block_elements=16, seed="ab" * 32, device=device).digest for form in forms} == {digest}


def test_one_block_is_the_bare_hash_of_its_bytes(device):
    key, message = rm.CommitKey(device=device), anything(6, (3, 1024), "u1")
    commitment = key.commit(message)
    assert (
        commitment.value.tolist()
        == rm.sis_hash(key.matrix(3), message, commitment.parameters["modulus"], device=device).tolist()
    )
    assert pickle.loads(pickle.dumps(commitment)).verify(message, device=device)
    assert not commitment.verify(message[:2], device=device)
    assert rm.commit(b"", device=device).length == 0
    assert min(key.security()) > 0


def test_a_long_message_in_host_memory(device, tmp_path):
    (path := tmp_path / "message").write_bytes(message := anything(7, 2**26 + 5, "u1"))
    assert rm.commit(message, device=device) == rm.commit(path, device=device)


def test_trees_and_openings(device, tmp_path):
    message = anything(8, 100000, "u1")
    rm.CommitKey(block_elements=16, device=device).tree(message).save(tmp_path / "tree")
    tree = rm.CommitTree.load(tmp_path / "tree", device=device)
    assert tree.block_hashes.shape == (7, 1, 1024)
    opening = bytearray(tree.open(message, 50000, 3))
    assert tree.commitment.verify_opening(opening, device=device) == (50000, bytes(message[50000:50003]))
    opening[-1] ^= 1
    with pytest.raises(rm.Rejected):
        tree.commitment.verify_opening(opening, device=device)


def test_an_update_with_no_range_takes_the_whole_message_as_changed(device):
    key = rm.CommitKey(block_elements=16, device=device)
    message = anything(9, 100000, "u1")
    tree = key.tree(message[:90000])
    for length in (90000, 100000):
        message[5] ^= 1
        tree.update(message[:length])
        assert tree.commitment == key.commit(message[:length])


def test_signed_digits_of_one_bit_keep_a_short_vector_short(device):
    digits = rm.Ring(17, 2, device=device).decompose([1, 14], 1, signed=True)
    assert digits.reshape(-1, 2).T.tolist() == [[1, 0, 0, 0, 0], [-1, -1, 0, 0, 0]]


@pytest.mark.parametrize(
    ("kind", "cause", "data", "options"),
    [
        (TypeError, "encode", "text", {}),
        (TypeError, "int64", np.arange(3), {}),
        (TypeError, "modulo", b"", {"modulo": 3}),
        (ValueError, "range", [256], {}),
        (ValueError, "32 bytes", b"", {"seed": b"1"}),
        (ValueError, "security", b"", {"degree": 32}),
        (ValueError, "rank = -1", b"", {"rank": -1}),
    ],
)
def test_a_refusal_names_its_cause(kind, cause, data, options):
    with pytest.raises(kind, match=cause):
        rm.commit(data, device="cpu", **options)
