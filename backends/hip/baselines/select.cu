#include <warpgauge/select.h>

/* rocPRIM declares a builtin that device.h uses, so it comes first. */
#include "rocprim.cuh"

#include "baselines/operators.cuh"
#include "gpu/key_value_pairs.cuh"

namespace
{

template <class Key>
hipError_t unique_by_key(const wg_select_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    return wg::with_unsigned_items(a.values, a.value_type, [&](const auto *values) {
        using Value = std::decay_t<decltype(*values)>;
        if constexpr (wg::is_built_pair(sizeof(Key), sizeof(Value)))
            return rocprim::unique_by_key(scratch, bytes, static_cast<const Key *>(a.keys), values,
                                          static_cast<Key *>(a.result),
                                          static_cast<Value *>(a.result_values), a.result_count,
                                          a.count, rocprim::equal_to<Key>(), stream);
        else
            return hipErrorNotSupported;
    });
}

/* Each mode is compiled for as few types as give its result. */
template <class T>
hipError_t select(const wg_select_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    using Bits = wg::bits_t<T>;
    using Compared = wg::summand_t<T>;
    if (a.count == 0)
        return wg::count_nothing(hipMemsetAsync, a.result_count, scratch, bytes, stream);
    switch (a.mode) {
    case WG_SELECT_LESS:
        return rocprim::select(scratch, bytes, static_cast<const T *>(a.keys),
                               static_cast<T *>(a.result), a.result_count, a.count,
                               wg::is_below<T>{wg::value_of<T>(a.limit, a.limit_high)}, stream);
    case WG_SELECT_FLAGGED:
        return rocprim::select(scratch, bytes, static_cast<const Bits *>(a.keys), a.flags,
                               static_cast<Bits *>(a.result), a.result_count, a.count, stream);
    case WG_SELECT_UNIQUE:
        return rocprim::unique(scratch, bytes, static_cast<const Compared *>(a.keys),
                               static_cast<Compared *>(a.result), a.result_count, a.count,
                               rocprim::equal_to<Compared>(), stream);
    default:
        return unique_by_key<Bits>(a, scratch, bytes, stream);
    }
}

} // namespace

const wg_impl *wg_select_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg::select_error<false>, id, select<T>>("rocPRIM select"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
