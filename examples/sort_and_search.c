/* Plain C: sorts keys with warpgauge's kernel and looks some up, on buffers and a stream of its
 * own. */
#include <inttypes.h>

#include <warpgauge/algorithms.h>

#include "gpu.h"

enum { COUNT = 100000, NEEDLE_COUNT = 4 };

static wg_call prepare(const wg_impl *impl, const void *args, wg_stream stream)
{
    wg_call call = {.args = args, .policy = impl->policy, .stream = stream};
    call.scratch_bytes = impl->scratch_bytes ? impl->scratch_bytes(&call) : 0;
    call.scratch = gpu_allocate(call.scratch_bytes);
    return call;
}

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
    const wg_search_args search_args = {.mode = WG_LOWER_BOUND,
                                        .type = WG_INT32,
                                        .haystack = device_sorted,
                                        .count = COUNT,
                                        .needles = device_needles,
                                        .needle_count = NEEDLE_COUNT,
                                        .result = device_positions};
    const wg_impl *sort = wg_find_impl(wg_sort_native(), "native", WG_INT32);
    const wg_impl *search = wg_find_impl(wg_search_native(), "native", WG_INT32);
    const wg_call sort_call = prepare(sort, &sort_args, stream);
    const wg_call search_call = prepare(search, &search_args, stream);

    /* Both only enqueue; the stream keeps them in order. */
    require(sort->launch(&sort_call));
    require(search->launch(&search_call));
    gpu_copy_and_wait(positions, device_positions, sizeof positions, stream);
    for (int i = 0; i < NEEDLE_COUNT; ++i)
        printf("%" PRIu32 " keys are below %" PRId32 "\n", positions[i], needles[i]);

    gpu_free(search_call.scratch);
    gpu_free(sort_call.scratch);
    gpu_free(device_positions);
    gpu_free(device_needles);
    gpu_free(device_sorted);
    gpu_free(device_keys);
    return 0;
}
