/* The arguments of the kernel that sorts segments of pairs. */
#ifndef WG_SORT_SEGMENTED_PAIRS_PARAMS_CUH
#define WG_SORT_SEGMENTED_PAIRS_PARAMS_CUH

#include "sort/segmented/pieces.cuh"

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

    WG_DEVICE Code encode(Code key) const
    {
        const Code top = sizeof(Code) == 8 ? key : key << unused_bits;
        return encoding.encode((top & ~SIGN_BIT<Code>) > infinity ? greatest_nan : top);
    }

    /* Such a code does not say which sign its key had. */
    WG_DEVICE bool is_float_zero(Code code) const
    {
        return code == encoding.flip && encoding.is_float();
    }

    WG_DEVICE Code decode(Code code) const
    {
        return sizeof(Code) == 8 ? encoding.decode(code) : encoding.decode(code) >> unused_bits;
    }
};

/* Adds a zero that AMD's compiler cannot see through, which moves the values to vector registers.
 */
template <class... Values>
WG_DEVICE void hide(Values &...values)
{
    uint32_t zero = 0;
    optimization_barrier(zero);
    ((values += zero), ...);
}

/* The pieces of a long segment that lie in one range. */
struct stretch {
    uint64_t segment_begin;
    uint64_t begin;
    uint64_t end;
    /* The blocks that have the segment's first and last piece. */
    uint32_t first_block;
    uint32_t last_block;
};

template <class Code>
struct pairs_params : range_params<Code> {
    const char *values; /* null if they are the keys' positions */
    char *result_values;
    char *spare_values;
    stretch *stretches; /* `max_stretches` for each block */
    uint32_t *stretch_counts;
    uint32_t *border_histograms; /* two for each block: see long_segments.cuh */
    top_aligned_encoding<Code> encoding;
    uint32_t max_stretches;
    uint32_t value_bytes; /* 0 for keys alone */
    uint32_t min_radix_mean_keys;
    uint32_t max_digit_bits; /* of a window's radix sort */
    uint32_t work_words;     /* see layout.cuh */

    /* Calls `run` with a zero of the values' type, if there are values. */
    template <class Run>
    WG_DEVICE void with_value_type(Run run) const
    {
        if (value_bytes == sizeof(uint32_t))
            run(uint32_t{0});
        else if (value_bytes == sizeof(uint64_t))
            run(uint64_t{0});
    }

    /* AMD's compiler would else run out of scalar registers. Pointers that may be null stay. */
    WG_DEVICE void hide_values()
    {
        hide(this->key_byte_bits, this->segment_weight, this->range_weight, this->result);
        hide(stretches, border_histograms, max_stretches, value_bytes, min_radix_mean_keys,
             max_digit_bits, work_words);
        hide(encoding.encoding.flip, encoding.encoding.magnitude_mask, encoding.infinity,
             encoding.greatest_nan, encoding.unused_bits);
    }
};

} // namespace wg

#endif
