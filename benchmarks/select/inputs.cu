#include "inputs.h"

#include <algorithm>
#include <vector>

#include "check/count_if.cuh"
#include "common/hash.cuh"
#include "common/lowest.cuh"
#include "rule.cuh"

namespace wg
{
namespace
{

constexpr uint64_t MAX_SAMPLE = 4096;

/* One key from each of `sample_count` equal stretches. It comes from a place of its own
 * within its stretch, so that keys with a period are not all sampled at one phase. */
WG_KERNEL(PLAIN_THREADS)
take_sample(const void *keys, uint64_t key_bytes, uint64_t count, uint128_t *sample,
            uint64_t sample_count)
{
    for (uint64_t i = grid_thread_index(); i < sample_count; i += grid_threads()) {
        const uint64_t begin = i * count / sample_count;
        const uint64_t length = (i + 1) * count / sample_count - begin;
        sample[i] = wide_bits_at(keys, key_bytes, begin + split_mix(i, 0) % length);
    }
}

WG_KERNEL(PLAIN_THREADS) flag_draws(uint8_t *draws, uint64_t count, uint64_t percent)
{
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        draws[i] = draws[i] < percent;
}

/* The sample has the keys' bits. NaNs are below no limit, and are left out. */
uint128_t quantile(std::vector<uint128_t> sample, const selection_rule &rule, uint64_t percent)
{
    sample.erase(std::remove_if(sample.begin(), sample.end(),
                                [&](uint128_t key) { return !rule.is_equal(key, key); }),
                 sample.end());
    if (percent == 0 || percent == 100 || sample.empty())
        return with_arithmetic_type(rule.a.type, [&](auto zero) -> uint128_t {
            using T = decltype(zero);
            constexpr T LOWEST = lowest_of<T>();
            if constexpr (IS_INTEGER<T>)
                return bits_of(percent == 0 ? LOWEST : static_cast<T>(~LOWEST));
            else
                return bits_of(percent == 0 ? LOWEST : -LOWEST);
        });
    const auto chosen = sample.begin() + static_cast<ptrdiff_t>(sample.size() * percent / 100);
    std::nth_element(sample.begin(), chosen, sample.end(),
                     [&](uint128_t a, uint128_t b) { return rule.is_less(a, b); });
    return *chosen;
}

} // namespace
} // namespace wg

void wg_set_limit_for_share(wg_case *c, wg_select_args *args, uint64_t percent)
{
    using namespace wg;
    std::vector<uint128_t> sample(min_of(args->count, MAX_SAMPLE));
    uint128_t *on_device = temporary<uint128_t>(c, sample.size());
    if (!on_device || sample.empty())
        return;
    run_check(c, take_sample, sample.size(), args->keys, wg_type_size(args->type), args->count,
              on_device, sample.size());
    wg_copy(c, sample.data(), on_device, sample.size() * sizeof(uint128_t));
    const uint128_t limit = quantile(std::move(sample), selection_rule(*args), percent);
    args->limit.u64 = low_half(limit);
    args->limit_high = high_half(limit);
}

void wg_flag_share(wg_case *c, uint8_t *draws, uint64_t count, uint64_t percent)
{
    if (draws)
        wg::run_check(c, wg::flag_draws, count, draws, count, percent);
}

uint64_t wg_count_selected(wg_case *c, const wg_select_args *args)
{
    return wg::count_if(c, wg::selection_rule(*args), args->count);
}
