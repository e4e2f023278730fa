#include <cub/version.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <warpgauge/search.h>

#include "baselines/row.cuh"
#include "baselines/sorted_needles.cuh"
#include "cuda_error.h"

/* CUB 3.3.0 has DeviceFind too, but with other parameters. */
#if CUB_VERSION >= 300301
#include "device_find.cuh"
#endif

namespace
{

template <class T, class Position>
void run(const wg_search_args &a, cudaStream_t stream)
{
    /* Plain `par` waits for the device, which a launch must not do. */
    const auto policy = thrust::cuda::par_nosync.on(stream);
    const T *keys = static_cast<const T *>(a.haystack);
    const T *needles = static_cast<const T *>(a.needles);
    Position *positions = static_cast<Position *>(a.result);
    if (a.mode == WG_LOWER_BOUND)
        thrust::lower_bound(policy, keys, keys + a.count, needles, needles + a.needle_count,
                            positions);
    else if (a.mode == WG_UPPER_BOUND)
        thrust::upper_bound(policy, keys, keys + a.count, needles, needles + a.needle_count,
                            positions);
    else
        thrust::binary_search(policy, keys, keys + a.count, needles, needles + a.needle_count,
                              static_cast<bool *>(a.result));
}

template <class T>
wg_error search(const wg_call *call)
{
    const wg_search_args &a = wg::args_of<wg_search_args>(call);
    const auto run_typed =
        wg_position_type(a.count) == WG_UINT32 ? run<T, uint32_t> : run<T, uint64_t>;
    try {
        run_typed(a, static_cast<cudaStream_t>(call->stream));
        return nullptr;
    } catch (const thrust::system_error &error) {
        return error_of(static_cast<cudaError_t>(error.code().value()));
    }
}

#define THRUST_ROW(id, T)                                                                          \
    wg::vendor_row<wg_search_args_error, id, search<T>>("Thrust vectorized search"),

#if CUB_VERSION >= 300301

template <wg_type TYPE, class T>
constexpr wg_impl find_row()
{
    return wg::on_request(
        wg::two_phase_row<wg::find_args_error, TYPE, wg::find_bounds<T>>("cub::DeviceFind"),
        "vendor_find");
}

#define FIND_ROW(id, T) find_row<id, T>(),
#else
#define FIND_ROW(id, T)
#endif

#if CUB_VERSION >= 300500

/* A merge reads the whole haystack, which only dense needles repay. */
bool suits_merge(const wg_search_args &a)
{
    constexpr uint64_t MAX_KEYS_PER_NEEDLE = 16;
    return a.mode != WG_BINARY_SEARCH && a.count + a.needle_count <= INT32_MAX &&
           a.count <= MAX_KEYS_PER_NEEDLE * a.needle_count;
}

template <class T>
wg_error search_ascending(const wg_call *call)
{
    return suits_merge(wg::args_of<wg_search_args>(call))
               ? wg::launch_two_phase<wg::merge_bounds<T>>(call)
               : search<T>(call);
}

template <class T>
uint64_t ascending_scratch_bytes(const wg_call *call)
{
    return suits_merge(wg::args_of<wg_search_args>(call))
               ? wg::two_phase_scratch_bytes<wg::merge_bounds<T>>(call)
               : 0;
}

/* Floats stay with Thrust, because needles that are NaNs have no place in a merge. */
template <wg_type TYPE, class T>
constexpr wg_impl ascending_row()
{
    if constexpr (!std::is_floating_point_v<T>)
        return wg::vendor_row<wg_search_args_error, TYPE, search_ascending<T>,
                              ascending_scratch_bytes<T>>("");
    else
        return wg::vendor_row<wg_search_args_error, TYPE, search<T>>("");
}

/* The fastest calls for needles that are known to ascend. */
const wg_impl *ascending_searches()
{
#define ROW(id, T) ascending_row<id, T>(),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}

constexpr const char *SORTED_LABEL = "cub::DeviceRadixSort + cub::DeviceFind or Thrust search";
#else
constexpr wg_impl_table ascending_searches = wg_search_vendor;
constexpr const char *SORTED_LABEL = "cub::DeviceRadixSort + Thrust search";
#endif

} // namespace

const wg_impl *wg_search_vendor(void)
{
    static const wg_impl rows[] = {
        WG_FOR_EACH_TYPE(THRUST_ROW) WG_FOR_EACH_128_BIT_TYPE(THRUST_ROW) WG_FOR_EACH_TYPE(FIND_ROW)
            WG_FOR_EACH_128_BIT_TYPE(FIND_ROW)
                wg::sorted_needles<ascending_searches>::row(SORTED_LABEL),
        {}};
    return rows;
}
