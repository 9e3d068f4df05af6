// The geometric functions.
#include "compute/metal/stdlib/functions.hpp"

namespace ringmill_msl::metal {

template <typename A, typename B, typename T = _detail::Real<A, B>>
constexpr _detail::LaneOf<T> dot(A x, B y) {
    float sum = 0;
    for (int i = 0; i < _detail::lanes_of<T>; ++i) sum += float(_detail::lane(T(x), i)) * float(_detail::lane(T(y), i));
    return sum;
}

template <typename A, typename T = _detail::Real<A>>
constexpr _detail::LaneOf<T> length_squared(A x) {
    return dot(x, x);
}

// In float, where the square of a half does not overflow.
template <typename A, typename T = _detail::Real<A>>
constexpr _detail::LaneOf<T> length(A x) {
    return sqrt(length_squared(_detail::Like<T, float>(x)));
}

template <typename A, typename T = _detail::Real<A>, typename Wide = _detail::Like<T, float>>
constexpr T normalize(A x) {
    return T(Wide(x) / length(Wide(x)));
}

template <typename A, typename B, typename T = _detail::Real<A, B>>
constexpr _detail::LaneOf<T> distance(A x, B y) {
    return length(x - y);
}

template <typename A, typename B, typename T = _detail::Real<A, B>>
constexpr _detail::LaneOf<T> distance_squared(A x, B y) {
    return length_squared(x - y);
}

template <typename A, typename B, typename T = _detail::Real<A, B>, enable_if_t<_detail::lanes_of<T> == 3, int> = 0>
constexpr T cross(A x, B y) {
    return {x.y * y.z - x.z * y.y, x.z * y.x - x.x * y.z, x.x * y.y - x.y * y.x};
}

template <typename A, typename B, typename T = _detail::Real<A, B>>
constexpr T reflect(A incident, B normal) {
    return incident - 2 * dot(normal, incident) * normal;
}

template <typename A, typename B, typename T = _detail::Real<A, B>>
constexpr T refract(A incident, B normal, _detail::LaneOf<T> eta) {
    const auto cosine = dot(normal, incident);
    const auto k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? T(0) : eta * incident - (eta * cosine + sqrt(k)) * normal;
}

template <typename A, typename B, typename C, typename T = _detail::Real<A, B, C>>
constexpr T faceforward(A normal, B incident, C reference) {
    return dot(reference, incident) < 0 ? T(normal) : -normal;
}

}  // namespace ringmill_msl::metal
