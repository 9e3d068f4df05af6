import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ringmill as rm

bases = st.integers(3, 10**9).map(lambda half: 2 * half).filter(lambda b: b & (b - 1))


@given(st.integers(1, 7), bases)
def test_residues(device, n, b):
    residue = gmpy2.powmod(2, b**2**n, b**2**n + 1)
    result = rm.gfn.test(n, b, device=device)
    assert (result.probable_prime, result.res64) == (residue == 1, residue % 2**64)


@given(bases, st.integers(-(2**3000), 2**3000), st.integers(-(2**99), 2**99))
def test_arithmetic(device, b, x, y):
    ring, f = rm.gfn.Ring(6, b, device=device), b**64 + 1
    assert ring.multiply(x, y) == x * y % f
    assert ring.square(x, times=300, multiplier=3) == gmpy2.powmod(3 * x, 2**300, f) * gmpy2.invert(3, f) % f


def test_proofs(device, tmp_path):
    proof, certificate = tmp_path / "proof", tmp_path / "certificate"
    result = rm.gfn.test(8, 280, proof=proof, device=device)
    assert rm.gfn.verify_proof(proof, device=device) == result
    assert (
        rm.gfn.certify(proof, certificate, device=device).ckey
        == rm.gfn.check_certificate(certificate, device=device).ckey
    )
    assert [rm.gfn.prove_prime(8, b, device=device) for b in (278, 280)] == [True, False]


def test_searches(device, tmp_path):
    primes = [b for b in range(6, 1000, 2) if gmpy2.is_prime(b**32 + 1)]
    seen = []
    found = rm.gfn.search(5, range(1000), journal=tmp_path / "journal", on_result=seen.append, device=device)
    assert found == seen
    assert sorted(each.b for each in found if each.probable_prime) == primes
    assert rm.gfn.search(5, range(1000), journal=tmp_path / "journal", device=device) == []
    (tmp_path / "list").write_text("".join(f"32 {b}\r\n" for b in primes))
    listed = [b for _, b in rm.gfn.read_list(tmp_path / "list")]
    assert [each.verdict for each in rm.gfn.search(5, listed, mode="prove", device=device)] == ["prime"] * len(primes)


def test_errors():
    with pytest.raises(ValueError, match="odd"):
        rm.gfn.test(8, 277)
    with pytest.raises(ValueError, match="b = -2"):
        rm.gfn.test(8, -2)
    with pytest.raises(ZeroDivisionError):
        rm.gfn.test(8, 278, on_progress=lambda done, total: 1 // 0, device="cpu")


def test_any_range_passes_over_its_odd_bases():
    assert [found.b for found in rm.gfn.search(6, range(110, 100, -1), device="cpu") if found.probable_prime] == [102]
