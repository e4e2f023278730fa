/* One function for each algorithm. They run warpgauge's own kernels, and link neither the harness
 * nor the vendor's library. The first two parameters say where the scratch comes from:
 *
 *     wg_sort(NULL, &bytes, &args, stream);    only sets `bytes`, which is never 0
 *     wg_sort(scratch, &bytes, &args, stream); sorts, in `bytes` of the caller's device memory
 *     wg_sort(NULL, NULL, &args, stream);      sorts, in memory from wg_allocate_on_stream
 *
 * The first form reads no buffer, so their pointers may be NULL. The others only enqueue. The
 * scratch may have any alignment. `args` must name its type, and need not outlive the call.
 * Each returns NULL, or a message. warpgauge/impl.h has the rules for buffers, threads and streams.
 */
#ifndef WARPGAUGE_PRIMITIVES_H
#define WARPGAUGE_PRIMITIVES_H

#include <warpgauge/merge.h>
#include <warpgauge/reduce.h>
#include <warpgauge/scan.h>
#include <warpgauge/search.h>
#include <warpgauge/select.h>
#include <warpgauge/sort.h>
#include <warpgauge/topk.h>
#include <warpgauge/transform.h>

#ifdef __cplusplus
extern "C" {
#endif

wg_error wg_sort(void *scratch, size_t *scratch_bytes, const wg_sort_args *args, wg_stream stream);
wg_error wg_merge_sort(void *scratch, size_t *scratch_bytes, const wg_sort_args *args,
                       wg_stream stream);
wg_error wg_segmented_sort(void *scratch, size_t *scratch_bytes, const wg_segmented_sort_args *args,
                           wg_stream stream);
wg_error wg_merge(void *scratch, size_t *scratch_bytes, const wg_merge_args *args,
                  wg_stream stream);
wg_error wg_search(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                   wg_stream stream);
wg_error wg_scan(void *scratch, size_t *scratch_bytes, const wg_scan_args *args, wg_stream stream);
wg_error wg_scan_by_key(void *scratch, size_t *scratch_bytes, const wg_scan_by_key_args *args,
                        wg_stream stream);
wg_error wg_topk(void *scratch, size_t *scratch_bytes, const wg_topk_args *args, wg_stream stream);
wg_error wg_batched_topk(void *scratch, size_t *scratch_bytes, const wg_batched_topk_args *args,
                         wg_stream stream);
wg_error wg_reduce(void *scratch, size_t *scratch_bytes, const wg_reduce_args *args,
                   wg_stream stream);
wg_error wg_reduce_by_key(void *scratch, size_t *scratch_bytes, const wg_reduce_by_key_args *args,
                          wg_stream stream);
wg_error wg_transform(void *scratch, size_t *scratch_bytes, const wg_transform_args *args,
                      wg_stream stream);

/* Search, scan and select in the mode that the name gives. Leave args->mode at 0, or at that mode.
 */
wg_error wg_lower_bound(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                        wg_stream stream);
wg_error wg_upper_bound(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                        wg_stream stream);
wg_error wg_binary_search(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                          wg_stream stream);
wg_error wg_exclusive_sum(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream);
wg_error wg_inclusive_sum(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream);
wg_error wg_exclusive_max(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream);
wg_error wg_inclusive_max(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream);
wg_error wg_select_less(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                        wg_stream stream);
wg_error wg_select_flagged(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                           wg_stream stream);
wg_error wg_unique(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                   wg_stream stream);
wg_error wg_unique_by_key(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                          wg_stream stream);

/* Device memory that work on `stream` may use from now until it is freed, as with cudaMallocAsync
 * and cudaFreeAsync. Neither waits for the device. *memory is NULL for 0 bytes and after an error,
 * and freeing NULL does nothing. */
wg_error wg_allocate_on_stream(void **memory, size_t bytes, wg_stream stream);
wg_error wg_free_on_stream(void *memory, wg_stream stream);

#ifdef __cplusplus
}
#endif
#endif
