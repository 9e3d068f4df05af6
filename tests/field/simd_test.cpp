#include "tests/field/conformance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/field/simd_test.cpp"
#include <hwy/foreach_target.h>

#include "field/simd-inl.hpp"
#include "runtime/cpu/simd_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {
namespace {

template <typename F>
void compute(const F& field, u64 p) {
    test::Conformance<typename F::Word> data(p);
    for (size_t i = 0; i < data.count; i += F::lanes) {
        const auto a = load(&data.a[i]);
        const auto b = load(&data.b[i]);
        const auto x = load(&data.x[i]);
        const std::array rows{field.add(a, b),
                              field.sub(a, b),
                              field.tighten(field.add_loose(a, b)),
                              field.tighten(field.sub_loose(a, b)),
                              field.reduce(x),
                              field.mul_montgomery(x, b),
                              field.mul_factor(x, F::constant(data.factors[i])),
                              field.dot_montgomery(
                                  data.terms, [&](size_t) HWY_ATTR { return x; }, [&](size_t) HWY_ATTR { return b; })};
        for (size_t row = 0; row < rows.size(); ++row) store(rows[row], &data.results[row * data.count + i]);
    }
    data.check();
}

void conform(u64 p) {
    with_simd_field(Modulus(p), [&](const auto& field) HWY_ATTR { compute(field, p); });
}

}  // namespace
}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ringmill::test {
namespace {

class FieldInSimd : public OnDevice {};
RINGMILL_SUITE(FieldInSimd, cpu_devices());

TEST_P(FieldInSimd, MatchesTheOracle) {
    for (const u64 p : primes) RINGMILL_SIMD_CHOOSE(device, conform)(p);
}

}  // namespace
}  // namespace ringmill::test
#endif
