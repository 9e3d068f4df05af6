// Arrays in device memory, and in pinned host memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "ringmill/detail.hpp"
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

/// An array in a device's memory.
///
/// Copies and slices share the memory. It is freed once the last of them is gone and the work that uses it has
/// finished. As with std::span, a `const Buffer<T>` can be written, and a `Buffer<const T>` cannot.
template <typename T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// Makes an empty buffer.
    Buffer() = default;

    /// Allocates `count` elements, and does not clear them. Throws OutOfMemory if the device has no room.
    Buffer(const Device& device, std::size_t count) : bytes_(detail::Bytes::allocate(device, count, sizeof(T))) {}

    /// Makes a read-only view of a writable buffer.
    template <typename U>
    Buffer(const Buffer<U>& writable) requires std::is_same_v<T, const U> : bytes_(writable.bytes_) {}

    /// Views the caller's memory without a copy. `address` is host memory on the CPU, host memory that starts a page on
    /// Metal, and a device pointer on CUDA. The caller keeps the memory alive until the work that uses it has finished.
    static Buffer wrap(const Device& device, T* address, std::size_t count) {
        return Buffer(detail::Bytes::wrap(device, address, count, sizeof(T), alignof(T)));
    }

    /// The number of elements.
    [[nodiscard]] std::size_t size() const { return bytes_.size / sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const { return bytes_.size; }
    [[nodiscard]] bool empty() const { return bytes_.size == 0; }

    /// A view of `count` elements from index `first`, without a copy.
    [[nodiscard]] Buffer slice(std::size_t first, std::size_t count) const {
        return Buffer(bytes_.slice(first, count, sizeof(T)));
    }
    /// A view of the elements from index `first` to the end, without a copy.
    [[nodiscard]] Buffer slice(std::size_t first) const { return slice(first, first < size() ? size() - first : 0); }

    /// A view of the same bytes as elements of type U. Throws if their size or alignment does not suit U.
    template <typename U>
    [[nodiscard]] auto as() const {
        return Buffer<std::conditional_t<std::is_const_v<T>, const U, U>>(bytes_.reinterpret(sizeof(U), alignof(U)));
    }

    /// The address of the first element: a host pointer on the CPU, and a device pointer on CUDA. It throws on OpenCL,
    /// which has no addresses.
    [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.address()); }

private:
    friend struct detail::Access;
    template <typename>
    friend class Buffer;
    explicit Buffer(detail::Bytes bytes) : bytes_(std::move(bytes)) {}
    [[nodiscard]] const detail::Bytes& inside() const { return bytes_; }

    detail::Bytes bytes_;
};

namespace detail {

template <typename T>
const Bytes& bytes_of(const Buffer<T>& buffer) {
    return Access::inside(buffer);
}

template <typename T>
Buffer<T> buffer_of(Bytes bytes) {
    return Access::make<Buffer<T>>(std::move(bytes));
}

}  // namespace detail

/// An array in pinned (page-locked) host memory. A GPU copies from and to it at full speed, without holding up the
/// host.
template <typename T>
class PinnedBuffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    PinnedBuffer() = default;
    /// Allocates `count` elements for copies with that device.
    PinnedBuffer(const Device& device, std::size_t count)
        : memory_(detail::allocate_pinned(device, count, sizeof(T))), size_(count) {}

    /// The elements, for the host to read and write.
    [[nodiscard]] std::span<T> span() const { return {static_cast<T*>(memory_.get()), memory_ ? size_ : 0}; }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

}  // namespace ringmill
