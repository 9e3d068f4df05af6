// Vectors, packed or not. The translator defines RINGMILL_SWIZZLES with a RINGMILL_SWIZZLE for each that is used.
#include "compute/metal/stdlib/short_floats.hpp"

namespace ringmill_msl {
namespace _detail {

template <typename T>
using Bare = metal::remove_cv_t<metal::remove_reference_t<T>>;

// clang-format off
template <typename T, int N> struct Lanes;
template <typename T> struct Lanes<T, 2> { union { T x, r; }; union { T y, g; }; };
template <typename T> struct Lanes<T, 3> { union { T x, r; }; union { T y, g; }; union { T z, b; }; };
template <typename T> struct Lanes<T, 4> { union { T x, r; }; union { T y, g; }; union { T z, b; }; union { T w, a; }; };
// clang-format on

// A scalar is the same in every lane.
template <typename T>
constexpr auto lane(const T& x, int i) {
    if constexpr (1 < lanes_of<T>) {
        return x[i];
    } else {
        return x;
    }
}

// Some lanes of a vector, as the left side of an assignment.
template <typename Whole, int... indices>
struct Selection {
    using Value = Vector<LaneOf<Whole>, sizeof...(indices), false>;

    constexpr Value get() const { return {whole[indices]...}; }
    constexpr Value operator=(Value value) const {
        static_assert(((1 << indices) + ...) == ((1 << indices) | ...), "a swizzle that is assigned to repeats a lane");
        int i = 0;
        ((whole[indices] = value[i++]), ...);
        return value;
    }

#define RINGMILL_UPDATE(op)                     \
    template <typename T>                       \
    constexpr Value operator op##=(T x) const { \
        Value value = get();                    \
        return *this = value op## = x;          \
    }
    // clang-format off
    RINGMILL_UPDATE(+) RINGMILL_UPDATE(-) RINGMILL_UPDATE(*) RINGMILL_UPDATE(/) RINGMILL_UPDATE(%)
    RINGMILL_UPDATE(&) RINGMILL_UPDATE(|) RINGMILL_UPDATE(^) RINGMILL_UPDATE(<<) RINGMILL_UPDATE(>>)
        // clang-format on

        Whole& whole;
};

// What is read is const, so that no write through it is ever silently lost.
#define RINGMILL_SWIZZLE(name, highest, ...)                                                     \
    constexpr const typename Selection<Vector, __VA_ARGS__>::Value ringmill_get_##name() const { \
        static_assert(highest < N, "the swizzle " #name " has a lane that the vector lacks");    \
        return pick<__VA_ARGS__>();                                                              \
    }                                                                                            \
    constexpr Selection<Vector, __VA_ARGS__> ringmill_set_##name() {                             \
        static_assert(highest < N, "the swizzle " #name " has a lane that the vector lacks");    \
        return {*this};                                                                          \
    }

// The same two functions, for a user's struct that has a field with a swizzle's name.
#define RINGMILL_MEMBER(name, field)                                               \
public:                                                                            \
    constexpr decltype(field)& ringmill_get_##name() { return field; }             \
    constexpr const decltype(field)& ringmill_get_##name() const { return field; } \
    constexpr decltype(field)& ringmill_set_##name() { return field; }

// And for one lane, if an anonymous struct has a field of its name.
#define RINGMILL_LANE(name)                                               \
    constexpr T& ringmill_get_##name() { return this->name; }             \
    constexpr const T& ringmill_get_##name() const { return this->name; } \
    constexpr T& ringmill_set_##name() { return this->name; }

template <typename T, int N, bool packed>
struct alignas(sizeof(T) * (packed   ? 1
                            : N == 3 ? 4
                                     : N)) Vector : Lanes<T, N> {
    Vector() = default;

    template <typename S, enable_if_t<lanes_of<S> == 1 || is_any<S, double>, int> = 0>
    constexpr Vector(S scalar) : Lanes<T, N>{} {
        for (int i = 0; i < N; ++i) (*this)[i] = as_lane(scalar);
    }

    // Braces fill the first lanes, and leave the others zero.
    template <typename S, enable_if_t<lanes_of<S> == 1, int> = 0>
    constexpr Vector(::std::initializer_list<S> list) : Lanes<T, N>{} {
        for (int i = 0; i < N && i < static_cast<int>(list.size()); ++i) fill(i, list.begin()[i]);
    }

    constexpr Vector(const Vector<T, N, !packed>& other) : Lanes<T, N>{} { fill(0, other); }

    template <typename U, bool other_packed, enable_if_t<!is_same_v<T, U>, int> = 0>
    explicit constexpr Vector(const Vector<U, N, other_packed>& other) : Lanes<T, N>{} {
        fill(0, other);
    }

    template <typename... Parts,
              enable_if_t<(sizeof...(Parts) > 1 && ((lanes_of<Parts> > 0) && ...) && (0 + ... + lanes_of<Parts>) <= N),
                          int> = 0>
    constexpr Vector(Parts... parts) : Lanes<T, N>{} {
        int first = 0;
        ((fill(first, parts), first += lanes_of<Parts>), ...);
    }

    // As templates, these leave the type trivial.
    template <typename = void>
    Vector(const volatile Vector& other) : Lanes<T, N>{} {
        for (int i = 0; i < N; ++i) (*this)[i] = at(other, i);
    }
    template <typename = void>
    void operator=(Vector other) volatile {
        for (int i = 0; i < N; ++i) at(*this, i) = other[i];
    }

    constexpr T& operator[](int i) { return at(*this, i); }
    constexpr const T& operator[](int i) const { return at(*this, i); }

    RINGMILL_SWIZZLES

private:
    template <typename Self>
    static constexpr auto& at(Self& self, int i) {
        if constexpr (N > 3) {
            if (i == 3) return self.w;
        }
        if constexpr (N > 2) {
            if (i == 2) return self.z;
        }
        return i == 1 ? self.y : self.x;
    }

    template <typename S>
    static constexpr T as_lane(S x) {
        if constexpr (is_same_v<S, T>) return x;
        return convert<T>(widen(x));
    }

    template <typename Part>
    constexpr void fill(int first, const Part& part) {
        for (int i = 0; i < lanes_of<Part>; ++i) (*this)[first + i] = as_lane(lane(part, i));
    }

    template <int... indices>
    constexpr Vector<T, sizeof...(indices), false> pick() const {
        return {(*this)[indices]...};
    }
};

struct Mismatch {};

// The type in which two operands meet: a vector's beside a scalar, else the wider floating one, else C's.
template <typename A, typename B>
constexpr auto meet() {
    if constexpr (lanes_of<A> == 0 || lanes_of<B> == 0) {
        return Mismatch{};
    } else if constexpr (lanes_of<A> > 1 && lanes_of<B> > 1) {
        return conditional_t<is_same_v<Like<A, LaneOf<A>>, Like<B, LaneOf<B>>>, Like<A, LaneOf<A>>, Mismatch>{};
    } else if constexpr (lanes_of<A> > 1) {
        return conditional_t<(is_real<B> && !is_real<LaneOf<A>>), Mismatch, Like<A, LaneOf<A>>>{};
    } else if constexpr (lanes_of<B> > 1) {
        return meet<B, A>();
    } else if constexpr (is_real<A> && is_real<B>) {
        return conditional_t<is_same_v<A, B>, A, float>{};
    } else if constexpr (is_real<A> || is_real<B>) {
        return conditional_t<is_real<A>, A, B>{};
    } else {
        return conditional_t<is_same_v<A, B>, A, decltype(+A{} + +B{})>{};
    }
}

template <typename A, typename B = A, typename C = B>
using Met = decltype(meet<decltype(meet<A, B>()), C>());

// These name no type unless the operands meet in a number of that kind.
template <typename A, typename B = A, typename C = B>
using Common = enable_if_t<(lanes_of<Met<A, B, C>> > 0), Met<A, B, C>>;
template <typename A, typename B = A, typename C = B>
using Integer = enable_if_t<is_integer<LaneOf<Met<A, B, C>>>, Met<A, B, C>>;

// Integer scalars become float.
template <typename A, typename B = A, typename C = B, typename T = Common<A, B, C>>
using Real = enable_if_t<is_real<LaneOf<T>> || lanes_of<T> == 1, conditional_t<is_real<LaneOf<T>>, T, float>>;

// A Result whose each lane is f of the operands' lanes, with short floats widened.
template <typename Result, typename F, typename... Operands>
constexpr Result each(F f, const Operands&... operands) {
    if constexpr (lanes_of<Result> == 1) {
        return static_cast<Result>(f(widen(operands)...));
    } else {
        Result result{};
        for (int i = 0; i < lanes_of<Result>; ++i)
            result[i] = static_cast<LaneOf<Result>>(f(widen(lane(operands, i))...));
        return result;
    }
}

}  // namespace _detail

namespace metal {

template <typename T, int N>
using vec = _detail::Vector<T, N, false>;
template <typename T, int N>
using packed_vec = _detail::Vector<T, N, true>;

}  // namespace metal

// Kernels use these names with and without the namespace.
#define RINGMILL_VECTOR(T, N)                              \
    using T##N = metal::vec<T, N>;                         \
    using packed_##T##N = metal::packed_vec<T, N>;         \
    namespace metal {                                      \
    using ringmill_msl::T##N, ringmill_msl::packed_##T##N; \
    }
#define RINGMILL_VECTORS(T) RINGMILL_VECTOR(T, 2) RINGMILL_VECTOR(T, 3) RINGMILL_VECTOR(T, 4)
// clang-format off
RINGMILL_VECTORS(bool) RINGMILL_VECTORS(char) RINGMILL_VECTORS(uchar) RINGMILL_VECTORS(short) RINGMILL_VECTORS(ushort)
RINGMILL_VECTORS(int) RINGMILL_VECTORS(uint) RINGMILL_VECTORS(long) RINGMILL_VECTORS(ulong)
RINGMILL_VECTORS(half) RINGMILL_VECTORS(bfloat) RINGMILL_VECTORS(float)
// clang-format on

}  // namespace ringmill_msl
