/* A row's result is right if its indices are distinct and hold its keys, and no key that it leaves
 * out beats the worst that it has. */
#include "check/findings.cuh"
#include "check/key_order.cuh"
#include "common/plain_segments.cuh"

namespace wg
{
namespace
{

struct findings {
    first_index wrong_padding;
    first_index wrong_index;
    first_index repeated_index;
    first_index left_out;
    first_index out_of_order;
};

struct problem {
    wg_batched_topk_args a;
    plain_segments rows;
    key_order order;
    last_place *worst_of_row;
    uint32_t *taken_bits;

    WG_DEVICE uint128_t identity_at(const void *keys, uint64_t i) const
    {
        return order.identity_of(wide_bits_at(keys, order.key_bytes, i));
    }
};

WG_KERNEL(PLAIN_THREADS) check_taken(problem p, findings *found)
{
    for (uint64_t i = grid_thread_index(); i < p.a.rows.count * p.a.k; i += grid_threads()) {
        const uint64_t row = i / p.a.k;
        const uint64_t length = p.rows.length(row);
        const uint128_t key = p.identity_at(p.a.result, i);
        const uint32_t index = p.a.result_indices[i];
        if (index == UINT32_MAX && length < p.a.k) {
            if (key != 0)
                found->wrong_padding.note(i);
            continue;
        }
        if (p.a.sorted && i % p.a.k > 0 &&
            (p.a.result_indices[i - 1] == UINT32_MAX ||
             p.order.place_of(key) < p.order.place_of(p.identity_at(p.a.result, i - 1))))
            found->out_of_order.note(i);
        const uint64_t item = p.rows.begin(row) + index;
        const uint32_t bit = 1U << item % 32;
        if (index >= length || p.identity_at(p.a.keys, item) != key)
            found->wrong_index.note(i);
        else if (atomic_or(&p.taken_bits[item / 32], bit) & bit)
            found->repeated_index.note(i);
    }
}

WG_KERNEL(PLAIN_THREADS) find_worst(problem p, bool is_second_kernel)
{
    for (uint64_t i = grid_thread_index(); i < p.a.rows.count * p.a.k; i += grid_threads())
        if (p.a.result_indices[i] != UINT32_MAX)
            p.worst_of_row[i / p.a.k].note(p.order.place_of(p.identity_at(p.a.result, i)),
                                           is_second_kernel);
}

WG_KERNEL(PLAIN_THREADS) check_left_out(problem p, findings *found)
{
    p.rows.for_each_item([&](uint64_t i, uint64_t row) {
        const bool is_due =
            p.rows.length(row) < p.a.k ||
            p.order.place_of(p.identity_at(p.a.keys, i)) < p.worst_of_row[row].get();
        if (is_due && !(p.taken_bits[i / 32] >> i % 32 & 1))
            found->left_out.note(i);
    });
}

} // namespace
} // namespace wg

void wg_batched_topk_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_batched_topk_args &a = *static_cast<const wg_batched_topk_args *>(args);
    const problem p = {a,
                       {a.rows, a.count},
                       key_order_of(a.type, !a.smallest, a.nans_last),
                       temporary<last_place>(c, a.rows.count),
                       temporary<uint32_t>(c, divide_up(a.count, 32))};
    findings *on_device = temporary<findings>(c);
    run_check(c, check_taken, a.rows.count * a.k, p, on_device);
    run_check(c, find_worst, a.rows.count * a.k, p, false);
    run_check(c, find_worst, a.rows.count * a.k, p, true);
    run_check(c, check_left_out, a.count, p, on_device);
    const findings found = fetch(c, on_device);
    fail_at(c, found.wrong_index, "result_indices", "is not where its key is");
    fail_at(c, found.repeated_index, "result_indices", "is given twice");
    fail_at(c, found.wrong_padding, "result", "pads a short row, but its bits are not 0");
    fail_at(c, found.left_out, "keys", "is missing from its row's result");
    fail_at(c, found.out_of_order, "result", "is better than the key before it");
}
