"""Exact finite-field arithmetic on GPUs and CPUs.

NumPy arrays and lists come back as NumPy arrays. PyTorch, CuPy and JAX arrays on a GPU stay there, with no copy.

>>> import ringmill as rm
>>> rm.ntt([1, 2, 3, 4], 17)
array([10,  6, 15,  7], dtype=uint32)
"""

from ringmill import gfn, vector
from ringmill._core import DeviceError, DeviceInfo, Error, InputError, OutOfMemory, Rejected, version
from ringmill._devices import devices, release_idle_memory
from ringmill.air import Air, AirExpression, AirPlan, BrokenConstraint
from ringmill.commitments import CommitKey, Commitment, CommitTree, commit
from ringmill.evaluation import Barycentric, evaluate
from ringmill.fields import Extension, Field
from ringmill.fri import CommittedMatrices, FriOpening, FriPcs, FriProver, FriQuery, FriSecurity
from ringmill.kernels import Kernel
from ringmill.merkle import MerkleHash, MerkleOpening, MerkleTree
from ringmill.poseidon2 import Challenger, Poseidon2
from ringmill.rings import AjtaiHash, Norms, Ring, Security, sis_hash, sis_security
from ringmill.textures import Sampler, Texture
from ringmill.transforms import LowDegreeExtension, Ntt, bit_reverse, extend, ntt

__version__: str = version

__all__ = [
    "Air",
    "AirExpression",
    "AirPlan",
    "AjtaiHash",
    "Barycentric",
    "BrokenConstraint",
    "Challenger",
    "CommitKey",
    "CommitTree",
    "Commitment",
    "CommittedMatrices",
    "DeviceError",
    "DeviceInfo",
    "Error",
    "Extension",
    "Field",
    "FriOpening",
    "FriPcs",
    "FriProver",
    "FriQuery",
    "FriSecurity",
    "InputError",
    "Kernel",
    "LowDegreeExtension",
    "MerkleHash",
    "MerkleOpening",
    "MerkleTree",
    "Norms",
    "Ntt",
    "OutOfMemory",
    "Poseidon2",
    "Rejected",
    "Ring",
    "Sampler",
    "Security",
    "Texture",
    "bit_reverse",
    "commit",
    "devices",
    "evaluate",
    "extend",
    "gfn",
    "ntt",
    "release_idle_memory",
    "sis_hash",
    "sis_security",
    "vector",
]
