// Cube textures. Their faces are layers, in the order +x, -x, +y, -y, +z, -z.
#include "compute/metal/stdlib/textures.hpp"

namespace ringmill_msl::_detail {

// Where a direction meets the cube. The coordinates run from -1 to 1 across the face.
struct OnFace {
    explicit OnFace(float3 d) {
        const float3 size = metal::abs(d);
        const int axis = size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x;
        const float sign = d[axis] < 0 ? -1.0f : 1.0f;
        face = 2 * axis + (sign < 0);
        at = (axis == 0   ? float2(-sign * d.z, -d.y)
              : axis == 1 ? float2(d.x, sign * d.z)
                          : float2(sign * d.x, -d.y)) /
             size[axis];
    }

    // The direction of a point in the plane of this face.
    float3 direction_of(float2 p) const {
        const float sign = face % 2 == 0 ? 1.0f : -1.0f;
        return face < 2   ? float3(sign, -p.y, -sign * p.x)
               : face < 4 ? float3(p.x, sign, sign * p.y)
                          : float3(sign * p.x, -p.y, sign);
    }

    uint face;
    float2 at;
};

}  // namespace ringmill_msl::_detail

namespace ringmill_msl::metal {

template <typename T, access mode = access::sample>
struct texturecube : _detail::TextureBase<T, mode, 2, false, _detail::TextureKind::cube> {
    template <typename P>
    vec<T, 4> read(P at, uint face, uint lod = 0) const {
        return this->read_at(at, face, lod);
    }

    template <typename P>
    void write(vec<T, 4> x, P at, uint face, uint lod = 0) const {
        this->write_at(x, at, face, lod);
    }

    // A linear sample goes on across an edge. The pixel that a corner lacks is the mean of the three that meet there.
    vec<T, 4> sample(sampler how, float3 direction, level above = 0) const {
        static_assert(mode == access::sample, "only a texture with access::sample can be sampled");
        const _detail::OnFace centre(direction);
        if (!_detail::is_real<T> || !(above.lod > 0 ? how.state.minifies_linearly : how.state.magnifies_linearly))
            return vec<T, 4>(nearest(centre));
        const int size = this->get_width();
        const _detail::Between x(centre.at.x / 2 + 0.5f, size, false, true),
            y(centre.at.y / 2 + 0.5f, size, false, true);
        float4 sum = 0, present = 0;
        float lacking = 0;
        for (int bits = 0; bits < 4; ++bits) {
            const int2 pixel(x.before + bits % 2, y.before + bits / 2);
            const float weight = (bits % 2 ? x.weight : 1 - x.weight) * (bits / 2 ? y.weight : 1 - y.weight);
            if (all(pixel < 0 || pixel >= size)) {
                lacking = weight;
                continue;
            }
            const float4 colour(nearest(_detail::OnFace(centre.direction_of(float2(2 * pixel + 1) / size - 1))));
            sum += weight * colour;
            present += colour;
        }
        return vec<T, 4>(lacking == 0 ? sum : sum + lacking / 3 * present);
    }

private:
    auto nearest(_detail::OnFace point) const {
        const float size = this->get_width();
        const uint2 pixel(clamp((point.at + 1) / 2 * size, 0.0f, size - 1));
        const char* found = this->find(uint3(pixel, point.face));
        return found != nullptr ? this->load(found) : this->border(false, false);
    }
};

}  // namespace ringmill_msl::metal
