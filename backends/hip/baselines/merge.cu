#include <warpgauge/merge.h>

#include "rocprim.cuh"

#include "baselines/merged_values.cuh"

namespace
{

template <class T, class Value>
hipError_t merge_pairs(const wg_merge_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    return rocprim::merge(
        scratch, bytes, static_cast<const T *>(a.lhs), static_cast<const T *>(a.rhs),
        static_cast<T *>(a.result), static_cast<const Value *>(a.lhs_values),
        static_cast<const Value *>(a.rhs_values), static_cast<Value *>(a.result_values),
        a.lhs_count, a.rhs_count, rocprim::less<T>(), stream);
}

template <class T>
hipError_t merge(const wg_merge_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    if (a.value_type == WG_NO_TYPE)
        return rocprim::merge(scratch, bytes, static_cast<const T *>(a.lhs),
                              static_cast<const T *>(a.rhs), static_cast<T *>(a.result),
                              a.lhs_count, a.rhs_count, rocprim::less<T>(), stream);
    return wg::with_merged_value<T>(a.value_type, [&](auto zero) {
        return merge_pairs<T, decltype(zero)>(a, scratch, bytes, stream);
    });
}

template <class T>
wg_error args_error(const wg_merge_args *args)
{
    if (wg_error error = wg::merged_values_error<T>(args))
        return error;
    return args->lhs_count + args->rhs_count > UINT32_MAX
               ? WG_UNSUPPORTED("rocprim::merge takes fewer than 2^32 elements")
               : nullptr;
}

} // namespace

const wg_impl *wg_merge_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<args_error<T>, id, merge<T>>("rocprim::merge"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
