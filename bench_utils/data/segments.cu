/* Cuts items into segments. Sizes are drawn afresh wherever they are needed, and summed as
 * integers, so that the offsets do not depend on the shape of the launch. */
#include "common/plain_segments.cuh"
#include "data/draws.cuh"
#include "data/random.cuh"

namespace wg
{
namespace
{

struct cut_scratch {
    uint64_t total_weight;
    uint64_t total_size;
    uint64_t wave_range_sizes[MAX_WAVE_RANGES];
};
static_assert(sizeof(cut_scratch) <= WG_CUT_SCRATCH_BYTES);

struct cutter {
    wg_cut_args a;
    random_words words;

    WG_DEVICE cut_scratch &scratch() const
    {
        return *static_cast<cut_scratch *>(a.scratch);
    }

    /* A log-normal draw, in steps of 2^-16. */
    WG_DEVICE uint64_t weight(uint64_t i) const
    {
        constexpr double MU = 3;
        constexpr double SIGMA = 1.2;
        const double draw = series_exp(fma(normal_draw(word_at(words, i)), SIGMA, MU));
        return static_cast<uint64_t>(draw * 0x1p16);
    }

    /* floor(weight * items / total). The product can overflow 64 bits, so this estimates the
     * quotient in floating point, and corrects it by the remainder, which always fits. */
    WG_DEVICE uint64_t scaled_weight(uint64_t i) const
    {
        const uint64_t own = weight(i);
        const uint64_t total = scratch().total_weight;
        const uint64_t estimate = static_cast<uint64_t>(
            static_cast<double>(own) * static_cast<double>(a.items) / static_cast<double>(total));
        const int64_t remainder = static_cast<int64_t>(own * a.items - estimate * total);
        return estimate - (remainder < 0) + (remainder >= static_cast<int64_t>(total));
    }

    WG_DEVICE uint64_t size(uint64_t i) const
    {
        return a.cut == WG_CUT_POWER_LAW
                   ? scaled_weight(i)
                   : a.min + multiply_high(word_at(words, i), a.max - a.min + 1);
    }

    WG_DEVICE void store(uint64_t i, uint64_t offset) const
    {
        if (a.items > UINT32_MAX)
            static_cast<uint64_t *>(a.offsets)[i] = offset;
        else
            static_cast<uint32_t *>(a.offsets)[i] = static_cast<uint32_t>(offset);
    }

    /* After sum_sizes: calls visit(i, the sum of the sizes before i). */
    template <class Visit>
    WG_DEVICE void walk(Visit visit) const
    {
        const wave_range own = own_wave_range(a.count);
        uint64_t before = 0;
        for (uint32_t earlier = lane_index(); earlier < own.index; earlier += wave_width())
            before += scratch().wave_range_sizes[earlier];
        before = wave_sum(before);
        for (uint64_t first = own.begin; first < own.end; first += wave_width()) {
            const uint64_t i = first + lane_index();
            const uint64_t own_size = i < own.end ? size(i) : 0;
            const uint64_t with = before + wave_inclusive_sum(own_size);
            if (i < own.end)
                visit(i, with - own_size);
            before = last_lane_value(with);
        }
    }
};

WG_KERNEL(PLAIN_THREADS) sum_weights(cutter cut)
{
    uint64_t sum = 0;
    for (uint64_t i = grid_thread_index(); i < cut.a.count; i += grid_threads())
        sum += cut.weight(i);
    add_to_total(&cut.scratch().total_weight, sum);
}

WG_KERNEL(PLAIN_THREADS) sum_sizes(cutter cut)
{
    uint64_t *sums = cut.scratch().wave_range_sizes;
    count_in_wave_range(cut.a.count, sums, [&](uint64_t i) { return cut.size(i); });
    if (lane_index() == 0)
        atomic_add(&cut.scratch().total_size, sums[own_wave_range(cut.a.count).index]);
}

WG_KERNEL(PLAIN_THREADS) count_needed(cutter cut, uint64_t *count)
{
    uint64_t needed = 0;
    cut.walk([&](uint64_t /*i*/, uint64_t before) { needed += before < cut.a.items; });
    add_to_total(count, needed);
}

WG_KERNEL(PLAIN_THREADS) store_drawn(cutter cut)
{
    const uint64_t left_over =
        cut.a.cut == WG_CUT_POWER_LAW ? cut.a.items - cut.scratch().total_size : 0;
    cut.walk([&](uint64_t i, uint64_t before) { cut.store(i, before + min_of(i, left_over)); });
    if (grid_thread_index() == 0)
        cut.store(cut.a.count, cut.a.items);
}

WG_KERNEL(PLAIN_THREADS) store_spaced(cutter cut)
{
    for (uint64_t i = grid_thread_index(); i <= cut.a.count; i += grid_threads()) {
        const uint64_t reach = cut.a.cut == WG_CUT_RAGGED && i > 0 ? cut.a.max / 4 : 0;
        const uint64_t offset =
            i * cut.a.max - reach + multiply_high(word_at(cut.words, i), 2 * reach + 1);
        cut.store(i, i == cut.a.count ? cut.a.items : min_of(offset, cut.a.items));
    }
}

template <class Key>
WG_KERNEL(PLAIN_THREADS)
number_segments(Key *keys, plain_segments segments)
{
    segments.for_each_item([&](uint64_t i, uint64_t segment) {
        if constexpr (sizeof(Key) == 16)
            keys[i] = join_halves(segment / 2, (segment + 1) / 2);
        else
            keys[i] = static_cast<Key>(segment);
    });
}

cutter cutter_of(const wg_cut_args &a)
{
    return {a, random_words_of(a.source, WG_ENTROPY_1_000)};
}

} // namespace
} // namespace wg

wg_error wg_count_uniform_segments(const wg_cut_args *args, uint64_t *count, wg_stream stream)
{
    using namespace wg;
    /* This draws over twice the expected number of segments. The chance that they do not cover the
     * items is below e^-500. */
    cutter cut = cutter_of(*args);
    cut.a.count = 4 * (args->items / (args->min + args->max)) + 4096;
    if (wg_error error = launch(sum_sizes, plain_shape(cut.a.count), stream, cut))
        return error;
    return launch(count_needed, plain_shape(cut.a.count), stream, cut, count);
}

wg_error wg_cut_segments(const wg_cut_args *args, wg_stream stream)
{
    using namespace wg;
    const cutter cut = cutter_of(*args);
    const launch_shape shape = plain_shape(args->count);
    if (args->cut == WG_CUT_FIXED || args->cut == WG_CUT_RAGGED)
        return launch(store_spaced, shape, stream, cut);
    wg_error error =
        args->cut == WG_CUT_POWER_LAW ? launch(sum_weights, shape, stream, cut) : nullptr;
    if (!error)
        error = launch(sum_sizes, shape, stream, cut);
    return error ? error : launch(store_drawn, shape, stream, cut);
}

wg_error wg_number_segments(void *keys, wg_type key_type, uint64_t items, const void *offsets,
                            uint64_t segment_count, wg_stream stream)
{
    using namespace wg;
    return with_arithmetic_type(key_type, [&](auto zero) {
        using Key = bits_t<decltype(zero)>;
        return launch(number_segments<Key>, plain_shape(items), stream, static_cast<Key *>(keys),
                      plain_segments{{offsets, segment_count}, items});
    });
}
