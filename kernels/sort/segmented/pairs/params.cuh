/* The arguments of the kernel that sorts segments of pairs. */
#ifndef WG_SORT_SEGMENTED_PAIRS_PARAMS_CUH
#define WG_SORT_SEGMENTED_PAIRS_PARAMS_CUH

#include "sort/segmented/shared_layout.cuh"

namespace wg
{

/* Codes of keys of any type. A narrow key is moved to the top of its code, where a 16-bit float
 * folds like a wide one. Keys that compare equal have equal codes. */
template <class Code>
struct top_aligned_encoding {
    key_encoding<Code> encoding;
    Code infinity; /* A larger magnitude is replaced by `greatest_nan`. */
    Code greatest_nan;
    uint32_t unused_bits;

    static top_aligned_encoding of(wg_type type, bool descending, bool nans_last)
    {
        const bool is_unsigned = type >= WG_UINT8 && type <= WG_UINT64;
        top_aligned_encoding made = {};
        made.unused_bits = static_cast<uint32_t>(8 * (sizeof(Code) - wg_type_size(type)));
        const Code used = ~Code{0} << made.unused_bits;
        made.encoding = key_encoding<Code>::of(!is_unsigned, type >= WG_FLOAT, descending);
        made.encoding.flip &= used;
        made.infinity = nan_replacement<Code>::of(type, nans_last).infinity;
        if (nans_last && wg_is_16_bit_float(type))
            made.infinity <<= made.unused_bits;
        made.greatest_nan = nan_replacement<Code>::GREATEST_NAN & used;
        return made;
    }

    WG_DEVICE Code at_top(Code key) const
    {
        return sizeof(Code) == 8 ? key : key << unused_bits;
    }

    WG_DEVICE Code encode(Code key) const
    {
        const Code top = at_top(key);
        return encoding.encode((top & ~SIGN_BIT<Code>) > infinity ? greatest_nan : top);
    }

    /* Calls `run` with a function that encodes. That of integers takes fewer instructions. */
    template <class Run>
    WG_DEVICE void with_encoder(Run run) const
    {
        if (encoding.is_float())
            run([&](Code key) { return encode(key); });
        else
            run([&](Code key) { return at_top(key) ^ encoding.flip; });
    }
};

/* The pieces of a long segment that lie in one range. */
struct stretch {
    uint64_t segment_begin;
    uint64_t begin;
    uint64_t end;
    /* The blocks that have the segment's first and last piece. */
    uint32_t first_block;
    uint32_t last_block;
};

/* What a block publishes for the radix passes: see radix_passes.cuh. */
struct range_borders {
    uint32_t histograms[2][BYTE_CODES];
    uint32_t stretch_count;
};

template <class Code>
struct pairs_params : range_params<Code> {
    const char *values; /* null if they are the keys' positions */
    char *result_values;
    /* For an even and an odd number of passes left. The first may be `result_values`. */
    char *even_values;
    char *odd_values;
    stretch *stretches;
    range_borders *borders;    /* for each block */
    const uint64_t *is_needed; /* if given, a 0 there skips the sort */
    top_aligned_encoding<Code> encoding;
    uint32_t value_bytes;      /* as they are moved; 0 for keys alone */
    uint32_t widens_positions; /* They are moved as 32 bits, and the result has 64. */
    uint32_t has_radix_passes; /* for long segments, in the place of merge passes */
    uint32_t min_radix_mean_keys;
    uint32_t max_digit_bits; /* of a window's radix sort */
    uint32_t work_words;     /* see layout.cuh */

    WG_DEVICE Code order_of(Code key) const
    {
        return encoding.encode(key);
    }

    WG_DEVICE bool uses_radix_passes() const
    {
        return sizeof(Code) == 4 && has_radix_passes != 0;
    }

    WG_DEVICE stretch &own_stretch(uint32_t number) const
    {
        return stretches[uint64_t{number} * grid_blocks() + block_index()];
    }

    WG_DEVICE char *values_before(uint32_t passes_left) const
    {
        return choose(passes_left == 0, result_values,
                      choose(passes_left % 2, odd_values, even_values));
    }

    /* Calls `run` with a zero of the type that the values are moved as, if there are values. */
    template <class Run>
    WG_DEVICE void with_value_type(Run run) const
    {
        if (value_bytes == sizeof(uint32_t))
            run(uint32_t{0});
        else if (value_bytes == sizeof(uint64_t))
            run(uint64_t{0});
    }

    /* Calls `run` with values_before(passes_left), as an array of its type. */
    template <class Value, class Run>
    WG_DEVICE void with_value_array(Value zero, uint32_t passes_left, Run run) const
    {
        if (sizeof zero == sizeof(uint32_t) && widens_positions && passes_left == 0)
            run(keys_in(result_values, uint64_t{0}));
        else
            run(keys_in(values_before(passes_left), zero));
    }

    /* AMD's compiler would else run out of scalar registers. */
    WG_DEVICE void hide_values()
    {
        hide(this->result, this->long_segments, this->block_passes, this->range_weight,
             this->key_byte_bits, this->piece_bits, this->segment_weight, this->deals_segments);
        hide(result_values, even_values, odd_values, stretches, borders, value_bytes,
             widens_positions, has_radix_passes, min_radix_mean_keys, max_digit_bits, work_words);
        hide(encoding.encoding.flip, encoding.encoding.magnitude_mask, encoding.infinity,
             encoding.greatest_nan, encoding.unused_bits);
    }
};

} // namespace wg

#endif
