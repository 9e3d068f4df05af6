// <metal_type_traits>. Users' source is put in the namespace ringmill_msl, which stands for Metal's global one and
// hides the target's own names. The target's standard headers are not used: they would take longer to compile than a
// kernel.
namespace ringmill_msl {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using int8_t = char;
using uint8_t = uchar;
using int16_t = short;
using uint16_t = ushort;
using int32_t = int;
using uint32_t = uint;
using int64_t = long;
using uint64_t = ulong;
using size_t = ulong;
using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = ulong;

namespace metal {

using nullptr_t = decltype(nullptr);
using ringmill_msl::int16_t, ringmill_msl::int32_t, ringmill_msl::int64_t, ringmill_msl::int8_t;
using ringmill_msl::uchar, ringmill_msl::uint, ringmill_msl::ulong, ringmill_msl::ushort, ringmill_msl::size_t;
using ringmill_msl::uint16_t, ringmill_msl::uint32_t, ringmill_msl::uint64_t, ringmill_msl::uint8_t;

template <typename T, T v>
struct integral_constant {
    using value_type = T;
    using type = integral_constant;
    static constexpr T value = v;
    constexpr operator T() const { return v; }
};

template <bool v>
using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <typename...>
using void_t = void;

template <typename T>
T&& declval();

// clang-format off
template <bool, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };
template <bool b, typename T = void> using enable_if_t = typename enable_if<b, T>::type;

template <bool, typename T, typename F> struct conditional { using type = F; };
template <typename T, typename F> struct conditional<true, T, F> { using type = T; };
template <bool b, typename T, typename F> using conditional_t = typename conditional<b, T, F>::type;

template <typename, typename> struct is_same : false_type {};
template <typename T> struct is_same<T, T> : true_type {};
template <typename A, typename B> constexpr bool is_same_v = is_same<A, B>::value;

#define RINGMILL_REMOVE(name, pattern)                           \
    template <typename T> struct name { using type = T; };       \
    template <typename T> struct name<pattern> { using type = T; }; \
    template <typename T> using name##_t = typename name<T>::type;
RINGMILL_REMOVE(remove_const, const T)
RINGMILL_REMOVE(remove_volatile, volatile T)
RINGMILL_REMOVE(remove_pointer, T*)
RINGMILL_REMOVE(remove_reference, T&)
template <typename T> struct remove_reference<T&&> { using type = T; };
template <typename T> struct remove_cv : remove_const<remove_volatile_t<T>> {};
template <typename T> using remove_cv_t = typename remove_cv<T>::type;

template <typename T> struct remove_addrspace { using type = T; };
template <typename T> using remove_addrspace_t = T;

template <typename From, typename To, typename = void> struct is_convertible : false_type {};
template <typename From, typename To>
struct is_convertible<From, To, void_t<decltype(declval<void (*)(To)>()(declval<From>()))>> : true_type {};
template <typename From, typename To> constexpr bool is_convertible_v = is_convertible<From, To>::value;
// clang-format on

}  // namespace metal

namespace _detail {

using metal::conditional_t;
using metal::enable_if_t;
using metal::is_same_v;

template <typename Format>
struct Short;
struct HalfFormat;
struct BrainFormat;

template <typename T, typename... Others>
constexpr bool is_any = (is_same_v<metal::remove_cv_t<T>, Others> || ...);

template <typename T>
constexpr bool is_short = is_any<T, Short<HalfFormat>, Short<BrainFormat>>;
template <typename T>
constexpr bool is_real = is_any<T, float> || is_short<T>;
template <typename T>
constexpr bool is_unsigned = is_any<T, bool, uchar, ushort, uint, ulong, unsigned long long>;
template <typename T>
constexpr bool is_integer = is_unsigned<T> || is_any<T, char, signed char, short, int, long, long long>;

template <typename T, int N, bool packed>
struct Vector;

// A scalar has one lane, and what is not a number has none.
// clang-format off
template <typename T> struct Shape {
    using Lane = T;
    static constexpr int lanes = is_integer<T> || is_real<T> || __is_enum(T);
};
template <typename T, int N, bool packed> struct Shape<Vector<T, N, packed>> {
    using Lane = T;
    static constexpr int lanes = N;
};
// clang-format on

template <typename T>
using LaneOf = typename Shape<metal::remove_cv_t<T>>::Lane;
template <typename T>
constexpr int lanes_of = Shape<metal::remove_cv_t<T>>::lanes;

// T's shape, with other lanes.
template <typename T, typename Lane>
using Like = conditional_t<lanes_of<T> == 1, Lane, Vector<Lane, lanes_of<T>, false>>;

// In C++ a float that is not a number has no integer. In Metal it is zero.
template <typename To, typename From>
constexpr To convert(From x) {
    if constexpr (is_integer<To> && !is_any<To, bool> && is_any<From, float>) x = x == x ? x : 0;
    return static_cast<To>(x);
}

template <size_t bytes>
using Unsigned =
    conditional_t<bytes == 1, uchar, conditional_t<bytes == 2, ushort, conditional_t<bytes == 4, uint, ulong>>>;
template <size_t bytes>
using Signed = conditional_t<bytes == 1, char, conditional_t<bytes == 2, short, conditional_t<bytes == 4, int, long>>>;

}  // namespace _detail

namespace metal {

#define RINGMILL_TRAIT(name, ...)                  \
    template <typename T>                          \
    struct name : bool_constant<(__VA_ARGS__)> {}; \
    template <typename T>                          \
    constexpr bool name##_v = name<T>::value;
RINGMILL_TRAIT(is_integral, _detail::is_integer<_detail::LaneOf<T>>)
RINGMILL_TRAIT(is_floating_point, _detail::is_real<_detail::LaneOf<T>>)
RINGMILL_TRAIT(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
RINGMILL_TRAIT(is_unsigned, _detail::is_unsigned<_detail::LaneOf<T>>)
RINGMILL_TRAIT(is_signed, is_arithmetic_v<T> && !is_unsigned_v<T>)
RINGMILL_TRAIT(is_vector, _detail::lanes_of<T> > 1)
RINGMILL_TRAIT(is_const, !is_same_v<T, remove_const_t<T>>)
RINGMILL_TRAIT(is_pointer, !is_same_v<remove_cv_t<T>, remove_pointer_t<remove_cv_t<T>>>)
RINGMILL_TRAIT(is_reference, !is_same_v<T, remove_reference_t<T>>)
RINGMILL_TRAIT(is_enum, __is_enum(T))
RINGMILL_TRAIT(is_scalar, _detail::lanes_of<T> == 1 || is_pointer_v<T>)

// clang-format off
template <typename T> struct make_unsigned { using type = _detail::Like<T, _detail::Unsigned<sizeof(_detail::LaneOf<T>)>>; };
template <typename T> struct make_signed { using type = _detail::Like<T, _detail::Signed<sizeof(_detail::LaneOf<T>)>>; };
template <typename T> struct vec_elements : integral_constant<int, _detail::lanes_of<T>> {};
template <typename T> using make_scalar_t = _detail::LaneOf<T>;
template <typename T> using make_unsigned_t = typename make_unsigned<T>::type;
template <typename T> using make_signed_t = typename make_signed<T>::type;
// clang-format on

// It promises that all threads have the same value, which nothing here needs to know.
template <typename T>
using uniform = T;

template <typename T>
constexpr T make_uniform(T x) {
    return x;
}

template <typename T, size_t N>
struct array {
    constexpr T& operator[](size_t i) { return elements[i]; }
    constexpr const T& operator[](size_t i) const { return elements[i]; }
    constexpr size_t size() const { return N; }
    constexpr bool empty() const { return N == 0; }
    constexpr T* data() { return elements; }
    constexpr const T* data() const { return elements; }
    constexpr T* begin() { return elements; }
    constexpr const T* begin() const { return elements; }
    constexpr T* end() { return elements + N; }
    constexpr const T* end() const { return elements + N; }

    T elements[N];
};

template <typename T>
struct array_ref {
    constexpr array_ref() : array_ref(nullptr, 0) {}
    constexpr array_ref(const T* elements, size_t length) : first(elements), count(length) {}
    template <size_t N>
    constexpr array_ref(const T (&elements)[N]) : first(elements), count(N) {}
    template <size_t N>
    constexpr array_ref(const array<T, N>& elements) : first(elements.data()), count(N) {}

    constexpr const T& operator[](size_t i) const { return first[i]; }
    constexpr size_t size() const { return count; }
    constexpr bool empty() const { return count == 0; }
    constexpr const T* data() const { return first; }
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + count; }

    const T* first;
    size_t count;
};

template <typename T>
constexpr array_ref<T> make_array_ref(const T* elements, size_t length) {
    return {elements, length};
}

}  // namespace metal

template <typename To, typename From>
constexpr To as_type(From x) {
    static_assert(sizeof(To) == sizeof(From), "as_type needs two types of one size");
    return __builtin_bit_cast(To, x);
}

}  // namespace ringmill_msl
