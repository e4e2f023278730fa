#ifndef WG_LOWEST_CUH
#define WG_LOWEST_CUH

#include <limits>

#include "common/basics.cuh"

namespace wg
{

/* Where a maximum starts. Older standard libraries have no limits for the 128-bit integers. */
template <class T>
constexpr T lowest_of()
{
    if constexpr (IS_INTEGER<T>)
        return static_cast<T>(uint128_t{IS_SIGNED<T>} << (8 * sizeof(T) - 1));
    else
        return -std::numeric_limits<T>::infinity();
}

} // namespace wg

#endif
