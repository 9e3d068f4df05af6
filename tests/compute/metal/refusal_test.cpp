// What the translator refuses before any compiler sees it.
#include <fmt/format.h>

#include "compute/metal/translate.hpp"
#include "compute/source/preprocess.hpp"
#include "tests/compute/devices.hpp"

namespace ringmill::test {
namespace {

void translate(const std::string& source, const KernelOptions& options = {}) {
    compute::msl::translate(compute::preprocess(source, options), "k", compute::msl::Target::cpu, {},
                            compute::msl::Missing::refuse);
}

TEST(MetalRefusals, NameTheFeatureAndItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"kernel void k(\ntexture2d_ms<float> t [[texture(0)]]) {}", "source:2: texture2d_ms: textures of this kind"},
        {"\nvoid f() { depthcube<float> d; }\nkernel void k() { f(); }", "source:2: depthcube: textures"},
        {"#include <metal_tensor>\nkernel void k(tensor<device half> t) {}", "source:2: tensor: tensors"},
        {"\nconstant int a[2] = {[1] = 1};\nkernel void k(device int& x) { x = a[0]; }", "source:2: designators"},
        {"kernel void k() {\nthreadgroup int a = 1, b; }", "source:2: a threadgroup variable with an initialiser"},
        {"using Tile = threadgroup int[4];\nkernel void k() { Tile a; }", "source:2: Tile: a threadgroup variable"},
        {"typedef threadgroup int A; typedef A B;\nkernel void k() { B a[4]; }", "source:2: B: a threadgroup variable"},
        {"struct __attribute__((packed)) A {\nstruct B { char c; int i; } b; }; kernel void k(device A* a) {}",
         "source:2: a struct that is defined within"},
        {"template <class P> int f();\ntemplate <> int f<device int*>() { return 1; } kernel void k() { f<int>(); }",
         "source:2: f: a function that is specialised"},
        {"\ntemplate <int, class = device int*> struct A; template <> struct A<4, device int*> {}; kernel void k() { "
         "A<4> a; }",
         "source:2: a template that is specialised"},
        {"\nfragment float4 k() { return 0; }", "source:2: fragment: graphics stages"},
        {"kernel void k(\nfloat x [[stage_in]]) {}", "source:2: the attribute [[stage_in]]"},
        {"\ntypedef float V __attribute__((ext_vector_type(4)));\nkernel void k(device V* v) {}",
         "source:2: ext_vector_type"},
        {"kernel void k() {\nthreadgroup int a[4], *p; }", "source:2: threadgroup variables and pointers"},
        {"\nstruct [[gnu::packed]] A {};\nkernel void k(device A* a) {}", "source:2: packed: layouts in [["},
        {"struct A {\n~A() { metal::simd_sum(1); } };\nkernel void k() { A a; }", "source:2: a destructor"},
        {"kernel void k() {\n(]; }", "source:2: this ] has no ["},
        {"\nkernel void k() {", "source:2: this { is never closed"},
        {"\n#include \"absent.h\"", "source:2: fatal error: "},  // Compilers word the rest differently.
        {"#include \"absent.h\"", "absent.h"},
        {"kernel void a() {} kernel void b() {}", "no kernel k. It has a, b"},
        {"", "no kernel k, nor any other"},
        {std::string("k\0e\0", 4), "UTF-16"},
        {"kernel void k() {" + std::string(300, '('), "nested over 256 deep"},
        {std::string(Kernel::max_source_bytes + 1, ' '), "too long"},
    };
    for (const auto& each : cases) EXPECT_FAILS(InputError, each.second, translate(each.first));
    EXPECT_FAILS(InputError, "not a name for a macro", translate("", {.defines = {{"A B", "1"}}}));
    EXPECT_FAILS(InputError, "not one line", translate("", {.defines = {{"A", "1\nkernel"}}}));
    EXPECT_FAILS(InputError, "is not a folder", translate("", {.include_folders = {"/absent"}}));
}

TEST(MetalRefusals, ChoicesByASpaceThatTheSourceDoesNotShow) {
    // The template hides the space of its argument.
    const auto with = [](const std::string& overloads) {
        translate(
            overloads +
            " template <typename P> float via(P p) { return f(p); }\nkernel void k(device float* x) { *x = via(x); }");
    };
    for (const char* confused : {
             "float f(const device float*) { return 1; }\nfloat f(thread float*) { return 2; }",
             "template <typename T> float f(device T*) { return 1; }\nfloat f(threadgroup float*) { return 2; }",
             "template <typename T> float f(T) { return 1; }\nfloat f(constant float* p, int n = 0) { return 2; }",
             "typedef threadgroup float* Shared; float f(Shared) { return 1; }\nfloat f(const device float*) { return "
             "2; }",
             "struct A { float f() device { return 1; } float f() const thread { return 2; } }; A make();\n"
             "float f(device float*) { return make().f(); }",
             "struct f { f(device float*) : x(1) {}\nf(thread float*) : x(2) {} int x; };",
             "template <typename T> struct f {}; template <> struct f<device float*> {};\n"
             "template <typename T> int f(T) { return sizeof(f<T>); }",
         }) {
        EXPECT_FAILS(InputError, "source:2: f: ", with(confused)) << confused;
    }
    for (const char* clear : {
             "float f(const device float* p) { return *p; }\nfloat f(thread float* p) { return *p; }",
             "float f(device float*) { return 1; }\nfloat f(threadgroup half*) { return 2; }",
             "float f(device float*) { return 1; }\nfloat f(constant float*) { return 2; }",
             "float f(const device float* a) { return *a; }\nfloat f(threadgroup float* b) { return *b; }",
             "float f(thread vec<float, 2>&) { return 1; }\nfloat f(device vec<float, 4>&) { return 2; }",
             "template <class T> T f(device T*) { return 1; }\ntemplate <class T> T f(thread T&) { return 2; }",
             R"(namespace a { int g(device float*) { return 1; } } namespace b { int g(thread float*) { return 2; } }
                float f(device float* x) { return a::g(x) + b::g(nullptr); })",
             R"(int f(uint, const device int*) { return 1; } int f(uint, constant int*) { return 1; }
                template <class T> int f(T, const device T*) { return 1; }
                template <class T> int f(T, constant T*) { return 1; }
                int f(uint3, constant int*) { return 2; })",
             "float f(device float*) { return 1; }\nfloat f(threadgroup float*, int) { return 2; }",
             "float f(device float*); float g(const device int*) { return 1; } float g(thread int*) { return 2; }",
         }) {
        EXPECT_NO_THROW(with(clear)) << clear;
    }
}

// In each of these, a guess from the nearest name or from the operator would reach the wrong overload.
TEST(MetalRefusals, ArgumentsWhoseSpaceOnlySeemsPlain) {
    const std::string overloads =
        "template <class T> int to(T) { return 0; } int to(device int*) { return 1; } int to(thread int*) { return 2; }"
        "int in(const device int&) { return 1; } int in(const thread int&) { return 2; }\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"template <class P> int f(P p) { return to(p + 1); }", "f(far);"},
        {"template <class P> int f(P p) { return to(p + 0); }", "f(far);"},
        {"using P = thread int*; template <class P> int f(P p) { return to(p); }", "f(far);"},
        {"struct P {}; template <class P> int f(P p) { return to(p); }", "f(far);"},
        {"using P = device int*; int f(thread P& p) { return to(p); }", "f(far);"},
        {"using P = device int*;", "to((P)&far[1]);"},
        {"struct A { using P = thread int*; }; struct B { using P = device int*; }; struct C : B {};",
         "C::P p; to(p);"},
        {"struct A { thread int* p; };", "struct B { device int* p; } b; to(b.p);"},
        {"template <class T> struct A { T v; };", "A<device int&> a{*far}; in(a.v);"},
        {"constant int v = 0; struct A { int v; int f() device; }; int A::f() device { return in(v); }",
         "((device A*)far)->f();"},
        {"struct A { device int* operator+(int); };", "A a; to(a + 1);"},
        {"struct A { device int& operator-(); };", "A a; in(-a);"},
        {"struct A { operator device int&(); };", "A a; in(a);"},
        {"", "in(far[0] *= 2);"},
        {"", "in(*far ? far[0] : *(device short*)far);"},
        {"", "if (device int* own = far) {} else to(own);"},
        {"", "{ decltype(far) own = far; to(own); }"},
        {"", "{ device int(&own)[2] = *(device int(*)[2])far; to(&own[0]); }"},
        {"", "switch (*far) { case 0: device int* own = far; to(own); }"},
        {"", "device int& r = *far; [=] { in(r); }();"},
        {"", "[own = far] { to(own); }();"},
    };
    for (const auto& each : cases) {
        const std::string source = fmt::format("{}{} kernel void k(device int* far) {{ thread int* own; {} }}",
                                               overloads, each.first, each.second);
        EXPECT_FAILS(InputError, "told apart by address space", translate(source)) << source;
    }
}

TEST(MetalRefusals, AHeaderInUtf16IsNamed) {
    const TemporaryFolder folder;
    folder.write("wide.h", std::string("\xFF\xFE/\0/\0\n\0", 8));
    // Clang's preprocessor refuses it first, in its own words.
    for (const char* named : {"wide.h", "UTF-16"})
        EXPECT_FAILS(InputError, named,
                     translate("#include <wide.h>\nkernel void k() {}", {.include_folders = {folder.path()}}));
}

TEST(MetalRefusals, AMacroThatExplodesIsStopped) {
    std::string source = "#define A0 " + std::string(1000, 'x') + "\n";
    for (int i = 1; i <= 30; ++i) source += fmt::format("#define A{} A{} A{}\n", i, i - 1, i - 1);
    EXPECT_FAILS(InputError, "over 16.0 MiB of output", translate(source + "A30"));
}

TEST(MetalRefusals, DamagedSourceNeverCrashesTheTranslator) {
    Random random(1);
    size_t translated = 0;
    for (const char* file : {"types.metal", "language.metal", "groups.metal", "extensions.metal", "spaces.metal",
                             "classes.metal", "long_integers.metal"}) {
        const std::string whole = compute::preprocess(contents_of(kernel_file(file)), {.file = kernel_file(file)});
        const std::vector<std::string> names = compute::msl::kernel_names(whole);
        for (int trial = 0; trial < (full() ? 2000 : 100); ++trial) {
            std::string text = whole;
            for (u64 edits = 1 + random.below(4); edits > 0; --edits) {
                text.replace(random.below(text.size()), random.below(12), whole, random.below(whole.size()),
                             random.below(12));
            }
            try {
                compute::msl::translate(text, names[trial % names.size()], compute::msl::Target(trial / 2 % 2), {},
                                        compute::msl::Missing::refuse);
                ++translated;
            } catch (const InputError&) {
                // Ignored: a refusal is a proper answer to a damaged source.
            }
        }
    }
    EXPECT_GT(translated, 10);
}

}  // namespace
}  // namespace ringmill::test
