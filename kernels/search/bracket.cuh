/* Interpolation search and bisection in device memory. Both narrow a bracket: two positions
 * whose keys enclose the target. Each probe reads several neighbouring keys, which costs no more
 * than one. */
#ifndef WG_SEARCH_BRACKET_CUH
#define WG_SEARCH_BRACKET_CUH

#include "common/key_encoding.cuh"

namespace wg
{

constexpr uint32_t SECTOR_BYTES = 32;
constexpr uint32_t LOAD_BYTES = 16;

template <uint32_t BYTES, class T>
constexpr uint32_t CHUNK_KEYS = min_of<uint32_t>(BYTES / sizeof(T), 8);

/* For guesses only. Not every GPU's compiler converts 128 bits, and the largest become infinite. */
template <class Code>
WG_DEVICE float rough_float(Code code)
{
    if constexpr (sizeof(Code) == 16)
        return static_cast<float>(high_half(code)) * 0x1p64F + static_cast<float>(low_half(code));
    else
        return static_cast<float>(code);
}

/* low_key < target <= high_key */
template <class T, class Index>
struct bracket {
    Index low;
    Index high;
    code_t<T> low_key;
    code_t<T> high_key;
};

/* The aligned chunk of keys around a position. */
template <uint32_t BYTES, class T, class Index>
struct key_chunk {
    static constexpr uint32_t SIZE = CHUNK_KEYS<BYTES, T>;

    Index first;
    pack<T, SIZE> keys;

    /* Returns false, and reads nothing, if the chunk would reach outside the array. */
    WG_DEVICE bool read(const T *array, Index count, Index at)
    {
        const Index address = static_cast<Index>(reinterpret_cast<uintptr_t>(array) / sizeof(T));
        first = at - (at + address) % SIZE;
        if (first > at || count - first < SIZE)
            return false;
        keys = *reinterpret_cast<const pack<T, SIZE> *>(array + first);
        return true;
    }

    WG_DEVICE uint32_t count_below(code_t<T> target) const
    {
        uint32_t below = 0;
        WG_UNROLL
        for (uint32_t j = 0; j < SIZE; ++j)
            below += encode_key(keys.at[j]) < target;
        return below;
    }
};

/* Takes up to `guesses` steps of interpolation search. Each goes from the key that was read last,
 * at the density of the whole bracket. A probe lands close to the answer, so it reads a sector.
 *
 * A wave takes as many steps as its unluckiest lane, so a step looks only at the sector's ends. */
template <class T, class Index>
WG_DEVICE void interpolate(bracket<T, Index> &b, const T *keys, Index count, code_t<T> target,
                           uint32_t guesses)
{
    using sector = key_chunk<SECTOR_BYTES, T, Index>;
    constexpr float MOST_KEYS = static_cast<float>(SIGN_BIT<Index>); /* that an Index can take */
    const float density =
        rough_divide(static_cast<float>(b.high - b.low - 1), rough_float(b.high_key - b.low_key));
    bool goes_up = true;
    code_t<T> distance = target - 1 - b.low_key;
    WG_NO_UNROLL
    for (; guesses > 0 && b.low + 1 < b.high; --guesses) {
        /* Aims half a code below the target, because that is where a run of equal keys begins. */
        const float keys_between = fminf((rough_float(distance) + 0.5F) * density, MOST_KEYS);
        /* Within such a run, the keys tell nothing more, and bisection is best. */
        const Index most = (b.high - b.low - 2) >> (distance == 0 ? 1 : 0);
        const Index skipped = min_of(static_cast<Index>(keys_between), most);
        sector chunk;
        if (!chunk.read(keys, count, goes_up ? b.low + 1 + skipped : b.high - 1 - skipped))
            break;
        const code_t<T> first_key = encode_key(chunk.keys.at[0]);
        const code_t<T> last_key = encode_key(chunk.keys.at[sector::SIZE - 1]);
        goes_up = last_key < target;
        if (!goes_up && first_key < target) {
            b.low = b.high = chunk.first + chunk.count_below(target);
            break;
        }
        distance = goes_up ? target - 1 - last_key : first_key - target;
        b.low = goes_up ? chunk.first + sector::SIZE - 1 : b.low;
        b.high = goes_up ? b.high : chunk.first;
    }
}

/* Returns the first position whose key is not below the target. It interpolates at most
 * `guesses` times and then bisects, which bounds the cost of unevenly spread keys.
 *
 * The last bisecting probes read BISECT_BYTES: for keys that are in a cache, one load instruction's
 * worth is faster than a sector. */
template <uint32_t BISECT_BYTES, class T, class Index>
WG_DEVICE Index close_bracket(bracket<T, Index> b, const T *keys, Index count, code_t<T> target,
                              uint32_t guesses)
{
    using chunk_type = key_chunk<BISECT_BYTES, T, Index>;
    if (guesses > 0)
        interpolate(b, keys, count, target, guesses);
    if (b.low + 1 >= b.high)
        return b.high;
    const auto probe_key = [&](Index at) {
        const bool is_below = encode_key(keys[at]) < target;
        b.low = is_below ? at : b.low;
        b.high = is_below ? b.high : at;
    };
    /* In a wide bracket, a key's neighbours tell too little to repay the instructions. */
    WG_NO_UNROLL
    while (b.high - b.low > (chunk_type::SIZE > 1 ? 8 * chunk_type::SIZE : 1))
        probe_key(b.low + (b.high - b.low) / 2);
    WG_NO_UNROLL
    while (chunk_type::SIZE > 1 && b.low + 1 < b.high) {
        const Index middle = b.low + (b.high - b.low) / 2;
        chunk_type chunk;
        if (!chunk.read(keys, count, middle)) {
            probe_key(middle);
            continue;
        }
        const uint32_t below = chunk.count_below(target);
        b.low = below > 0 ? chunk.first + below - 1 : b.low;
        b.high = below < chunk_type::SIZE ? chunk.first + below : b.high;
    }
    return b.high;
}

} // namespace wg

#endif
