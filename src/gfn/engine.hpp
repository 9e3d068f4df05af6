// What a back end provides for arithmetic modulo b^N + 1.
//
// The L digits form a matrix, filled row by row. A product transforms down the columns, then multiplies each row as a
// polynomial, and then transforms the columns back and carries. Columns are handled a *strip* at a time, and
// the part of a row that lies in a strip is a segment.
#pragma once

#include <memory>
#include <span>

#include "gfn/plan.hpp"
#include "ringmill/gfn.hpp"

namespace ringmill::gfn {

/// How a register orders its digits: by column, then by row. Its carries are by strip, then by row.
struct Layout {
    unsigned log_rows = 0;
    unsigned log_strip = 0;  ///< The columns of a strip, which are the digits of a segment.

    /// Calls visit(position in the register, index of the digit) for every digit.
    template <typename Visit>
    void for_each_digit(size_t size, Visit visit) const {
        const size_t columns = size >> log_rows;
        for (size_t column = 0, position = 0; column < columns; ++column) {
            for (size_t index = column; index < size; index += columns) visit(position++, index);
        }
    }
};

/// A residue: balanced digits and, if `pending`, the carry that each segment has yet to absorb.
struct Register {
    Buffer<i32> digits;
    Buffer<i64> carries;
    bool pending = false;
};

/// How far the carry between segments is fused with the transforms.
enum class Fusion {
    none,          ///< A pass of its own absorbs it.
    forward_pass,  ///< The next product's first pass absorbs it.
    both_passes,   ///< A squaring's last pass and the next one's first are one, where the device allows that.
};

class Engine {
public:
    Engine(Stream stream, const Gfn& number) : stream_(std::move(stream)), number_(number), packing_(number) {}
    virtual ~Engine() = default;

    [[nodiscard]] const Stream& stream() const { return stream_; }
    [[nodiscard]] const Gfn& number() const { return number_; }
    [[nodiscard]] const Packing& packing() const { return packing_; }

    [[nodiscard]] virtual Layout layout() const = 0;
    [[nodiscard]] virtual size_t size_bytes() const = 0;

    /// There is at least one multiplier. These two take registers with or without pending carries.
    virtual void square(Register& x, std::span<const u8> multipliers) = 0;
    virtual void multiply(Register& x, const Register& y) = 0;

    /// Absorbs the pending carries, if there are any.
    virtual void flush(Register& x) = 0;

private:
    Stream stream_;
    Gfn number_;
    Packing packing_;
};

/// Every fusion gives the same results.
std::shared_ptr<Engine> make_engine(const Stream& stream, const Gfn& number, Fusion fusion = Fusion::both_passes);

std::shared_ptr<Engine> make_schoolbook_engine(const Stream& stream, const Gfn& number);
std::shared_ptr<Engine> make_cpu_engine(const Stream& stream, const Gfn& number, Fusion fusion);
std::shared_ptr<Engine> make_gpu_engine(const Stream& stream, const Gfn& number, Fusion fusion);

}  // namespace ringmill::gfn
