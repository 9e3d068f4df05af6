#include "tests/metal_double/dispatch.hpp"

#include <cstring>

#include "compute/state.hpp"

namespace ringmill::metal_double {
namespace {

using compute::MemberInfo;
using runtime::ParameterInfo;

class Decoder {
public:
    explicit Decoder(const Dispatch& dispatch) : dispatch_(dispatch), cpu_(dispatch.pipeline->kernel.device()) {}

    [[nodiscard]] KernelArgument of(const KernelParameter& parameter, const detail::KernelState::Slot& slot) const {
        compute::Layout layout = slot.layout;
        const bool has_resources = slot.info.kind == ParameterInfo::resources;
        if (has_resources) compute::lay_out_for_metal(layout);
        if (has_resources && slot.source != compute::Parameter::Source::buffer) return bound(layout, parameter.slot);

        const auto found = dispatch_.buffers.find(parameter.slot);
        const bool is_bound = found != dispatch_.buffers.end() && found->second.first != nullptr;
        if (!is_bound && slot.is_optional) return Buffer<std::byte>();
        require(is_bound, "missing buffer binding at index {} for {}", parameter.slot, parameter.name);
        const auto& [buffer, offset] = found->second;
        if (!has_resources) return view_of(*buffer, offset, slot.info.size);
        if (slot.info.passing != ParameterInfo::pointer) return in_bytes(layout, buffer->at(offset, layout.node.bytes));
        std::vector<KernelArgument> elements;
        for (size_t at = offset; at < buffer->size; at += layout.node.bytes)
            elements.push_back(in_bytes(layout, buffer->at(at, layout.node.bytes)));
        return KernelArgument::list(elements);
    }

private:
    [[nodiscard]] KernelArgument view_of(const MetalBuffer& buffer, size_t offset, size_t least) const {
        return Buffer<std::byte>::wrap(cpu_, buffer.at(offset, least), buffer.size - offset);
    }

    [[nodiscard]] KernelArgument view_of(MetalTexture& texture, runtime::TextureKind kind) const {
        using enum runtime::TextureKind::Shape;
        const MTL::TextureType flat = kind.has_layers ? MTL::TextureType2DArray : MTL::TextureType2D;
        const MTL::TextureType wanted = std::array{kind.has_layers ? MTL::TextureType1DArray : MTL::TextureType1D,
                                                   flat,
                                                   MTL::TextureType3D,
                                                   MTL::TextureTypeCube,
                                                   flat,
                                                   MTL::TextureTypeTextureBuffer}
                                            .at(kind.shape);
        require(texture.shape.type == wanted, "a texture has the type that its parameter has");
        require(!kind.is_written || (texture.shape.usage & MTL::TextureUsageShaderWrite) != 0,
                "a texture that is written was made for that");
        return texture.on(cpu_);
    }

    [[nodiscard]] KernelArgument bound(const compute::Layout& layout, size_t slot) const {
        if (layout.node.form == MemberInfo::array) {
            std::vector<KernelArgument> elements;
            elements.reserve(layout.node.number);
            for (size_t i = 0; i < layout.node.number; ++i) elements.push_back(bound(layout.members[0], slot + i));
            return KernelArgument::list(elements);
        }
        if (layout.node.form == MemberInfo::sampler) {
            require(dispatch_.samplers.contains(slot), "missing sampler binding at index {}", slot);
            return dispatch_.samplers.at(slot)->sampler;
        }
        return dispatch_.textures.contains(slot) ? view_of(*dispatch_.textures.at(slot), layout.node.kind)
                                                 : Buffer<std::byte>();
    }

    [[nodiscard]] KernelArgument in_bytes(const compute::Layout& layout, const std::byte* bytes) const {
        const MemberInfo& node = layout.node;
        bytes += node.offset;
        if (node.form == MemberInfo::value) return KernelArgument::from_bytes({bytes, node.bytes});
        if (!layout.members.empty()) {
            std::vector<KernelArgument> parts;
            for (size_t i = 0; i < (node.form == MemberInfo::array ? node.number : 1); ++i) {
                for (const compute::Layout& member : layout.members)
                    parts.push_back(in_bytes(member, bytes + i * member.node.bytes));
            }
            return KernelArgument::list(parts);
        }
        u64 handle = 0;
        std::memcpy(&handle, bytes, sizeof handle);
        if (handle == 0) return Buffer<std::byte>();
        Resource* resource = Resource::find(handle);
        require(resource != nullptr, "what an argument buffer leads to is alive");
        if (node.form == MemberInfo::sampler) return dynamic_cast<MetalSampler&>(*resource).sampler;
        require(dispatch_.used.contains(resource->handle), "useResource names what an argument buffer leads to");
        if (node.form == MemberInfo::texture) return view_of(dynamic_cast<MetalTexture&>(*resource), node.kind);
        return view_of(dynamic_cast<MetalBuffer&>(*resource), handle - resource->handle, 0);
    }

    const Dispatch& dispatch_;
    Device cpu_;
};

}  // namespace

void Dispatch::run(const MTL::Size& threads, const MTL::Size& group) const try {
    const Kernel& kernel = pipeline->kernel;
    const detail::KernelState& state = detail::Access::inside(kernel);
    Grid grid{{threads.width, threads.height, threads.depth}, Size{group.width, group.height, group.depth}};
    for (const KernelParameter& each : kernel.threadgroup_parameters()) {
        require(threadgroup_bytes.contains(each.slot), "missing threadgroup memory at index {}", each.slot);
        grid.threadgroup_bytes.push_back(threadgroup_bytes.at(each.slot));
    }
    std::vector<KernelArgument> arguments;
    arguments.reserve(state.buffers.slots.size());
    for (size_t i = 0; i < state.buffers.slots.size(); ++i)
        arguments.push_back(Decoder(*this).of(state.buffers.described[i], state.buffers.slots[i]));
    kernel.launch(Stream(kernel.device()), grid, arguments);
} catch (const InputError& error) {
    break_rule(error.what());
}

}  // namespace ringmill::metal_double
