/* How the segmented sort divides its work. Each segment is cut into pieces of 2^piece_bits keys,
 * counted from its start, and most are only one piece. Each block has a range of the array, and
 * sorts the pieces that start in it. */
#ifndef WG_SORT_SEGMENTED_PIECES_CUH
#define WG_SORT_SEGMENTED_PIECES_CUH

#include "common/key_encoding.cuh"
#include "common/offsets.cuh"

namespace wg
{

/* A tile, which is what a block holds in shared memory, has this many keys for each thread. */
constexpr uint32_t THREAD_KEYS = 16;

WG_DEVICE uint32_t tile_keys()
{
    return THREAD_KEYS * block_threads();
}

WG_DEVICE uint32_t tile_bits()
{
    return trailing_zeros(tile_keys());
}

/* Shows the compiler that all lanes have this value. Shuffles and ballots that depend on it then
 * need no second version for a diverged wave. */
template <class T>
WG_DEVICE T agreed(T value)
{
    return wave_shuffle(value, 0);
}

WG_DEVICE uint32_t own_wave()
{
    return agreed(wave_index());
}

struct segment_extent {
    uint64_t begin;
    uint64_t end;
};

/* Where a piece starts. */
struct piece_border {
    uint64_t segment;
    uint64_t position;
};

template <class Bits>
WG_DEVICE Bits *keys_in(char *array, Bits /*zero*/)
{
    return reinterpret_cast<Bits *>(array);
}

template <class Bits>
WG_DEVICE const Bits *keys_in(const char *array, Bits /*zero*/)
{
    return reinterpret_cast<const Bits *>(array);
}

/* What a block needs to find its range and read its keys. Keys of up to 32 bits have codes of 32
 * bits, and share one kernel. */
template <class Code>
struct range_params {
    const char *keys;
    char *result;
    char *spare;
    uint64_t count;
    segment_offsets offsets;
    uint64_t segments;
    /* For each tile of the array, the segment that holds its first key. It is empty unless that
     * segment has several pieces. */
    segment_extent *long_segments;
    uint32_t *block_passes; /* the most merge passes that a segment of each range needs */
    uint64_t range_weight;
    uint64_t mean_range_keys;
    uint64_t mean_range_segments;
    uint32_t key_byte_bits; /* the logarithm of a key's size */
    uint32_t piece_bits;
    uint32_t segment_weight; /* a key weighs 1 */
    uint32_t max_own_keys;   /* If a segment is longer, none is dealt to a block after all. */
    /* Flags, as words so that AMD's scalar unit can load them. */
    uint32_t has_few_segments;
    uint32_t deals_segments; /* Each has a window to itself. */

    WG_ANYWHERE uint32_t key_bytes() const
    {
        return sizeof(Code) == 8 ? 8 : 1U << key_byte_bits;
    }

    template <class Byte>
    WG_DEVICE Byte *key_at(Byte *array, uint64_t position) const
    {
        return array + (position << (sizeof(Code) == 8 ? 3 : key_byte_bits));
    }

    /* Calls `run` with a zero of the keys' width. */
    template <class Run>
    WG_DEVICE void with_key_type(Run run) const
    {
        if constexpr (sizeof(Code) == 8)
            run(uint64_t{0});
        else if (key_bytes() == 4)
            run(uint32_t{0});
        else if (key_bytes() == 2)
            run(uint16_t{0});
        else
            run(uint8_t{0});
    }

    WG_DEVICE segment_extent extent_of(uint64_t segment) const
    {
        return {offsets[segment], offsets[segment + 1]};
    }

    /* How many merge passes a segment needs. */
    WG_DEVICE uint32_t passes_of(segment_extent segment) const
    {
        return bit_length((max_of(segment.end - segment.begin, 1) - 1) >> piece_bits);
    }

    /* Passes alternate between the two arrays, and the last writes the result. */
    WG_DEVICE char *array_before(uint32_t passes_left) const
    {
        return choose(passes_left % 2, spare, result);
    }
};

/* For the sort of keys alone. */
template <class Code>
struct segmented_params : range_params<Code> {
    key_encoding<Code, float_zeros::distinct> encoding;
    uint32_t max_merged_keys; /* A longer piece in a tile is counted. */
    uint32_t team_threads;    /* If not 0, there is a team of this size for each segment. */

    /* Keeps AMD's compiler from precomputing with these. It would run out of scalar registers. */
    WG_DEVICE void hide_values()
    {
        optimization_barrier(this->key_byte_bits);
        optimization_barrier(this->piece_bits);
        optimization_barrier(max_merged_keys);
        optimization_barrier(this->deals_segments);
        if constexpr (sizeof(Code) == 4) {
            optimization_barrier(encoding.flip);
            optimization_barrier(encoding.magnitude_mask);
        }
    }

    WG_DEVICE bool is_negative_zero(Code key) const
    {
        return key == SIGN_BIT<Code> && encoding.is_float();
    }

    /* Unlike its plain code, this is the same for -0 and +0. */
    WG_DEVICE Code order_of(Code key) const
    {
        return encoding.encode(is_negative_zero(key) ? 0 : key);
    }

    WG_DEVICE bool is_counted(uint32_t piece_keys) const
    {
        return sizeof(Code) == 4 && piece_keys > max_merged_keys;
    }
};

} // namespace wg

#endif
