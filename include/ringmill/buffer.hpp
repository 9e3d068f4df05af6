#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "ringmill/device.hpp"
#include "ringmill/export.h"

namespace ringmill {

namespace runtime {
class Memory;
}

namespace detail {

/// The untyped part of Buffer: a range of bytes in one allocation. `unit` is the size of an element.
struct RINGMILL_API Bytes {
    std::shared_ptr<runtime::Memory> memory;
    std::size_t offset = 0;
    std::size_t size = 0;

    static Bytes allocate(const Device& device, std::size_t count, std::size_t unit);
    static Bytes wrap(const Device& device, const void* address, std::size_t count, std::size_t unit,
                      std::size_t alignment);
    [[nodiscard]] Bytes slice(std::size_t first, std::size_t count, std::size_t unit) const;
    [[nodiscard]] Bytes reinterpret(std::size_t unit, std::size_t alignment) const;
    [[nodiscard]] void* address() const;
};

RINGMILL_API std::shared_ptr<void> allocate_pinned(const Device& device, std::size_t count, std::size_t unit);

}  // namespace detail

/// An array in a device's memory. Copies and slices share it, and it is freed after the last of them and the
/// last work that uses it. Like a span, a const Buffer<T> can be written, and a Buffer<const T> cannot.
template <typename T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;

    /// Allocates `count` elements, and does not clear them.
    Buffer(const Device& device, std::size_t count) : bytes_(detail::Bytes::allocate(device, count, sizeof(T))) {}

    template <typename U>
    Buffer(const Buffer<U>& writable) requires std::is_same_v<T, const U> : bytes_(writable.bytes()) {}

    /// Views the caller's memory without a copy: host memory on the CPU, a device pointer on CUDA.
    /// The caller keeps it alive until the work that uses it has finished.
    static Buffer wrap(const Device& device, T* address, std::size_t count) {
        return Buffer(detail::Bytes::wrap(device, address, count, sizeof(T), alignof(T)));
    }

    [[nodiscard]] std::size_t size() const { return bytes_.size / sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const { return bytes_.size; }
    [[nodiscard]] bool empty() const { return bytes_.size == 0; }

    [[nodiscard]] Buffer slice(std::size_t first, std::size_t count) const {
        return Buffer(bytes_.slice(first, count, sizeof(T)));
    }
    [[nodiscard]] Buffer slice(std::size_t first) const { return slice(first, first < size() ? size() - first : 0); }

    /// The same bytes as elements of another type.
    template <typename U>
    [[nodiscard]] auto as() const {
        using Element = std::conditional_t<std::is_const_v<T>, const U, U>;
        return Buffer<Element>(bytes_.reinterpret(sizeof(U), alignof(U)));
    }

    /// A host pointer on the CPU and a device pointer on CUDA. OpenCL has no addresses, and throws.
    [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.address()); }

    /// For the library's own use.
    explicit Buffer(detail::Bytes bytes) : bytes_(std::move(bytes)) {}
    [[nodiscard]] const detail::Bytes& bytes() const { return bytes_; }

private:
    detail::Bytes bytes_;
};

/// An array in host memory that a device copies from and to at full speed, and without holding up the host.
template <typename T>
class PinnedBuffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    PinnedBuffer() = default;
    PinnedBuffer(const Device& device, std::size_t count)
        : memory_(detail::allocate_pinned(device, count, sizeof(T))), size_(count) {}

    [[nodiscard]] std::span<T> span() const { return {static_cast<T*>(memory_.get()), memory_ ? size_ : 0}; }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

}  // namespace ringmill
