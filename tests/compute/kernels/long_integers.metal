// Arithmetic modulo 2^256 as provers write it, in a kernel of a few products and in one of hundreds.
struct Long {
    Long operator*(Long other) const {
        Long product{};
        for (int i = 0; i < 8; ++i) {
            ulong carry = 0;
            for (int j = 0; i + j < 8; ++j) {
                carry += ulong(limbs[i]) * other.limbs[j] + product.limbs[i + j];
                product.limbs[i + j] = uint(carry);
                carry >>= 32;
            }
        }
        return product;
    }

    uint limbs[8];
};

template <int count>
__attribute__((always_inline)) inline Long squared(Long x) {
#pragma unroll
    for (int i = 0; i < count; ++i) x = x * x * x * x * x * x * x * x;
    return x;
}

kernel void few(device Long& x) { x = x * x; }

// The units' group has the exponent 2^254, so this gives 1 for an odd x.
kernel void many(device Long& x) { x = squared<20>(squared<21>(squared<22>(squared<22>(x)))); }
