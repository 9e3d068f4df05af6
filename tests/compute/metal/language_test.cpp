// The kernels under kernels/ check their own values.
#include <algorithm>
#include <cmath>

#include "tests/compute/devices.hpp"

namespace ringmill::test {
namespace {

constexpr std::array beyond_virtual_gpus{"simd_matrices", "simd_matrices_of_every_type",
                                         "simd_matrices_have_apples_layout", "short_floats", "internals"};

class MetalLanguage : public OnDevice {
protected:
    void expect_all_pass(const std::string& file, size_t kernels, const Grid& grid) {
        const KernelOptions options{.file = kernel_file(file)};
        const std::string source = contents_of(options.file);
        const std::vector<std::string> names = Kernel::names_in(source, options);
        EXPECT_EQ(names.size(), kernels);
        for (const std::string& name : names) {
            if (is_virtual(device) && std::ranges::count(beyond_virtual_gpus, name) != 0) continue;
            const Buffer<u32> report = stream.upload(std::vector<u32>(2));
            Kernel(device, source, name, options).run(stream, grid, {report, 1});
            EXPECT_GT(stream.download(report)[0], 0) << name << " checked nothing";
            EXPECT_EQ(stream.download(report)[1], 0) << "is the line of " << file << " that failed";
        }
    }
};
RINGMILL_SUITE(MetalLanguage, metal_devices());

TEST_P(MetalLanguage, TypesAndFunctionsHaveMetalsValues) { expect_all_pass("types.metal", 6, {}); }

TEST_P(MetalLanguage, EdgesAreAsOnAMac) { expect_all_pass("edges.metal", 6, {}); }

TEST_P(MetalLanguage, OperatorsAndLayoutsAreThoseOfBuiltInTypes) { expect_all_pass("classes.metal", 4, {}); }

TEST_P(MetalLanguage, NamesKeepTheirMeanings) { expect_all_pass("language.metal", 2, {{3}, Size{2}}); }

TEST_P(MetalLanguage, SmallGroupsWorkTogether) { expect_all_pass("groups.metal", 15, {{100}, Size{72}}); }

TEST_P(MetalLanguage, ClangsExtensionsAndApplesOwnNamesWork) { expect_all_pass("extensions.metal", 3, {}); }

TEST_P(MetalLanguage, AddressSpacesChooseOverloadsAndSpecialisations) { expect_all_pass("spaces.metal", 4, {}); }

TEST_P(MetalLanguage, MatricesMultiplyInEveryTypeAndLayout) {
    if (is_virtual(device)) GTEST_SKIP() << "it has no simdgroup_matrix";
    expect_all_pass("matrices.metal", 6, {{64}, Size{64}});
}

TEST_P(MetalLanguage, AKernelOfManyLongProductsIsRight) {
    using Limbs = std::vector<u32>;
    const Buffer<u32> x = stream.upload(Limbs{3, 1, 4, 1, 5, 9, 2, 6});
    Kernel(device, contents_of(kernel_file("long_integers.metal")), "many").run(stream, {}, {x});
    EXPECT_EQ(stream.download(x), (Limbs{1, 0, 0, 0, 0, 0, 0, 0}));
}

TEST_P(MetalLanguage, LinkedFilesDefineWhatIsDeclared) {
    const TemporaryFolder folder;
    folder.write("shared.h", "struct Counter { Counter(int); int next(); int value; };\nint twice(int);");
    const KernelOptions options{
        .file = folder / "main.metal",
        .linked_files = {folder.write("counter.metal", R"(#include "shared.h"
                             #define STEP 3
                             constant int step = STEP;
                             static int own() { return 1; }
                             Counter::Counter(int first) : value(first) {}
                             int Counter::next() { return value += twice(step); }
                             kernel void k(device int& x) { x = own(); })"),
                         folder.write("twice.metal", "#include \"shared.h\"\nint twice(int x) { return STEP * x; }")}};
    constexpr std::string_view source = R"(#include "shared.h"
        static int own() { return 100; }
        kernel void k(device int& x) { x = Counter(own()).next(); })";
    EXPECT_FAILS(InputError, "twice.metal", Kernel(device, source, "k", options)) << "macros stay in their files";
    folder.write("twice.metal", "int twice(int x) { return 2 * x; }");
    const Buffer<i32> x(device, 1);
    Kernel(device, source, "k", options).run(stream, {}, {x});
    EXPECT_EQ(stream.download(x)[0], 106);
    EXPECT_FAILS(InputError, "absent.metal",
                 Kernel(device, source, "k", {.file = options.file, .linked_files = {"absent.metal"}}));
}

TEST_P(MetalLanguage, LinkedFilesKeepTheirOwnFunctions) {
    const TemporaryFolder folder;
    const std::string shared = R"(using namespace metal;
        struct Unrelated { int same(); };
        int other();
        template <class F> int apply(F f) { return f(); }
        static int via() { return apply(same) + near(1.0f); })";
    const std::string source = R"(static int same() { return 1; }
        static int near(float);
        static int near(float) { return 2; }
        static float pow(float, int) { return 0; })" +
                               shared + "kernel void k(device int& x) { x = via() + other(); }";
    const auto linked =
        folder.write("other.metal", "static int same() { return 10; } static int near(int) { return 20; }" + shared +
                                        "int other() { return via() + rint(pow(10.0f, 2)); }");
    const Buffer<i32> x(device, 1);
    Kernel(device, source, "k", {.linked_files = {linked}}).run(stream, {}, {x});
    EXPECT_EQ(stream.download(x)[0], 133);
}

TEST_P(MetalLanguage, IsSameRefusesPointersWhoseSpacesAreHidden) {
    constexpr std::string_view source = R"(template <class A, class B> int same(A, B) { return metal::is_same_v<A, B>; }
        kernel void numbers(device int* x) { *x = same(1, 2) + 2 * same(1, 2u) + 4 * same(x, 1); }
        kernel void pointers(device int* x) { int own; *x = same(x, &own); })";
    const Buffer<i32> x(device, 1);
    Kernel(device, source, "numbers").run(stream, {}, {x});
    EXPECT_EQ(stream.download(x)[0], 1);
    if (!is_apples(device)) {
        EXPECT_FAILS(InputError, "by address space", Kernel(device, source, "pointers"));
    }
}

TEST_P(MetalLanguage, TemplatesOfARepeatedTypeRefusePointers) {
    for (const std::string same : {
             "template <class T> int same(T, T) { return 1; } template <class A, class B> int same(A, B) { return 0; }",
             "template <class, class> struct S { enum { v = 0 }; }; template <class T> struct S<T, T> { enum { v = 1 "
             "}; };"
             "template <class A, class B> int same(A, B) { return S<A, B>::v; }",
             "template <class, class> constexpr constant int v = 0; template <class T> constexpr constant int v<T, T> "
             "= 1;"
             "template <class A, class B> int same(A, B) { return v<A, B>; }",
         }) {
        const std::string source = same + R"(kernel void numbers(device int* x) { *x = same(1, 2) + 2 * same(x, 2); }
            kernel void pointers(device int* x) { int own; *x = same(x, &own); })";
        const Buffer<i32> x(device, 1);
        Kernel(device, source, "numbers").run(stream, {}, {x});
        EXPECT_EQ(stream.download(x)[0], 1) << same;
        if (is_apples(device)) continue;
        EXPECT_FAILS(InputError, "by address space", Kernel(device, source, "pointers")) << same;
    }
}

TEST_P(MetalLanguage, AFailedCheckIsSeen) {
    const Buffer<u32> report = stream.upload(std::vector<u32>(2));
    Kernel(device, "#include \"check.h\"\nTEST(k) {\nCHECK(int2(one, 2) == 1);\n}", "k",
           {.file = kernel_file("k.metal")})
        .run(stream, {}, {report, 1});
    EXPECT_EQ(stream.download(report), (std::vector<u32>{1, 3}));
}

// In a loop that the CPU's compiler vectorises.
TEST_P(MetalLanguage, NansInABufferBecomeZeros) {
    std::vector<float> given(1000);
    for (size_t i = 0; i < given.size(); ++i) given[i] = i % 3 == 0 ? NAN : static_cast<float>(i) + 0.75F;
    const auto expect_converted = [&]<typename T>(const std::string& type, T /*zero*/) {
        const Buffer<T> out(device, given.size());
        Kernel(device,
               "kernel void k(device T* out, const device float* in, uint i [[thread_position_in_grid]]) { out[i] = "
               "in[i]; }",
               "k", {.defines = {{"T", type}}})
            .run(stream, {{given.size()}}, {out, stream.upload(given)});
        const std::vector<T> converted = stream.download(out);
        for (size_t i = 0; i < given.size(); ++i) ASSERT_EQ(converted[i], i % 3 == 0 ? 0 : i) << type;
    };
    expect_converted("int", i32{});
    expect_converted("uint", u32{});
    expect_converted("long", i64{});
    expect_converted("ulong", u64{});
}

TEST_P(MetalLanguage, APragmaTurnsContractionOff) {
    for (const std::string pragma : {"METAL fp contract(off)", "clang fp contract(off)", "STDC FP_CONTRACT OFF"}) {
        const Buffer<float> x = stream.upload(std::vector{1 + 0x1p-12F, 1 + 0x1p-11F});
        Kernel(device, "#pragma " + pragma + "\nkernel void k(device float* x) { x[0] = x[0] * x[0] - x[1]; }", "k")
            .run(stream, {}, {x});
        EXPECT_EQ(stream.download(x)[0], 0) << pragma;
    }
}

TEST_P(MetalLanguage, TemplatesAreInstantiatedInEveryForm) {
    constexpr std::string_view source = R"(
        namespace ops {
        template <typename T, int N = 1>
        [[kernel]] void add(device T* x [[buffer(0)]], uint i [[thread_position_in_grid]]) { x[i] += N; }
        #define NAME(n) "add_" #n
        template [[host_name(NAME(2))]] kernel void add<int, 2>(device int*, uint);
        template [[host_name("deduced")]] kernel void add(device uint* x [[buffer(0)]], uint i [[thread_position_in_grid]]);
        template [[host_name("by_decltype")]] [[kernel]] decltype(add<int, 4>) add<int, 4>;
        typedef decltype(add<int>) add_t;
        template [[host_name("by_typedef")]] kernel add_t add<int, 8>;
        kernel void plain(device int& x) { x += 16; }
        })";
    const std::vector<std::string> names = Kernel::names_in(source);
    EXPECT_EQ(names, (std::vector<std::string>{"add_2", "deduced", "by_decltype", "by_typedef", "ops::plain"}));
    const Buffer<i32> x = stream.upload(std::vector{0});
    for (const std::string& name : names) Kernel(device, source, name).run(stream, {}, {x});
    EXPECT_EQ(stream.download(x)[0], 31);
}

TEST_P(MetalLanguage, ATemplatesLimitOnItsGroupsHolds) {
    constexpr std::string_view source = R"(
        template <typename T, int rows, int columns = 2>
        [[kernel, max_total_threads_per_threadgroup(rows * columns * 32)]] void k(device T*) {}
        template [[host_name("given")]] kernel void k<float, 1, 3>(device float*);
        template [[host_name("defaulted")]] kernel decltype(k<half, 2>) k<half, 2>;)";
    EXPECT_EQ(Kernel(device, source, "given").max_group_size(), 96);
    EXPECT_EQ(Kernel(device, source, "defaulted").max_group_size(), 128);
}

TEST_P(MetalLanguage, DefinesIncludesAndFunctionConstantsArrive) {
    constexpr std::string_view source = R"(
        #include <offset.h>
        constant int scale [[function_constant(0)]];
        constant float bias [[function_constant(1)]];
        constant bool flag [[function_constant(2)]];
        constant uchar unused [[function_constant(3)]];
        constant int twice = is_function_constant_defined(flag) && flag ? 0 : 2 * scale;
        kernel void k(device float* x) { *x = twice + bias + OFFSET + (sizeof TEXT); })";
    const TemporaryFolder folder;
    folder.write("a folder; $(x)/offset.h", "#define OFFSET (EXTRA * 100)");
    KernelOptions options{.defines = {{"EXTRA", "3"}, {"TEXT", "\"a 'b' $c\""}},
                          .include_folders = {folder / "a folder; $(x)"},
                          .constants = {{"scale", 5}, {"1", 0.25}}};
    const Buffer<float> x(device, 1);
    Kernel(device, source, "k", options).run(stream, {}, {x});
    EXPECT_EQ(stream.download(x)[0], 319.25);

    options.constants["flag"] = 2;
    EXPECT_FAILS(InputError, is_apples(device) ? "does not fit" : "does_not_fit", Kernel(device, source, "k", options));
    options.constants = {{"scale", 5}, {"scael", 1}, {"bias", 1}};
    EXPECT_FAILS(InputError, "no function constant scael", Kernel(device, source, "k", options));
    options.constants = {{"scale", 5}};
    EXPECT_FAILS(InputError, "source:4: the function constant bias", Kernel(device, source, "k", options));
}

TEST_P(MetalLanguage, ErrorsPointIntoTheUsersFile) {
    const std::string message = message_of<InputError>([&] {
        Kernel(device, "\xEF\xBB\xBF/* one\r\n two */\r\nkernel void k(device float* x) {\r\n\r\n  *x = missing;\r\n}",
               "k", {.file = "my file.metal"});
    });
    EXPECT_PRED_FORMAT2(testing::IsSubstring, GetParam().starts_with("cuda") ? "my file.metal(5)" : "my file.metal:5",
                        message);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "missing", message);
    EXPECT_FAILS(InputError, "elsewhere",
                 Kernel(device, "int elsewhere(); kernel void k(device int& x) { x = elsewhere(); }", "k"));
}

}  // namespace
}  // namespace ringmill::test
