#include <float.h>

#include "data/draws.cuh"
#include "data/halves.cuh"
#include "data/random.cuh"
#include "data/shapes.cuh"

namespace wg
{
namespace
{

/* An exponent of all ones loses its top bit, which makes infinities and NaNs finite. */
template <class Bits>
WG_DEVICE Bits made_finite(Bits bits, Bits infinity)
{
    constexpr Bits TOP_OF_EXPONENT = Bits{1} << (8 * sizeof(Bits) - 2);
    return (bits & infinity) == infinity ? bits ^ TOP_OF_EXPONENT : bits;
}

template <class T>
WG_DEVICE T from_bits(uint64_t word)
{
    bits_t<T> bits = static_cast<bits_t<T>>(word);
    if constexpr (std::is_floating_point_v<T>)
        bits = made_finite(bits, bits_of(static_cast<T>(INFINITY)));
    return bit_cast<T>(bits);
}

template <class T>
WG_DEVICE T from_range(uint64_t word, double min, double max)
{
    if constexpr (std::is_floating_point_v<T>) {
        /* Explicit fma: whether a compiler fuses must not change the bits. */
        const double share = static_cast<double>(word >> 11) * 0x1p-53;
        const double value = fma(share, max, fma(-share, min, min));
        return static_cast<T>(min_of(max_of(value, min), max));
    } else {
        using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
        const uint64_t low = static_cast<uint64_t>(static_cast<Wide>(min));
        const uint64_t span = static_cast<uint64_t>(static_cast<Wide>(max)) - low + 1;
        return static_cast<T>(low + multiply_high(word, span));
    }
}

/* A normal word: about 2^63, with a deviation of 2^60. Its low bits are random too. */
WG_DEVICE uint64_t bell_word(uint64_t word)
{
    const double steps = min_of(max_of(floor(normal_draw(word) * 0x1p44), -0x1p47), 0x1p47 - 1);
    return static_cast<uint64_t>(steps + 0x1p47) << 16 | split_mix(word, 2) >> 48;
}

/* From 0 to 15, each half as likely as the one before; the last two are alike. */
WG_DEVICE uint64_t halving_draw(uint64_t word)
{
    return trailing_zeros(static_cast<uint32_t>(split_mix(word, 0)) | 1U << 15);
}

template <class T>
WG_DEVICE T largest()
{
    if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(sizeof(T) == sizeof(float) ? FLT_MAX : DBL_MAX);
    else
        return static_cast<T>(UINT64_MAX >> (64 - 8 * sizeof(T) + std::is_signed_v<T>));
}

/* From bits, since back ends differ in the NaN that they make. */
template <class T>
WG_DEVICE T quiet_nan()
{
    const bits_t<T> infinity = bits_of(static_cast<T>(INFINITY));
    return bit_cast<T>(infinity | infinity >> 1);
}

/* A shape that is stretched over a range has this many bits, whatever the type. */
constexpr uint32_t RANGE_BITS = 48;

struct drawer {
    wg_distribution distribution;
    wg_data data;
    random_words words;
    uint64_t value_state; /* from the seed alone, so that all inputs share their frequent values */
    key_shape shape;

    WG_DEVICE bool is_normal() const
    {
        return distribution == WG_NORMAL || distribution == WG_WITH_NANS;
    }

    WG_DEVICE bool is_missing(uint64_t i) const
    {
        return distribution == WG_WITH_NANS && !data.counting &&
               split_mix(word_at(words, i), 3) % 8 == 0;
    }

    WG_DEVICE bool allows_nans() const
    {
        return !data.sorted && !data.without_nans;
    }

    WG_DEVICE uint64_t word(uint64_t i) const
    {
        const uint64_t drawn = word_at(words, i);
        if (shape.has_levels())
            return shape.level(i, drawn) * (UINT64_MAX / shape.span());
        return is_normal()                       ? bell_word(drawn)
               : distribution == WG_ZIPF         ? split_mix(value_state, zipf_draw(drawn))
               : distribution == WG_FEW_DISTINCT ? split_mix(value_state, halving_draw(drawn))
                                                 : drawn;
    }

    template <class T>
    WG_DEVICE T item(uint64_t i) const
    {
        if (data.counting)
            return static_cast<T>(data.first + i);
        if (data.has_range)
            return is_missing(i) ? static_cast<T>(data.max)
                                 : from_range<T>(word(i), data.min, data.max);
        if (is_missing(i)) {
            if constexpr (std::is_floating_point_v<T>)
                return allows_nans() ? quiet_nan<T>() : largest<T>();
            else
                return largest<T>();
        }
        if (shape.has_levels())
            return static_cast<T>(shape.base() + shape.level(i, word_at(words, i)));
        if (!is_normal())
            return from_bits<T>(word(i));
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(normal_draw(word_at(words, i)));
        } else {
            const uint64_t centred = std::is_signed_v<T> ? word(i) ^ uint64_t { 1 } << 63 : word(i);
            return from_bits<T>(centred >> (64 - 8 * sizeof(T)));
        }
    }
};

template <class T>
WG_KERNEL(PLAIN_THREADS)
generate(T *items, uint64_t count, drawer draw)
{
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        items[i] = draw.item<T>(i);
}

WG_KERNEL(PLAIN_THREADS)
generate_halves(uint16_t *items, uint64_t count, drawer draw, half_format format)
{
    const bool is_free = !draw.data.counting && !draw.data.has_range;
    const bool is_bits = is_free && !draw.is_normal() && !draw.shape.has_levels();
    const uint16_t infinity = static_cast<uint16_t>(format.infinity());
    const uint16_t missing =
        static_cast<uint16_t>(draw.allows_nans() ? infinity | infinity >> 1 : infinity - 1);
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        items[i] = is_bits                         ? made_finite(draw.item<uint16_t>(i), infinity)
                   : is_free && draw.is_missing(i) ? missing
                                                   : format.round(draw.item<double>(i));
}

/* The first 128 bits of the product, or up to 2 less. */
WG_DEVICE uint128_t rough_multiply_high(uint128_t a, uint128_t b)
{
    return uint128_t{high_half(a)} * high_half(b) + multiply_high(high_half(a), low_half(b)) +
           multiply_high(low_half(a), high_half(b));
}

/* Makes 128-bit integers from the draws of 64-bit ones. Among the distributions are keys that
 * differ in their low half alone, in their high half alone, and in both. */
struct drawer_128 {
    drawer draw;
    random_words low_words;
    bool is_signed;
    uint128_t min; /* of the range, if there is one */
    uint128_t max;

    WG_DEVICE uint128_t shaped(uint64_t i) const
    {
        const uint64_t level = draw.item<uint64_t>(i);
        switch (draw.distribution) {
        case WG_TIMESTAMPS:
            return uint128_t{level} << 32 | split_mix(low_words.state, i) >> 32;
        case WG_CLUSTERED:
            return join_halves(split_mix(draw.value_state, level >> 16) >> 1, level);
        case WG_NEARLY_SORTED:
            return join_halves(level, 0);
        default:
            return level;
        }
    }

    WG_DEVICE uint128_t word(uint64_t i) const
    {
        if (draw.distribution == WG_FEW_DISTINCT) {
            const uint64_t rank = halving_draw(word_at(draw.words, i));
            return join_halves(split_mix(draw.value_state, rank / 4),
                               split_mix(draw.value_state, 4 + rank % 4));
        }
        const uint64_t high = draw.word(i);
        const bool is_one_draw =
            draw.is_normal() || draw.distribution == WG_ZIPF || draw.shape.has_levels();
        return join_halves(high, is_one_draw ? mix(high) : word_at(low_words, i));
    }

    WG_DEVICE uint128_t item(uint64_t i) const
    {
        if (draw.data.counting)
            return uint128_t{draw.data.first} + i;
        if (draw.data.has_range)
            return draw.is_missing(i) ? max : min + rough_multiply_high(word(i), max - min + 1);
        if (draw.is_missing(i))
            return ~uint128_t{0} >> is_signed;
        if (draw.shape.has_levels())
            return shaped(i);
        return word(i) ^ uint128_t { is_signed &&draw.is_normal() } << 127;
    }
};

WG_KERNEL(PLAIN_THREADS) generate_128(uint128_t *items, uint64_t count, drawer_128 draw)
{
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        items[i] = draw.item(i);
}

uint128_t bound_128(const wg_data &data, double bound)
{
    if (!data.has_range)
        return 0;
    return bound < 0 ? 0 - static_cast<uint128_t>(-bound) : static_cast<uint128_t>(bound);
}

WG_KERNEL(PLAIN_THREADS) recode_halves(uint16_t *to, const uint16_t *from, uint64_t count)
{
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        to[i] = from[i] & 0x8000 ? from[i] ^ 0x7FFF : from[i];
}

} // namespace
} // namespace wg

wg_error wg_generate_from(wg_distribution distribution, void *items, wg_type type, uint64_t count,
                          const wg_data *data, wg_source source, wg_stream stream)
{
    using namespace wg;
    const key_shape shape = {distribution, data->has_range ? RANGE_BITS : whole_bits_of(type),
                             count, hash_pair(source.seed, 2),
                             mix(hash_pair(source.seed, source.sequence))};
    const drawer draw = {distribution, *data, random_words_of(source, data->entropy),
                         hash_pair(source.seed, 1), shape};
    if (wg_is_16_bit_float(type))
        return launch(generate_halves, plain_shape(count), stream, static_cast<uint16_t *>(items),
                      count, draw, half_format_of(type));
    if (wg_is_128_bit(type))
        return launch(generate_128, plain_shape(count), stream, static_cast<uint128_t *>(items),
                      count,
                      drawer_128{draw,
                                 {mix(draw.words.state), draw.words.entropy},
                                 type == WG_INT128,
                                 bound_128(*data, data->min),
                                 bound_128(*data, data->max)});
    return with_type(type, [&](auto zero) {
        using T = decltype(zero);
        return launch(generate<T>, plain_shape(count), stream, static_cast<T *>(items), count,
                      draw);
    });
}

wg_error wg_generate(void *items, wg_type type, uint64_t count, const wg_data *data,
                     wg_source source, wg_stream stream)
{
    return wg_generate_from(WG_UNIFORM, items, type, count, data, source, stream);
}

wg_error wg_recode_halves(void *to, const void *from, uint64_t count, wg_stream stream)
{
    return wg::launch(wg::recode_halves, wg::plain_shape(count), stream,
                      static_cast<uint16_t *>(to), static_cast<const uint16_t *>(from), count);
}
