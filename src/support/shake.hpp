#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "support/integers.hpp"

struct evp_md_ctx_st;

namespace ringmill {

/// SHAKE, from libcrypto: absorb any number of times, then squeeze. Squeezing starts a new message.
class Shake {
public:
    enum class Strength { bits128, bits256 };

    explicit Shake(Strength strength = Strength::bits256);

    Shake& absorb(std::span<const std::byte> bytes);
    Shake& absorb(std::string_view text) { return absorb(std::as_bytes(std::span(text))); }

    /// Absorbs integers as they lie in memory, which is little-endian.
    template <typename Range>
    Shake& absorb_words(const Range& words) {
        return absorb(std::as_bytes(std::span(words)));
    }

    void squeeze(std::span<std::byte> output);
    std::array<u8, 32> digest();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace ringmill
