#include <warpgauge/sort.h>

#include "rocprim.cuh"

#include "baselines/adapted_sort.cuh"

namespace
{

/* The cases that baselines/adapted_sort.cuh lists. rocPRIM never writes its input, but a const
 * pointer would add a second copy of each kernel. */
template <class T>
hipError_t sort(const wg_segmented_sort_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    T *keys = const_cast<T *>(static_cast<const T *>(a.sort.keys));
    T *result = static_cast<T *>(a.sort.result);
    const uint32_t *offsets = static_cast<const uint32_t *>(a.segments.offsets);
    const uint32_t items = static_cast<uint32_t>(a.sort.count);
    const uint32_t segments = static_cast<uint32_t>(a.segments.count);
    if constexpr (!std::is_unsigned_v<T>) {
        if (a.sort.value_type != WG_NO_TYPE)
            return rocprim::segmented_radix_sort_pairs(
                scratch, bytes, keys, result,
                const_cast<uint32_t *>(static_cast<const uint32_t *>(a.sort.values)),
                static_cast<uint32_t *>(a.sort.result_values), items, segments, offsets,
                offsets + 1, 0, 8 * sizeof(T), stream);
    }
    if constexpr (std::is_arithmetic_v<T>) {
        if (a.sort.descending)
            return rocprim::segmented_radix_sort_keys_desc(scratch, bytes, keys, result, items,
                                                           segments, offsets, offsets + 1, 0,
                                                           8 * sizeof(T), stream);
    }
    return rocprim::segmented_radix_sort_keys(scratch, bytes, keys, result, items, segments,
                                              offsets, offsets + 1, 0, 8 * sizeof(T), stream);
}

/* Every half that is no NaN is such a bfloat16 too, in the same order, so that serves both. */
hipError_t sort_any(const wg_segmented_sort_args &a, void *scratch, size_t &bytes,
                    hipStream_t stream)
{
    if (wg_is_16_bit_float(a.sort.type))
        return sort<rocprim::bfloat16>(a, scratch, bytes, stream);
    return wg::with_type(
        a.sort.type, [&](auto zero) { return sort<decltype(zero)>(a, scratch, bytes, stream); });
}

wg::plain_sort plain()
{
    return {wg::two_phase_scratch_bytes<sort_any>, wg::launch_two_phase<sort_any>, false};
}

wg_error args_error(const wg_segmented_sort_args *args)
{
    if (wg_error error = wg_segmented_sort_args_error(args))
        return error;
    if (wg_is_128_bit(args->sort.type))
        return WG_UNSUPPORTED("this baseline is built for keys of up to 64 bits");
    return args->sort.count > UINT32_MAX || args->segments.count > UINT32_MAX
               ? WG_UNSUPPORTED("rocPRIM sorts fewer than 2^32 elements and segments")
               : nullptr;
}

} // namespace

const wg_impl *wg_segmented_sort_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::segmented_sort_row<args_error, id, plain>::of("rocPRIM segmented radix sort"),
    static const wg_impl rows[] = {WG_FOR_EACH_KEY_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
