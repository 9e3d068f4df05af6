// For texture_test.cpp, which defines COMPONENT.
#include "check.h"

#define POSITION uint i [[thread_position_in_grid]]

kernel void put(texture2d<COMPONENT, access::write> image, device vec<COMPONENT, 4>* colours, POSITION) {
    image.write(colours[i], uint2(i, 0));
}

kernel void get(texture2d<COMPONENT, access::read> image, device vec<COMPONENT, 4>* colours, POSITION) {
    colours[i] = image.read(ushort2(i, 0));
}

kernel void twice(texture2d<float, access::read_write> image, POSITION) {
    image.write(2 * image.read(uint2(i, 0)), uint2(i, 0));
}

kernel void sample_2d(sampler how [[sampler(0)]], texture2d<float> image [[texture(3)]], device float4* x, POSITION) {
    x[i] = image.sample(how, x[i].xy);
}

kernel void sample_2d_array(device float4* x, texture2d_array<float> image, sampler how, POSITION) {
    x[i] = image.sample(how, x[i].xy, uint(x[i].w));
}

kernel void sample_3d(device float4* x, texture3d<float> image, sampler how, POSITION) {
    x[i] = image.sample(how, x[i].xyz);
}

constexpr sampler smooth(filter::linear, s_address::repeat, t_address::clamp_to_zero);

// Each pixel's channels count up from 0.
TEST(shapes, texture2d<half> flat, texture2d_array<float, access::write> layers, texture1d<float> row) {
    constexpr sampler sharp(coord::pixel), mixed(mag_filter::nearest, min_filter::linear, mip_filter::none);
    CHECK(uint4(flat.get_width(), flat.get_height(), layers.get_array_size(), row.get_width()) == uint4(4, 3, 2, 3));
    CHECK(flat.read(uint2(one, 2)) == half4(9, 0, 0, 1) && row.read(uint(one)) == float4(4, 5, 6, 7));
    CHECK(flat.read(uint2(4, 0)).x == 0 && row.read(uint(-one)) == 0);
    CHECK(flat.sample(smooth, float2(0, 0.5)).x == 5.5h && flat.sample(smooth, float2(0.375, 1)).x == 4.5h);
    CHECK(flat.sample(sharp, float2(2, 0.5)).x == 2 && flat.sample(mixed, float2(0.5), level(1)).x == 5.5h);
    CHECK(flat.sample(sharp, float2(0.5), int2(one, 7)).x == 9 && row.sample(sharp, 2.5f).w == 11);
    CHECK(flat.gather(sharp, float2(2, 1)) == half4(5, 6, 2, 1));
    layers.write(50, uint2(one), 1);
    layers.write(60, uint2(2, 0), 0);
    layers.write(70, uint2(0), 2);
}

// Face f of the cube has the pixels 4f to 4f + 3.
TEST(others, texturecube<float> cube, depth2d<float> depths, texture_buffer<float> row) {
    constexpr sampler sharp, blurred(filter::linear);
    const auto at = [&](float x, float y, float z) { return cube.sample(sharp, float3(x, y, z) * one).x; };
    CHECK(float3(at(2, 1, -1), at(-2, 1, -1), at(1, 2, -1)) == float3(1, 4, 9));
    CHECK(float3(at(1, -2, -1), at(1, -1, 2), at(1, -1, -2)) == float3(15, 19, 22));
    NEAR(cube.sample(blurred, float3(1, 0, 1)).x, (0 + 2 + 17 + 19) / 4.0f);
    NEAR(cube.sample(blurred, float3(1, 1, 1)).x, (0 + 11 + 17) / 3.0f);
    CHECK(cube.read(uint2(one, 0), 5).x == 21 && row.read(one) == float4(2, 3, 0, 1));
    CHECK(depths.read(uint2(one)) == 7 && depths.sample(blurred, float2(0.5)) == 11.5f);
}
