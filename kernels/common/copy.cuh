/* Bulk copies and prefetches. */
#ifndef WG_COPY_CUH
#define WG_COPY_CUH

#include "common/packed.cuh"

namespace wg
{

/* The whole block copies between arrays that are aligned to 16 bytes. */
template <class T>
WG_DEVICE void copy_in_block(T *to, const T *from, uint32_t count)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    constexpr uint32_t BATCH = 4;
    using items = moved_pack<full_pack<T>>;
    const uint32_t packs = count / WIDTH;
    const uint32_t tail = packs * WIDTH + thread_index();
    const T tail_item = tail < count ? from[tail] : T{};
    /* The loop is unrolled by hand with all loads first. The compiler cannot do that, because it
     * must assume that a store could change what the next load reads. */
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < packs; first += BATCH * block_threads()) {
        items batch[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] = reinterpret_cast<const items *>(
                from)[min_of(first + j * block_threads(), packs - 1)];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (first + j * block_threads() < packs)
                reinterpret_cast<items *>(to)[first + j * block_threads()] = batch[j];
    }
    if (tail < count)
        to[tail] = tail_item;
}

/* Prefetches an array into L2. `threads` threads share the work, and this is number `thread`. */
WG_DEVICE void prefetch_share(const void *memory, uint32_t bytes, uint32_t thread, uint32_t threads)
{
    constexpr uint32_t FETCH_BYTES = 64;
    WG_NO_UNROLL
    for (uint32_t at = thread * FETCH_BYTES; at < bytes; at += threads * FETCH_BYTES)
        prefetch(static_cast<const char *>(memory) + at);
}

} // namespace wg

#endif
