#pragma once

#include <memory>
#include <mutex>

namespace ringmill {

/// A value that is made when it is first needed, by whichever thread comes first. If making it throws, the next
/// caller tries again.
template <typename T>
class Lazy {
public:
    /// `make` returns a unique_ptr.
    template <typename Make>
    const T& get(Make make) const {
        const std::lock_guard lock(mutex_);
        if (!value_) value_ = make();
        return *value_;
    }

    /// Null until it is made.
    [[nodiscard]] const T* peek() const {
        const std::lock_guard lock(mutex_);
        return value_.get();
    }

private:
    mutable std::mutex mutex_;
    mutable std::unique_ptr<const T> value_;
};

}  // namespace ringmill
