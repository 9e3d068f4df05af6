// Messages are the start of SHAKE128 of a word, so that digests from independent models can check them.
#include "ringmill/commit.hpp"

#include "bench/bench.hpp"
#include "support/shake.hpp"

namespace ringmill::bench {
namespace {

struct Message {
    unsigned log_length;
    std::string_view digest;
    std::string_view word = "a";
    CommitParameters parameters;
};

constexpr Message large{29, "572fe6b6d06bf7abf442910f79ec65baf4e656fcb018a3a2dc5092506ef779c3"};
constexpr Message short_message{26, "1715aac3327c101b66aec22dcb47c377d742f952e7c5ba8b264fad7a401c692b"};

enum class Start { on_device, on_host };

auto commit_to(const Message& message, Start start) {
    return [=](const Stream& stream) {
        const size_t length = pow2(message.log_length);
        const PinnedBuffer<std::byte> host(stream.device(), length);
        Shake(Shake::Strength::bits128).absorb(message.word).squeeze(host.span());
        const Buffer<std::byte> resident(stream.device(), start == Start::on_device ? length : 0);
        stream.upload(resident, host.span().first(resident.size()));

        const Stopwatch setup;
        const CommitKey key(stream.device(), message.parameters);
        key.prepare(length);
        Result result{.setup_seconds = setup.seconds(), .setup_bytes = key.size_bytes()};

        Commitment commitment;
        result.timing = measure(stream, [&] {
            commitment = start == Start::on_device ? key.commit(stream, resident) : key.commit(stream, host.span());
        });
        result.checked = commitment.digest() == message.digest;
        return result;
    };
}

}  // namespace

std::vector<Case> commit_cases() {
    std::vector<Case> cases{{"commit/default/2^29", commit_to(large, Start::on_device)},
                            {"commit/default/2^29/from-host", commit_to(large, Start::on_host)}};
    cases.push_back(
        {"commit/zpu/2^29", commit_to({29, "9325edf4b0f92409ee305707f1d9c4898965fd39e87c36b13dfaa81081377054", "c",
                                       CommitParameters::preset("zpu")},
                                      Start::on_device)});
    cases.push_back(
        {"commit/fermat/2^29", commit_to({29, "dc173eb4e6bee8edfe8b689c6f815e87414b9a123f1838b2e58b4da98654fb31", "c",
                                          CommitParameters::preset("fermat")},
                                         Start::on_device)});
    cases.push_back(
        {"commit/q4294967197/2^29",
         commit_to(
             {29, "9f6eb779e1556c8e3f6e4eff11f65ec7ec1167da1334dc84e18740c4596e3f71", "c", {.modulus = 4294967197}},
             Start::on_device)});
    add_cpu_cases(cases, "commit/2^26", commit_to(short_message, Start::on_device));
    return cases;
}

}  // namespace ringmill::bench
