// The arguments of one launch, as Metal's objects.
#pragma once

#include "runtime/metal/objects.hpp"

namespace ringmill::runtime::metal {

class Bindings {
public:
    /// It makes every object now, so that nothing throws while an encoder is open.
    Bindings(MTL::Device& device, std::span<const Argument> arguments);

    /// Metal's validation refuses a nil buffer, so `placeholder` stands for an empty one.
    void bind(MTL::ComputeCommandEncoder& encoder, MTL::Buffer& placeholder) const;

    [[nodiscard]] bool has_textures(bool written_only) const;
    void fill_textures(MTL::BlitCommandEncoder& blit) const;
    void save_textures(MTL::BlitCommandEncoder& blit) const;

    /// The bytes of all its buffers and textures.
    [[nodiscard]] size_t size_bytes() const;

    /// Adds the objects that must outlive the launch.
    void keep_in(std::vector<Owned<NS::Object>>& kept) const;

private:
    /// One of an argument's resources, with the object that its type calls for.
    struct Made {
        const Argument* argument;
        const Resource* resource;
        Owned<MTL::Buffer> buffer;
        Owned<MTL::Texture> texture;
        Owned<MTL::SamplerState> sampler;
    };

    static Made make(MTL::Device& device, const Argument& argument, const Resource& resource);
    static u64 handle_of(const Made& made);

    std::span<const Argument> arguments_;
    std::vector<Made> made_;
    std::map<const Argument*, Owned<MTL::Buffer>> argument_buffers_;
};

}  // namespace ringmill::runtime::metal
