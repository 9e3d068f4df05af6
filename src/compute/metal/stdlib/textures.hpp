// Textures of one level, whose pixels are in an ordinary buffer. A read outside one gives zero, and a write there does
// nothing.
#include "compute/metal/stdlib/entry.hpp"
#include "compute/metal/stdlib/pixels.hpp"
#include "compute/metal/stdlib/samplers.hpp"

namespace ringmill_msl::metal {

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };

}  // namespace ringmill_msl::metal

namespace ringmill_msl::_detail {

using metal::access;

using ringmill::runtime::TextureKind;

// A coordinate has `axes` numbers, and an array's layer follows them.
template <typename T, access mode, int axes, bool has_layers, TextureKind::Shape shape = TextureKind::Shape(axes - 1)>
struct TextureBase {
    static_assert(is_any<T, float, half, int, uint, short, ushort>, "a texture cannot have components of that type");

    using Colour = metal::vec<T, 4>;
    template <typename Lane>
    using Point = conditional_t<axes == 1, Lane, metal::vec<Lane, axes == 1 ? 2 : axes>>;
    static constexpr TextureKind ringmill_kind{shape,
                                               is_real<T>       ? TextureKind::reals
                                               : is_unsigned<T> ? TextureKind::naturals
                                                                : TextureKind::integers,
                                               has_layers, mode != access::write,
                                               mode == access::write || mode == access::read_write};

    uint get_width(uint lod = 0) const { return side(0, lod); }
    uint get_height(uint lod = 0) const { return side(1, lod); }
    uint get_depth(uint lod = 0) const { return side(2, lod); }
    uint get_array_size() const { return view.size[axes] / (shape == TextureKind::cube ? 6 : 1); }
    uint get_num_mip_levels() const { return 1; }
    void fence() const { _target::fence(); }

    ringmill::runtime::TextureView view;

protected:
    using Exact = metal::vec<Channel<T>, 4>;

    template <typename P>
    Colour read_at(P point, uint layer, uint lod) const {
        static_assert(mode != access::write, "a texture with access::write cannot be read");
        const char* pixel = find(place_of(point, layer));
        return Colour(pixel != nullptr && lod == 0 ? load(pixel) : border(false, false));
    }

    template <typename P>
    void write_at(Colour colour, P point, uint layer, uint lod) const {
        static_assert(ringmill_kind.is_written, "the texture's access does not let it be written");
        char* pixel = find(place_of(point, layer));
        for (int i = 0; i < 4; ++i) {
            if (pixel != nullptr && lod == 0 && i < view.format.channels)
                store_channel<Channel<T>>(pixel, view.format, i, colour[i]);
        }
    }

    Colour sample_at(metal::sampler how, Point<float> point, uint layer, float lod, Point<int> offset) const {
        const bool is_linear = is_real<T> && (lod > 0 ? how.state.minifies_linearly : how.state.magnifies_linearly);
        Between around[axes];
        locate(around, how, point, offset, is_linear);
        if (!is_linear) return Colour(corner(how, around, layer, 0));
        float4 sum = 0;
        for (int bits = 0; bits < 1 << axes; ++bits) {
            float weight = 1;
            for (int i = 0; i < axes; ++i) weight *= bits >> i & 1 ? around[i].weight : 1 - around[i].weight;
            if (weight != 0) sum += weight * float4(corner(how, around, layer, bits));
        }
        return Colour(sum);
    }

    // The four pixels of a linear sample, counter-clockwise from the lower left.
    Colour gather_at(metal::sampler how, Point<float> point, uint layer, Point<int> offset,
                     metal::component which) const {
        Between around[axes];
        locate(around, how, point, offset, true);
        const auto of = [&](int bits) { return corner(how, around, layer, bits)[static_cast<int>(which)]; };
        return Colour(of(2), of(3), of(1), of(0));
    }

    uint side(int axis, uint lod) const { return metal::max(view.size[axis] >> metal::min(lod, 31u), 1u); }

    template <typename P>
    static uint3 place_of(P point, uint layer) {
        static_assert(axes > 1 || lanes_of<P> == 1, "the coordinate is one number");
        uint3 place = 0;
        for (int i = 0; i < axes; ++i) place[i] = lane(point, i);
        if (has_layers || shape == TextureKind::cube) place[axes] = layer;
        return place;
    }

    char* find(uint3 place) const {
        if (place.x >= view.size[0] || place.y >= view.size[1] || place.z >= view.size[2]) return nullptr;
        const size_t index = (size_t{place.z} * view.size[1] + place.y) * view.size[0] + place.x;
        return static_cast<char*>(view.pixels) + index * (view.format.channels * view.format.channel_bytes);
    }

    Exact load(const char* pixel) const {
        return colour_of<Channel<T>>(view.format,
                                     [&](int i) { return load_channel<Channel<T>>(pixel, view.format, i); });
    }

    Exact border(bool is_opaque, bool is_white) const {
        return colour_of<Channel<T>>(view.format, [=](int i) { return i == 3 ? is_opaque : is_white; });
    }

    void locate(Between* around, metal::sampler how, Point<float> point, Point<int> offset, bool is_linear) const {
        static_assert(mode == access::sample, "only a texture with access::sample can be sampled");
        for (int i = 0; i < axes; ++i) {
            around[i] = Between(lane(point, i), view.size[i], how.state.counts_pixels, is_linear);
            around[i].before += lane(offset, i);
        }
    }

    // Bit i says whether it is the pixel after the point on axis i.
    Exact corner(metal::sampler how, const Between* around, uint layer, int bits) const {
        using State = ringmill::runtime::SamplerState;
        uint3 place = 0;
        if (has_layers) place[axes] = metal::min(layer, view.size[axes] - 1);
        for (int i = 0; i < axes && view.pixels != nullptr; ++i) {
            place[i] = wrap(around[i].before + (bits >> i & 1), view.size[i], how.state.address[i]);
            if (place[i] != ~0u) continue;
            const bool has_colour = how.state.address[i] == State::clamp_to_border;
            return border(has_colour && how.state.border != State::transparent_black,
                          has_colour && how.state.border == State::opaque_white);
        }
        return view.pixels != nullptr ? load(find(place)) : Exact(0);
    }
};

template <typename T, access mode, int axes, bool has_layers>
struct Texture;

// The functions of an array take a layer after the coordinate, and are otherwise the same.
#define RINGMILL_TEXTURE(has_layers, layer, ...)                                                              \
    template <typename T, access mode, int axes>                                                              \
    struct Texture<T, mode, axes, has_layers> : TextureBase<T, mode, axes, has_layers> {                      \
        using Base = TextureBase<T, mode, axes, has_layers>;                                                  \
        using Colour = typename Base::Colour;                                                                 \
        using Whole = typename Base::template Point<uint>;                                                    \
        using Narrow = typename Base::template Point<ushort>;                                                 \
        using Point = typename Base::template Point<float>;                                                   \
        using Offset = typename Base::template Point<int>;                                                    \
                                                                                                              \
        Colour read(Whole at, __VA_ARGS__ uint lod = 0) const { return this->read_at(at, layer, lod); }       \
        template <typename P, enable_if_t<is_any<P, Narrow>, int> = 0>                                        \
        Colour read(P at, __VA_ARGS__ uint lod = 0) const {                                                   \
            return this->read_at(at, layer, lod);                                                             \
        }                                                                                                     \
        void write(Colour x, Whole at, __VA_ARGS__ uint lod = 0) const { this->write_at(x, at, layer, lod); } \
        template <typename P, enable_if_t<is_any<P, Narrow>, int> = 0>                                        \
        void write(Colour x, P at, __VA_ARGS__ uint lod = 0) const {                                          \
            this->write_at(x, at, layer, lod);                                                                \
        }                                                                                                     \
        Colour sample(metal::sampler how, Point at, __VA_ARGS__ Offset offset = 0) const {                    \
            return this->sample_at(how, at, layer, 0, offset);                                                \
        }                                                                                                     \
        template <typename L, enable_if_t<is_any<L, metal::level>, int> = 0>                                  \
        Colour sample(metal::sampler how, Point at, __VA_ARGS__ L level, Offset offset = 0) const {           \
            return this->sample_at(how, at, layer, level.lod, offset);                                        \
        }                                                                                                     \
        Colour gather(metal::sampler how, Point at, __VA_ARGS__ Offset offset = 0,                            \
                      metal::component which = metal::component::x) const {                                   \
            static_assert(axes == 2, "only a texture of two dimensions has gather");                          \
            return this->gather_at(how, at, layer, offset, which);                                            \
        }                                                                                                     \
    }
RINGMILL_TEXTURE(false, 0, );
RINGMILL_TEXTURE(true, layer, uint layer, );

}  // namespace ringmill_msl::_detail

namespace ringmill_msl::metal {

// clang-format off
template <typename T, access mode = access::sample> using texture1d = _detail::Texture<T, mode, 1, false>;
template <typename T, access mode = access::sample> using texture1d_array = _detail::Texture<T, mode, 1, true>;
template <typename T, access mode = access::sample> using texture2d = _detail::Texture<T, mode, 2, false>;
template <typename T, access mode = access::sample> using texture2d_array = _detail::Texture<T, mode, 2, true>;
template <typename T, access mode = access::sample> using texture3d = _detail::Texture<T, mode, 3, false>;
// clang-format on

template <typename T, access mode = access::read>
struct texture_buffer : _detail::TextureBase<T, mode, 1, false, _detail::TextureKind::buffer> {
    vec<T, 4> read(uint at) const { return this->read_at(at, 0, 0); }
    void write(vec<T, 4> x, uint at) const { this->write_at(x, at, 0, 0); }
};

template <typename T, access mode = access::sample>
struct depth2d : _detail::TextureBase<T, mode, 2, false, _detail::TextureKind::depths> {
    T read(uint2 at, uint lod = 0) const { return this->read_at(at, 0, lod).x; }
    template <typename P, enable_if_t<is_same_v<P, ushort2>, int> = 0>
    T read(P at, uint lod = 0) const {
        return read(uint2(at), lod);
    }
    T sample(sampler how, float2 at, int2 offset = 0) const { return this->sample_at(how, at, 0, 0, offset).x; }
    template <typename L, enable_if_t<is_same_v<L, level>, int> = 0>
    T sample(sampler how, float2 at, L above, int2 offset = 0) const {
        return this->sample_at(how, at, 0, above.lod, offset).x;
    }
    vec<T, 4> gather(sampler how, float2 at, int2 offset = 0) const {
        return this->gather_at(how, at, 0, offset, component::x);
    }
};

template <typename T, enable_if_t<_detail::is_texture<T>, int> = 0>
inline bool is_null_texture(const T& texture) {
    return texture.view.pixels == nullptr;
}

}  // namespace ringmill_msl::metal
