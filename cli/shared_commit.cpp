// Rank 0 sends a file's size and name, with a space between. The answer is '=' and the hashes, or '!' and why the file
// cannot be read.
#include "cli/shared_commit.hpp"

#include "support/fail.hpp"

namespace ringmill::cli {
namespace {

std::string answer(const Ranks& ranks, const CommitKey& key, const Stream& stream, const std::string& request) try {
    const size_t space = request.find(' ');
    const std::string file = request.substr(space + 1);
    const SeekableSource source = SeekableSource::file(file);
    if (std::to_string(source.size) != request.substr(0, space)) {
        fail("{} has {} bytes here, but {} on rank 0", file, source.size, request.substr(0, space));
    }
    const std::vector<u32> hashes = CommitTree::hash_share(key, stream, source, ranks.rank(), ranks.size());
    return std::string(1, '=').append(reinterpret_cast<const char*>(hashes.data()), hashes.size() * sizeof(u32));
} catch (const InputError& error) {
    return fmt::format("!{}", error.what());
}

}  // namespace

CommitTree commit_on_all(Ranks& ranks, const CommitKey& key, const Stream& stream, const std::string& file) {
    const u64 size = SeekableSource::file(file).size;
    const std::string request = fmt::format("{} {}", size, file);
    for (unsigned other = 1; other < ranks.size(); ++other) ranks.send(other, request);
    std::vector<std::string> answers(ranks.size());
    answers[0] = answer(ranks, key, stream, request);
    for (unsigned awaited = ranks.size() - 1; awaited > 0; --awaited) {
        std::optional<Message> message = ranks.receive();
        if (!message) fail<Interrupted>("Stopped in {}", file);
        answers[message->from] = std::move(message->bytes);
    }

    std::vector<u32> hashes;
    for (unsigned rank = 0; rank < ranks.size(); ++rank) {
        const std::string_view body = std::string_view(answers[rank]).substr(1);
        if (answers[rank][0] == '!') fail("rank {}: {}", rank, body);
        const size_t filled = hashes.size();
        hashes.resize(filled + body.size() / sizeof(u32));
        std::copy(body.begin(), body.end(), reinterpret_cast<char*>(hashes.data() + filled));
    }
    return {key, stream, size, std::move(hashes)};
}

void hash_shares(Ranks& ranks, const CommitKey& key, const Stream& stream) {
    while (const std::optional<Message> request = ranks.receive())
        ranks.send(0, answer(ranks, key, stream, request->bytes));
}

}  // namespace ringmill::cli
