// Textures and samplers in the form that kernels take.
#pragma once

#include "ringmill/texture.hpp"
#include "runtime/kernels/texture_info.hpp"

namespace ringmill::compute {

using runtime::PixelFormat;
using runtime::SamplerState;
using runtime::TextureKind;
using runtime::TextureView;

/// Throws unless it is the name of a format.
PixelFormat pixel_format(std::string_view name);

/// Without the address of its pixels.
TextureView view_of(const Texture& texture);

SamplerState state_of(const Sampler& sampler);

}  // namespace ringmill::compute
