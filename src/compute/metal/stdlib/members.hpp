// The trees of the parameters that hold pointers, textures or samplers, from which the host lays their arguments out.
#include "compute/kernels/members.hpp"
#include "compute/metal/stdlib/entry.hpp"

namespace ringmill_msl::_detail {

using ringmill::compute::MemberInfo;

// The translator gives each struct that may hold such things one of these, as RingmillMembers.
template <uint number, typename... Types>
struct Members {};

// It stands for the members of a union, or of a struct with bases, bit-fields or attributes that move them.
struct Irregular;

template <typename T>
struct Holding;

// Calls add(node) for each node of T's tree.
template <typename T, typename Add>
constexpr void describe(uint offset, Add& add) {
    using Bare = metal::remove_cv_t<T>;
    if constexpr (metal::is_pointer_v<T> || metal::is_reference_v<T>) {
        add(MemberInfo{MemberInfo::pointer, offset, sizeof(void*), 0, facts_of<T>(0)});
    } else if constexpr (holds_resources<Bare>) {
        Holding<Bare>::describe(offset, add);
    } else {
        add(MemberInfo{MemberInfo::value, offset, sizeof(T), 0, facts_of<T*>(0)});
    }
}

template <typename T>
using Stored = conditional_t<metal::is_reference_v<T>, void*, T>;

template <typename Record, uint number, typename... Types, typename Add>
constexpr void describe_members(Members<number, Types...>, uint offset, Add& add) {
    constexpr auto place = [](size_t end, size_t alignment) { return (end + alignment - 1) / alignment * alignment; };
    constexpr size_t natural_size = [=] {
        size_t end = 0;
        ((end = place(end, alignof(Stored<Types>)) + sizeof(Stored<Types>)), ...);
        ((end = place(end, alignof(Stored<Types>))), ...);
        return end;
    }();
    static_assert(
        !(is_any<Types, Irregular*> || ...) && natural_size == sizeof(Record),
        "an argument buffer must be a struct with no bases, unions, bit-fields, packing, alignas, pointers to "
        "arrays or fields that spell `enum`");
    add(MemberInfo{MemberInfo::structure, offset, sizeof(Record), number, {}});
    size_t end = 0;
    ((end = place(end, alignof(Stored<Types>)), describe<Types>(end, add), end += sizeof(Stored<Types>)), ...);
}

template <typename T>
struct Holding {
    template <typename Add>
    static constexpr void describe(uint offset, Add& add) {
        if constexpr (is_texture<T>) {
            add(MemberInfo{MemberInfo::texture, offset, sizeof(T), 0, {}, T::ringmill_kind});
        } else if constexpr (is_sampler<T>) {
            add(MemberInfo{MemberInfo::sampler, offset, sizeof(T), 0, {}});
        } else {
            describe_members<T>(typename T::RingmillMembers(), offset, add);
        }
    }
};

template <typename T, size_t N>
struct Holding<T[N]> {
    template <typename Add>
    static constexpr void describe(uint offset, Add& add) {
        add(MemberInfo{MemberInfo::array, offset, sizeof(T[N]), N, {}});
        _detail::describe<T>(0, add);
    }
};

template <typename T, size_t N>
struct Holding<metal::array<T, N>> : Holding<T[N]> {};

struct Trees {
    constexpr void operator()(const MemberInfo& node) {
        if (count == ringmill::compute::max_members) the_argument_buffers_have_over_256_members();
        nodes[count++] = node;
    }

    static void the_argument_buffers_have_over_256_members() {}

    MemberInfo nodes[ringmill::compute::max_members];
    uint count;
};

template <typename T>
constexpr void add_tree(Trees& trees) {
    if constexpr (holds_resources<T>) describe<T>(0, trees);
}

template <typename... Parameters>
constexpr Trees trees_of() {
    Trees trees{};
    (add_tree<Pointee<Parameters>>(trees), ...);
    return trees;
}

}  // namespace ringmill_msl::_detail
