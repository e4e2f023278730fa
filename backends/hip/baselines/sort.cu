/* rocPRIM never writes its inputs, but const pointers would add a second copy of each kernel. */
#include <warpgauge/sort.h>

#include "rocprim.cuh"

#include "baselines/adapted_sort.cuh"
#include "gpu/sort_cases.cuh"
#include "merge_sort.cuh"

namespace
{

template <class T, class Value, class Count>
hipError_t sort_pairs(const wg_sort_args &a, Count count, void *scratch, size_t &bytes,
                      hipStream_t stream)
{
    T *keys = const_cast<T *>(static_cast<const T *>(a.keys));
    T *result = static_cast<T *>(a.result);
    Value *values = const_cast<Value *>(static_cast<const Value *>(a.values));
    Value *result_values = static_cast<Value *>(a.result_values);
    if constexpr (sizeof(Value) == 4 || sizeof(Value) == 8)
        if (a.descending)
            return rocprim::radix_sort_pairs_desc(scratch, bytes, keys, result, values,
                                                  result_values, count, 0, 8 * sizeof(T), stream);
    return rocprim::radix_sort_pairs(scratch, bytes, keys, result, values, result_values, count, 0,
                                     8 * sizeof(T), stream);
}

template <class T>
hipError_t sort(const wg_sort_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    T *keys = const_cast<T *>(static_cast<const T *>(a.keys));
    T *result = static_cast<T *>(a.result);
    if (a.value_type != WG_NO_TYPE && a.value_type != WG_UINT32 && a.value_type != WG_UINT64)
        return wg::with_rare_values<T, uint64_t>(
            a.value_type, hipErrorNotSupported, [&](auto zero) {
                return sort_pairs<T, decltype(zero)>(a, static_cast<uint32_t>(a.count), scratch,
                                                     bytes, stream);
            });
    return wg::with_narrowest_count(a.count, [&](auto count) {
        if (a.value_type == WG_UINT32)
            return sort_pairs<T, uint32_t>(a, count, scratch, bytes, stream);
        if (a.value_type == WG_UINT64)
            return sort_pairs<T, uint64_t>(a, count, scratch, bytes, stream);
        return a.descending ? rocprim::radix_sort_keys_desc(scratch, bytes, keys, result, count, 0,
                                                            8 * sizeof(T), stream)
                            : rocprim::radix_sort_keys(scratch, bytes, keys, result, count, 0,
                                                       8 * sizeof(T), stream);
    });
}

/* A radix sort sees only a sign and a magnitude, so one 16-bit float serves both. */
hipError_t sort_any(const wg_sort_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    if (wg_is_16_bit_float(a.type))
        return sort<rocprim::half>(a, scratch, bytes, stream);
    return wg::with_type(
        a.type, [&](auto zero) { return sort<decltype(zero)>(a, scratch, bytes, stream); });
}

wg::plain_sort plain()
{
    return {wg::two_phase_scratch_bytes<sort_any>, wg::launch_two_phase<sort_any>, false};
}

} // namespace

const wg_impl *wg_sort_vendor(void)
{
#define ROW(id, T) wg::sort_row<wg::radix_sort_error, id, plain>::of("rocPRIM radix sort"),
    static const wg_impl rows[] = {WG_FOR_EACH_KEY_TYPE(ROW) wg::merge_sort_row(WG_INT128),
                                   wg::merge_sort_row(WG_UINT128),
                                   {}};
    return rows;
}
