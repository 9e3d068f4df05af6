// The Objective-C runtime, and Foundation.
#include "tests/metal_double/objects.hpp"

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <set>
#include <typeinfo>

namespace ringmill::metal_double {
namespace {

struct Method {
    bool (*applies)(Object*);
    void* function;
};

struct Class final : Object {
    Object* (*make)() = nullptr;
};

struct Runtime {
    std::recursive_mutex mutex;
    std::set<const Object*> alive;
    std::deque<void*> ended;
    std::map<std::string, std::vector<Method>> methods;  // A selector is the address of an entry.
    std::map<std::string, Class> classes;
};

/// metal-cpp asks for it while the program starts.
Runtime& objective_c() {
    static auto* only = new Runtime;
    return *only;
}

class AutoreleasePool final : public Object {
public:
    AutoreleasePool() : outer_(std::exchange(innermost, this)) {}
    ~AutoreleasePool() override {
        require(innermost == this, "pools end on their own thread, the innermost first");
        while (!objects.empty()) {
            for (Object* each : std::exchange(objects, {})) each->release();
        }
        innermost = outer_;
    }

    static inline thread_local AutoreleasePool* innermost = nullptr;
    std::vector<Object*> objects;

private:
    AutoreleasePool* outer_;
};

void define_foundation() {
    method("alloc", [](Class& type) {
        require(type.make != nullptr, "the double can allocate that class");
        return type.make();
    });
    method("init", [](Object& self) { return &self; });
    method("retain", [](Object& self) { return self.retain(); });
    method("release", [](Object& self) { self.release(); });
    method("respondsToSelector:", [](Object& /*self*/, SEL /*selector*/) { return true; });
    allocatable<AutoreleasePool>("NSAutoreleasePool");
    method("stringWithCString:encoding:",
           [](Class& /*type*/, const char* text, NS::StringEncoding /*utf8*/) { return autoreleased<String>(text); });
    method("UTF8String", [](String& self) { return self.text.c_str(); });
    method("localizedDescription", [](ErrorObject& self) { return autoreleased<String>(self.text); });
    method("count", [](Array& self) { return self.items.size(); });
    method("objectAtIndex:", [](Array& self, size_t i) -> Object* { return self.items.at(i); });
    method("objectForKey:", [](Dictionary& self, String* key) -> Object* {
        return self.items.contains(key->text) ? self.items[key->text] : nullptr;
    });
}

/// After the program's own static objects have ended.
__attribute__((destructor)) void require_no_leaks() {
    await_gpu();
    const std::lock_guard lock(objective_c().mutex);
    for (const Object* each : objective_c().alive)
        require(dynamic_cast<const Class*>(each) != nullptr, "every object is released, but not a {}",
                typeid(*each).name());
}

}  // namespace

void break_rule(const std::string& rule) {
    fmt::print(stderr, "Metal's double: a rule is broken: {}\n", rule);
    std::abort();
}

Object::Object() {
    const std::lock_guard lock(objective_c().mutex);
    objective_c().alive.insert(this);
}

Object::~Object() {
    const std::lock_guard lock(objective_c().mutex);
    objective_c().alive.erase(this);
}

void Object::operator delete(void* memory) {  // NOLINT(misc-new-delete-overloads)
    const std::lock_guard lock(objective_c().mutex);
    std::deque<void*>& ended = objective_c().ended;
    ended.push_back(memory);
    if (ended.size() < 100'000) return;
    ::operator delete(ended.front());
    ended.pop_front();
}

Object* Object::retain() {
    ++references_;
    return this;
}

void Object::release() {
    require_alive(this);
    if (--references_ == 0) delete this;
}

Object* Object::autorelease() {
    require(AutoreleasePool::innermost != nullptr, "a thread that gets an autoreleased object has a pool");
    AutoreleasePool::innermost->objects.push_back(this);
    return this;
}

void require_alive(const void* object) {
    const std::lock_guard lock(objective_c().mutex);
    require(objective_c().alive.contains(static_cast<const Object*>(object)),
            "no object is used after its last release");
}

void add_method(const char* selector, bool (*applies)(Object*), void* function) {
    objective_c().methods[selector].push_back({applies, function});
}

void add_class(const char* name, Object* (*make)()) { objective_c().classes[name].make = make; }

bool is_virtual() {
    const char* kind = std::getenv("RINGMILL_DOUBLE");
    return kind != nullptr && std::string_view(kind) == "virtual";
}

// NOLINTBEGIN(readability-identifier-naming): these are Apple's names.
extern "C" {

void* objc_lookUpClass(const char* name) { return &objective_c().classes[name]; }
void _Block_object_assign() { break_rule("the double is given no blocks"); }  // NOLINT(bugprone-reserved-identifier)
void _Block_object_dispose() { _Block_object_assign(); }                      // NOLINT(bugprone-reserved-identifier)
void* objc_getProtocol(const char* /*name*/) { return nullptr; }
SEL sel_registerName(const char* name) {
    return reinterpret_cast<SEL>(&*objective_c().methods.try_emplace(name).first);
}

void* ringmill_find_method(Object* self, const std::pair<const std::string, std::vector<Method>>* selector) {
    static std::once_flag defined;
    std::call_once(defined, [] {
        for (const auto define : {define_foundation, define_device, define_resources, define_libraries,
                                  define_command_buffers, define_encoders})
            define();
    });
    if (self == nullptr) return reinterpret_cast<void*>(+[]() -> void* { return nullptr; });
    require_alive(self);
    for (const Method& each : selector->second) {
        if (each.applies(self)) return each.function;
    }
    break_rule(fmt::format("the double's {} has no method {}", typeid(*self).name(), selector->first));
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

// A message goes on to its method with the caller's arguments. None that the back end sends has a floating-point one.
asm(R"(
    .pushsection .text
    .globl objc_msgSend, objc_msgSend_fpret
objc_msgSend:
objc_msgSend_fpret:
    .cfi_startproc
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    call ringmill_find_method@PLT
    mov %rax, %r11
    .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    .cfi_endproc
    .popsection
)");

}  // namespace ringmill::metal_double
