/* rocPRIM's merge sort. It never writes its inputs, but const pointers would add a second copy of
 * each kernel. Its count has one type. */
#include <warpgauge/sort.h>

#include "rocprim.cuh"

#include "baselines/adapted_sort.cuh"
#include "gpu/sort_cases.cuh"
#include "merge_sort.cuh"

namespace wg
{
namespace
{

/* Of 128-bit keys. Their flipped bits give the sign and the direction. */
struct flipped_order {
    int128_t flip;

    __device__ bool operator()(int128_t a, int128_t b) const
    {
        return (a ^ flip) < (b ^ flip);
    }
};

template <class T, class Order>
hipError_t sort(const wg_sort_args &a, Order order, void *scratch, size_t &bytes,
                hipStream_t stream)
{
    T *keys = const_cast<T *>(static_cast<const T *>(a.keys));
    T *result = static_cast<T *>(a.result);
    const auto sort_pairs = [&](auto zero) {
        using Value = decltype(zero);
        return rocprim::merge_sort(scratch, bytes, keys, result,
                                   const_cast<Value *>(static_cast<const Value *>(a.values)),
                                   static_cast<Value *>(a.result_values), a.count, order, stream);
    };
    if (a.value_type == WG_NO_TYPE)
        return rocprim::merge_sort(scratch, bytes, keys, result, a.count, order, stream);
    if constexpr (sizeof(T) == 16)
        if (a.value_type == WG_UINT64)
            return sort_pairs(uint64_t{0});
    if constexpr (!std::is_same_v<Order, float_order>)
        if (a.value_type != WG_UINT32)
            return with_rare_values<T>(a.value_type, hipErrorNotSupported, sort_pairs);
    return sort_pairs(uint32_t{0});
}

hipError_t sort_any(const wg_sort_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    return with_merge_order(a.type, a.nans_last, [&](auto zero, auto order) {
        if constexpr (sizeof zero == 16) {
            const uint128_t sign = uint128_t{wg_is_unsigned(a.type)} << 127;
            const flipped_order flipped = {static_cast<int128_t>(a.descending ? ~sign : sign)};
            return sort<int128_t>(a, flipped, scratch, bytes, stream);
        } else {
            return sort<decltype(zero)>(a, order, scratch, bytes, stream);
        }
    });
}

/* Older releases count in 32 bits. */
template <auto ARGS_ERROR>
wg_error args_error(const wg_sort_args *args)
{
    if (!args)
        return ARGS_ERROR(args);
    wg_sort_args narrow = *args;
    narrow.has_wide_offsets = false;
    const wg_error error = ARGS_ERROR(&narrow);
    return !error && args->count > UINT32_MAX
               ? WG_UNSUPPORTED("this baseline is built for fewer than 2^32 elements")
               : error;
}

plain_sort plain()
{
    return {two_phase_scratch_bytes<sort_any>, launch_two_phase<sort_any>, false};
}

constexpr const char *LABEL = "rocPRIM merge sort";

} // namespace

wg_impl merge_sort_row(wg_type type)
{
    constexpr auto ERROR = args_error<radix_sort_error>;
    return type == WG_INT128 ? sort_row<ERROR, WG_INT128, plain>::of(LABEL)
                             : sort_row<ERROR, WG_UINT128, plain>::of(LABEL);
}

} // namespace wg

const wg_impl *wg_merge_sort_vendor(void)
{
    static const wg_impl rows[] = {
        wg::sort_row<wg::args_error<wg::merge_sort_error>, WG_NO_TYPE, wg::plain>::of(wg::LABEL),
        {}};
    return rows;
}
