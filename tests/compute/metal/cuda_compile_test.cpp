#include "compute/metal/translate.hpp"
#include "compute/source/preprocess.hpp"
#include "tests/compute/devices.hpp"

namespace ringmill::test {
namespace {

TEST(CudaCompile, MetalSource) {
    for (const char* file : {"types.metal", "edges.metal", "language.metal", "groups.metal", "extensions.metal",
                             "spaces.metal", "classes.metal", "matrices.metal", "textures.metal"}) {
        const KernelOptions options{.file = kernel_file(file), .defines = {{"COMPONENT", "float"}}};
        const std::string source = contents_of(options.file);
        for (const std::string& name : Kernel::names_in(source, options)) {
            EXPECT_NO_THROW(Kernel::check("cuda", source, name, options));
        }
    }
    EXPECT_FAILS(InputError, "source(2)", Kernel::check("cuda", "kernel void k() {\n missing(); }", "k"));
}

TEST(CudaCompile, OnlyAKernelOfManyLongProductsKeepsCalls) {
    const std::string source = compute::preprocess(contents_of(kernel_file("long_integers.metal")), {});
    for (const std::string name : {"few", "many"}) {
        const std::string text =
            compute::msl::translate(source, name, compute::msl::Target::cuda, {}, compute::msl::Missing::refuse)
                .source.text;
        EXPECT_EQ(text.find("noinline)) Long operator *") != text.npos, name == "many");
    }
}

TEST(CudaCompile, UsersCudaSource) {
    KernelOptions options{.language = Language::cuda, .file = kernel_file("native.cu")};
    const std::string source = contents_of(options.file);
    const std::vector<std::string> names = Kernel::names_in(source, options);
    EXPECT_EQ(names, (std::vector<std::string>{"scale", "count", "reverse", "ops::fill<double,2>"}));
    for (const std::string& name : names) EXPECT_NO_THROW(Kernel::check("cuda", source, name, options));
    options.defines["BROKEN"] = "missing";
    EXPECT_FAILS(InputError, "native.cu(16)", Kernel::check("cuda", source, "count", options));

    options.fields = {{"wide", Field(4294967291)}, {"p60", Field(0x0ffffffffffc0001)}};
    for (const Language language : {Language::cuda, Language::metal}) {
        options.language = language;
        EXPECT_NO_THROW(Kernel::check("cuda", contents_of(kernel_file("fields.h")), "compute", options));
    }
}

}  // namespace
}  // namespace ringmill::test
