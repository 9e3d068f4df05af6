#include "selftest/trial.hpp"

namespace ringmill::selftest {
namespace {

/// Half of the rings have all the roots that a transform of their degree needs.
Field ring_field(Trial& trial, size_t degree) { return trial.field(32, trial.one_in(2) ? floor_log2(degree) + 1 : 1); }

/// Calls `use` with a zero of some type that digits can have.
template <typename Use>
void with_digit_type(Trial& trial, Use use) {
    const bool is_signed = trial.note("signed", trial.one_in(2));
    switch (trial.note("digit bits", trial.one_of({8, 16, 32}))) {
        case 8:
            return is_signed ? use(std::int8_t{}) : use(u8{});
        case 16:
            return is_signed ? use(std::int16_t{}) : use(std::uint16_t{});
        default:
            return is_signed ? use(i32{}) : use(u32{});
    }
}

}  // namespace

void try_ring(Trial& trial) {
    const size_t degree = trial.note("degree", pow2(trial.between(0, 14)));
    const Field field = ring_field(trial, degree);
    const u64 q = field.modulus().to_u64();
    const Ring ring(trial.device, field, degree);
    const size_t words = degree * trial.note("elements", trial.any_size(pow2(16) / degree));
    const auto b = trial.data<u32>(words, q);
    const Buffer<u32> out(trial.device, words);

    with_digit_type(trial, [&]<typename Digit>(Digit) {
        const auto a = trial.data<Digit>(words, q);
        ring.multiply(trial.stream, a, b, out);
        trial.keep("products", out);
        ring.combine(trial.stream, a, b, out.slice(0, degree));
        trial.keep("combination", out);

        using Layout = Decomposition::Layout;
        const Decomposition how{static_cast<unsigned>(trial.note("bits", trial.between(2, 8 * sizeof(Digit)))),
                                trial.one_of({Layout::by_element, Layout::by_coefficient})};
        const Buffer<Digit> digits(trial.device, words * ring.digit_count(how.bits));
        ring.decompose(trial.stream, b, digits, how);
        trial.keep("digits", digits);
        ring.recompose(trial.stream, digits, out, how);
        trial.keep("recomposition", out);
        const Norms norms = ring.norms(trial.stream, a);
        trial.keep("norms", std::vector{norms.infinity, norms.squared[0], norms.squared[1]});
    });
}

void try_hash(Trial& trial) {
    AjtaiShape shape{.degree = trial.note("degree", pow2(trial.between(0, 13))),
                     .rank = trial.note("rank", trial.any_size(9))};
    shape.columns = trial.note("columns", trial.any_size(pow2(17) / shape.degree));
    const Field field = ring_field(trial, shape.degree);
    const u64 q = field.modulus().to_u64();
    const size_t block = shape.columns * shape.degree;
    const std::vector<u32> key = trial.stream.download(trial.data<u32>(shape.rank * block, q));
    const size_t length = trial.note("digits", trial.any_size(std::min<u64>(pow2(22), 1000 * block)));

    with_digit_type(trial, [&]<typename Digit>(Digit) {
        shape.digits = DigitType::of<Digit>();
        const Buffer<u32> hashes(trial.device, ceil_div(length, block) * shape.rank * shape.degree);
        AjtaiHash(trial.device, field, shape, key).hash(trial.stream, trial.data<Digit>(length, q), hashes);
        trial.keep("hashes", hashes);
    });
}

void try_lattice_steps(Trial& trial) {
    const auto middle = static_cast<MiddleTerm>(trial.note("middle", trial.one_of({-1, 0, 1})));
    const size_t degree = trial.note("degree", middle == MiddleTerm::none    ? pow2(trial.between(0, 10))
                                               : middle == MiddleTerm::minus ? trial.one_of({2, 24, 72, 864})
                                                                             : trial.one_of({6, 54, 486}));
    const u64 q = trial.note("q", trial.one_of<u64>({pow2(40) - 195, 0xffffffff00000001, ~u64{0} - 58}));
    const Ring ring(trial.device, Field(q), degree, middle);
    const size_t elements = trial.note("elements", trial.any_size(pow2(15) / degree));
    const auto b = trial.data<u64>(elements * degree, q);
    const Buffer<u64> out(trial.device, b.size());
    const Buffer<u64> projection(trial.device, trial.note("rows", trial.any_size(300)));
    const std::array seed{std::byte{static_cast<u8>(trial.between(0, 255))}};

    ring.automorphism(trial.stream, b, trial.one_of({-1, 5, 7}), out);
    trial.keep("automorphism", out);
    with_digit_type(trial, [&]<typename Digit>(Digit) {
        const auto a = trial.data<Digit>(b.size(), q);
        ring.multiply(trial.stream, a, b, out);
        trial.keep("products", out);
        ring.project(trial.stream, seed, a, projection);
        trial.keep("projection", projection);
        ring.project_transposed(trial.stream, seed, projection, out);
        trial.keep("transposed projection", out);
        AjtaiHash(trial.device, Field(q), {degree, 1, elements, DigitType::of<Digit>(), middle},
                  trial.stream.download(b))
            .hash(trial.stream, a, out.slice(0, degree));
        trial.keep("hash", out);
    });
}

void try_rns(Trial& trial) {
    NttOptions options{.log_size = static_cast<unsigned>(trial.note("log size", trial.between(2, 16)))};
    options.output_order = trial.one_of({Order::natural, Order::bit_reversed});
    options.negacyclic = trial.note("negacyclic", trial.one_in(2));
    options.log_block = trial.note("log block", trial.one_of({0, 0, 1, 2}));
    std::vector<Field> primes{Field(trial.note("prime", trial.one_of<u64>({0xfffffa000000001, 0xffffffff00000001})))};
    for (size_t more = trial.between(1, 5); more != 0; --more) primes.push_back(trial.field(60, options.log_size + 1));
    const size_t length = pow2(options.log_size);
    const size_t words = length * primes.size() * trial.note("lists", trial.any_size(pow2(17) / length));
    const auto a = trial.data<u64>(words, primes[0].modulus().to_u64());
    const Buffer<u64> values(trial.device, words);

    const Ntt ntt(trial.device, primes, options);
    ntt.forward(trial.stream, a, values);
    trial.keep("values", values);
    ntt.multiply(trial.stream, values, a, values);
    RnsOps(trial.device, primes).subtract(trial.stream, length, values, a, values);
    ntt.inverse(trial.stream, values);
    trial.keep("coefficients", values);
}

void try_commitment(Trial& trial) {
    const std::string preset = trial.note("preset", trial.one_of({"default", "zpu", "fermat", "none", "none", "none"}));
    CommitParameters p;
    if (preset != "none") {
        p = CommitParameters::preset(preset);
    } else {
        p.degree = trial.note("degree", pow2(trial.between(5, 12)));
        p.modulus = ring_field(trial, p.degree).modulus().to_u64();
        p.rank = trial.note("rank", trial.any_size(8));
        p.digit_bits = trial.note("digit bits", p.modulus >= pow2(22) && trial.one_in(2) ? 16 : 8);
        p.block_elements = trial.note("block elements", 64 * p.rank / p.digit_bits - 1 + trial.any_size(500));
    }
    const CommitKey key(trial.device, p, {.allow_weak = true});
    const size_t length = trial.note("bytes", trial.any_size(16 * MiB) - 1);
    const auto message = trial.data<u32>(length / 4 + 1, p.modulus).as<std::byte>().slice(trial.between(0, 1), length);
    trial.keep("from the device", key.commit(trial.stream, message).value);
    trial.keep("from the host", key.commit(trial.stream, trial.stream.download(message)).value);
}

}  // namespace ringmill::selftest
