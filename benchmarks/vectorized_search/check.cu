#include "check/findings.cuh"

namespace wg
{
namespace
{

/* binary_search gives no position whose neighbours could be tested, so this check does its own
 * search. */
template <class T>
WG_DEVICE bool contains(const T *keys, uint64_t count, T needle)
{
    uint64_t low = 0;
    uint64_t high = count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (keys[middle] < needle)
            low = middle + 1;
        else if (needle < keys[middle])
            high = middle;
        else
            return true;
    }
    return false;
}

template <class T>
WG_DEVICE bool is_right(const wg_search_args &a, uint64_t i)
{
    const T *keys = static_cast<const T *>(a.haystack);
    const T needle = static_cast<const T *>(a.needles)[i];
    if (a.mode == WG_BINARY_SEARCH)
        return static_cast<const uint8_t *>(a.result)[i] == contains(keys, a.count, needle);
    const auto goes_before = [&](T key) {
        return a.mode == WG_LOWER_BOUND ? key < needle : !(needle < key);
    };
    const uint64_t position = unsigned_at(a.result, a.count > UINT32_MAX, i);
    return position <= a.count && (position == 0 || goes_before(keys[position - 1])) &&
           (position == a.count || !goes_before(keys[position]));
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
check_answers(wg_search_args a, first_index *wrong)
{
    for (uint64_t i = grid_thread_index(); i < a.needle_count; i += grid_threads())
        if (!is_right<T>(a, i))
            wrong->note(i);
}

} // namespace
} // namespace wg

void wg_search_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_search_args &a = *static_cast<const wg_search_args *>(args);
    first_index *wrong = temporary<first_index>(c);
    with_arithmetic_type(a.type, [&](auto zero) {
        run_check(c, check_answers<decltype(zero)>, a.needle_count, a, wrong);
    });
    fail_at(c, fetch(c, wrong), "result", "is not the answer for its needle");
}
