#include <numeric>
#include <vector>

#include "common/wave_ranges.cuh"
#include "rule.cuh"

namespace wg
{
namespace
{

WG_KERNEL(PLAIN_THREADS) count_in_ranges(selection_rule rule, uint64_t *totals)
{
    count_in_wave_range(rule.a.count, totals, [&](uint64_t i) { return rule.selects(i); });
}

struct findings {
    first_index key;
    first_index value;
};

/* `value_bytes` is 0 without values. */
WG_KERNEL(PLAIN_THREADS)
check_selected(selection_rule rule, uint64_t value_bytes, const uint64_t *totals, findings *wrong)
{
    const wg_select_args &a = rule.a;
    rank_in_wave_range(
        a.count, totals, [&](uint64_t i) { return rule.selects(i); },
        [&](uint64_t i, bool is_selected, uint64_t rank) {
            if (!is_selected)
                return;
            if (wide_bits_at(a.result, rule.key_bytes, rank) !=
                wide_bits_at(a.keys, rule.key_bytes, i))
                wrong->key.note(rank);
            if (value_bytes > 0 && wide_bits_at(a.result_values, value_bytes, rank) !=
                                       wide_bits_at(a.values, value_bytes, i))
                wrong->value.note(rank);
        });
}

} // namespace
} // namespace wg

void wg_select_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_select_args &a = *static_cast<const wg_select_args *>(args);
    const selection_rule rule(a);
    std::vector<uint64_t> totals(wave_range_count(plain_shape(a.count)));
    uint64_t *on_device = temporary<uint64_t>(c, totals.size());
    run_check(c, count_in_ranges, a.count, rule, on_device);
    wg_copy(c, totals.data(), on_device, totals.size() * sizeof(uint64_t));
    const uint64_t selected = std::accumulate(totals.begin(), totals.end(), uint64_t{0});
    const uint64_t reported = fetch(c, a.result_count);
    if (reported != selected)
        wg_fail(c, "result_count is %" PRIu64 ", but %" PRIu64 " keys are selected", reported,
                selected);
    findings *wrong = temporary<findings>(c);
    const uint64_t value_bytes = a.mode == WG_SELECT_UNIQUE_BY_KEY ? wg_type_size(a.value_type) : 0;
    run_check(c, check_selected, a.count, rule, value_bytes, on_device, wrong);
    const findings found = fetch(c, wrong);
    fail_at(c, found.key, "result", "is not the selected key of that rank");
    fail_at(c, found.value, "result_values", "is not the value of its key");
}
