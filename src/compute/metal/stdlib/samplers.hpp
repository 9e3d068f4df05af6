// Samplers, and the pixels that they pick along one axis.
#include "compute/metal/stdlib/functions.hpp"
#include "runtime/kernels/texture_info.hpp"

namespace ringmill_msl::metal {

#define RINGMILL_ADDRESS(name) \
    enum class name { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat }
RINGMILL_ADDRESS(address);
RINGMILL_ADDRESS(s_address);
RINGMILL_ADDRESS(t_address);
RINGMILL_ADDRESS(r_address);
enum class coord { normalized, pixel };
enum class border_color { transparent_black, opaque_black, opaque_white };
enum class filter { nearest, linear };
enum class mag_filter { nearest, linear };
enum class min_filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
enum class compare_func { none, never, less, less_equal, greater, greater_equal, equal, not_equal, always };

struct max_anisotropy {
    constexpr max_anisotropy(int) {}
};

struct lod_clamp {
    constexpr lod_clamp(float least, float most) : lowest(least), highest(most) {}
    float lowest, highest;
};

struct sampler {
    using RingmillSampler = void;
    using State = ringmill::runtime::SamplerState;

    constexpr sampler() = default;

    template <typename First, typename... Rest, enable_if_t<__is_enum(First), int> = 0>
    constexpr sampler(First first, Rest... rest) {
        set(first);
        (set(rest), ...);
        (limit(rest), ...);
    }

    State state{};

private:
    constexpr void set(address mode) {
        for (State::Address& each : state.address) each = State::Address(mode);
    }
    constexpr void set(s_address mode) { state.address[0] = State::Address(mode); }
    constexpr void set(t_address mode) { state.address[1] = State::Address(mode); }
    constexpr void set(r_address mode) { state.address[2] = State::Address(mode); }
    constexpr void set(coord kind) { state.counts_pixels = kind == coord::pixel; }
    constexpr void set(border_color colour) { state.border = State::Border(colour); }
    constexpr void set(filter kind) { state.magnifies_linearly = state.minifies_linearly = kind == filter::linear; }
    constexpr void set(mag_filter kind) { state.magnifies_linearly = kind == mag_filter::linear; }
    constexpr void set(min_filter kind) { state.minifies_linearly = kind == min_filter::linear; }

    // Limits that keep a sample at level 0, or above it, leave one filter.
    constexpr void set(lod_clamp) {}
    constexpr void limit(lod_clamp limits) {
        if (limits.lowest > 0) state.magnifies_linearly = state.minifies_linearly;
        if (limits.highest <= 0) state.minifies_linearly = state.magnifies_linearly;
    }
    template <typename Other>
    constexpr void limit(Other) {}

    // A texture here has one level, and no function that compares.
    constexpr void set(mip_filter) {}
    constexpr void set(compare_func) {}
    constexpr void set(max_anisotropy) {}
};

// Above level 0 a sample takes the filter for minification.
struct level {
    constexpr level(float above) : lod(above) {}
    float lod;
};

}  // namespace ringmill_msl::metal

namespace ringmill_msl::_detail {

// Brings a pixel's number within the size, or gives -1 for the border.
inline int wrap(int i, int size, ringmill::runtime::SamplerState::Address mode) {
    using State = ringmill::runtime::SamplerState;
    if (i >= 0 && i < size) return i;
    const int reflected = i < 0 ? -1 - i : i;
    switch (mode) {
        case State::clamp_to_edge:
            return i < 0 ? 0 : size - 1;
        case State::repeat:
            return i < 0 ? size - 1 - reflected % size : i % size;
        case State::mirrored_repeat:
            return metal::min(reflected % (2 * size), 2 * size - 1 - reflected % (2 * size));
        case State::mirror_clamp_to_edge:
            return metal::min(reflected, size - 1);
        default:
            return -1;
    }
}

// The pixel before a point on one axis, and the weight of the one after it. Pixel i has its centre at i + 1/2.
struct Between {
    Between() = default;
    Between(float coordinate, uint size, bool counts_pixels, bool is_linear) {
        const float at = (counts_pixels ? coordinate : coordinate * size) - (is_linear ? 0.5f : 0.0f);
        const float bounded = at == at ? metal::clamp(at, -0x1p30f, 0x1p30f) : 0.0f;
        before = static_cast<int>(metal::floor(bounded));
        weight = is_linear ? bounded - metal::floor(bounded) : 0.0f;
    }

    int before;
    float weight;
};

}  // namespace ringmill_msl::_detail
