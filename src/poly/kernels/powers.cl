// From the host: STEPS, the elements for each thread.
#include "poly/kernels/access.cl"

KERNEL void powers(SOURCE(base), TARGET(out), VALUE(u64, length)) {
    BIND(base);
    BIND(out);
    const Element x = LOAD(base, 0);
    const Element ratio = power_of(x, GROUP_SIZE);
    u64 index = GROUP_INDEX * GROUP_SIZE * STEPS + THREAD_INDEX;
    Element power = scale_element(power_of(x, index), STORED_ONE);
    for (int step = 0; step < STEPS && index < length; ++step, index += GROUP_SIZE) {
        STORE_WORDS(power, out, index);
        power = mul_elements(power, ratio);
    }
}
