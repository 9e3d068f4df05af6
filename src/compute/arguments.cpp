#include "compute/arguments.hpp"

#include <cstring>

#include "compute/texture.hpp"
#include "runtime/checks.hpp"
#include "support/fail.hpp"

namespace ringmill::compute {
namespace {

using detail::Argument;
using detail::Bytes;
using runtime::ParameterInfo;
using Parts = std::vector<Argument>;

void check_buffer(const std::string& what, const Device& device, const ParameterInfo& info, bool is_optional,
                  const Bytes& buffer) {
    if (info.passing == ParameterInfo::value) fail("{}: it takes a value, not a buffer", what);
    runtime::require_on_device(what, device, buffer);
    if (info.passing == ParameterInfo::reference && buffer.size < info.size && !(is_optional && buffer.size == 0)) {
        fail("{}: it needs {} bytes, but the buffer has {}", what, info.size, buffer.size);
    }
    if (buffer.size != 0 && runtime::start_of(buffer) % info.alignment != 0) {
        fail("{}: the buffer must start at a multiple of {} bytes", what, info.alignment);
    }
}

/// Metal would take any bytes. A number of the wrong kind or size is the usual way to pass nonsense.
void check_value(const std::string& what, const ParameterInfo& info, const detail::Argument& value) {
    const size_t size = std::get<std::string>(value.contents).size();
    if ((value.is_integer && info.kind == ParameterInfo::real && info.size != 2) ||
        (value.is_real && info.kind == ParameterInfo::integer)) {
        fail("{}: it was given {}", what, value.is_real ? "a floating-point number" : "an integer");
    }
    const bool is_whole = info.size != 0 && (value.is_integer || value.is_real || info.passing == ParameterInfo::value);
    if (size < info.size || (is_whole && size != info.size)) {
        fail("{}: it has {} bytes, but the value has {}", what, info.size, size);
    }
}

void check_texture(const std::string& what, TextureKind kind, const Texture& texture) {
    const TextureView view = view_of(texture);
    const unsigned dimensions = kind.dimensions();
    const bool is_cube = view.size[0] == view.size[1] && view.size[2] == 6;
    if ((dimensions < 3 && view.size[2] != 1) || (dimensions < 2 && view.size[1] != 1) ||
        (kind.shape == TextureKind::cube && !is_cube)) {
        fail("{}: it has {}, but the texture is {} x {} x {}", what,
             kind.shape == TextureKind::cube ? "six square faces"
             : dimensions == 1               ? "one dimension"
                                             : "two dimensions",
             view.size[0], view.size[1], view.size[2]);
    }
    const PixelFormat::Encoding encoding = view.format.encoding;
    const TextureKind::Components held = encoding == PixelFormat::uint   ? TextureKind::naturals
                                         : encoding == PixelFormat::sint ? TextureKind::integers
                                                                         : TextureKind::reals;
    const bool is_of_depths = texture.format() == "r32float" || texture.format() == "r16unorm";
    if (held != kind.components || (kind.shape == TextureKind::depths && !is_of_depths))
        fail("{}: its components cannot be those of {}", what, texture.format());
    if (runtime::start_of(detail::Access::inside(texture)) % view.format.channel_bytes != 0)
        fail("{}: the pixels must start at a multiple of {} bytes", what, view.format.channel_bytes);
}

template <typename T>
const T& required(const std::string& what, const Argument& argument, std::string_view wanted) {
    constexpr std::array given{"a buffer", "a value", "a texture", "a sampler", "a list"};
    const T* found = std::get_if<T>(&argument.contents);
    if (found == nullptr) fail("{}: it takes {}, not {}", what, wanted, given[argument.contents.index()]);
    return *found;
}

bool is_empty_buffer(const Argument& argument) {
    const auto* buffer = std::get_if<Bytes>(&argument.contents);
    return buffer != nullptr && buffer->size == 0;
}

/// What is given nothing stays zero, which is a null pointer or a null texture.
class Encoder {
public:
    Encoder(const Device& device, size_t bytes) : device_(device) { encoded.bytes.resize(bytes); }

    void put(const std::string& what, const KernelParameter& described, const Layout& layout, size_t at,
             const Argument& argument) {
        const MemberInfo& node = layout.node;
        at += node.offset;
        if (node.form == MemberInfo::value) {
            const auto& value = required<std::string>(what, argument, "a value");
            ParameterInfo exact = node.info;
            exact.passing = ParameterInfo::value;
            check_value(what, exact, argument);
            encoded.bytes.replace(at, value.size(), value);
        } else if (node.form == MemberInfo::pointer) {
            if (node.info.kind == ParameterInfo::resources && !is_empty_buffer(argument))
                fail("{}: a pointer from one argument buffer to another is not supported", what);
            const auto& buffer = required<Bytes>(what, argument, "a buffer");
            check_buffer(what, device_, node.info, false, buffer);
            if (buffer.size != 0) encoded.resources.push_back({at, buffer});
        } else if (node.form == MemberInfo::texture && !is_empty_buffer(argument)) {
            const auto& texture = required<Texture>(what, argument, "a texture");
            check_texture(what, node.kind, texture);
            const Bytes& pixels = detail::Access::inside(texture);
            runtime::require_on_device(what, device_, pixels);
            encoded.resources.push_back({at, runtime::TextureUse{pixels, view_of(texture), node.kind}});
        } else if (node.form == MemberInfo::sampler) {
            encoded.resources.push_back({at, state_of(required<Sampler>(what, argument, "a sampler"))});
        } else if (node.form == MemberInfo::structure) {
            put_members(what, described, layout, at, required<Parts>(what, argument, "a list of its members"));
        } else if (node.form == MemberInfo::array) {
            const auto& elements = required<Parts>(what, argument, "a list of its elements");
            if (elements.size() > node.number)
                fail("{}: it has {} elements, but was given {}", what, node.number, elements.size());
            put_elements(what, described.members[0], layout.members[0], at, elements);
        }
    }

    void put_elements(const std::string& what, const KernelParameter& described, const Layout& element, size_t at,
                      const Parts& elements) {
        for (size_t i = 0; i < elements.size(); ++i)
            put(fmt::format("{}[{}]", what, i), described, element, at + i * element.node.bytes, elements[i]);
    }

    Encoded encoded;

private:
    void put_members(const std::string& what, const KernelParameter& described, const Layout& layout, size_t at,
                     const Parts& members) {
        if (members.size() != layout.members.size())
            fail("{}: it has {} members, but was given {}", what, layout.members.size(), members.size());
        for (size_t i = 0; i < members.size(); ++i) {
            const KernelParameter& member = described.members[i];
            put(fmt::format("{}.{}", what, member.name), member, layout.members[i], at, members[i]);
        }
    }

    const Device& device_;
};

}  // namespace

size_t lay_out_for_metal(Layout& layout) {
    MemberInfo& node = layout.node;
    if (node.form == MemberInfo::value) return node.info.alignment;
    if (layout.members.empty()) return node.bytes = runtime::Resource::handle_bytes;
    size_t alignment = 1;
    size_t end = 0;
    for (Layout& member : layout.members) {
        const size_t own = lay_out_for_metal(member);
        member.node.offset = round_up(end, own);
        end = member.node.offset + member.node.bytes;
        alignment = std::max(alignment, own);
    }
    node.bytes = round_up(end, alignment) * (node.form == MemberInfo::array ? node.number : 1);
    return alignment;
}

std::string Encoded::with_resources() const {
    std::string whole = bytes;
    for (const runtime::Resource& each : resources) {
        const auto put = [&](const auto& value) {
            std::memcpy(&whole[each.offset], static_cast<const void*>(&value), sizeof value);
        };
        if (const auto* pointee = std::get_if<Bytes>(&each.what)) put(pointee->address());
        if (const auto* state = std::get_if<SamplerState>(&each.what)) put(*state);
        if (const auto* use = std::get_if<runtime::TextureUse>(&each.what)) {
            TextureView view = use->view;
            view.pixels = use->pixels.address();
            put(view);
        }
    }
    return whole;
}

Encoded encode(const std::string& kernel, const Device& device, const KernelParameter& parameter,
               const ParameterInfo& info, const Layout& layout, bool is_optional, const Argument& argument) {
    const std::string what = fmt::format("kernel {}: {} {}", kernel, parameter.type, parameter.name);
    if (info.kind != ParameterInfo::resources) {
        if (const auto* buffer = std::get_if<Bytes>(&argument.contents)) {
            check_buffer(what, device, info, is_optional, *buffer);
            return {.buffer = *buffer};
        }
        const auto& value = required<std::string>(what, argument, "a buffer or a value");
        check_value(what, info, argument);
        return {.bytes = value};
    }
    if (is_optional && is_empty_buffer(argument)) return Encoder(device, info.size).encoded;
    if (info.passing != ParameterInfo::pointer) {
        Encoder encoder(device, info.size);
        encoder.put(what, parameter, layout, 0, argument);
        return std::move(encoder.encoded);
    }
    const auto& elements = required<Parts>(what, argument, "a list of what it points to");
    Encoder encoder(device, info.size * std::max<size_t>(elements.size(), 1));
    encoder.put_elements(what, parameter.members[0], layout, 0, elements);
    return std::move(encoder.encoded);
}

}  // namespace ringmill::compute
