/* Bisection of several needles at once, first among keys in shared memory and then in the
 * haystack. A thread's needles take the same steps, so their loads overlap. */
#ifndef WG_SEARCH_KEY_SAMPLE_CUH
#define WG_SEARCH_KEY_SAMPLE_CUH

#include "search/params.cuh"

namespace wg
{

/* Each answer is among `lows[j]` and the `span` positions after it. This narrows that down to
 * `enough` positions or fewer. */
template <uint32_t COUNT, class Code, class Key>
WG_DEVICE void bisect(const Key *keys, const Code (&targets)[COUNT], uint32_t (&lows)[COUNT],
                      uint32_t span, uint32_t enough = 0)
{
    WG_NO_UNROLL
    for (; span > enough; span /= 2) {
        const uint32_t step = span - span / 2;
        WG_UNROLL
        for (uint32_t j = 0; j < COUNT; ++j)
            lows[j] += encode_key(keys[lows[j] + step - 1]) < targets[j] ? step : 0;
    }
}

/* The codes of part of the haystack: the last key of each of `size` groups of `stride` keys. A
 * target's rank is the number of these codes that are below it. */
template <class T>
struct key_sample {
    code_t<T> *codes;
    uint32_t first; /* the position where the first group starts */
    uint32_t stride;
    uint32_t size;

    WG_DEVICE code_t<T> code_from(const T *keys, uint32_t rank) const
    {
        return encode_key(keys[first + (rank + 1) * stride - 1]);
    }

    /* The whole block loads the codes. A barrier must follow. */
    WG_DEVICE void fill(const T *keys) const
    {
        constexpr uint32_t BATCH = 32 / sizeof(code_t<T>);
        WG_NO_UNROLL
        for (uint32_t own = thread_index(); own < size; own += BATCH * block_threads()) {
            code_t<T> batch[BATCH];
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                batch[j] = code_from(keys, min_of(own + j * block_threads(), size - 1));
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                if (own + j * block_threads() < size)
                    codes[own + j * block_threads()] = batch[j];
        }
    }

    /* The answer of a target with this rank is this position, or one of the next stride - 1. */
    WG_DEVICE uint32_t group_start(uint32_t rank, uint32_t count) const
    {
        return min_of(first + rank * stride, count - (stride - 1));
    }

    template <uint32_t COUNT>
    WG_DEVICE void find_ranks(const code_t<T> (&targets)[COUNT], uint32_t (&ranks)[COUNT]) const
    {
        WG_UNROLL
        for (uint32_t j = 0; j < COUNT; ++j)
            ranks[j] = 0;
        bisect(codes, targets, ranks, size);
    }

    /* Turns ranks into positions, which may fall short of the answers by `tolerance`. */
    template <uint32_t COUNT>
    WG_DEVICE void find_positions(const search_params<T> &params, const code_t<T> (&targets)[COUNT],
                                  uint32_t (&places)[COUNT], uint32_t tolerance = 0) const
    {
        WG_UNROLL
        for (uint32_t j = 0; j < COUNT; ++j)
            places[j] = group_start(places[j], static_cast<uint32_t>(params.count));
        bisect(params.keys, targets, places, stride - 1, tolerance);
    }

    template <uint32_t COUNT>
    WG_DEVICE void search(const search_params<T> &params, const code_t<T> (&targets)[COUNT],
                          uint32_t (&positions)[COUNT], uint32_t tolerance = 0) const
    {
        find_ranks(targets, positions);
        find_positions(params, targets, positions, tolerance);
    }
};

} // namespace wg

#endif
