// Tests a generalized Fermat number, and does some arithmetic modulo it.
#include <iostream>
#include <ringmill/ringmill.hpp>

int main() try {
    const ringmill::Stream stream(ringmill::Device::open());
    const ringmill::Gfn number = ringmill::Gfn::parse("824^1024+1");

    const ringmill::GfnResult result = ringmill::GfnJob(stream, number).test();
    std::cout << number.to_string() << (result.probable_prime ? " is a probable prime\n" : " is composite\n");

    // b^N is -1, and is n squarings away from b.
    const ringmill::GfnRing ring(stream, number);
    ringmill::GfnResidue x = ring.from_integer(824);
    for (unsigned i = 0; i < number.n(); ++i) ring.square(x);
    return result.probable_prime && ring.equal(x, ring.from_integer(-1)) ? 0 : 1;
} catch (const ringmill::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
