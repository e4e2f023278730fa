/* Sorts the results of top-k in place, best first. */
#ifndef WG_TOPK_SORT_RESULTS_CUH
#define WG_TOPK_SORT_RESULTS_CUH

#include "common/native.cuh"
#include "common/offsets.cuh"
#include "topk/tagged_code.cuh"

namespace wg
{

template <class Bits>
struct result_rows {
    Bits *keys;
    void *indices; /* or null */
    bool has_wide_indices;
    topk_encoding<Bits> encoding;
    uint64_t k;
    uint32_t rows;
    segment_offsets offsets; /* of the input, whose rows may be shorter than k; or null */

    WG_DEVICE uint64_t length(uint64_t row) const
    {
        return offsets.words ? min_of(offsets[row + 1] - offsets[row], k) : k;
    }

    WG_DEVICE uint64_t index_at(uint64_t slot) const
    {
        return indices ? segment_offsets{indices, has_wide_indices}[slot] : 0;
    }

    WG_DEVICE void store(uint64_t slot, Bits key, uint64_t index) const
    {
        keys[slot] = key;
        if (indices && has_wide_indices)
            static_cast<uint64_t *>(indices)[slot] = index;
        else if (indices)
            static_cast<uint32_t *>(indices)[slot] = static_cast<uint32_t>(index);
    }
};

/* A tile has at most this many keys for each thread. */
constexpr uint32_t TILE_ITEMS = 4;

template <class Bits>
uint32_t tile_bytes(uint32_t keys)
{
    return static_cast<uint32_t>(round_up(keys, TILE_ITEMS) * sizeof(tagged_t<Bits>));
}

template <class Bits>
using thread_items = pack<tagged_t<Bits>, TILE_ITEMS>;

/* The items that belong from `place` on, once its sorted run has merged with the neighbouring one.
 */
template <class Bits>
WG_DEVICE thread_items<Bits> merged_items(const tagged_t<Bits> *items, uint32_t count, uint32_t run,
                                          uint32_t place)
{
    const uint32_t begin = place & (0 - 2 * run);
    const uint32_t middle = min_of(begin + run, count);
    const uint32_t end = min_of(middle + run, count);
    /* Bisects for how many items of the first run come before the place. */
    uint32_t left = max_of(place, begin + (end - middle)) - (end - middle);
    WG_NO_UNROLL
    for (uint32_t last = min_of(place, middle); left < last;) {
        const uint32_t probe = (left + last) / 2;
        const bool comes_before = items[probe] >= items[middle + (place - 1 - probe)];
        left = comes_before ? probe + 1 : left;
        last = comes_before ? last : probe;
    }
    uint32_t right = middle + (place - left);
    thread_items<Bits> merged;
    WG_UNROLL
    for (tagged_t<Bits> &item : merged.at) {
        tagged_t<Bits> of_left = {};
        tagged_t<Bits> of_right = {};
        if (left < middle)
            of_left = items[left];
        if (right < end)
            of_right = items[right];
        const bool takes_left = of_left > of_right;
        item = choose(takes_left, of_left, of_right);
        left += takes_left;
        right += !takes_left;
    }
    return merged;
}

/* The block sorts `count` results from slot `first` on, by merges. It uses shared memory from its
 * start, and ends with a barrier. */
template <class Bits>
WG_DEVICE void sort_tile(const result_rows<Bits> &results, uint64_t first, uint32_t count)
{
    if (count < 2)
        return;
    tagged_t<Bits> *items = block_shared<tagged_t<Bits>>();
    const uint32_t place = thread_index() * TILE_ITEMS;
    thread_items<Bits> own = {};
    if (place < count) {
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_ITEMS; ++j) {
            const Bits key = results.keys[first + min_of(place + j, count - 1)];
            const tagged_t<Bits> item =
                tagged_code<Bits>::of(results.encoding.encode(key), place + j);
            own.at[j] = choose(place + j < count, item, tagged_t<Bits>{});
        }
        sort_four(own.at);
    }
    WG_NO_UNROLL
    for (uint32_t run = TILE_ITEMS; run < count; run *= 2) {
        if (place < count)
            block_shared<thread_items<Bits>>()[thread_index()] = own;
        block_sync();
        if (place < count)
            own = merged_items<Bits>(items, count, run, place);
        block_sync();
    }

    uint64_t indices[TILE_ITEMS] = {};
    WG_UNROLL
    for (uint32_t j = 0; j < TILE_ITEMS; ++j)
        if (place + j < count)
            indices[j] = results.index_at(first + tagged_code<Bits>::tag_of(own.at[j]));
    block_sync();
    WG_UNROLL
    for (uint32_t j = 0; j < TILE_ITEMS; ++j)
        if (place + j < count)
            results.store(first + place + j,
                          results.encoding.decode(tagged_code<Bits>::code_of(own.at[j])),
                          indices[j]);
    block_sync();
}

/* Launches kernels that sort rows of any length. It is in sort_results.cu, which both top-ks share.
 */
template <class Bits>
wg_error launch_result_sort(const result_rows<Bits> &results, wg_stream stream);

template <class Bits, class Policy>
void sort_results(const result_rows<Bits> &results, native_call<Policy> &call)
{
    if (call.is_launching && !call.error && results.k > 1)
        call.error = launch_result_sort(results, call.stream);
}

} // namespace wg

#endif
