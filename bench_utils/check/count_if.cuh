/* Counts on the device, for a `setup` whose outputs have a size that depends on the data. */
#ifndef WG_COUNT_IF_CUH
#define WG_COUNT_IF_CUH

#include "common/hash.cuh"
#include "findings.cuh"

namespace wg
{

template <class Rule>
WG_KERNEL(PLAIN_THREADS)
count_selected(Rule rule, uint64_t count, uint64_t *total)
{
    uint64_t own = 0;
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        own += rule.selects(i);
    add_to_total(total, own);
}

/* The indices below `count` for which rule.selects(i) holds. While `setup` only adds up sizes, that
 * is all of them. */
template <class Rule>
uint64_t count_if(wg_case *c, Rule rule, uint64_t count)
{
    uint64_t *total = temporary<uint64_t>(c);
    if (!total)
        return count;
    run_check(c, count_selected<Rule>, count, rule, count, total);
    return fetch(c, total);
}

} // namespace wg

#endif
