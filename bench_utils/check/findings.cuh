/* What checkers have in common. They share no logic with the kernels that they judge. */
#ifndef WG_FINDINGS_CUH
#define WG_FINDINGS_CUH

#include <inttypes.h>

#include <warpgauge/algorithms.h>

#include "common/basics.cuh"

namespace wg
{

/* The lowest index noted. It is kept inverted, so that zeroed memory means none. */
struct first_index {
    uint64_t inverted;

    WG_DEVICE void note(uint64_t index)
    {
        if (~index > inverted)
            atomic_max(&inverted, ~index);
    }
};

inline void fail_at(wg_case *c, first_index found, const char *buffer, const char *problem)
{
    if (found.inverted)
        wg_fail(c, "%s[%" PRIu64 "] %s", buffer, ~found.inverted, problem);
}

template <class T>
T *temporary(wg_case *c, uint64_t count = 1)
{
    return static_cast<T *>(wg_temporary(c, count * sizeof(T)));
}

/* Launches over `count` items, unless the case has an error: its pointers may be null then. */
template <class... Args>
void run_check(wg_case *c, void (*kernel)(Args...), uint64_t count,
               typename as_declared<Args>::type... args)
{
    if (wg_device_ok(c, nullptr))
        wg_device_ok(c, launch(kernel, plain_shape(count), wg_case_stream(c), args...));
}

/* All zeros if the case has an error. */
template <class T>
T fetch(wg_case *c, const T *on_device)
{
    T value = {};
    wg_copy(c, &value, on_device, sizeof value);
    return value;
}

WG_DEVICE uint64_t unsigned_at(const void *items, bool is_wide, uint64_t i)
{
    return is_wide ? static_cast<const uint64_t *>(items)[i]
                   : static_cast<const uint32_t *>(items)[i];
}

WG_DEVICE uint64_t bits_at(const void *items, uint64_t item_bytes, uint64_t i)
{
    return item_bytes == 1   ? static_cast<const uint8_t *>(items)[i]
           : item_bytes == 2 ? static_cast<const uint16_t *>(items)[i]
                             : unsigned_at(items, item_bytes == 8, i);
}

/* The same for items of up to 16 bytes. */
WG_DEVICE uint128_t wide_bits_at(const void *items, uint64_t item_bytes, uint64_t i)
{
    return item_bytes == 16 ? static_cast<const uint128_t *>(items)[i]
                            : bits_at(items, item_bytes, i);
}

template <class T>
WG_ANYWHERE bool has_sign_bit(T key)
{
    return bits_of(key) >> (8 * sizeof(T) - 1);
}

/* The order of sort and top-k: `<`, with NaNs at the end that their sign names, by their bits. */
template <class T>
WG_ANYWHERE bool precedes(T a, T b)
{
    if constexpr (std::is_floating_point_v<T>) {
        if (!(a < b) && !(a >= b)) {
            if (has_sign_bit(a) != has_sign_bit(b))
                return has_sign_bit(a);
            return has_sign_bit(a) ? bits_of(a) > bits_of(b) : bits_of(a) < bits_of(b);
        }
    }
    return a < b;
}

template <class T>
WG_ANYWHERE bool precedes(T a, T b, bool descending)
{
    return descending ? precedes(b, a) : precedes(a, b);
}

} // namespace wg

#endif
