#include "compute/languages.hpp"

#include <fmt/ranges.h>
#include "compute/field_header.hpp"
#include "compute/source/link.hpp"
#include "compute/source/preprocess.hpp"
#include "compute/source/reach.hpp"
#include "runtime/kernel.hpp"
#include "runtime/kernels/parameter_info.hpp"
#include "runtime/platforms.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace ringmill::compute {
namespace {

using runtime::Toolchain;

/// NVRTC has no standard headers, but knows the functions of these without them.
Prelude cuda_prelude(const Macros& macros) {
    Prelude prelude{{"-x", "c++", "-std=c++20"}, macros};
    for (const char* known : {"cuda.h", "cuda_runtime.h", "device_launch_parameters.h", "assert.h", "cassert", "math.h",
                              "cmath", "stddef.h", "cstddef", "stdio.h", "cstdio"}) {
        prelude.headers[known] = "";
    }
    prelude.headers["stdint.h"] = runtime::kernel_files().at("compute/kernels/stdint.h");
    prelude.headers["cstdint"] = "#include <stdint.h>\n";
    return prelude;
}

std::string preprocess(std::string_view source, const KernelOptions& options, const Macros& macros) {
    if (options.language != Language::metal && !options.constants.empty()) {
        fail("kernel: only Metal has function constants, so {} must be a define", options.constants.begin()->first);
    }
    Prelude prelude = options.language == Language::metal  ? metal_prelude()
                      : options.language == Language::cuda ? cuda_prelude(macros)
                                                           : Prelude{{"-x", "c", "-std=c99"}, macros};
    std::map<std::string, Field> fields = options.fields;
    for (const Field& field : Field::named()) {
        fields.emplace(field.name(), field);
    }
    for (const auto& [name, field] : fields) {
        if (!is_identifier(name)) fail("kernel: '{}' is not a name for a field", name);
        prelude.headers[fmt::format("ringmill/{}.h", name)] = field_header(name, modulus_of(field));
    }
    return compute::preprocess(source, options, prelude);
}

std::vector<std::string> linked_sources(const KernelOptions& options, const Macros& macros) {
    std::vector<std::string> texts;
    KernelOptions own = options;
    for (const std::filesystem::path& file : options.linked_files) {
        const std::optional<std::string> source = read_all(ByteSource::file(file), Kernel::max_source_bytes);
        if (!source) fail("{} is too long: the limit is {}", file.native(), format_bytes(Kernel::max_source_bytes));
        own.file = file;
        texts.push_back(preprocess(*source, own, macros));
    }
    return texts;
}

/// For Apple's own compiler. The preprocessor has taken the source's #include of the standard library.
msl::Translation translate_for_apple(NativeSource& source, const KernelOptions& options) {
    Tokens& tokens = source.tokens;
    const std::vector<bool> needed = reachable(tokens, source.declarations, source.entry);
    for (size_t d = 0; d < needed.size(); ++d) {
        if (!needed[d]) tokens.discard(source.declarations[d].all);
    }
    msl::Translation translation = source.finish(source.entry.name, "#include <metal_stdlib>\n", "");
    for (const Parameter& each : source.parameters) {
        if (each.source != Parameter::Source::built_in)
            translation.source.parameters.push_back({each.name, tokens.has(each.type, {"&"})});
    }
    if (msl::may_take_resources(tokens, source.declarations, source.entry)) {
        Tokens bodiless = tokens;
        bodiless.discard(tokens.inside(source.entry.definition->body));
        translation.declared_only = std::make_shared<msl::Translation>(
            msl::translate(bodiless.output(), source.entry.name, msl::Target::cpu, {}, msl::Missing::take_as_one));
    }
    translation.source.constants =
        msl::define_function_constants(tokens, source.declarations, needed, options.constants, msl::Missing::refuse);
    return translation;
}

}  // namespace

bool is_pair(Language language, Toolchain toolchain) {
    if (language == Language::metal) return toolchain != Toolchain::opencl;
    return toolchain == (language == Language::cuda ? Toolchain::cuda : Toolchain::opencl);
}

void require_pairing(Language language, Toolchain toolchain, std::string_view where) {
    if (is_pair(language, toolchain)) return;
    std::vector<std::string_view> able;
    for (const runtime::Platform* platform : runtime::platforms()) {
        if (is_pair(language, platform->toolchain)) able.push_back(platform->name);
    }
    const char* name = language == Language::metal  ? "Metal source"
                       : language == Language::cuda ? "CUDA C++"
                                                    : "OpenCL C";
    fail("kernel: {} cannot run on {}; it can on {}", name, where, fmt::join(able, ", "));
}

std::vector<std::string> kernel_names(std::string_view source, const KernelOptions& options, const Macros& macros) {
    return msl::kernel_names(preprocess(source, options, macros));
}

msl::Translation translate(std::string_view source, const std::string& name, const KernelOptions& options,
                           const Target& target, msl::Missing missing) {
    const std::string text = link(preprocess(source, options, target.macros), linked_sources(options, target.macros));
    if (options.language == Language::metal && target.toolchain != Toolchain::metal) {
        const msl::Target host = target.toolchain == Toolchain::cpu ? msl::Target::cpu : msl::Target::cuda;
        return msl::translate(text, name, host, options.constants, missing);
    }
    NativeSource native(text, name);
    if (options.language == Language::metal) return translate_for_apple(native, options);
    return options.language == Language::cuda ? translate_cuda(native) : translate_opencl(native);
}

NativeSource::NativeSource(std::string_view preprocessed, const std::string& name)
    : tokens(preprocessed),
      declarations(outline(tokens)),
      entry(msl::find_entry(tokens, declarations, name)),
      parameters(parameters_of(tokens, entry)) {
    tokens.keep_pragmas();
}

msl::Translation NativeSource::finish(std::string entry_name, std::string_view before, std::string_view after) const {
    msl::Translation translation{{.text = fmt::format("{}{}{}{}\n", before, tokens.output(),
                                                      tokens.line_directive(entry.declaration->names[0]), after),
                                  .entry = std::move(entry_name),
                                  .local_bytes = SIZE_MAX,
                                  .users_name = entry.name},
                                 msl::arguments_among(tokens, parameters)};
    translation.source.table_bytes = runtime::table_bytes(translation.arguments.size());
    return translation;
}

}  // namespace ringmill::compute
