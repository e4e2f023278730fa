/* The values for which the vendors' merges are compiled: those of 32 and 64 bits with every key,
 * and the other widths with a few, since each pair takes seconds. */
#ifndef WG_BASELINES_MERGED_VALUES_CUH
#define WG_BASELINES_MERGED_VALUES_CUH

#include <warpgauge/merge.h>

#include "common/basics.cuh"

namespace wg
{

template <class T>
constexpr bool merges_values_of(uint64_t bytes)
{
    return bytes == 0 || bytes == 4 || bytes == 8 || std::is_same_v<T, int32_t> ||
           (IS_SIGNED<T> && bytes == sizeof(T));
}

template <class T>
wg_error merged_values_error(const wg_merge_args *args)
{
    const wg_error error = wg_merge_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    return merges_values_of<T>(wg_type_size(args->value_type))
               ? error
               : WG_UNSUPPORTED("this baseline takes values of 8, 16 and 128 bits with int32_t "
                                "keys, or with signed keys of their own width");
}

/* Calls `run` with a zero of the values' width. merged_values_error must allow that. */
template <class T, class Run>
auto with_merged_value(wg_type value_type, Run run)
{
    const uint64_t bytes = wg_type_size(value_type);
    if constexpr (merges_values_of<T>(1))
        if (bytes == 1)
            return run(uint8_t{0});
    if constexpr (merges_values_of<T>(2))
        if (bytes == 2)
            return run(uint16_t{0});
    if constexpr (merges_values_of<T>(16))
        if (bytes == 16)
            return run(uint128_t{0});
    return bytes == 4 ? run(uint32_t{0}) : run(uint64_t{0});
}

} // namespace wg

#endif
