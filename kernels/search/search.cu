/* The native search: it finds each needle's place in a sorted haystack.
 *
 * Keys are compared as codes (common/key_encoding.cuh), and all three modes become one question:
 * which is the first key that is not below a target (params.cuh)? The first strategy that
 * applies is taken:
 *
 * - Direct (direct.cuh), for a haystack of a few keys. Each thread simply bisects it.
 * - Resident (resident.cuh), for a small haystack. It stays in shared memory, and the needles
 *   stream past it.
 * - Lookup table (table.cuh), for many needles of 8 or 16 bits. Every possible needle is
 *   searched for once, and the real ones are looked up.
 * - Partitioned (partition/), for millions of needles of 32 or 64 bits. The haystack is cut into
 *   slices that fit shared memory, and the needles are grouped by slice.
 * - K-ary (k_ary.cuh), for few needles. Many lanes probe the haystack at once for each needle.
 * - Sampled (sampled.cuh), for the rest. A thread for each needle descends a tree of sampled
 *   keys, and ends with interpolation search or bisection.
 *
 * 128-bit keys take the k-ary, the direct or the sampled search, in that order.
 *
 * Schlegel, Gemulla and Lehner, "k-ary Search on Modern Processors", DaMoN 2009.
 * Khuong and Morin, "Array Layouts for Comparison-Based Searching", ACM JEA, 2017. */
#include "search/direct.cuh"
#include "search/k_ary.cuh"
#include "search/partition/partition.cuh"
#include "search/resident.cuh"
#include "search/sampled.cuh"
#include "search/table.cuh"

namespace wg
{
namespace
{

template <class T>
void search_each_needle(const search_params<T> &params, search_call &call)
{
    if (suits_k_ary(params, call))
        run_k_ary(params, call);
    else
        run_sampled(params, call);
}

template <class T>
search_params<T> params_of(const wg_search_args &a)
{
    return {static_cast<const T *>(a.haystack),
            a.count,
            static_cast<const T *>(a.needles),
            a.needle_count,
            a.result,
            a.mode};
}

template <class T>
void search(const wg_search_args &a, search_call &call)
{
    const search_params<T> params = params_of<T>(a);
    if (params.needle_count == 0)
        return;
    if (suits_direct(params, call))
        return run_direct(params, call);
    if (suits_resident(params, call))
        return run_resident(params, call);
    if constexpr (sizeof(T) <= 2) {
        if (suits_table(params, call))
            return run_table(params, call, search_each_needle<T>);
    } else {
        if (suits_partition(params, call))
            return run_partition(params, call);
    }
    search_each_needle(params, call);
}

/* Each strategy is compiled for one width of position only. Between them they serve every size. */
template <class T>
void search_128(const wg_search_args &a, search_call &call)
{
    const search_params<T> params = params_of<T>(a);
    if (params.needle_count == 0)
        return;
    if (suits_k_ary(params, call) || params.count > UINT32_MAX)
        run_k_ary_as<uint64_t>(params, call);
    else if (suits_direct(params, call))
        run_direct(params, call);
    else
        run_sampled_as<uint32_t>(params, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_search_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(search, id, wg::search<T>),
#define ROW_128(id, T) WG_NATIVE_ROW(search, id, wg::search_128<T>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW_128){}};
    return rows;
}
