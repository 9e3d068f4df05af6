// A layout for simd_matrices.hpp where the lanes take turns, as on the CPU. The first lane holds the whole matrix and
// does all the work in vector instructions, so a product needs no turn of the others. Their own storage is never read.

namespace ringmill_msl::_layout {

template <typename T>
struct Storage {
    T at[8][8];
};

template <typename T, typename F>
inline void set(Storage<T>& whole, F f) {
    if (_target::lane() != 0) return;
    Storage<T> made;
    for (uint row = 0; row < 8; ++row)
        for (uint column = 0; column < 8; ++column) made.at[row][column] = f(row, column);
    whole = made;
}

template <typename T, typename F>
inline void for_elements(const Storage<T>& whole, F f) {
    if (_target::lane() != 0) return;
    for (uint row = 0; row < 8; ++row)
        for (uint column = 0; column < 8; ++column) f(row, column, whole.at[row][column]);
}

template <typename T>
inline void load_rows(Storage<T>& whole, const T* from, ulong stride) {
    set(whole, [=](uint row, uint column) { return from[row * stride + column]; });
}

// After a meeting the first lane goes on first, so it has finished before any other goes on.
inline void finish_access() {}

using Row = float __attribute__((vector_size(32)));

template <typename T>
inline void widen(const Storage<T>& from, Row* to) {
    for (uint row = 0; row < 8; ++row)
        for (uint column = 0; column < 8; ++column) to[row][column] = from.at[row][column];
}

template <typename D, typename A, typename B, typename C>
__attribute__((noinline)) void multiply_whole(Storage<D>& d, const Storage<A>& a, const Storage<B>& b,
                                              const Storage<C>& c) {
    Row left[8], right[8], sums[8];
    widen(a, left);
    widen(b, right);
    widen(c, sums);
    for (uint row = 0; row < 8; ++row)
        for (uint k = 0; k < 8; ++k) sums[row] += left[row][k] * right[k];
    for (uint row = 0; row < 8; ++row)
        for (uint column = 0; column < 8; ++column) d.at[row][column] = sums[row][column];
}

template <typename D, typename A, typename B, typename C>
inline void multiply_add(D& d, const A& a, const B& b, const C& c) {
    if (_target::lane() == 0) multiply_whole(d, a, b, c);
}

}  // namespace ringmill_msl::_layout
