// Non-temporal stores, for short pieces of a long copy that only a device will read. An ordinary store first reads its
// cache line, and memcpy avoids that only for long pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ringmill {

/// As memcpy. Other threads and devices see the bytes only after `finish_streaming`.
inline void stream_out(std::byte* to, const std::byte* from, std::size_t size) {
#ifdef __SSE2__
    if ((reinterpret_cast<std::uintptr_t>(to) | size) % 16 == 0) {
        for (std::size_t i = 0; i < size; i += 16)
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i)));
        return;
    }
#endif
    std::memcpy(to, from, size);
}

inline void finish_streaming() {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

}  // namespace ringmill
