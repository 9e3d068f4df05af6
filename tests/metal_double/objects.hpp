// The objects of a test double for Metal, which stands where Apple's frameworks do, behind the Objective-C runtime.
//
// It knows the rules that are written into it, from Apple's documentation. Breaking one ends the process, as under
// Metal's validation, and so does an object that is still alive at the end.
#pragma once

#include <fmt/format.h>

#include <Metal/Metal.hpp>
#include <atomic>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "support/integers.hpp"

namespace ringmill::metal_double {

[[noreturn]] void break_rule(const std::string& rule);

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> rule, Args&&... arguments) {
    if (!holds) break_rule(fmt::format(rule, std::forward<Args>(arguments)...));
}

/// It starts with one reference. Its memory is not reused at once, so that a message after its end is seen.
class Object {
public:
    Object();
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object();
    static void operator delete(void* memory);  // NOLINT(misc-new-delete-overloads): it comes from the global `new`.

    Object* retain();
    void release();

    /// Hands a reference to the thread's innermost pool.
    Object* autorelease();

private:
    std::atomic<size_t> references_ = 1;
};

/// Ends the process unless it is a living object.
void require_alive(const void* object);

template <typename T, typename... Args>
T* autoreleased(Args&&... arguments) {
    return static_cast<T*>((new T(std::forward<Args>(arguments)...))->autorelease());
}

/// A reference of the double's own.
template <typename T>
class Held {
public:
    Held(T* object = nullptr) : object_(object) {
        if (object == nullptr) return;
        require_alive(object);
        object->retain();
    }
    Held(const Held& other) : Held(other.object_) {}
    Held& operator=(Held other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Held() {
        if (object_ != nullptr) object_->release();
    }

    operator T*() const { return object_; }
    T* operator->() const { return object_; }

private:
    T* object_;
};

template <typename T, typename... Args>
Held<T> held(Args&&... arguments) {
    const Held<T> made(new T(std::forward<Args>(arguments)...));
    made->release();
    return made;
}

void add_method(const char* selector, bool (*applies)(Object*), void* function);
void add_class(const char* name, Object* (*make)());

template <typename Lambda, typename Result, typename Self, typename... Args>
void add_lambda(const char* selector, Result (Lambda::* /*call*/)(Self&, Args...) const) {
    const auto function = +[](Object* self, SEL /*selector*/, Args... arguments) {
        return Lambda()(static_cast<Self&>(*self), arguments...);
    };
    add_method(
        selector, [](Object* self) { return dynamic_cast<Self*>(self) != nullptr; }, reinterpret_cast<void*>(function));
}

/// The lambda's first parameter says which class has the method.
template <typename Lambda>
void method(const char* selector, Lambda /*body*/) {
    add_lambda(selector, &Lambda::operator());
}

template <typename T>
void allocatable(const char* name) {
    add_class(name, []() -> Object* { return new T; });
}

struct String final : Object {
    explicit String(std::string utf8) : text(std::move(utf8)) {}
    std::string text;
};

struct ErrorObject final : Object {
    explicit ErrorObject(std::string why) : text(std::move(why)) {}
    std::string text;
};

struct Array final : Object {
    std::vector<Held<Object>> items;
};

struct Dictionary final : Object {
    std::map<std::string, Held<Object>> items;
};

// Each file defines the methods of its classes.
void define_device();
void define_resources();
void define_libraries();
void define_command_buffers();
void define_encoders();

/// Runs all that has been committed, and waits for it.
void await_gpu();

/// Whether $RINGMILL_DOUBLE is "virtual", for the GPU of a virtual machine.
bool is_virtual();

}  // namespace ringmill::metal_double
