#include "tests/metal_double/libraries.hpp"

#include <cstring>

#include "compute/source/outline.hpp"
#include "compute/source/preprocess.hpp"
#include "compute/state.hpp"
#include "tests/metal_double/resources.hpp"

namespace ringmill::metal_double {
namespace {

using runtime::ParameterInfo;

struct CompileOptions final : Object {};

struct FunctionConstant final : Object {
    size_t index = 0;
    MTL::DataType type = MTL::DataTypeNone;
};

struct ConstantValues final : Object {
    std::map<size_t, ConstantValue> values;
};

struct Library final : Object {
    std::string source;
    std::vector<std::string> kernels;
    Held<Dictionary> constants = held<Dictionary>();
};

struct Function final : Object {
    Held<Library> library;
    std::string name;
    std::optional<KernelOptions> options;  ///< Once it has been specialised.
};

struct Binding final : Object {
    std::string name;
    MTL::BindingType type = MTL::BindingTypeBuffer;
    ParameterInfo info{};
};

struct Reflection final : Object {
    Held<Array> bindings = held<Array>();
};

/// Calls visit(name, type, zero) for each scalar that the host has too.
template <typename Visit>
void for_each_scalar(Visit visit) {
    visit("bool", MTL::DataTypeBool, false);
    visit("char", MTL::DataTypeChar, std::int8_t{});
    visit("uchar", MTL::DataTypeUChar, u8{});
    visit("short", MTL::DataTypeShort, std::int16_t{});
    visit("ushort", MTL::DataTypeUShort, std::uint16_t{});
    visit("int", MTL::DataTypeInt, i32{});
    visit("uint", MTL::DataTypeUInt, u32{});
    visit("long", MTL::DataTypeLong, i64{});
    visit("ulong", MTL::DataTypeULong, u64{});
    visit("float", MTL::DataTypeFloat, 0.0F);
}

/// Gives null and an error, as Metal does, if the work throws.
template <typename Work>
auto or_error(ErrorObject** error, Work work) -> decltype(work()) try {
    return work();
} catch (const InputError& refusal) {
    *error = autoreleased<ErrorObject>(refusal.what());
    return nullptr;
}

Library* new_library(const std::string& source) {
    if (source.find("#define LOCAL_ARRAY") != std::string::npos) require_strict_metal(source);
    const Held<Library> library = held<Library>();
    library->source = source;
    library->kernels = Kernel::names_in(source);
    const compute::Tokens tokens(compute::preprocess(source, {}));
    for (const compute::Declaration& each : compute::outline(tokens)) {
        if (each.kind != compute::Declaration::Kind::variable ||
            !find_attribute(tokens, each.head, "function_constant"))
            continue;
        const Held<FunctionConstant> constant = held<FunctionConstant>();
        constant->index = library->constants->items.size();
        for_each_scalar([&](const char* name, MTL::DataType type, auto /*zero*/) {
            if (tokens[each.names.at(0) - 1].is(name)) constant->type = type;
        });
        library->constants->items[tokens[each.names.at(0)].text] = {constant};
    }
    return static_cast<Library*>(library->retain());
}

Function* new_function(Library& library, const std::string& name, const ConstantValues* values) {
    if (std::ranges::count(library.kernels, name) == 0) return nullptr;
    auto* function = new Function;
    function->library = &library;
    function->name = name;
    if (values == nullptr && !library.constants->items.empty()) return function;
    KernelOptions& options = function->options.emplace();
    for (const auto& [own, constant] : library.constants->items) {
        const auto found = values->values.find(static_cast<FunctionConstant*>(static_cast<Object*>(constant))->index);
        if (found != values->values.end()) options.constants[own] = found->second;
    }
    return function;
}

void reflect(Array& bindings, const detail::KernelState::Parameters& parameters, MTL::BindingType type) {
    for (size_t i = 0; i < parameters.slots.size(); ++i) {
        const Held<Binding> binding = held<Binding>();
        binding->name = parameters.described[i].name;
        binding->type = type;
        binding->info = parameters.slots[i].info;
        binding->info.slot = parameters.described[i].slot;
        if (binding->info.kind == ParameterInfo::resources) {
            compute::Layout layout = parameters.slots[i].layout;
            binding->info.alignment = compute::lay_out_for_metal(layout);
            binding->info.size = layout.node.bytes;
        }
        bindings.items.emplace_back(binding);
    }
}

void define_compilation() {
    allocatable<CompileOptions>("MTLCompileOptions");
    method("setLanguageVersion:", [](CompileOptions& /*self*/, MTL::LanguageVersion version) {
        require(version == MTL::LanguageVersion3_1, "the source is Metal 3.1");
    });
    method("setFastMathEnabled:",
           [](CompileOptions& /*self*/, bool is_fast) { require(!is_fast, "the mathematics is precise"); });
    method("newLibraryWithSource:options:error:",
           [](Gpu& /*gpu*/, String* source, CompileOptions* /*options*/, ErrorObject** error) {
               return or_error(error, [&] { return new_library(source->text); });
           });
    method("newFunctionWithName:", [](Library& self, String* name) { return new_function(self, name->text, nullptr); });
    method("newFunctionWithName:constantValues:error:",
           [](Library& self, String* name, ConstantValues* values, ErrorObject** /*error*/) {
               return new_function(self, name->text, values);
           });
    method("functionConstantsDictionary", [](Function& self) -> Dictionary* { return self.library->constants; });
    method("index", [](FunctionConstant& self) { return self.index; });
    method("type", [](FunctionConstant& self) { return self.type; });
    allocatable<ConstantValues>("MTLFunctionConstantValues");
    method("setConstantValue:type:atIndex:",
           [](ConstantValues& self, const void* given, MTL::DataType type, size_t index) {
               for_each_scalar([&]<typename T>(const char* /*name*/, MTL::DataType own, T value) {
                   if (own != type) return;
                   std::memcpy(&value, given, sizeof value);
                   self.values[index] = static_cast<std::conditional_t<std::is_integral_v<T>, i64, double>>(value);
               });
           });
    method("newComputePipelineStateWithFunction:options:reflection:error:",
           [](Gpu& /*gpu*/, Function* function, MTL::PipelineOption /*options*/, Reflection** reflection,
              ErrorObject** error) {
               require_alive(function);
               if (!function->options)
                   break_rule("a function with constants is specialised before it makes a pipeline");
               return or_error(error, [&, &options = *function->options] {
                   const Kernel kernel(Device::open("cpu"), function->library->source, function->name, options);
                   *reflection = autoreleased<Reflection>();
                   reflect(*(*reflection)->bindings, detail::Access::inside(kernel).buffers, MTL::BindingTypeBuffer);
                   reflect(*(*reflection)->bindings, detail::Access::inside(kernel).threadgroup,
                           MTL::BindingTypeThreadgroupMemory);
                   return new Pipeline(kernel);
               });
           });
}

}  // namespace

void define_libraries() {
    define_compilation();
    method("maxTotalThreadsPerThreadgroup", [](Pipeline& self) { return self.kernel.max_group_size(); });
    method("staticThreadgroupMemoryLength", [](Pipeline& /*self*/) { return size_t{0}; });
    method("bindings", [](Reflection& self) -> Array* { return self.bindings; });
    method("name", [](Binding& self) { return autoreleased<String>(self.name); });
    method("type", [](Binding& self) { return self.type; });
    method("index", [](Binding& self) { return size_t{self.info.slot}; });
    method("bufferDataSize", [](Binding& self) { return size_t{self.info.size}; });
    method("threadgroupMemoryDataSize", [](Binding& self) { return size_t{self.info.size}; });
    method("bufferAlignment", [](Binding& self) { return size_t{self.info.alignment}; });
    method("bufferDataType", [](Binding& self) {
        return self.info.kind == ParameterInfo::real      ? MTL::DataTypeFloat
               : self.info.kind == ParameterInfo::integer ? MTL::DataTypeInt
                                                          : MTL::DataTypeStruct;
    });
}

}  // namespace ringmill::metal_double
