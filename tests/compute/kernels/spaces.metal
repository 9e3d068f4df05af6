// Overloads and specialisations that only an address space tells apart. Each gives the number of its space.
#include "check.h"

int to(const device uint*);
int to(const device uint*) { return 1; }
int to(constant uint*) { return 2; }
int to(thread uint*) { return 3; }
template <typename T>
int to(threadgroup T*, int more = 0) {
    return 4 + more;
}

template <typename T>
int in(const device T&) {
    return 1;
}
template <typename T>
int in(constant T&) {
    return 2;
}
template <typename T>
int in(const thread T&) {
    return 3;
}
template <typename T>
int in(const threadgroup T&) {
    return 4;
}

// Their texts are the same, and their meanings are not.
int through(device uint* p) { return to(p); }
int through(thread uint* p) { return to(p); }

struct Holder {
    int where() device { return 1; }
    int where() thread { return 3; }
    int where() threadgroup { return 4; }
    int own() threadgroup { return where() + to(inside); }
    uint inside[2];
};

struct Cursor {
    device uint* far;
    int space() const { return to(far + 1); }
};

constant uint table[2] = {};

TEST(overloads) {
    device uint* words = (device uint*)report;
    uint own = 0, grid[2][2] = {};
    threadgroup uint shared[2];
    CHECK(to(words) == 1 && to(table) == 2 && to(&own) == 3 && to(shared) == 4 && to(shared, 1) == 5);
    CHECK(to(&words[one]) == 1 && to(1 + table) == 2 && to(grid[one]) == 3 && to(one ? shared : shared + 1) == 4);
    CHECK(in(*words) == 1 && in(one) == 2 && in(own * 2) == 3 && in(grid[1][0]) == 3 && in(shared[0]) == 4);
    CHECK(to(reinterpret_cast<device uint*>(report)) == 1 && through(words) == 1 && through(&own) == 3);
    const auto copy = shared + 1;
    const Cursor cursor{words};
    CHECK(to(copy) == 4 && to(cursor.far) == 1 && cursor.space() == 1);
    for (thread uint* words = &own; own == 0; ++own) CHECK(to(words) == 3);

    Holder mine;
    threadgroup Holder ours[1];
    CHECK(((device Holder*)report)->where() == 1 && mine.where() == 3 && ours[0].where() == 4 && ours->own() == 8);
}

using Own = thread uint*;
namespace elsewhere {
using Words = device uint*;
}
template <typename T>
struct Pointing {
    typedef threadgroup T* Words;
};

int behind(device uint* thread*) { return 3; }
template <typename T>
int behind(T) {
    return 0;
}

TEST(names_of_types) {
    uint own = 0;
    threadgroup uint shared[2];
    elsewhere::Words words = (elsewhere::Words)report;
    const Own mine = &own;
    const typename Pointing<uint>::Words ours = shared;
    CHECK(to(words) == 1 && to(mine) == 3 && to(ours) == 4 && behind(&words) == 3 && to(2 * one - 1 + words) == 1);

    using Words = constant uint*;
    struct Local {
        Words fixed;
        device uint& head;
    };
    const Local local{table, *words};
    CHECK(to(local.fixed) == 2 && in(local.head) == 1);
}

template <typename T>
int far_or_fixed(device T*) {
    return 1;
}
template <typename T>
int far_or_fixed(constant T*) {
    return 2;
}

int first_of(device uint*, int) { return 1; }
template <typename... Any>
int first_of(Any...) {
    return 0;
}

struct Base {
    uint word;
};
struct Derived : Base {};
int family(const device Base&) { return 1; }
int family(const thread Derived&) { return 3; }

struct Copy {
    Copy(const device uint& held) : held(held), first(in(held)), second{0} { second = in(held); }
    uint held;
    int first, second;
};

TEST(rivals) {
    device uint* words = (device uint*)report;
    const device uint* read_only = words;
    uint own = 0;
    CHECK(far_or_fixed(read_only) == 1 && far_or_fixed(table) == 2 && first_of(&own, 1) == 0 && first_of(words, 1) == 1);
    const Copy copy(*words);
    CHECK(family(*(device Derived*)report) == 1 && copy.first == 1 && copy.second == 1);
}

template <typename T>
struct Space {
    enum { value = 0 };
};
template <typename T>
struct Space<device T*> {
    enum { value = 1 };
};
template <typename T>
struct Space<thread T*> {
    enum { value = 3 };
};

template <typename T, typename Unused = void>
constant constexpr int space_of = 0;
template <typename T>
constant constexpr int space_of<device T*, void> = 1;

template <typename T>
struct Element {};
#define ELEMENT(space)               \
    template <typename T>            \
    struct Element<space T*> {       \
        using type = remove_cv_t<T>; \
    }
ELEMENT(device);
ELEMENT(constant);
ELEMENT(thread);
ELEMENT(threadgroup);

template <typename P>
int size_behind(P) {
    return sizeof(typename Element<P>::type);
}

TEST(specialisations) {
    CHECK(Space<device float*>::value == 1 && Space<thread half*>::value == 3 && Space<threadgroup int*>::value == 0);
    CHECK(Space<float>::value == 0 && size_behind(table) == 4 && size_behind((device half*)report) == 2);
    CHECK(space_of<device int*> == 1 && space_of<thread int*> == 0);
    CHECK(is_same_v<device int*, device int*> && !is_same_v<device int*, thread int*>);
}
