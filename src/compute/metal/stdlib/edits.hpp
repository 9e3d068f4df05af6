// What the translator's edits call. Each says which file makes it.
#include "compute/metal/stdlib/vectors.hpp"

namespace ringmill_msl::_detail {

// ../conditionals.cpp. A short float converts to and from the other numbers, so C++ finds no type for a ?: between
// them. Each arm becomes the right side of a comma, which gives it Metal's common type in just that case.
template <typename Other>
struct Beside {};

template <typename A, typename B>
constexpr bool outranks = (is_any<A, float> && (is_short<B> || is_integer<B>)) || (is_short<A> && is_integer<B>);

template <typename Other, typename T,
          enable_if_t<outranks<Bare<Other>, T> && (is_short<Bare<Other>> || is_short<T>), int> = 0>
constexpr Bare<Other> operator,(Beside<Other>, T x) {
    return x;
}

// The type of a ?: between two such arms, as far as Beside cares.
template <typename A, typename B>
using Either = conditional_t<outranks<Bare<B>, Bare<A>>, B, A>;

// An arm that is the literal 0, which may be a null pointer.
template <typename Other, typename T = Bare<Other>>
using Zero = conditional_t<
    is_short<T>, T,
    conditional_t<
        metal::is_pointer_v<decltype(+metal::declval<conditional_t<__is_class(T) || __is_union(T) || __is_enum(T) ||
                                                                       is_any<T, void, metal::nullptr_t>,
                                                                   int, Other>>())>,
        metal::nullptr_t, int>>;

// ../overloads.cpp. A call's set of numbers converts to each function's number that is in it.
template <ulong numbers>
struct Suited {};

template <int number>
struct Signature {
    template <ulong numbers, enable_if_t<(numbers >> number & 1) != 0, int> = 0>
    constexpr Signature(Suited<numbers>) {}
};

// ../specialisations.cpp. It is the same as no other type.
template <typename T>
struct Apart;

template <typename A, typename B>
struct Compared {
    static_assert(!metal::is_same_v<A, B> || (!metal::is_pointer_v<A> && !metal::is_reference_v<A>),
                  "is_same: it tells types apart by address space, and its arguments do not show theirs");
    using type = conditional_t<metal::is_same_v<A, B>, void, int>;
};

template <typename A, typename B>
using VoidIfSame = typename Compared<A, B>::type;

// ../layouts.cpp. The alignment that moves a class's first field past the whole of its base.
template <typename Base>
constexpr size_t after_base = __is_aggregate(Base) && __is_trivial(Base) ? alignof(Base) : 1;

// ../extensions.cpp. Clang's builtins give constants, which the target's instructions do not.
template <typename T>
constexpr int count_popcount(T x) {
    if (!__builtin_is_constant_evaluated()) return _target::count_ones(x);
    return x == 0 ? 0 : 1 + count_popcount<T>(x & (x - 1));
}

template <typename T>
constexpr int count_ctz(T x) {
    return count_popcount<T>(~x & (x - 1));
}

template <typename T>
constexpr int count_clz(T x) {
    if (!__builtin_is_constant_evaluated()) return _target::leading_zeros(x) - (64 - 8 * sizeof x);
    return x == 0 ? 8 * sizeof x : count_clz<T>(x >> 1) - 1;
}

template <typename T, size_t N>
constexpr void designate(T (&array)[N], size_t first, size_t last, Bare<T> value) {
    for (size_t i = first; i <= last && i < N; ++i) array[i] = value;
}

template <typename T, size_t N>
constexpr void designate(T (&array)[N], size_t index, Bare<T> value) {
    designate(array, index, index, value);
}

}  // namespace ringmill_msl::_detail
