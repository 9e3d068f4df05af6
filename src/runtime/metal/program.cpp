// From source to a pipeline, and what Metal's reflection says of its parameters.
#include <limits>

#include "runtime/kernels/parameter_info.hpp"
#include "runtime/metal/objects.hpp"
#include "support/fail.hpp"

namespace ringmill::runtime::metal {
namespace {

NS::String* text(const std::string& utf8) { return NS::String::string(utf8.c_str(), NS::UTF8StringEncoding); }

/// Calls visit(T{}) if the type is a scalar that the host has too.
template <typename Visit>
bool with_host_type(MTL::DataType type, Visit visit) {
    const auto is = [&](MTL::DataType candidate, auto zero) { return type == candidate && (visit(zero), true); };
    return is(MTL::DataTypeBool, false) || is(MTL::DataTypeChar, std::int8_t{}) || is(MTL::DataTypeUChar, u8{}) ||
           is(MTL::DataTypeShort, std::int16_t{}) || is(MTL::DataTypeUShort, std::uint16_t{}) ||
           is(MTL::DataTypeInt, i32{}) || is(MTL::DataTypeUInt, u32{}) || is(MTL::DataTypeLong, i64{}) ||
           is(MTL::DataTypeULong, u64{}) || is(MTL::DataTypeFloat, 0.0F) || is(MTL::DataTypeHalf, _Float16{});
}

template <typename T>
constexpr bool is_integer = std::numeric_limits<T>::is_integer;

Owned<MTL::Function> specialise(MTL::Library& library, const KernelSource& source) {
    const Owned<MTL::Function> general = NS::TransferPtr(library.newFunction(text(source.entry)));
    if (!general) fail_to_compile(source, "metal", "its library has no function of that name");
    const Owned<MTL::FunctionConstantValues> values = NS::TransferPtr(MTL::FunctionConstantValues::alloc()->init());
    for (const auto& given : source.constants) {
        const auto* constant = general->functionConstantsDictionary()->object<MTL::FunctionConstant>(text(given.first));
        if (constant == nullptr) continue;  // This kernel does not use it.
        const bool is_scalar = with_host_type(constant->type(), [&]<typename T>(T /*zero*/) {
            const T value = std::visit([](auto x) { return static_cast<T>(x); }, given.second);
            if (is_integer<T> && given.second != decltype(given.second)(static_cast<i64>(value))) {
                fail("kernel {}: the value does not fit the function constant {}", source.entry, given.first);
            }
            values->setConstantValue(&value, constant->type(), constant->index());
        });
        if (!is_scalar)
            fail("kernel {}: on Metal the function constant {} must be a scalar", source.entry, given.first);
    }
    NS::Error* error = nullptr;
    MTL::Function* function = library.newFunction(text(source.entry), values.get(), &error);
    if (function == nullptr) fail_to_compile(source, "metal", describe(error));
    return NS::TransferPtr(function);
}

/// One that is not there, because a function constant turns it off, has no slot.
ParameterInfo facts_of(const NS::Array& bindings, const KernelSource::Parameter& parameter) {
    // Reflection does not tell a reference from a pointer.
    ParameterInfo info{ParameterInfo::no_slot,
                       parameter.is_reference ? ParameterInfo::reference : ParameterInfo::pointer, 0, 1,
                       ParameterInfo::other};
    for (NS::UInteger i = 0; i < bindings.count(); ++i) {
        const auto* binding = bindings.object<MTL::Binding>(i);
        if (parameter.name != binding->name()->utf8String()) continue;
        info.slot = binding->index();
        if (binding->type() == MTL::BindingTypeThreadgroupMemory)
            info.size = bindings.object<MTL::ThreadgroupBinding>(i)->threadgroupMemoryDataSize();
        if (binding->type() != MTL::BindingTypeBuffer) continue;
        const auto* buffer = bindings.object<MTL::BufferBinding>(i);
        info.size = buffer->bufferDataSize();
        info.alignment = buffer->bufferAlignment();
        with_host_type(buffer->bufferDataType(), [&]<typename T>(T /*zero*/) {
            info.kind = is_integer<T> ? ParameterInfo::integer : ParameterInfo::real;
        });
    }
    return info;
}

}  // namespace

std::unique_ptr<Program> make_program(MTL::Device& device, const KernelSource& source) {
    const Pool pool;
    const Owned<MTL::CompileOptions> options = NS::TransferPtr(MTL::CompileOptions::alloc()->init());
    options->setLanguageVersion(MTL::LanguageVersion3_1);
    options->setFastMathEnabled(false);
    NS::String* utf16 = text(source.text);
    if (utf16 == nullptr) fail_to_compile(source, "metal", "the source is not UTF-8");
    NS::Error* error = nullptr;
    const Owned<MTL::Library> library = NS::TransferPtr(device.newLibrary(utf16, options.get(), &error));
    if (!library) fail_to_compile(source, "metal", describe(error));

    auto program = std::make_unique<MetalProgram>();
    MTL::AutoreleasedComputePipelineReflection reflection = nullptr;
    program->pipeline = NS::TransferPtr(device.newComputePipelineState(
        specialise(*library.get(), source).get(), MTL::PipelineOptionArgumentInfo | MTL::PipelineOptionBufferTypeInfo,
        &reflection, &error));
    if (!program->pipeline) fail_to_compile(source, "metal", describe(error));
    program->max_group_size = program->pipeline->maxTotalThreadsPerThreadgroup();
    program->max_local_bytes = device.maxThreadgroupMemoryLength() - program->pipeline->staticThreadgroupMemoryLength();
    if (program->max_group_size < source.group_size) {
        fail<DeviceError>("metal: kernel {} needs groups of {} threads, but can have only {}", source.entry,
                          source.group_size, program->max_group_size);
    }

    const auto append = [&](const auto& entry) {
        program->table.append(reinterpret_cast<const char*>(&entry), sizeof entry);
    };
    append(GroupInfo{~0U, {}});
    for (const KernelSource::Parameter& each : source.parameters) append(facts_of(*reflection->bindings(), each));
    return program;
}

}  // namespace ringmill::runtime::metal
