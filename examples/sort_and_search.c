/* Plain C: sorts keys with warpgauge's kernel and looks some up, on buffers and a stream of its
 * own. */
#include <inttypes.h>

#include <warpgauge/primitives.h>

#include "gpu.h"

enum { COUNT = 100000, NEEDLE_COUNT = 4 };

int main(void)
{
    /* The multiples of 10 below a million, shuffled. */
    static int32_t keys[COUNT];
    for (int32_t i = 0; i < COUNT; ++i)
        keys[i] = i * 7919 % COUNT * 10;
    const int32_t needles[NEEDLE_COUNT] = {-5, 420, 421, 1000000};
    uint32_t positions[NEEDLE_COUNT];

    wg_stream stream = gpu_new_stream();
    void *device_keys = gpu_allocate(sizeof keys);
    void *device_sorted = gpu_allocate(sizeof keys);
    void *device_needles = gpu_allocate(sizeof needles);
    void *device_positions = gpu_allocate(sizeof positions);
    gpu_copy_and_wait(device_keys, keys, sizeof keys, stream);
    gpu_copy_and_wait(device_needles, needles, sizeof needles, stream);

    const wg_sort_args sort_args = {
        .type = WG_INT32, .keys = device_keys, .count = COUNT, .result = device_sorted};
    const wg_search_args search_args = {.type = WG_INT32,
                                        .haystack = device_sorted,
                                        .count = COUNT,
                                        .needles = device_needles,
                                        .needle_count = NEEDLE_COUNT,
                                        .result = device_positions};

    /* In two phases, as with CUB: the first call only says how much scratch the second needs. */
    size_t scratch_bytes = 0;
    require(wg_sort(NULL, &scratch_bytes, &sort_args, stream));
    void *scratch = gpu_allocate(scratch_bytes);
    require(wg_sort(scratch, &scratch_bytes, &sort_args, stream));

    /* In one call, which finds its own scratch. Both only enqueue; the stream keeps their order. */
    require(wg_lower_bound(NULL, NULL, &search_args, stream));
    gpu_copy_and_wait(positions, device_positions, sizeof positions, stream);
    for (int i = 0; i < NEEDLE_COUNT; ++i)
        printf("%" PRIu32 " keys are below %" PRId32 "\n", positions[i], needles[i]);

    gpu_free(scratch);
    gpu_free(device_positions);
    gpu_free(device_needles);
    gpu_free(device_sorted);
    gpu_free(device_keys);
    return 0;
}
