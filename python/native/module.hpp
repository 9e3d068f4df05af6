// ringmill._core: the C++ API nearly as it is. The Python files around it know of shapes, types and array libraries.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <future>
#include <thread>

#include "ringmill/ringmill.hpp"

namespace ringmill::python {

namespace nb = nanobind;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using HostBytes = nb::ndarray<const std::uint8_t, nb::c_contig, nb::device::cpu>;

/// While Python shuts down, it unwinds a daemon thread that asks for the GIL, which C++ would answer by aborting.
/// This parks the thread instead, as Python itself does from 3.14 on.
template <typename Step>
auto or_park(Step step) try {
    return step();
} catch (const std::exception&) {
    throw;
} catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

class GilRelease {
public:
    GilRelease() = default;
    GilRelease(const GilRelease&) = delete;
    GilRelease& operator=(const GilRelease&) = delete;
    ~GilRelease() {
        or_park([this] { PyEval_RestoreThread(state_); });
    }

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

/// Calls a Python function, or None, from any thread. The caller keeps the function alive.
struct Callback {
    template <typename... Args>
    void operator()(const Args&... arguments) const {
        if (function.is_none()) return;
        const PyGILState_STATE state = or_park(PyGILState_Ensure);
        const std::shared_ptr<void> release(nullptr, [state](void*) { PyGILState_Release(state); });
        const nb::tuple all = nb::make_tuple(arguments...);
        if (!nb::steal(or_park([&] { return PyObject_CallObject(function.ptr(), all.ptr()); })))
            throw nb::python_error();
    }

    nb::handle function;
};

using WithoutGil = nb::call_guard<GilRelease>;

/// An array's memory on a device, with what the C++ API needs to know of it.
struct Array {
    [[nodiscard]] Batch batch() const { return {bytes, item_bytes, layout}; }
    [[nodiscard]] Batch words() const { return {bytes, item_bytes, {}}; }

    Buffer<std::byte> bytes;
    std::size_t item_bytes = 1;
    bool is_signed = false;
    Layout layout;
    nb::ndarray<nb::ro> owner;  ///< Of memory that another library lends.
};

inline Form form(bool montgomery) { return montgomery ? Form::montgomery : Form::canonical; }

using Stop = std::atomic<bool>;

/// Runs work(stop) on a thread of its own, while this one waits without the GIL. A signal whose handler raises, as
/// Ctrl-C's does, sets `stop`, and is raised once the work has ended.
template <typename Work>
auto interruptibly(Work work) {
    Stop stop = false;
    auto result = std::async(std::launch::async, [&] {
        const InterruptibleReads reads([&] { return stop.load(); });
        return work(stop);
    });
    for (;;) {
        {
            const GilRelease release;
            if (result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready) break;
        }
        if (PyErr_CheckSignals() == 0) continue;
        stop = true;
        {
            const GilRelease release;
            result.wait();
        }
        throw nb::python_error();
    }
    return result.get();
}

void bind_polynomials(nb::module_& module);
void bind_proving(nb::module_& module);
void bind_lattices(nb::module_& module);
void bind_rings(nb::module_& module);
void bind_gfn(nb::module_& module);
void bind_kernels(nb::module_& module);

}  // namespace ringmill::python
