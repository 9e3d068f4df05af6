#include "runtime/metal/bindings.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/metal/textures.hpp"
#include "support/fail.hpp"

namespace ringmill::runtime::metal {

Bindings::Bindings(MTL::Device& device, std::span<const Argument> arguments) : arguments_(arguments) {
    for (const Argument& argument : arguments) {
        const size_t first = made_.size();
        for (const Resource& resource : argument.resources) made_.push_back(make(device, argument, resource));
        if (argument.table != Argument::Table::argument_buffers) continue;
        if (device.argumentBuffersSupport() < MTL::ArgumentBuffersTier2)
            fail("kernel: this GPU's argument buffers cannot hold addresses");
        const Owned<MTL::Buffer> buffer = NS::TransferPtr(
            device.newBuffer(argument.value.data(), argument.value.size(), MTL::ResourceStorageModeShared));
        if (!buffer) fail<OutOfMemory>("metal: there is no room for an argument buffer");
        for (const Made& each : std::span(made_).subspan(first)) {
            const u64 handle = handle_of(each);
            std::memcpy(static_cast<std::byte*>(buffer->contents()) + each.resource->offset, &handle, sizeof handle);
        }
        argument_buffers_[&argument] = buffer;
    }
}

Bindings::Made Bindings::make(MTL::Device& device, const Argument& argument, const Resource& resource) {
    Made made{&argument, &resource};
    if (const auto* buffer = std::get_if<Bytes>(&resource.what)) made.buffer = NS::RetainPtr(metal::handle_of(*buffer));
    if (const auto* use = std::get_if<TextureUse>(&resource.what)) made.texture = make_texture(device, *use);
    if (const auto* state = std::get_if<SamplerState>(&resource.what)) made.sampler = make_sampler(device, *state);
    return made;
}

u64 Bindings::handle_of(const Made& made) {
    if (made.buffer) return made.buffer->gpuAddress() + std::get<Bytes>(made.resource->what).offset;
    return (made.texture ? made.texture->gpuResourceID() : made.sampler->gpuResourceID())._impl;
}

void Bindings::bind(MTL::ComputeCommandEncoder& encoder, MTL::Buffer& placeholder) const {
    for (size_t i = 0; i < arguments_.size(); ++i) {
        const Argument& argument = arguments_[i];
        const size_t slot = argument.slot.value_or(i);
        if (argument.table == Argument::Table::argument_buffers) {
            encoder.setBuffer(argument_buffers_.at(&argument).get(), 0, slot);
        } else if (argument.buffer != nullptr && argument.buffer->size != 0) {
            encoder.setBuffer(metal::handle_of(*argument.buffer), argument.buffer->offset, slot);
        } else if (argument.buffer != nullptr) {
            encoder.setBuffer(&placeholder, 0, slot);
        } else if (argument.local_bytes != 0) {
            encoder.setThreadgroupMemoryLength(round_up(argument.local_bytes, 16), slot);
        } else if (argument.table == Argument::Table::buffers) {
            encoder.setBytes(argument.value.data(), argument.value.size(), slot);
        }
    }
    constexpr MTL::ResourceUsage both = MTL::ResourceUsageRead | MTL::ResourceUsageWrite;
    for (const Made& each : made_) {
        if (each.argument->table == Argument::Table::resources) {
            const size_t slot = each.argument->slot.value_or(0) + each.resource->offset / Resource::handle_bytes;
            each.texture ? encoder.setTexture(each.texture.get(), slot)
                         : encoder.setSamplerState(each.sampler.get(), slot);
        } else if (each.buffer) {
            encoder.useResource(each.buffer.get(), both);
        } else if (each.texture) {
            const bool is_written = std::get<TextureUse>(each.resource->what).kind.is_written;
            encoder.useResource(each.texture.get(), is_written ? both : MTL::ResourceUsageRead);
        }
    }
}

bool Bindings::has_textures(bool written_only) const {
    return std::ranges::any_of(made_, [&](const Made& each) {
        return each.texture && (!written_only || std::get<TextureUse>(each.resource->what).kind.is_written);
    });
}

void Bindings::fill_textures(MTL::BlitCommandEncoder& blit) const {
    for (const Made& each : made_) {
        if (each.texture) copy_to_texture(blit, *each.texture.get(), std::get<TextureUse>(each.resource->what));
    }
}

void Bindings::save_textures(MTL::BlitCommandEncoder& blit) const {
    for (const Made& each : made_) {
        const auto* use = std::get_if<TextureUse>(&each.resource->what);
        if (use != nullptr && use->kind.is_written) copy_to_buffer(blit, *each.texture.get(), *use);
    }
}

size_t Bindings::size_bytes() const {
    size_t bytes = 0;
    for (const Argument& each : arguments_) bytes += each.buffer != nullptr ? each.buffer->size : 0;
    for (const Made& each : made_) {
        if (each.buffer) bytes += std::get<Bytes>(each.resource->what).size;
        if (each.texture) bytes += std::get<TextureUse>(each.resource->what).pixels.size;
    }
    return bytes;
}

void Bindings::keep_in(std::vector<Owned<NS::Object>>& kept) const {
    for (const Made& each : made_) {
        NS::Object* object = each.buffer.get();
        if (each.texture) object = each.texture.get();
        if (each.sampler) object = each.sampler.get();
        kept.push_back(NS::RetainPtr(object));
    }
}

}  // namespace ringmill::runtime::metal
