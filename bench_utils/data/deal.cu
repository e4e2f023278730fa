#include "common/wave_ranges.cuh"
#include "data/random.cuh"

namespace wg
{
namespace
{

static_assert(MAX_WAVE_RANGES * sizeof(uint64_t) <= WG_DEAL_SCRATCH_BYTES);

struct picks_left {
    random_words words;
    uint64_t below;

    WG_DEVICE bool operator()(uint64_t i) const
    {
        return (word_at(words, i) & 0xFF) < below;
    }
};

WG_KERNEL(PLAIN_THREADS) count_picks(uint64_t count, picks_left picks, uint64_t *totals)
{
    count_in_wave_range(count, totals, picks);
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
deal(wg_deal_args a, picks_left picks)
{
    const uint64_t *totals = static_cast<const uint64_t *>(a.scratch);
    rank_in_wave_range(a.lhs_count + a.rhs_count, totals, picks,
                       [&](uint64_t i, bool is_left, uint64_t left) {
                           /* Once a side is full, all further items go to the other. */
                           if (left >= a.lhs_count) {
                               is_left = false;
                               left = a.lhs_count;
                           } else if (i - left >= a.rhs_count) {
                               is_left = true;
                               left = i - a.rhs_count;
                           }
                           T *place = is_left ? static_cast<T *>(a.lhs) + left
                                              : static_cast<T *>(a.rhs) + (i - left);
                           *place = static_cast<const T *>(a.items)[i];
                       });
}

} // namespace
} // namespace wg

wg_error wg_deal(const wg_deal_args *args, wg_stream stream)
{
    using namespace wg;
    const uint64_t count = args->lhs_count + args->rhs_count;
    if (count == 0)
        return nullptr;
    const picks_left picks = {random_words_of(args->source, args->entropy),
                              (256 * args->lhs_count + count / 2) / count};
    const launch_shape shape = plain_shape(count);
    if (wg_error error = launch(count_picks, shape, stream, count, picks,
                                static_cast<uint64_t *>(args->scratch)))
        return error;
    return with_arithmetic_type(args->type, [&](auto zero) {
        return launch(deal<bits_t<decltype(zero)>>, shape, stream, *args, picks);
    });
}
