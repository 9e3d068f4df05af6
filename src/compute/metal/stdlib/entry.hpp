// What the call of a kernel is made from. The types of its parameters are taken from its own type.
#include "compute/metal/stdlib/vectors.hpp"
#include "runtime/kernels/parameter_info.hpp"

namespace ringmill_msl::_detail {

// clang-format off
template <int index, typename Function> struct ParameterOf;
template <typename First, typename... Rest> struct ParameterOf<0, void (*const)(First, Rest...)> { using type = First; };
template <int index, typename First, typename... Rest>
struct ParameterOf<index, void (*const)(First, Rest...)> : ParameterOf<index - 1, void (*const)(Rest...)> {};
// clang-format on

template <int index, typename Function>
using Parameter = typename ParameterOf<index, Function>::type;

template <typename P>
using Pointee = metal::remove_cv_t<
    conditional_t<metal::is_reference_v<P>, metal::remove_reference_t<P>, metal::remove_pointer_t<P>>>;

// clang-format off
template <typename T, typename = void> constexpr bool is_texture = false;
template <typename T> constexpr bool is_texture<T, metal::void_t<decltype(T::ringmill_kind)>> = true;
template <typename T, typename = void> constexpr bool is_sampler = false;
template <typename T> constexpr bool is_sampler<T, metal::void_t<typename T::RingmillSampler>> = true;

// Whether the host must lay it out. See members.hpp.
template <typename T, typename = void>
constexpr bool holds_resources = is_texture<T> || is_sampler<T> || metal::is_pointer_v<T>;
template <typename T> constexpr bool holds_resources<T, metal::void_t<typename T::RingmillMembers>> = true;
template <typename T, size_t N> constexpr bool holds_resources<T[N]> = holds_resources<metal::remove_cv_t<T>>;
template <typename T, size_t N> constexpr bool holds_resources<metal::array<T, N>> = holds_resources<T[N]>;
// clang-format on

// The host rounds its offset up to 32 bytes. Once the compiler sees that, it joins neighbouring accesses.
inline void* threadgroup_argument(const _target::ThreadPosition& place, int number) {
    return place.threadgroup_memory + (place.region.threadgroup_offsets[number] & ~31u);
}

template <typename P>
inline P at_address(void* address) {
    if constexpr (metal::is_reference_v<P> || (holds_resources<Pointee<P>> && !metal::is_pointer_v<P>)) {
        return *static_cast<metal::remove_reference_t<P>*>(address);
    } else {
        static_assert(metal::is_pointer_v<P>, "a buffer or threadgroup argument must be a pointer or a reference");
        return static_cast<P>(address);
    }
}

template <typename P, typename T = conditional_t<is_any<Pointee<P>, void>, char, Pointee<P>>>
constexpr ringmill::runtime::ParameterInfo facts_of(uint slot) {
    using ParameterInfo = ringmill::runtime::ParameterInfo;
    return {slot, metal::is_pointer_v<P> ? ParameterInfo::pointer : ParameterInfo::reference, sizeof(T), alignof(T),
            holds_resources<T>                           ? ParameterInfo::resources
            : is_real<T>                                 ? ParameterInfo::real
            : is_integer<T> && !is_any<Pointee<P>, void> ? ParameterInfo::integer
                                                         : ParameterInfo::other};
}

// A position or a size, with as many of its dimensions as the parameter has.
template <typename P, typename Get>
inline metal::remove_cv_t<metal::remove_reference_t<P>> dimensions(Get get) {
    using T = metal::remove_cv_t<metal::remove_reference_t<P>>;
    static_assert(is_integer<LaneOf<T>> && lanes_of<T> <= 3, "a position or a size is one to three integers");
    if constexpr (lanes_of<T> == 1) {
        return static_cast<T>(get(0));
    } else {
        T result;
        for (int i = 0; i < lanes_of<T>; ++i) result[i] = get(i);
        return result;
    }
}

// Each attribute of a kernel's parameter, in dimension i.
namespace attribute {

using _target::ThreadPosition;

inline uint runs_of(uint count, uint length) { return count / length + (count % length != 0); }
inline uint volume(const uint* size) { return size[0] * size[1] * size[2]; }

#define RINGMILL_ATTRIBUTE(name, ...) \
    inline uint name([[maybe_unused]] const ThreadPosition& p, [[maybe_unused]] int i) { return __VA_ARGS__; }
RINGMILL_ATTRIBUTE(grid_origin, 0)
RINGMILL_ATTRIBUTE(grid_size, p.region.grid[i])
RINGMILL_ATTRIBUTE(threads_per_grid, p.region.grid[i])
RINGMILL_ATTRIBUTE(threads_per_threadgroup, p.group_size[i])
RINGMILL_ATTRIBUTE(dispatch_threads_per_threadgroup, p.region.group[i])
RINGMILL_ATTRIBUTE(threadgroups_per_grid, runs_of(p.region.grid[i], p.region.group[i]))
RINGMILL_ATTRIBUTE(threadgroup_position_in_grid, p.region.first_group[i] + p.group[i])
RINGMILL_ATTRIBUTE(thread_position_in_threadgroup, p.thread[i])
RINGMILL_ATTRIBUTE(thread_position_in_grid, threadgroup_position_in_grid(p, i) * p.region.group[i] + p.thread[i])
RINGMILL_ATTRIBUTE(thread_index_in_threadgroup,
                   (p.thread[2] * p.group_size[1] + p.thread[1]) * p.group_size[0] + p.thread[0])
RINGMILL_ATTRIBUTE(threads_per_simdgroup, 32)
RINGMILL_ATTRIBUTE(thread_execution_width, 32)
RINGMILL_ATTRIBUTE(thread_index_in_simdgroup, thread_index_in_threadgroup(p, i) % 32)
RINGMILL_ATTRIBUTE(thread_index_in_quadgroup, thread_index_in_threadgroup(p, i) % 4)
RINGMILL_ATTRIBUTE(simdgroup_index_in_threadgroup, thread_index_in_threadgroup(p, i) / 32)
RINGMILL_ATTRIBUTE(quadgroup_index_in_threadgroup, thread_index_in_threadgroup(p, i) / 4)
RINGMILL_ATTRIBUTE(simdgroups_per_threadgroup, runs_of(volume(p.group_size), 32))
RINGMILL_ATTRIBUTE(quadgroups_per_threadgroup, runs_of(volume(p.group_size), 4))
RINGMILL_ATTRIBUTE(dispatch_simdgroups_per_threadgroup, runs_of(volume(p.region.group), 32))
RINGMILL_ATTRIBUTE(dispatch_quadgroups_per_threadgroup, runs_of(volume(p.region.group), 4))

}  // namespace attribute

// A function constant's value, which must fit the constant's type.
struct Given {
    template <typename T>
    constexpr operator T() const {
        if (!is_real<LaneOf<T>> && (is_fraction || static_cast<long>(static_cast<LaneOf<T>>(whole)) != whole)) {
            the_value_does_not_fit_the_function_constant();
        }
        return is_fraction ? static_cast<LaneOf<T>>(fraction) : static_cast<LaneOf<T>>(whole);
    }

    static void the_value_does_not_fit_the_function_constant() {}

    long whole;
    bool is_fraction;
    float fraction;
};

}  // namespace ringmill_msl::_detail
