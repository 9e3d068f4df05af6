// simdgroup_matrix. A *layout* says which lane holds which element, and does the work. It defines:
//
//   Storage<T>                           what one lane has of a matrix
//   set(storage, f)                      sets each element to f(row, column)
//   for_elements(storage, f)             calls f(row, column, element) for each
//   load_rows(storage, from, stride)     sets each element to from[row * stride + column]
//   finish_access()                      keeps every lane's later accesses to memory behind a load or a store
//   multiply_add(d, a, b, c)             where d may be any of the others
#include "compute/metal/stdlib/simd_groups.hpp"

// Only thread_elements shows a kernel the layout, and the translator announces it with RINGMILL_SEES_ELEMENTS.
#if !RINGMILL_SEES_ELEMENTS && defined(RINGMILL_LANES_TAKE_TURNS)
#include "compute/metal/stdlib/whole_layout.hpp"
#else
#include "compute/metal/stdlib/pair_layout.hpp"
#endif
#ifndef RINGMILL_LANES_TAKE_TURNS
#include "compute/metal/stdlib/tensor_cores.hpp"
#endif

namespace ringmill_msl::metal {

template <typename T, int Columns = 8, int Rows = Columns>
struct simdgroup_matrix {
    static_assert(Columns == 8 && Rows == 8, "a simdgroup_matrix is 8 by 8");
    using Element = T;
    using storage_type = _layout::Storage<T>;

    simdgroup_matrix() = default;
    explicit simdgroup_matrix(T diagonal) {
        _layout::set(elements, [=](uint row, uint column) { return row == column ? diagonal : T(0); });
    }

    storage_type& thread_elements() { return elements; }
    const storage_type& thread_elements() const { return elements; }

    storage_type elements;
};

using simdgroup_float8x8 = simdgroup_matrix<float>;
using simdgroup_half8x8 = simdgroup_matrix<half>;
using simdgroup_bfloat8x8 = simdgroup_matrix<bfloat>;

template <typename T, int Columns = 8, int Rows = Columns>
inline simdgroup_matrix<T, Columns, Rows> make_filled_simdgroup_matrix(typename simdgroup_matrix<T>::Element value) {
    simdgroup_matrix<T, Columns, Rows> result;
    _layout::set(result.elements, [=](uint, uint) { return value; });
    return result;
}

// The group loads and stores as one, so each lane sees what the others wrote before.
template <typename T>
inline void simdgroup_load(simdgroup_matrix<T>& to, const T* from, ulong stride = 8, ulong2 origin = 0,
                           bool transposed = false) {
    from += origin.y * stride + origin.x;
    _target::barrier_of_all_lanes();
    if (transposed) _layout::set(to.elements, [=](uint row, uint column) { return from[column * stride + row]; });
    if (!transposed) _layout::load_rows(to.elements, from, stride);
    _layout::finish_access();
}

template <typename T>
inline void simdgroup_store(const simdgroup_matrix<T>& from, T* to, ulong stride = 8, ulong2 origin = 0,
                            bool transposed = false) {
    to += origin.y * stride + origin.x;
    _target::barrier_of_all_lanes();
    _layout::for_elements(from.elements, [=](uint row, uint column, T x) {
        to[transposed ? column * stride + row : row * stride + column] = x;
    });
    _layout::finish_access();
}

template <typename D, typename A, typename B, typename C>
inline void simdgroup_multiply_accumulate(simdgroup_matrix<D>& d, const simdgroup_matrix<A>& a,
                                          const simdgroup_matrix<B>& b, const simdgroup_matrix<C>& c) {
    _layout::multiply_add(d.elements, a.elements, b.elements, c.elements);
}

template <typename D, typename A, typename B>
inline void simdgroup_multiply(simdgroup_matrix<D>& d, const simdgroup_matrix<A>& a, const simdgroup_matrix<B>& b) {
    simdgroup_multiply_accumulate(d, a, b, make_filled_simdgroup_matrix<D>(0));
}

template <typename T>
inline simdgroup_matrix<T> operator*(simdgroup_matrix<T> a, const simdgroup_matrix<T>& b) {
    simdgroup_multiply(a, a, b);
    return a;
}

}  // namespace ringmill_msl::metal
