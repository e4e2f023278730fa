/* Closes in on a target in device memory, a sector of keys at a time. */
#ifndef WG_SEARCH_BRACKET_CUH
#define WG_SEARCH_BRACKET_CUH

#include "block/ordered.cuh"

namespace wg
{

/* low_key < target <= high_key */
template <class T, class Index> struct bracket {
    Index low;
    Index high;
    ordered_t<T> low_key;
    ordered_t<T> high_key;
};

template <class T, class Index>
WG_DEVICE Index interpolate(const bracket<T, Index> &b, ordered_t<T> target, Index choices)
{
    /* Half a step lower is where a run of keys equal to the target begins. */
    const float share = rough_divide(static_cast<float>(target - b.low_key) - 0.5F,
                                     static_cast<float>(b.high_key - b.low_key));
    const float offset = fminf(fmaxf(share, 0), 1) * static_cast<float>(choices);
    return min_of(static_cast<Index>(offset), choices - 1);
}

#ifndef WG_CHUNK_BYTES
#define WG_CHUNK_BYTES 32
#endif

/* Returns the first position whose key is not below the target. After `guesses` interpolations it
 * bisects, so that no data takes more than that many extra probes. */
template <class T, class Index>
WG_DEVICE Index close_bracket(bracket<T, Index> b, const T *keys, Index count, ordered_t<T> target,
                              uint32_t guesses)
{
    constexpr uint32_t CHUNK = min_of<uint32_t>(WG_CHUNK_BYTES / sizeof(T), 8);
    const Index skew = static_cast<Index>(reinterpret_cast<uintptr_t>(keys) / sizeof(T));
    WG_NO_UNROLL
    while (b.low + 1 < b.high) {
        const Index choices = b.high - b.low - 1;
        const Index probe = b.low + 1 + (guesses ? interpolate(b, target, choices) : choices / 2);
        guesses -= guesses > 0;

        Index first = probe - (probe + skew) % CHUNK;
        uint32_t read = CHUNK;
        uint32_t below = 0;
        ordered_t<T> first_key;
        ordered_t<T> last_key;
        if (first <= probe && count - first >= CHUNK) {
            const pack<T, CHUNK> chunk = *reinterpret_cast<const pack<T, CHUNK> *>(keys + first);
            WG_UNROLL
            for (uint32_t j = 0; j < CHUNK; ++j)
                below += ordered(chunk.at[j]) < target;
            first_key = ordered(chunk.at[0]);
            last_key = ordered(chunk.at[CHUNK - 1]);
        } else {
            /* The aligned chunk would reach outside the array. */
            first = probe;
            read = 1;
            first_key = last_key = ordered(keys[probe]);
            below = first_key < target;
        }
        if (below > 0) {
            b.low = first + below - 1;
            b.low_key = last_key;
        }
        if (below < read) {
            b.high = first + below;
            b.high_key = first_key;
        }
    }
    return b.high;
}

} // namespace wg

#endif
