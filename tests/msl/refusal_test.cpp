// What the translator refuses before any compiler sees it.
#include <fmt/format.h>

#include "msl/preprocess.hpp"
#include "msl/translate.hpp"
#include "tests/msl/devices.hpp"

namespace ringmill::test {
namespace {

void translate(const std::string& source, const KernelOptions& options = {}) {
    msl::translate(msl::preprocess(source, options), "k", msl::Target::cpu, {}, msl::Missing::refuse);
}

TEST(MetalRefusals, NameTheFeatureAndItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"kernel void k(\ntexture2d<float, access::write> t [[texture(0)]]) {}", "source:2: texture2d: textures"},
        {"\nvoid f() { depth2d<float> d; }\nkernel void k() { f(); }", "source:2: depth2d: textures"},
        {"struct A {\nfloat x [[id(0)]]; };\nkernel void k(constant A& a) {}", "source:2: id: argument buffers"},
        {"struct A { device float* p; };\nkernel void k(constant A& a) {}", "source:2: a holds pointers"},
        {"\nfragment float4 k() { return 0; }", "source:2: fragment: graphics stages"},
        {"kernel void k(\nfloat x [[stage_in]]) {}", "source:2: the attribute [[stage_in]]"},
        {"\ntypedef float V __attribute__((ext_vector_type(4)));\nkernel void k(device V* v) {}",
         "source:2: ext_vector_type"},
        {"kernel void k() {\nthreadgroup int a[4], *p; }", "source:2: threadgroup variables and pointers"},
        {"\nstruct [[gnu::packed]] A {};\nkernel void k(device A* a) {}", "source:2: packed: layouts in [["},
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

TEST(MetalRefusals, AMacroThatExplodesIsStopped) {
    std::string source = "#define A0 " + std::string(1000, 'x') + "\n";
    for (int i = 1; i <= 30; ++i) source += fmt::format("#define A{} A{} A{}\n", i, i - 1, i - 1);
    EXPECT_FAILS(InputError, "over 16.0 MiB of output", translate(source + "A30"));
}

TEST(MetalRefusals, DamagedSourceNeverCrashesTheTranslator) {
    Random random(1);
    size_t translated = 0;
    for (const char* file : {"types.metal", "language.metal", "groups.metal"}) {
        const std::string whole = msl::preprocess(contents_of(kernel_file(file)), {.file = kernel_file(file)});
        const std::vector<std::string> names = msl::kernel_names(whole);
        for (int trial = 0; trial < (full() ? 2000 : 100); ++trial) {
            std::string text = whole;
            for (u64 edits = 1 + random.below(4); edits > 0; --edits) {
                text.replace(random.below(text.size()), random.below(12), whole, random.below(whole.size()),
                             random.below(12));
            }
            try {
                msl::translate(text, names[trial % names.size()], msl::Target::cpu, {}, msl::Missing::refuse);
                ++translated;
            } catch (const InputError&) {
            }
        }
    }
    EXPECT_GT(translated, 10);
}

}  // namespace
}  // namespace ringmill::test
