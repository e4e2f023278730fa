#include "check/stable_order.cuh"

#include "check/findings.cuh"
#include "check/key_order.cuh"
#include "common/hash.cuh"
#include "common/plain_segments.cuh"

namespace wg
{
namespace
{

struct findings {
    first_index out_of_order;
    first_index tie_out_of_order;
    first_index input_value_not_ascending;
    uint64_t item_hash_difference;
};

struct problem {
    wg_merge_args a;
    key_order order;
    uint64_t value_bytes;
    wg_segments segments;
    bool values_are_positions;

    WG_ANYWHERE uint64_t count() const
    {
        return a.lhs_count + a.rhs_count;
    }

    WG_DEVICE uint128_t input_key(uint64_t i) const
    {
        return i < a.lhs_count ? wide_bits_at(a.lhs, order.key_bytes, i)
                               : wide_bits_at(a.rhs, order.key_bytes, i - a.lhs_count);
    }

    WG_DEVICE uint128_t result_key(uint64_t i) const
    {
        return wide_bits_at(a.result, order.key_bytes, i);
    }

    WG_DEVICE uint128_t value_at(const void *values, uint64_t i) const
    {
        return value_bytes ? wide_bits_at(values, value_bytes, i) : 0;
    }

    WG_DEVICE uint128_t input_value(uint64_t i, uint64_t segment_begin) const
    {
        return values_are_positions ? i - segment_begin
               : i < a.lhs_count    ? value_at(a.lhs_values, i)
                                    : value_at(a.rhs_values, i - a.lhs_count);
    }

    WG_DEVICE uint64_t hash_of(uint128_t key, uint128_t value, uint64_t segment_begin) const
    {
        return hash_pair(hash_pair(hash_bits(order.identity_of(key)), hash_bits(value)),
                         segment_begin);
    }
};

/* Returns the difference between the hashes of the input's and the result's item. */
WG_DEVICE uint64_t survey_item(const problem &p, uint64_t i, uint64_t segment_begin,
                               findings *found)
{
    const uint128_t key = p.result_key(i);
    const uint128_t value = p.value_at(p.a.result_values, i);
    const uint128_t input_value = p.input_value(i, segment_begin);
    if (i > segment_begin) {
        const uint128_t place = p.order.place_of(key);
        const uint128_t place_before = p.order.place_of(p.result_key(i - 1));
        if (place < place_before)
            found->out_of_order.note(i);
        else if (place == place_before && value < p.value_at(p.a.result_values, i - 1))
            found->tie_out_of_order.note(i);
        if (input_value < p.input_value(i - 1, segment_begin))
            found->input_value_not_ascending.note(i);
    }
    return p.hash_of(p.input_key(i), input_value, segment_begin) -
           p.hash_of(key, value, segment_begin);
}

WG_KERNEL(PLAIN_THREADS) survey(problem p, findings *found)
{
    uint64_t difference = 0;
    if (p.segments.offsets) {
        const plain_segments segments = {p.segments, p.count()};
        segments.for_each_item([&](uint64_t i, uint64_t segment) {
            difference += survey_item(p, i, segments.begin(segment), found);
        });
    } else {
        for (uint64_t i = grid_thread_index(); i < p.count(); i += grid_threads())
            difference += survey_item(p, i, 0, found);
    }
    add_to_total(&found->item_hash_difference, difference);
}

/* -0 and +0 compare equal but have different bits, so they show stability even without values: the
 * n-th zero of the result must have the sign of the input's n-th. No key leaves its segment, so
 * this holds in each segment if it holds in the whole array. */
struct zero_finder {
    problem p;
    bool in_result;

    WG_DEVICE uint128_t key(uint64_t i) const
    {
        return in_result ? p.result_key(i) : p.input_key(i);
    }

    WG_DEVICE bool operator()(uint64_t i) const
    {
        return p.order.magnitude_of(key(i)) == 0;
    }
};

WG_KERNEL(PLAIN_THREADS) count_zeros(zero_finder zeros, uint64_t *totals)
{
    count_in_wave_range(zeros.p.count(), totals, zeros);
}

WG_KERNEL(PLAIN_THREADS) hash_zeros(zero_finder zeros, const uint64_t *totals, uint64_t *difference)
{
    uint64_t hash = 0;
    rank_in_wave_range(zeros.p.count(), totals, zeros,
                       [&](uint64_t i, bool is_zero, uint64_t rank) {
                           hash += is_zero ? hash_pair(low_half(zeros.key(i)), rank) : 0;
                       });
    add_to_total(difference, zeros.in_result ? 0 - hash : hash);
}

void check_zeros(wg_case *c, const problem &p)
{
    uint64_t *difference = temporary<uint64_t>(c);
    uint64_t *totals = temporary<uint64_t>(c, MAX_WAVE_RANGES);
    const zero_finder sides[] = {{p, false}, {p, true}};
    for (const zero_finder &zeros : sides) {
        run_check(c, count_zeros, p.count(), zeros, totals);
        run_check(c, hash_zeros, p.count(), zeros, totals, difference);
    }
    if (fetch(c, difference))
        wg_fail(c, "the order of -0 and +0 is not stable");
}

void check(wg_case *c, const problem &p)
{
    findings *on_device = temporary<findings>(c);
    run_check(c, survey, p.count(), p, on_device);
    const findings found = fetch(c, on_device);
    fail_at(c, found.out_of_order, "result", "is out of order");
    if (found.item_hash_difference)
        wg_fail(c, p.segments.offsets
                       ? "a segment of the result does not hold the items of the input's"
                       : "the result does not hold the items of the input");
    /* Only values that ascend in the input tell which of two equal keys came first. */
    if (!found.input_value_not_ascending.inverted)
        fail_at(c, found.tie_out_of_order, "result_values", "is not stable");
    if (p.order.is_float)
        check_zeros(c, p);
}

} // namespace

void check_stable_order(wg_case *c, const wg_merge_args &args, bool descending)
{
    check(c, {args,
              key_order_of(args.type, descending, false),
              wg_type_size(args.value_type),
              {},
              false});
}

void check_stable_order(wg_case *c, const wg_sort_args &args, wg_segments segments)
{
    wg_merge_args one_side = {};
    one_side.value_type = args.value_type;
    one_side.lhs = args.keys;
    one_side.lhs_values = args.values;
    one_side.lhs_count = args.count;
    one_side.result = args.result;
    one_side.result_values = args.result_values;
    check(c, {one_side, key_order_of(args.type, args.descending, args.nans_last),
              wg_type_size(args.value_type), segments, args.argsort});
}

} // namespace wg
