// The C API gives what the C++ one gives, and turns every misuse into a status.
#include <thread>

#include "tests/c/fixture.hpp"

namespace ringmill::test {
namespace {

TEST_F(CApi, MemoryAndEvents) {
    Owned<ringmill_buffer> buffer, first;
    Owned<ringmill_event> event;
    ASSERT_OK(ringmill_buffer_new(stream, 256, &buffer.handle));
    ASSERT_OK(ringmill_buffer_slice(buffer, 0, 4, &first.handle));
    ASSERT_OK(ringmill_copy(stream, buffer, data_of(x).buffer));
    ASSERT_OK(ringmill_clear(stream, first));
    ASSERT_OK(ringmill_stream_record(stream, &event.handle));
    ASSERT_OK(ringmill_event_wait(event));
    int done = 0;
    void* address = nullptr;
    ASSERT_OK(ringmill_event_done(event, &done));
    ASSERT_OK(ringmill_buffer_address(buffer, &address));
    x[0] = 0;
    const auto* words = static_cast<const u32*>(address);
    EXPECT_EQ(std::pair(done, std::vector(words, words + ringmill_buffer_size(buffer) / 4)), std::pair(1, x));
}

TEST_F(CApi, DevicesPinnedMemoryAndScratch) {
    const ringmill_device_options options{sizeof options, 1, MiB};
    Owned<ringmill_device> device, again;
    Owned<ringmill_stream> first, second, wrapped;
    ASSERT_OK(ringmill_device_open("cpu:scalar", &options, &device.handle));
    ASSERT_OK(ringmill_device_new_stream(device, &first.handle));
    ASSERT_OK(ringmill_device_of(first, &again.handle));
    ASSERT_OK(ringmill_device_new_stream(again, &second.handle));
    EXPECT_STREQ(ringmill_device_id(again), "cpu:scalar");
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "cuda can", ringmill_device_wrap_stream(device, nullptr, &wrapped.handle));
    ASSERT_OK(ringmill_device_release_idle_memory(device));
    {
        Owned<ringmill_pinned> pinned;
        Owned<ringmill_buffer> scratch, refused;
        ASSERT_OK(ringmill_pinned_new(device, 256, &pinned.handle));
        ASSERT_OK(ringmill_buffer_scratch(first, 256, &scratch.handle));
        EXPECT_STATUS(RINGMILL_OUT_OF_MEMORY, "of 1.0 MiB", ringmill_buffer_new(second, MiB, &refused.handle));
        ASSERT_OK(ringmill_upload_async(first, scratch, x.data(), 256));
        ASSERT_OK(ringmill_download_async(first, ringmill_pinned_address(pinned), scratch, 256));
        ASSERT_OK(ringmill_stream_synchronize(first));
        EXPECT_TRUE(std::equal(x.begin(), x.end(), static_cast<const u32*>(ringmill_pinned_address(pinned))));
    }
    size_t before = 0, after = 1;
    ASSERT_OK(ringmill_device_idle_memory(device, &before));
    ASSERT_OK(ringmill_device_release_idle_memory(device));
    ASSERT_OK(ringmill_device_idle_memory(device, &after));
    EXPECT_EQ(std::pair(before, after), std::pair(size_t{256}, size_t{0}));
}

TEST_F(CApi, Transforms) {
    const u64 root = Field::babybear().power(Field::babybear().root_of_unity(9), 3).to_u64();
    const ringmill_ntt_options options{sizeof options, 0, 1, 5, root, 1};
    Owned<ringmill_ntt> ntt;
    ASSERT_OK(ringmill_ntt_new(stream, base, 4, &options, &ntt.handle));
    ringmill_data in = data_of(x);
    const ringmill_data out = data_of(y);
    in.row_major = 1;
    const Ntt own_ntt(own.device(), Field::babybear(), {4, Order::natural, Order::bit_reversed, 5, root, true});
    ASSERT_OK(ringmill_ntt_forward(ntt, stream, &in, &out));
    own_ntt.forward(own, {own_x, {Arrangement::row_major}}, own_y);
    EXPECT_EQ(y, own.download(own_y));

    Owned<ringmill_bit_reversal> reversal;
    Owned<ringmill_lde> lde;
    const ringmill_lde_options lde_options{sizeof lde_options, 1, 0, 3, 0, 1};
    ASSERT_OK(ringmill_bit_reversal_new(stream, base, 3, &reversal.handle));
    ASSERT_OK(ringmill_lde_new(stream, base, 5, 2, &lde_options, &lde.handle));
    ASSERT_OK(ringmill_ntt_inverse(ntt, stream, &out, &out));
    ASSERT_OK(ringmill_bit_reversal_apply(reversal, stream, &out, &out));
    ASSERT_OK(ringmill_lde_extend_coset(lde, stream, &out, 3, &out));
    own_ntt.inverse(own, own_y);
    BitReversal(own.device(), 3).apply(own, own_y);
    LowDegreeExtension(own.device(), Field::babybear(), {5, 2, Order::bit_reversed, Order::natural, 3, {}, true})
        .extend_coset(own, own_y, 3, own_y);
    EXPECT_EQ(y, own.download(own_y));
}

TEST_F(CApi, EvaluationAndVectors) {
    const Extension extension = Extension::standard(Field::babybear());
    std::vector<u32> z{1, 2, 3, 4};
    std::vector<u32> first(4);
    std::vector<u32> second(4);
    const ringmill_data values = data_of(x, 4), weights = data_of(y, 4), point = data_of(z, 4), one = data_of(first, 4),
                        other = data_of(second, 4);
    const ringmill_barycentric_options options{sizeof options, 1, 7};
    Owned<ringmill_barycentric> coset;
    ASSERT_OK(ringmill_barycentric_new(stream, field, 4, &options, &coset.handle));
    ASSERT_OK(ringmill_barycentric_evaluate(coset, stream, &values, &point, &one));
    ASSERT_OK(ringmill_barycentric_weights(coset, stream, &point, &weights));
    ASSERT_OK(ringmill_barycentric_evaluate_with(coset, stream, &values, &weights, &other));
    EXPECT_EQ(first, second);
    ASSERT_OK(ringmill_barycentric_quotient(coset, stream, &values, &point, &one, &weights));
    Barycentric(own.device(), extension, {4, Order::bit_reversed, 7})
        .quotient(own, {own_x, 4}, Element{1, 2, 3, 4}, Element{first[0], first[1], first[2], first[3]}, {own_y, 4});
    EXPECT_EQ(y, own.download(own_y));

    Owned<ringmill_vector_ops> ops;
    ASSERT_OK(ringmill_vector_ops_new(stream, field, 0, &ops.handle));
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_POWERS, &point, nullptr, &weights));
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_DOT, &values, &weights, &one));
    ASSERT_OK(ringmill_vector_evaluate(ops, stream, &values, 16, &point, &other));
    EXPECT_EQ(first, second);
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_MULTIPLY, &values, &weights, &weights));
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_SUM, &weights, nullptr, &other));
    EXPECT_EQ(first, second);
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_INVERT, &point, nullptr, &one));
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_MULTIPLY, &one, &point, &one));
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_SUBTRACT, &point, &one, &other));
    ASSERT_OK(ringmill_vector_apply(ops, stream, RINGMILL_ADD, &other, &point, &other));
    EXPECT_EQ(second, (std::vector<u32>{1, 4, 6, 8}));
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "no operation 99", ringmill_vector_apply(ops, stream, 99, &one, nullptr, &one));
}

TEST_F(CApi, AQuotientAtAPointOfTheCosetIsTheDerivative) {
    // (X^2 - 1) / (X - 1) = X + 1, on the fourth roots of unity.
    const auto i = static_cast<u32>(Field::babybear().root_of_unity(2).to_u64());
    constexpr u32 minus_one = baby_bear - 1;
    std::vector<u32> squares{1, minus_one, 1, minus_one}, z{1}, quotient(4);
    const ringmill_data values = data_of(squares), one = data_of(z), out = data_of(quotient);
    Owned<ringmill_barycentric> coset;
    ASSERT_OK(ringmill_barycentric_new(stream, base, 2, nullptr, &coset.handle));
    ASSERT_OK(ringmill_barycentric_quotient(coset, stream, &values, &one, &one, &out));
    EXPECT_EQ(quotient, (std::vector<u32>{2, i + 1, 0, minus_one - i + 2}));
}

TEST_F(CApi, BitReversalGivesCanonicalWords) {
    Owned<ringmill_bit_reversal> reversal;
    std::vector<u32> words{baby_bear, baby_bear + 1, baby_bear + 2, baby_bear + 3};
    const ringmill_data data = data_of(words);
    ASSERT_OK(ringmill_bit_reversal_new(stream, base, 2, &reversal.handle));
    ASSERT_OK(ringmill_bit_reversal_apply(reversal, stream, &data, &data));
    EXPECT_EQ(words, (std::vector<u32>{0, 2, 1, 3}));
}

TEST_F(CApi, RingsAndTheBareHash) {
    std::vector<u32> small{0xfe01, 0};  // 1 - 2X, as signed bytes.
    std::vector<u32> key{3, 4, 0, 0, 0, 0, 0, 0};
    std::vector<u32> hashed(8);
    std::vector<u32> product(8);
    std::vector<u32> places(8);
    const ringmill_digits digits{sizeof digits, data_of(small).buffer, 8, 1},
        words{sizeof words, data_of(key).buffer, 32};
    const ringmill_ajtai_shape shape{sizeof shape, 8, 0, 0, 0, 1};
    Owned<ringmill_ajtai> hash;
    Owned<ringmill_ring> ring;
    ASSERT_OK(ringmill_ajtai_new(stream, base, &shape, key.data(), key.size(), &hash.handle));
    ASSERT_OK(ringmill_ajtai_hash(hash, stream, &digits, data_of(hashed).buffer));
    EXPECT_EQ(hashed, (std::vector<u32>{3, 2013265919, 2013265913, 0, 0, 0, 0, 0}));
    ASSERT_OK(ringmill_ring_new(stream, base, 8, &ring.handle));
    for (const auto multiply : {ringmill_ring_multiply, ringmill_ring_combine}) {
        ASSERT_OK(multiply(ring, stream, &digits, &words, data_of(product).buffer));
        EXPECT_EQ(std::exchange(product, std::vector<u32>(8)), hashed);
    }
    const ringmill_digits bytes{sizeof bytes, data_of(places).buffer};
    ASSERT_OK(ringmill_ring_decompose(ring, stream, data_of(hashed).buffer, &bytes, 8, 1));
    ASSERT_OK(ringmill_ring_recompose(ring, stream, &bytes, data_of(product).buffer, 8, 1));
    EXPECT_EQ(std::pair(places, product), std::pair(hashed, hashed));
    ringmill_norms norms{sizeof norms};
    ASSERT_OK(ringmill_ring_norms(ring, stream, &digits, &norms));
    EXPECT_EQ(std::pair(norms.infinity, norms.squared_low), std::pair(u64{2}, u64{5}));
}

TEST_F(CApi, CommitmentsAndOpenings) {
    const TemporaryFolder folder;
    std::string text(40000, 'a');
    const std::string path = folder.write("message", text);
    const std::string tree_path = folder / "tree";
    const ringmill_commit_options options{.size = sizeof options, .preset = "default", .block_elements = 16};
    const ringmill_message file{sizeof file, path.c_str()},
        memory{.size = sizeof memory, .bytes = text.data(), .length = text.size()};
    Owned<ringmill_commit_key> key;
    Owned<ringmill_tree> made, tree;
    Owned<ringmill_commitment> first, parsed, updated;
    Owned<ringmill_bytes> json, opening, opened;
    ASSERT_OK(ringmill_commit_key_new(stream, &options, &key.handle));
    const ringmill_message cut{.size = sizeof cut, .path = path.c_str(), .length = 5};
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "taken whole", ringmill_commit(key, stream, &cut, &first.handle));
    ASSERT_OK(ringmill_commit(key, stream, &file, &first.handle));
    const Commitment expected =
        CommitKey(own.device(), {.block_elements = 16}).commit(own, std::as_bytes(std::span(text)));
    ASSERT_OK(ringmill_commitment_to_json(first, &json.handle));
    ASSERT_OK(ringmill_commitment_from_json(ringmill_bytes_data(json), &parsed.handle));
    size_t words = 0;
    const u32* value = ringmill_commitment_value(parsed, &words);
    EXPECT_EQ(std::vector(value, value + words), expected.value);
    EXPECT_EQ(ringmill_commitment_digest(parsed), expected.digest());

    ASSERT_OK(ringmill_tree_new(key, stream, &memory, &made.handle));
    ASSERT_OK(ringmill_tree_save(made, tree_path.c_str()));
    ASSERT_OK(ringmill_tree_load(tree_path.c_str(), &tree.handle));
    text[5] = 'c';
    ASSERT_OK(ringmill_tree_update(tree, key, stream, &memory, 0, 0));
    text[20000] = 'b';
    ASSERT_OK(ringmill_tree_update(tree, key, stream, &memory, 20000, 1));
    ASSERT_OK(ringmill_tree_commitment(tree, &updated.handle));
    EXPECT_EQ(ringmill_commitment_digest(updated),
              CommitKey(own.device(), {.block_elements = 16}).commit(own, std::as_bytes(std::span(text))).digest());
    ASSERT_OK(ringmill_tree_open(tree, key, stream, &memory, 19999, 3, &opening.handle));
    u64 offset = 0;
    const auto verify = [&](const ringmill_commitment* against) {
        return ringmill_opening_verify(ringmill_bytes_data(opening), ringmill_bytes_size(opening), key, stream, against,
                                       &offset, &opened.handle);
    };
    EXPECT_EQ(verify(first), RINGMILL_REJECTED);
    ASSERT_OK(verify(updated));
    EXPECT_EQ(std::pair(offset, text_of(opened)), std::pair(u64{19999}, std::string("aba")));
}

TEST_F(CApi, TestsAndSearches) {
    ringmill_gfn_result result{sizeof result};
    ASSERT_OK(ringmill_gfn_run(stream, 6, 104, nullptr, &result));
    EXPECT_EQ(result.res64, GfnJob(own, {6, 104}).test().res64);

    std::vector<u64> primes;
    ringmill_gfn_options options{.size = sizeof options, .context = &primes, .sieve_depth = 1000};
    options.on_result = [](void* list, const ringmill_gfn_result* found) {
        if (found->is_prime != 0) static_cast<std::vector<u64>*>(list)->push_back(found->b);
    };
    ASSERT_OK(ringmill_gfn_search_range(stream, 6, 2, 200, &options));
    Owned<ringmill_bytes> survivors;
    ASSERT_OK(ringmill_gfn_sieve(stream, 6, 201, 280, &options, &survivors.handle));
    const auto* bases = reinterpret_cast<const u32*>(ringmill_bytes_data(survivors));
    ASSERT_OK(ringmill_gfn_search_list(stream, 6, bases, ringmill_bytes_size(survivors) / 4, &options));
    EXPECT_EQ(primes, (std::vector<u64>{102, 162, 274}));
    options.should_stop = [](void*) { return 1; };
    EXPECT_STATUS(RINGMILL_INTERRUPTED, "Stopped", ringmill_gfn_run(stream, 12, 1534, &options, &result));

    const TemporaryFolder folder;
    const std::string stem = folder / "g";
    options = {sizeof options, RINGMILL_GFN_PROOF, stem.c_str()};
    ASSERT_OK(ringmill_gfn_run(stream, 6, 102, &options, &result));
    options.mode = RINGMILL_GFN_VERIFY_PROOF;
    result = {sizeof result};
    ASSERT_OK(ringmill_gfn_run(stream, 0, 0, &options, &result));
    EXPECT_EQ(std::pair(result.b, result.is_prime), std::pair(u64{102}, u64{1}));
}

TEST_F(CApi, Kernels) {
    const std::array<const char*, 2> defines{"BIAS=7"};
    const ringmill_kernel_options options{.size = sizeof options, .defines = defines.data()};
    Owned<ringmill_kernel> kernel;
    ASSERT_OK(ringmill_kernel_new(stream,
                                  "kernel void k(device uint* y, constant uint& by, uint i "
                                  "[[thread_position_in_grid]]) { y[i] = i * by + BIAS; }",
                                  "k", &options, &kernel.handle));
    const u32 by = 10;
    const std::array<ringmill_argument, 2> arguments{{{data_of(y).buffer}, {nullptr, &by, sizeof by}}};
    const ringmill_grid grid{sizeof grid, {3}};
    ASSERT_OK(ringmill_kernel_launch(kernel, stream, &grid, arguments.data(), arguments.size()));
    EXPECT_EQ(std::vector(y.begin(), y.begin() + 4), (std::vector<u32>{7, 17, 27, 0}));
}

TEST_F(CApi, TexturesSamplersAndArgumentBuffers) {
    Owned<ringmill_kernel> kernel;
    ASSERT_OK(ringmill_kernel_new(
        stream,
        "using namespace metal; struct Job { texture1d<uint> row; sampler how; device uint* y; device uint* none; };"
        "kernel void k(constant Job& j) { *j.y = j.row.sample(j.how, -1.0f).x + !j.none; }",
        "k", nullptr, &kernel.handle));
    y.back() = 40;
    Owned<ringmill_resource> texture;
    Owned<ringmill_resource> sampler;
    Owned<ringmill_resource> job;
    ringmill_sampler_options options{.size = sizeof options, .address = {RINGMILL_REPEAT}, .in_pixels = 1};
    ASSERT_OK(ringmill_texture_new(data_of(y).buffer, "r32uint", y.size(), 0, 0, &texture.handle));
    ASSERT_OK(ringmill_sampler_new(&options, &sampler.handle));
    const std::array<ringmill_argument, 4> members{ringmill_resource_argument(texture),
                                                   ringmill_resource_argument(sampler),
                                                   {data_of(y).buffer},
                                                   ringmill_resource_argument(nullptr)};
    ASSERT_OK(ringmill_argument_list_new(members.data(), members.size(), &job.handle));
    const ringmill_argument argument = ringmill_resource_argument(job);
    const ringmill_grid grid{sizeof grid, {1}};
    ASSERT_OK(ringmill_kernel_launch(kernel, stream, &grid, &argument, 1));
    EXPECT_EQ(y[0], 41);
    options.address[1] = 6;
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "no address mode 6", ringmill_sampler_new(&options, &sampler.handle));
}

TEST_F(CApi, StructsOfEarlierAndLaterReleasesWork) {
    ringmill_field_info info{.size = offsetof(ringmill_field_info, two_adicity), .two_adicity = 99};
    ASSERT_OK(ringmill_field_describe(field, &info));
    EXPECT_EQ(std::pair(info.generator, info.two_adicity), std::pair(u64{31}, u64{99}));
    std::array<ringmill_field_info, 2> longer{{{.size = sizeof longer}}};
    ASSERT_OK(ringmill_field_describe(field, longer.data()));
    EXPECT_EQ(longer[0].size, sizeof info);

    struct {
        ringmill_ntt_options known;
        u64 later;
    } options{{.size = offsetof(ringmill_ntt_options, root), .root = 5}, 1};
    const auto plan = [&] {
        Owned<ringmill_ntt> made;
        return ringmill_ntt_new(stream, base, 4, &options.known, &made.handle);
    };
    ASSERT_OK(plan());
    options.known = {sizeof options};
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "later release", plan());
    options.later = 0;
    ASSERT_OK(plan());
    options.known.size = 0;
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "sizeof", plan());
}

TEST_F(CApi, AnExtensionIsNotTakenForItsBase) {
    const auto refused = [](ringmill_status status) {
        EXPECT_STATUS(RINGMILL_BAD_INPUT, "prime field, not an extension of degree 4", status);
    };
    Owned<ringmill_field> tower;
    refused(ringmill_field_extend(field, 2, 11, &tower.handle));
    Owned<ringmill_ntt> ntt;
    refused(ringmill_ntt_new(stream, field, 4, nullptr, &ntt.handle));
    Owned<ringmill_bit_reversal> reversal;
    refused(ringmill_bit_reversal_new(stream, field, 4, &reversal.handle));
    Owned<ringmill_lde> lde;
    refused(ringmill_lde_new(stream, field, 4, 1, nullptr, &lde.handle));
    Owned<ringmill_ring> ring;
    refused(ringmill_ring_new(stream, field, 8, &ring.handle));
}

TEST_F(CApi, ErrorsAreStatusesAndEachThreadsOwn) {
    Owned<ringmill_buffer> buffer;
    EXPECT_STATUS(RINGMILL_OUT_OF_MEMORY, "memory", ringmill_buffer_new(stream, pow2(60), &buffer.handle));
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "ringmill_stream is null", ringmill_buffer_new(nullptr, 1, &buffer.handle));
    EXPECT_STATUS(RINGMILL_BAD_INPUT, "result is null", ringmill_buffer_new(stream, 1, nullptr));
    EXPECT_EQ(buffer.handle, nullptr);
    std::thread([] { EXPECT_STREQ(ringmill_last_error(), ""); }).join();
}

}  // namespace
}  // namespace ringmill::test
