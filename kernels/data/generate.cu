#include "data/random.cuh"

namespace wg
{
namespace
{

/* An exponent of all ones loses its top bit, which makes infinities and NaNs finite. */
template <class T>
WG_DEVICE T from_bits(uint64_t word)
{
    bits_t<T> bits = static_cast<bits_t<T>>(word);
    if constexpr (std::is_floating_point_v<T>) {
        const bits_t<T> exponent = bits_of(static_cast<T>(INFINITY));
        if ((bits & exponent) == exponent)
            bits ^= bits_t<T>{1} << (8 * sizeof(T) - 2);
    }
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

template <class T>
WG_KERNEL(PLAIN_THREADS)
generate(T *items, uint64_t count, wg_data data, random_words words)
{
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        items[i] = data.counting    ? static_cast<T>(data.first + i)
                   : data.has_range ? from_range<T>(word_at(words, i), data.min, data.max)
                                    : from_bits<T>(word_at(words, i));
}

} // namespace
} // namespace wg

wg_error wg_generate(void *items, wg_type type, uint64_t count, const wg_data *data,
                     wg_source source, wg_stream stream)
{
    return wg::with_type(type, [&](auto zero) {
        using T = decltype(zero);
        return wg::launch(wg::generate<T>, wg::plain_shape(count), stream, static_cast<T *>(items),
                          count, *data, wg::random_words_of(source, data->entropy));
    });
}
