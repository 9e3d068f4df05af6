// What halves and vectors being classes, and operators being guarded, must not change.
#include "check.h"

struct Bits {
    uint word;
    thread Bits& operator<<(uint bit) {
        word = 2 * word + bit;
        return *this;
    }
    void operator>>(thread uint& to) const { to = word; }
    int operator/(int) const { return 1; }
    int operator/(int) { return 2; }
};

struct Number {
    int value;
    operator int() const { return value; }
};

struct Narrow {
    uint field : 4;
};

enum { eight = 8, beyond = 33 };
enum Own { own = 6 };
int operator%(Own, int) { return -1; }

TEST(guarded_operators) {
    Bits bits{1};
    const Bits fixed{7};
    const Narrow narrow{8};
    uint seen = 0;
    bits << one << narrow.field;
    fixed >> seen;
    CHECK(bits.word == 14 && seen == 7 && fixed / one == 1 && bits / one == 2 && own % one == -1);
    CHECK((one << beyond) == 2 && (eight >> (32 + one)) == 4 && 6 / Number{2 * one} == 3);
    CHECK(narrow.field / (-2 * one) == -4 && -16 * one / narrow.field == -2 && ((narrow.field) >> one) - 5 < 0);

    CHECK((one == 0 ? narrow.field : -1) < 0 && (one == 1 ? -1 : narrow.field) < 0);

    // These have some value, and do not end the process.
    volatile int any = eight / (one - 1) + eight % (one - 1) + one / Number{one - 1};
}

struct Sphere {
    float3 centre;
    float radius;
};
struct Named : Sphere {
    int name, more;
};
struct Weighted {
    float value;
    half weight;
};
template <typename Base>
struct Extended : public Base {
    half extra;
};
struct Loose {
    uchar first;
    half middle;
    uchar last;
} __attribute__((aligned(2))) __attribute__((packed));
struct __attribute__((packed)) Record {
    uchar tag;
    float4 colour;
    half count;
};

TEST(layouts) {
    CHECK(sizeof(Named) == 48 && sizeof(Extended<Weighted>) == 12 && sizeof(Loose) == 4 && sizeof(Record) == 19);
    threadgroup Record records[4];
    records[one].colour = float4(1, 2, 3, 4);
    records[one].count = 5;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    records[one].colour *= 4.0f * one;
    records[one].colour /= 2.0f * one;
    records[one].count++;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(records[one].colour == float4(2, 4, 6, 8));
    CHECK(records[one].count == 6);
}

TEST(bytes_of_halves) {
    threadgroup uchar bytes[8];
    const half narrowed = 3.14159f * one;
    const half stored = as_type<half>(ushort(0x4567 * one));
    bytes[one] = as_type<ushort>(narrowed);
    bytes[3 * one] = as_type<uchar2>(stored).x;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    CHECK(bytes[1] == 0x48 && bytes[3] == 0x67 && stored > narrowed);
}

struct Later {
    int splat() const { return int4(sum<1, 2>()).w; }
    template <int a, int b>
    int sum() const {
        return a + b;
    }
    int rgb;
};

template <typename T, int n>
struct Constant {
    static T get() { return n; }
};
template <template <typename, int> class Source>
int four() {
    return Source<int, 4>::get();
}

TEST(parts_and_members) {
    Later later{one};
    decltype(later.rgb) copy = later.rgb;
    copy += 5;
    CHECK(later.splat() == 3 && later.rgb == 1 && copy == 6 && four<Constant>() == 4);
    CHECK(pack_float_to_snorm4x8(float4(-1, 0.5f, NAN * one, 2)) == 0x7f004081);
}
