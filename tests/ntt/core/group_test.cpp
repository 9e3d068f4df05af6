#include "ntt/core/group.hpp"

#include "field/primes.hpp"
#include "ntt/core/twiddles.hpp"
#include "tests/ntt/core/core_check.hpp"

namespace ringmill::test {
namespace {

// The arrays hold whole polynomials, one after the other, however the tile interleaves them.
constexpr const char* source = R"(
#include "ntt/core/kernels/group.cl"
INLINE u32 place(int window, u32 thread_id, int i) {
    const u32 index = tile_index(window, thread_id, i);
    const u32 polynomial = index >> (LOG_COLUMNS + LOG_LENGTH) << LOG_COLUMNS | bit_field(index, 0, LOG_COLUMNS);
    return polynomial << LOG_LENGTH | bit_field(index, LOG_COLUMNS, LOG_LENGTH);
}
KERNEL void round_trip(BUFFER(word, data), BUFFER(word, values), BUFFER(const Twiddle, down),
                       BUFFER(const Twiddle, up)) {
    BIND(data); BIND(values); BIND(down); BIND(up);
    LOCAL_ARRAY(word, tile);
    word v[POINTS];
    FOR_POINTS(i) v[i] = data[place(COEFFICIENT_WINDOW, THREAD_INDEX, i)];
    group_split(v, tile, down, THREAD_INDEX);
    FOR_POINTS(i) values[place(VALUE_WINDOW, THREAD_INDEX, i)] = v[i] = tighten(v[i]);
    group_merge(v, tile, up, THREAD_INDEX);
    FOR_POINTS(i) data[place(COEFFICIENT_WINDOW, THREAD_INDEX, i)] = v[i];
})";

template <typename Word>
void split_and_merge(const Stream& stream, const ntt::Domain& domain, const ntt::GroupShape& shape) {
    const CoreCheck<Word> data(domain, pow2(shape.log_tile - domain.log_size));
    const runtime::Kernel kernel(stream.device(), ntt::group_kernel("round_trip.cl", domain, shape), source);
    const Buffer<Word> merged = stream.upload(data.coefficients);
    const Buffer<Word> values(stream.device(), merged.size());
    const auto twiddles = [&](ntt::Direction direction) {
        return stream.upload(
            ntt::words_for_gpu(domain.modulus, ntt::round_twiddles<Word>(domain, direction, shape.log_points)));
    };
    kernel.launch(stream, 1, merged, values, twiddles(ntt::Direction::split), twiddles(ntt::Direction::merge));
    data.check(stream.download(values), stream.download(merged));
}

class NttGroup : public OnDevice {
protected:
    void check(u64 p, unsigned log_size, bool negacyclic, const ntt::GroupShape& shape) const {
        SCOPED_TRACE(testing::Message() << "shape " << shape.log_tile << ' ' << shape.log_points << ' '
                                        << shape.log_columns);
        const auto domain = ntt::Domain::standard(Field(p), log_size, negacyclic);
        (p < pow2(32) ? split_and_merge<u32> : split_and_merge<u64>)(stream, domain, shape);
    }
};
RINGMILL_SUITE(NttGroup, kernel_devices());

TEST_P(NttGroup, SmallShapesMatchHornersRule) {
    check(koalabear_prime, 7, true, {.log_tile = 9, .log_points = 3, .log_columns = 1});
    check(goldilocks_prime, 8, false, {.log_tile = 9, .log_points = 4});
    check(babybear_prime, 7, false, {.log_tile = 8, .log_points = 3, .padded = false});
    check(4293918721, 2, true, {.log_tile = 6, .log_points = 3, .log_columns = 4});
}

// The largest primes of each length leave the least room for values to grow in.
TEST_P(NttGroup, RoomyPrimesDoNotOverflow) {
    for (const unsigned bits : {30, 29, 28, 26, 62, 59}) {
        if (sampled() && bits % 2 != 0) continue;
        const u64 p = largest_primes(bits, 11, 1)[0];
        const bool negacyclic = bits % 4 == 0;
        ntt::GroupShape shape{.log_tile = 11, .log_points = 5};
        if (!shape.fits(ntt::Domain::standard(Field(p), 10, negacyclic), device.info())) shape.log_tile = 10;
        check(p, 10, negacyclic, shape);
    }
}

TEST_P(NttGroup, RandomShapesMatchHornersRule) {
    Random random(1);
    int fitted = 0;
    for (unsigned round = 0; round < (full() ? 52 : 13); ++round) {
        const unsigned log_size = round % 13;
        u64 p = 3;
        while (Field(p).two_adicity() <= log_size || p == 3) p = primes[random.below(primes.size())];
        const unsigned log_points = std::max<unsigned>(1 + random.below(5), std::max(log_size, 8U) - 8);
        const unsigned least_tile = std::max(log_size, log_points);
        const unsigned log_tile = least_tile + random.below(std::min(log_points + 8, 12U) - least_tile + 1);
        const unsigned log_columns = random.below(log_tile - log_size + 1);
        const bool negacyclic = random.below(2) == 1;
        const ntt::GroupShape shape{log_tile, log_points, log_columns};
        if (!shape.fits(ntt::Domain::standard(Field(p), log_size, negacyclic), device.info())) continue;
        check(p, log_size, negacyclic, shape);
        ++fitted;
    }
    EXPECT_GE(fitted, 4);
}

}  // namespace
}  // namespace ringmill::test
