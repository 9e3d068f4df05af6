/* From C: a transform, and an error that is reported. */
#include <ringmill/ringmill.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ringmill_status status) {
    if (status == RINGMILL_OK) return;
    fprintf(stderr, "%s\n", ringmill_last_error());
    exit(1);
}

int main(void) {
    ringmill_stream* stream = NULL;
    ringmill_field* field = NULL;
    ringmill_ntt* plan = NULL;
    ringmill_buffer* buffer = NULL;
    check(ringmill_stream_new(NULL, &stream));
    check(ringmill_field_new("goldilocks", &field));

    /* f(x) = 1 + 2x, at 3 and at -3. */
    uint64_t words[2] = {1, 2};
    const ringmill_ntt_options options = {.size = sizeof options, .shift = 3};
    check(ringmill_ntt_new(stream, field, 1, &options, &plan));
    check(ringmill_buffer_new(stream, sizeof words, &buffer));
    check(ringmill_upload(stream, buffer, words, sizeof words));
    const ringmill_data data = {.size = sizeof data, .buffer = buffer};
    check(ringmill_ntt_forward(plan, stream, &data, &data));
    check(ringmill_download(stream, words, buffer, sizeof words));
    printf("f(3) = %llu on %s\n", (unsigned long long)words[0], ringmill_stream_device(stream));

    ringmill_ntt* too_long = NULL;
    const ringmill_status refusal = ringmill_ntt_new(stream, field, 33, NULL, &too_long);
    printf("%s\n", ringmill_last_error());

    ringmill_free(buffer);
    ringmill_free(plan);
    ringmill_free(field);
    ringmill_free(stream);
    return words[0] == 7 && words[1] == 0xffffffff00000001 - 5 && refusal == RINGMILL_BAD_INPUT ? 0 : 1;
}
