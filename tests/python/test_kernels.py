import numpy as np
import pytest

import ringmill as rm
from ringmill._arguments import _type_in

SOURCE = """
#include <ringmill/mine.h>
struct Pair { int low; float high; };
constant uint step [[function_constant(0)]];
kernel void mix(device uint* out, device const uint* in, constant Pair& pair, constant uint& width,
                uint2 at [[thread_position_in_grid]]) {
    uint i = at.y * width + at.x;
    out[i] = mine_mul(in[i], step) + pair.low + uint(pair.high) + BIAS;
}
"""
PAIR = np.array((1, 2.5), [("low", "i4"), ("high", "f4")])[()]


@pytest.fixture(scope="module")
def mix(device):
    if device.startswith("opencl"):
        pytest.skip("Metal does not run on OpenCL")
    return rm.Kernel(SOURCE, "mix", device=device, defines={"BIAS": 100}, constants={"step": 5}, fields={"mine": 17})


def test_arrays_are_written_in_place(mix):
    given = np.arange(6, dtype=np.uint32)
    given.flags.writeable = False
    expected = [x * 5 % 17 + 103 for x in range(6)]
    wide = np.zeros(12, np.uint32)
    mix.run(wide[::2], given, PAIR, np.uint32(3), grid=(3, 2, 1))
    assert (wide[::2].tolist(), wide[1::2].any()) == (expected, False)
    both = given.copy()
    mix.run(both, both, PAIR, np.uint32(3), grid=(3, 2), group=2)
    assert both.tolist() == expected


def test_nothing_is_reinterpreted(mix):
    x = np.zeros(6, np.uint32)
    for kind, cause, arguments in [
        (TypeError, "given float32", (x.astype("f4"), x, PAIR, np.uint32(3))),
        (TypeError, "given int64", (x, x, PAIR, np.int64(3))),
        (TypeError, "NumPy scalar", (x, x, PAIR, 3)),
        (TypeError, "not list", ([0] * 6, x, PAIR, np.uint32(3))),
        (TypeError, "takes 4", (x,)),
        (ValueError, "overlaps", (x[::2], x[2:], PAIR, np.uint32(3))),
        (ValueError, "read-only", (np.frombuffer(bytes(24), np.uint32), x, PAIR, np.uint32(3))),
    ]:
        with pytest.raises(kind, match=cause):
            mix.run(*arguments, grid=1)


def test_an_error_in_the_source_gives_its_line():
    with pytest.raises(rm.Error, match=":2:.*"):
        rm.Kernel("kernel void k(device int* x) {\n x[0] = missing; }", "k", device="cpu")


def test_opencl_c():
    if not any(each.id.startswith("opencl") for each in rm.devices()):
        pytest.skip("needs OpenCL")
    x = np.arange(4, dtype=np.float32)
    rm.Kernel("__kernel void k(__global float* x, float y) { x[get_global_id(0)] += y; }", "k", "opencl", "opencl").run(
        x, np.float32(1), grid=4
    )
    assert x.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("dtype", "spellings"),
    [
        ("u8", ["size_t", "unsigned long int", "long long unsigned", "ulong2", "ulonglong2", "goldilocks_word"]),
        ("i8", ["long int", "long long", "std::int64_t"]),
        ("u4", ["unsigned", "atomic_uint", "metal::atomic<unsigned int>", "mine_word"]),
        ("i2", ["short int", "signed short"]),
        ("i1", ["signed char", "char4"]),
        ("f4", ["vec<float, 4>", "packed_float3", "float4x4"]),
    ],
)
def test_built_in_types_are_known_however_they_are_spelled(dtype, spellings):
    for spelling in spellings:
        assert _type_in(f"device const {spelling}*", {"mine": 17}) == np.dtype(dtype), spelling


def test_vectors_of_three_are_padded_and_constants_have_64_bits():
    source = "constant ulong c [[function_constant(0)]]; kernel void k(device ulong3* x) { x[1] = c; }"
    kernel = rm.Kernel(source, "k", device="cpu", constants={"c": 2**64 - 5})
    with pytest.raises(ValueError, match="four places"):
        kernel.run(np.zeros((4, 3), np.uint64), grid=1)
    for start in range(4):
        kernel.run(x := np.zeros(12, np.uint64)[start : start + 8].reshape(2, 4), grid=np.array([1, 1, 1]))
        assert x[:, :3].tolist() == [[0] * 3, [2**64 - 5] * 3]


RESOURCES = """
using namespace metal;
kernel void shift(texture2d<float> from, texture2d<uint, access::write> to, sampler how,
                  uint2 at [[thread_position_in_grid]]) {
    to.write(uint4(rint(255 * from.sample(how, float2(at) + float2(1.5, 0.5)))), at);
}
struct Job { array<device float*, 4> rows; const device int* add; float2 scale; uint count; };
kernel void each(constant Job& job, uint i [[thread_position_in_grid]]) {
    for (uint k = 0; k < job.count; ++k) job.rows[k][i] = job.rows[k][i] * job.scale[k] + (job.add ? job.add[i] : 0);
}
"""


def test_arrays_are_textures(mix, device):
    shift = rm.Kernel(RESOURCES, "shift", device=device)
    image = np.random.default_rng(1).integers(0, 256, (3, 5, 4), np.uint8)
    image.flags.writeable = False
    out, how = np.zeros((3, 5, 2), np.uint16), rm.Sampler("linear", "repeat", normalized=False)
    shift.run(rm.Texture(image, "BGRA8Unorm"), out, how, grid=(5, 3))
    assert np.array_equal(out, np.roll(image, -1, axis=1)[..., [2, 1]])
    shift.run(image[..., 0], out, how, grid=(5, 3))
    assert np.array_equal(out[..., 0], np.roll(image[..., 0], -1, axis=1)) and not out[..., 1].any()

    for error, message, given in [
        (ValueError, "1, 2 or 4 channels, not 3", image[..., :3]),
        (ValueError, "needs 2 axes", image[0, 0]),
        (TypeError, "not float64", np.zeros((2, 2))),
        (TypeError, "r32float is not a format for 4 channels of uint8", rm.Texture(image, "r32float")),
    ]:
        with pytest.raises(error, match=message):
            shift.run(given, out, how, grid=1)
    with pytest.raises(ValueError, match="read-only"):
        shift.run(image, image, how, grid=1)
    with pytest.raises(ValueError, match="address is one of clamp_to_edge"):
        rm.Sampler(address="wrap")


def test_argument_buffers_are_dicts_or_tuples(mix, device):
    each = rm.Kernel(RESOURCES, "each", device=device)
    a, b, scale = np.ones(2, np.float32), np.ones(4, np.float32), np.float32([2, 3])
    each.run({"count": np.uint32(2), "rows": [a, b[::2]], "add": np.int32([10, 20]), "scale": scale}, grid=2)
    each.run(([a], None, scale, np.uint32(1)), grid=2)
    assert (a.tolist(), b.tolist()) == ([24, 44], [13, 1, 23, 1])
    with pytest.raises(TypeError, match="a dict or a tuple of rows, add, scale, count"):
        each.run({"rows": [a]}, grid=2)
    with pytest.raises(TypeError, match=r"job\.rows is .* but was given float64"):
        each.run(([np.ones(2)], None, scale, np.uint32(1)), grid=2)
