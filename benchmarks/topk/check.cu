/* The result is right if it has every key that beats its own worst one, and no more copies of that
 * worst one than the input has. */
#include "check/findings.cuh"
#include "check/key_order.cuh"
#include "common/hash.cuh"

namespace wg
{
namespace
{

struct census {
    uint64_t better;
    uint64_t better_hash;
    uint64_t ties[2]; /* by sign bit, which tells the two zeros apart */
};

struct findings {
    last_place worst;
    census input;
    census result;
    first_index wrong_index;
    first_index repeated_index;
    first_index out_of_order;
};

WG_DEVICE uint128_t identity_at(const void *keys, const key_order &order, uint64_t i)
{
    return order.identity_of(wide_bits_at(keys, order.key_bytes, i));
}

WG_KERNEL(PLAIN_THREADS)
read_result(wg_topk_args a, key_order order, bool is_second_kernel, findings *found)
{
    uint128_t worst = 0;
    for (uint64_t i = grid_thread_index(); i < a.k; i += grid_threads()) {
        const uint128_t place = order.place_of(identity_at(a.result, order, i));
        worst = max_of(worst, place);
        if (a.sorted && i > 0 && place < order.place_of(identity_at(a.result, order, i - 1)))
            found->out_of_order.note(i);
    }
    worst = wave_reduce(worst, larger{});
    if (lane_index() == 0)
        found->worst.note(worst, is_second_kernel);
}

WG_KERNEL(PLAIN_THREADS)
take_census(const void *keys, uint64_t count, key_order order, const findings *found, census *total)
{
    const uint128_t worst = found->worst.get();
    census own = {};
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads()) {
        const uint128_t key = identity_at(keys, order, i);
        if (order.place_of(key) < worst) {
            ++own.better;
            own.better_hash += hash_bits(key);
        } else if (order.place_of(key) == worst) {
            own.ties[0] += key < order.sign;
            own.ties[1] += key >= order.sign;
        }
    }
    add_to_total(&total->better, own.better);
    add_to_total(&total->better_hash, own.better_hash);
    add_to_total(&total->ties[0], own.ties[0]);
    add_to_total(&total->ties[1], own.ties[1]);
}

WG_KERNEL(PLAIN_THREADS)
check_indices(wg_topk_args a, key_order order, uint32_t *seen_bits, findings *found)
{
    for (uint64_t i = grid_thread_index(); i < a.k; i += grid_threads()) {
        const uint64_t index = unsigned_at(a.result_indices, a.count > UINT32_MAX, i);
        const uint32_t bit = 1U << index % 32;
        if (index >= a.count ||
            identity_at(a.keys, order, index) != identity_at(a.result, order, i))
            found->wrong_index.note(i);
        else if (atomic_or(&seen_bits[index / 32], bit) & bit)
            found->repeated_index.note(i);
    }
}

} // namespace
} // namespace wg

void wg_topk_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_topk_args &a = *static_cast<const wg_topk_args *>(args);
    const key_order order = key_order_of(a.type, !a.smallest, a.nans_last);
    findings *on_device = temporary<findings>(c);
    if (!on_device || a.k == 0)
        return;
    run_check(c, read_result, a.k, a, order, false, on_device);
    run_check(c, read_result, a.k, a, order, true, on_device);
    run_check(c, take_census, a.count, a.keys, a.count, order, on_device, &on_device->input);
    run_check(c, take_census, a.k, a.result, a.k, order, on_device, &on_device->result);
    if (a.with_indices)
        run_check(c, check_indices, a.k, a, order, temporary<uint32_t>(c, divide_up(a.count, 32)),
                  on_device);

    const findings found = fetch(c, on_device);
    if (found.input.better != found.result.better)
        wg_fail(c, "%" PRIu64 " keys beat the result's worst, but the result has %" PRIu64 " such",
                found.input.better, found.result.better);
    if (found.input.better_hash != found.result.better_hash ||
        found.input.ties[0] < found.result.ties[0] || found.input.ties[1] < found.result.ties[1])
        wg_fail(c, "the result holds a key more often than the input does");
    fail_at(c, found.wrong_index, "result_indices", "is not where its key is");
    fail_at(c, found.repeated_index, "result_indices", "is given twice");
    fail_at(c, found.out_of_order, "result", "is better than the key before it");
}
