#include <warpgauge/reduce.h>

/* rocPRIM declares a builtin that device.h uses, so it comes first. */
#include "rocprim.cuh"

#include "baselines/operators.cuh"
#include "gpu/key_value_pairs.cuh"

namespace
{

template <class T, class Op>
hipError_t reduce_with(const wg_reduce_args &a, T identity, void *scratch, size_t &bytes,
                       hipStream_t stream)
{
    return rocprim::reduce(scratch, bytes, static_cast<const T *>(a.values),
                           static_cast<T *>(a.result), identity, a.count, Op(), stream);
}

template <class T>
hipError_t reduce(const wg_reduce_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    using Summand = wg::summand_t<T>;
    if (scratch && !a.result)
        return hipSuccess;
    if (a.mode == WG_REDUCE_SUM)
        return reduce_with<Summand, rocprim::plus<Summand>>(a, 0, scratch, bytes, stream);
    return reduce_with<T, wg::custom_max<T>>(a, wg::custom_max<T>::identity(), scratch, bytes,
                                             stream);
}

template <class T>
hipError_t reduce_by_key(const wg_reduce_by_key_args &a, void *scratch, size_t &bytes,
                         hipStream_t stream)
{
    if (a.count == 0)
        return wg::count_nothing(hipMemsetAsync, a.result_count, scratch, bytes, stream);
    return wg::with_unsigned_items(a.keys, a.key_type, [&](const auto *keys) {
        using Key = std::decay_t<decltype(*keys)>;
        if constexpr (wg::is_built_pair(sizeof(Key), sizeof(T)))
            return rocprim::reduce_by_key(scratch, bytes, keys, static_cast<const T *>(a.values),
                                          static_cast<uint32_t>(a.count),
                                          static_cast<Key *>(a.result_keys),
                                          static_cast<T *>(a.result), a.result_count,
                                          rocprim::plus<T>(), rocprim::equal_to<Key>(), stream);
        else
            return hipErrorNotSupported;
    });
}

/* Older releases of rocPRIM take a 32-bit count here. */
wg_error by_key_error(const wg_reduce_by_key_args *args)
{
    if (wg_error error = wg::reduce_by_key_error<false>(args))
        return error;
    return args->count > UINT32_MAX
               ? WG_UNSUPPORTED("this baseline is built for fewer than 2^32 elements")
               : nullptr;
}

} // namespace

const wg_impl *wg_reduce_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg_reduce_args_error, id, reduce<T>>("rocPRIM reduce"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}

const wg_impl *wg_reduce_by_key_vendor(void)
{
#define BY_KEY_ROW(id, T)                                                                          \
    wg::two_phase_row<by_key_error, id, reduce_by_key<wg::summand_t<T>>>("rocPRIM reduce by key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(BY_KEY_ROW)
                                       WG_FOR_EACH_128_BIT_TYPE(BY_KEY_ROW){}};
    return rows;
}
