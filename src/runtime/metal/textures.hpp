// Metal's own textures and samplers. A texture is made for one launch, and its pixels are copied from and to their
// buffer.
#pragma once

#include "runtime/metal/objects.hpp"

namespace ringmill::runtime::metal {

/// Both throw if Metal has none like that.
Owned<MTL::Texture> make_texture(MTL::Device& device, const TextureUse& use);
Owned<MTL::SamplerState> make_sampler(MTL::Device& device, const SamplerState& state);

void copy_to_texture(MTL::BlitCommandEncoder& blit, MTL::Texture& texture, const TextureUse& use);
void copy_to_buffer(MTL::BlitCommandEncoder& blit, MTL::Texture& texture, const TextureUse& use);

}  // namespace ringmill::runtime::metal
