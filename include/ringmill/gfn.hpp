// Arithmetic modulo a generalized Fermat number. gfn_job.hpp has the tests of primality.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ringmill/export.h"
#include "ringmill/stream.hpp"

namespace ringmill {

class Gfn;

namespace gfn {
class Engine;
struct Register;
using EngineMaker = std::function<std::shared_ptr<Engine>(const std::vector<Gfn>&)>;
}  // namespace gfn

/// The number F = b^N + 1, with N = 2^n.
class RINGMILL_API Gfn {
public:
    static constexpr unsigned max_n = 24;
    static constexpr std::uint32_t max_b = 2'000'000'000;

    /// For n from 1 to 24, and an even b from 2 to 2,000,000,000.
    Gfn(std::uint64_t n, std::uint64_t b);

    /// Reads "1534^4096+1", "1534^{2^12} + 1" or "1534^(2^12)+1". Spaces are free.
    static Gfn parse(std::string_view text);

    [[nodiscard]] unsigned n() const { return n_; }
    [[nodiscard]] std::uint32_t b() const { return b_; }
    [[nodiscard]] std::size_t digit_count() const { return std::size_t{1} << n_; }

    /// "1534^{2^12} + 1".
    [[nodiscard]] std::string to_string() const;

    /// By n, then by b.
    auto operator<=>(const Gfn&) const = default;  // NOLINT(modernize-use-nullptr): misfires on the implied 0.

private:
    unsigned n_;
    std::uint32_t b_;
};

/// The canonical form of a residue: N digits in [0, b), the lowest first. The value -1 is a -1 and then zeros.
using GfnDigits = std::vector<std::int32_t>;

/// A residue in a device's memory, for use with the ring that made it.
class RINGMILL_API GfnResidue {
public:
    GfnResidue(GfnResidue&& other) noexcept;
    GfnResidue& operator=(GfnResidue&& other) noexcept;
    ~GfnResidue();

    /// For the library's own use.
    GfnResidue(std::shared_ptr<gfn::Engine> engine, gfn::Register contents);
    [[nodiscard]] gfn::Register& in(const gfn::Engine& engine) const;

private:
    std::shared_ptr<gfn::Engine> engine_;
    std::unique_ptr<gfn::Register> register_;
};

/// The integers modulo F. A ring has its own work space and queues its work on one stream, so it and its copies serve
/// one thread at a time. Whatever returns digits, limbs or a bool waits for the stream.
class RINGMILL_API GfnRing {
public:
    static constexpr unsigned max_multiplier = 255;

    GfnRing(const Stream& stream, const Gfn& number);

    [[nodiscard]] const Gfn& number() const;

    /// The device memory of the tables and the work space. Each residue takes at most 5 N bytes more.
    [[nodiscard]] std::size_t size_bytes() const;

    [[nodiscard]] GfnResidue from_integer(std::int32_t value) const;

    /// The digits must be canonical.
    [[nodiscard]] GfnResidue from_digits(std::span<const std::int32_t> digits) const;

    /// A number of any size in base 2^64, the lowest limb first. It is reduced.
    [[nodiscard]] GfnResidue from_limbs(std::span<const std::uint64_t> limbs) const;

    [[nodiscard]] GfnDigits digits(const GfnResidue& x) const;

    /// The residue in [0, F), with no zero limbs at the top.
    [[nodiscard]] std::vector<std::uint64_t> limbs(const GfnResidue& x) const;

    [[nodiscard]] GfnResidue copy(const GfnResidue& x) const;
    [[nodiscard]] bool equal(const GfnResidue& x, const GfnResidue& y) const;

    /// x becomes m x^2, for a multiplier m from 1 to 255. With m = 2 it is a step towards a power of two.
    void square(GfnResidue& x, unsigned multiplier = 1) const;

    /// One `square` for each multiplier in turn, and much faster than so many calls.
    void square(GfnResidue& x, std::span<const std::uint8_t> multipliers) const;

    /// x becomes x y. They may be the same.
    void multiply(GfnResidue& x, const GfnResidue& y) const;

    [[nodiscard]] GfnResidue power(const GfnResidue& x, std::uint64_t exponent) const;

    /// For the library's own use.
    explicit GfnRing(std::shared_ptr<gfn::Engine> engine) : engine_(std::move(engine)) {}
    [[nodiscard]] gfn::Engine& engine() const { return *engine_; }

private:
    std::shared_ptr<gfn::Engine> engine_;
};

}  // namespace ringmill
