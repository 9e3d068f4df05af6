// The operators of vectors and short floats, and the two on integers that mean something else in C++.
#include "compute/metal/stdlib/vectors.hpp"

namespace ringmill_msl::_detail {

// Metal shifts by the low bits of the count. In C++ a count that is too large means nothing.
template <typename T, typename Count>
constexpr Count shift_count(Count count) {
    return count & (8 * sizeof(T) - 1);
}

// In Metal an integer division by zero gives some value. A CPU would end the process, as it would for INT_MIN / -1.
template <typename T>
constexpr T quotient(T a, T b) {
    if constexpr (is_integer<T> && _target::division_traps) {
        if (b == 0) return ~T{};
        if (!is_unsigned<T> && b == static_cast<T>(-1)) return static_cast<T>(0 - static_cast<ulong>(a));
    }
    return a / b;
}

template <typename T>
constexpr T remainder(T a, T b) {
    return _target::division_traps && (b == 0 || (!is_unsigned<T> && b == static_cast<T>(-1))) ? T{} : a % b;
}

// The translator writes `a << b` as `a << guard << b`, and `a <<= b` as `a <<= guard <<= b`. That keeps the precedence,
// and needs no knowledge of where the operands start and end.
struct Guard {};

// An object of the source's own class stays where it is, since its operators may change it.
template <typename T>
constexpr bool is_users = (__is_class(Bare<T>) || __is_union(Bare<T>)) && lanes_of<Bare<T>> == 0;

template <typename T>
struct Left {
    T value;
};
template <typename T>
struct Right {
    T value;
};

// Sets a to f(a). A field of a packed struct may lack the alignment that a reference to it promises.
template <typename A, typename F>
constexpr A& update(A& a, F f) {
    if constexpr (RINGMILL_HAS_PACKING && is_same_v<A, Bare<A>>) {
        if (!__builtin_is_constant_evaluated()) {
            A copy{};
            void* const bytes = &a;
            RINGMILL_LIBM(memcpy)(&copy, bytes, sizeof copy);
            copy = static_cast<A>(f(copy));
            RINGMILL_LIBM(memcpy)(bytes, &copy, sizeof copy);
            return a;
        }
    }
    a = static_cast<Bare<A>>(f(a));
    return a;
}

// A number is passed by value, so that it may be a bit-field, unless the source's operator takes it only by reference.
// C++'s own operator also serves enums, and classes that convert to integers.
// clang-format off
#define RINGMILL_IS_VALID(name, ...)                                                  \
    template <typename A, typename B, typename = void> constexpr bool name = false;   \
    template <typename A, typename B> constexpr bool name<A, B, metal::void_t<decltype(__VA_ARGS__)>> = true;
// clang-format on

#define RINGMILL_GUARD(op, name, on_integers)                                                        \
    RINGMILL_IS_VALID(can_##name, metal::declval<A>() op metal::declval<B>())                        \
    RINGMILL_IS_VALID(member_can_##name, metal::declval<A>().operator op(metal::declval<B>()))       \
    RINGMILL_IS_VALID(function_can_##name, operator op(metal::declval<A>(), metal::declval<B>()))    \
    template <typename A, typename B>                                                                \
    constexpr decltype(auto) guarded_##name(A&& a, B&& b) {                                          \
        using T = decltype(static_cast<A&&>(a) op static_cast<B&&>(b));                              \
        if constexpr (is_integer<T> && !member_can_##name<A, B> && !function_can_##name<A, B>) {     \
            return on_integers;                                                                      \
        } else {                                                                                     \
            return static_cast<A&&>(a) op static_cast<B&&>(b);                                       \
        }                                                                                            \
    }                                                                                                \
    template <typename A, enable_if_t<!is_users<A>, int> = 0>                                        \
    constexpr Left<A> operator op(A a, Guard) {                                                      \
        return {a};                                                                                  \
    }                                                                                                \
    template <typename A, enable_if_t<is_users<A>, long> = 0>                                        \
    constexpr Left<A&&> operator op(A&& a, Guard) {                                                  \
        return {static_cast<A&&>(a)};                                                                \
    }                                                                                                \
    template <typename A, typename B, enable_if_t<!is_users<B> && can_##name<A, B>, int> = 0>        \
    constexpr decltype(auto) operator op(Left<A> left, B b) {                                        \
        return guarded_##name(static_cast<A&&>(left.value), static_cast<B&&>(b));                    \
    }                                                                                                \
    template <typename A, typename B, enable_if_t<is_users<B> || !can_##name<A, Bare<B>>, long> = 0> \
    constexpr decltype(auto) operator op(Left<A> left, B&& b) {                                      \
        return guarded_##name(static_cast<A&&>(left.value), static_cast<B&&>(b));                    \
    }                                                                                                \
    template <typename B, enable_if_t<!is_users<B>, int> = 0>                                        \
    constexpr Right<B> operator op##=(Guard, B b) {                                                  \
        return {b};                                                                                  \
    }                                                                                                \
    template <typename B, enable_if_t<is_users<B>, long> = 0>                                        \
    constexpr Right<B&> operator op##=(Guard, B&& b) {                                               \
        return {b};                                                                                  \
    }                                                                                                \
    template <typename A, typename B, enable_if_t<lanes_of<A> != 0, int> = 0>                        \
    constexpr A& operator op##=(A& a, Right<B> right) {                                              \
        return update(a, [&](A& x) {                                                                 \
            return x op Guard {}                                                                     \
            op right.value;                                                                          \
        });                                                                                          \
    }                                                                                                \
    template <typename A, typename B, enable_if_t<lanes_of<A> == 0, long> = 0>                       \
    constexpr decltype(auto) operator op##=(A& a, Right<B> right) {                                  \
        return a op## = static_cast<B&&>(right.value);                                               \
    }

// Whether C++ lacks the operator: one operand is a vector or a short float.
template <typename A, typename B = A>
constexpr bool is_ours = lanes_of<A> > 1 || lanes_of<B> > 1 || is_short<A> || is_short<B>;

#define RINGMILL_BINARY(op, Result, expression)                                                       \
    template <typename A, typename B, enable_if_t<is_ours<A, B>, int> = 0, typename T = Common<A, B>> \
    constexpr Result operator op(A a, B b) {                                                          \
        return each<Result>([](auto x, auto y) { return expression; }, T(a), T(b));                   \
    }

#define RINGMILL_ASSIGNING(op)                                                                 \
    template <typename A, typename B, enable_if_t<is_ours<A, B> && lanes_of<A> != 0, int> = 0, \
              typename T = decltype(metal::declval<A&>() op metal::declval<B>()),              \
              enable_if_t<lanes_of<A> == lanes_of<T>, int> = 0>                                \
    constexpr A& operator op##=(A& a, B b) {                                                   \
        return update(a, [&](A& x) { return x op b; });                                        \
    }

#define RINGMILL_ARITHMETIC(op, expression) RINGMILL_BINARY(op, T, expression) RINGMILL_ASSIGNING(op)
RINGMILL_ARITHMETIC(+, x + y)
RINGMILL_ARITHMETIC(-, x - y)
RINGMILL_ARITHMETIC(*, (x * y))
RINGMILL_ARITHMETIC(/, quotient(x, y))
RINGMILL_ARITHMETIC(%, remainder(x, y))
RINGMILL_ARITHMETIC(&, (x & y))
RINGMILL_ARITHMETIC(|, x | y)
RINGMILL_ARITHMETIC(^, x ^ y)

template <typename T>
using Truth = Like<T, bool>;

#define RINGMILL_RELATION(op) RINGMILL_BINARY(op, Truth<T>, x op y)
// clang-format off
RINGMILL_RELATION(==) RINGMILL_RELATION(!=) RINGMILL_RELATION(<) RINGMILL_RELATION(>)
RINGMILL_RELATION(<=) RINGMILL_RELATION(>=)
// clang-format on

// Only on vectors: on scalars these must not evaluate the right side unless it is needed.
#define RINGMILL_LOGIC(op)                                                                                \
    template <typename A, typename B, typename T = Common<A, B>, enable_if_t<(lanes_of<T> > 1), int> = 0> \
    constexpr Truth<T> operator op(A a, B b) {                                                            \
        return each<Truth<T>>([](auto x, auto y) { return x op y; }, a, b);                               \
    }
    RINGMILL_LOGIC(&&);
RINGMILL_LOGIC(||);

#define RINGMILL_SHIFT(op)                                                                              \
    template <typename A, typename B, enable_if_t<(lanes_of<A> > 1), int> = 0, typename T = Integer<A>, \
              enable_if_t<lanes_of<B> == 1 || lanes_of<B> == lanes_of<A>, int> = 0>                     \
    constexpr T operator op(A a, B b) {                                                                 \
        return each<T>([](auto x, auto y) { return x op shift_count<LaneOf<T>>(+y); }, a, b);           \
    }                                                                                                   \
    RINGMILL_ASSIGNING(op)
RINGMILL_SHIFT(<<);
RINGMILL_SHIFT(>>);

#define RINGMILL_UNARY(op, Result)                                                  \
    template <typename A, enable_if_t<is_ours<A>, int> = 0, typename T = Common<A>> \
    constexpr Result operator op(A a) {                                             \
        return each<Result>([](auto x) { return op x; }, a);                        \
    }
RINGMILL_UNARY(+, T);
RINGMILL_UNARY(-, T);
RINGMILL_UNARY(~, T);
RINGMILL_UNARY(!, Truth<T>);

#define RINGMILL_STEP(op, by)                               \
    template <typename A, enable_if_t<is_ours<A>, int> = 0> \
    constexpr A& operator op(A& a) {                        \
        return a += by;                                     \
    }                                                       \
    template <typename A, enable_if_t<is_ours<A>, int> = 0> \
    constexpr A operator op(A& a, int) {                    \
        Bare<A> before{};                                   \
        update(a, [&](A& x) { return (before = x) + by; }); \
        return before;                                      \
    }
RINGMILL_STEP(++, 1);
RINGMILL_STEP(--, -1);

RINGMILL_GUARD(<<, shift_left, static_cast<T>(a) << shift_count<T>(+b));
RINGMILL_GUARD(>>, shift_right, static_cast<T>(a) >> shift_count<T>(+b));
RINGMILL_GUARD(/, divide, quotient<T>(a, b));
RINGMILL_GUARD(%, reduce, remainder<T>(a, b));

}  // namespace ringmill_msl::_detail
