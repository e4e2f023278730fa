/* Keys are only compared for equality, and integer sums wrap. Neither depends on the sign, so the
 * vendor's scan by key is compiled only for unsigned integers and floats. */
#ifndef WG_BY_KEY_CUH
#define WG_BY_KEY_CUH

#include <type_traits>

#include <warpgauge/scan.h>

namespace wg
{

template <class T>
using summed_t = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::common_type<T>>::type;

/* Calls `run` with the keys as unsigned integers. */
template <class Run>
auto with_unsigned_keys(const void *keys, wg_type type, Run run)
{
    const uint64_t bytes = wg_type_size(type);
    return bytes == 1   ? run(static_cast<const uint8_t *>(keys))
           : bytes == 2 ? run(static_cast<const uint16_t *>(keys))
           : bytes == 4 ? run(static_cast<const uint32_t *>(keys))
                        : run(static_cast<const uint64_t *>(keys));
}

} // namespace wg

#endif
