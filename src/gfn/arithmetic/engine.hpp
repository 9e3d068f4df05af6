// What a back end provides for arithmetic modulo b^N + 1.
//
// The L digits form a matrix, filled row by row. A product transforms down the columns, then multiplies each row as a
// polynomial, and then transforms the columns back and carries. Columns are handled a *strip* at a time, and
// the part of a row that lies in a strip is a segment.
//
// An engine works on one or more numbers in step, its *members*. They share the primes and the twiddles.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "gfn/arithmetic/plan.hpp"
#include "ringmill/gfn.hpp"

namespace ringmill::gfn {

/// How a register orders its digits: by column, then by row. Its carries are by strip, then by row.
struct DigitOrder {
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

/// A residue for each member, one after the other: balanced digits and, if `pending`, the carry that each segment has
/// yet to absorb.
struct Register {
    Buffer<i32> digits;
    Buffer<i64> carries;
    bool pending = false;
};

/// At least one number. Their packings have one size.
using Members = std::vector<Gfn>;

/// The packing with the largest base, whose primes serve all.
PackedBase widest_packing(const Members& members);

class Engine : public std::enable_shared_from_this<Engine> {
public:
    Engine(Stream stream, Members members)
        : stream_(std::move(stream)), members_(std::move(members)), packing_(widest_packing(members_)) {}
    virtual ~Engine() = default;

    [[nodiscard]] const Stream& stream() const { return stream_; }
    [[nodiscard]] const Members& members() const { return members_; }
    [[nodiscard]] size_t count() const { return members_.size(); }
    [[nodiscard]] const PackedBase& packing() const { return packing_; }

    [[nodiscard]] virtual DigitOrder layout() const = 0;
    [[nodiscard]] virtual size_t size_bytes() const = 0;

    /// The multipliers are by step, then by member, and there is at least one step. These two take registers with or
    /// without pending carries.
    virtual void square(Register& x, std::span<const u8> multipliers) = 0;
    virtual void multiply(Register& x, const Register& y) = 0;

    /// Absorbs the pending carries, if there are any.
    virtual void flush(Register& x) = 0;

    /// A faster engine for the same members and multipliers up to that one, or null. It rounds, or its primes reach
    /// only the likely coefficients, so its results must be checked on an exact one.
    [[nodiscard]] virtual std::shared_ptr<Engine> make_inexact(unsigned max_multiplier) const;

    /// The furthest that it has seen a coefficient lie from an integer. Only an engine that rounds has any.
    [[nodiscard]] virtual double round_off() const { return 0; }

private:
    Stream stream_;
    Members members_;
    PackedBase packing_;
};

using EngineMaker = std::function<std::shared_ptr<Engine>(const Members&)>;

inline GfnRing ring_on(std::shared_ptr<Engine> engine) { return detail::Access::make<GfnRing>(std::move(engine)); }
inline Engine& engine_of(const GfnRing& ring) { return detail::Access::inside(ring); }
inline Register& register_of(const GfnRing& ring, const GfnResidue& x) {
    return detail::Access::inside(x, engine_of(ring));
}

/// An exact one.
std::shared_ptr<Engine> make_engine(const Stream& stream, const Members& members);

inline EngineMaker engine_maker(const Stream& stream) {
    return [stream](const Members& members) { return make_engine(stream, members); };
}

/// How many members of 2^log_size digits keep a device busy.
size_t best_member_count(const Device& device, unsigned log_size);

/// Each is for the cases that `make_engine` gives it.
std::shared_ptr<Engine> make_schoolbook_engine(const Stream& stream, const Gfn& number);
std::shared_ptr<Engine> make_cpu_engine(const Stream& stream, const Gfn& number, unsigned threads);
std::shared_ptr<Engine> make_lane_engine(const Stream& stream, const Members& members);
std::shared_ptr<Engine> make_gpu_engine(const Stream& stream, const Members& members);

/// For a CPU that `has_fft`, with the cut of an fft::Plan.
std::shared_ptr<Engine> make_fft_engine(const Stream& stream, const Members& members, double cut, unsigned threads);

/// Whether a device is a CPU with the fused multiply-add that the FFT's carries need.
bool has_fft(const Device& device);

/// The most members of a lane engine.
size_t lane_engine_width(const Device& device);

/// An engine whose work is shared out among engines for `width` members each, which `make` gives.
std::shared_ptr<Engine> side_by_side(const Stream& stream, const Members& members, size_t width,
                                     const EngineMaker& make);

}  // namespace ringmill::gfn
