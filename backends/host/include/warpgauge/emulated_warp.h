/* CUDA's warp functions on the emulator. A mask of 64 bits gives one of 64 bits back, as waves of
 * 64 lanes need. Any other is CUDA's `unsigned`. */
#ifndef WARPGAUGE_EMULATED_WARP_H
#define WARPGAUGE_EMULATED_WARP_H

#include "emulated_thread.h"

#ifdef __cplusplus
#include <type_traits>

template <class Mask>
using wg_mask_like =
    typename std::conditional<sizeof(Mask) == 8, unsigned long long, unsigned>::type;

template <class Mask>
wg_mask_like<Mask> wg_warp_call(wg_warp_function function, Mask mask, uint64_t word)
{
    return static_cast<wg_mask_like<Mask>>(
        wg_emulated_warp_call(function, static_cast<wg_mask_like<Mask>>(mask), word, 0, 0));
}

template <class T>
uint64_t wg_warp_word(T value)
{
    static_assert(std::is_arithmetic<T>::value && sizeof value <= sizeof(uint64_t),
                  "a warp function takes an integer, a float or a double");
    uint64_t word = 0;
    __builtin_memcpy(&word, &value, sizeof value);
    return word;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A narrow value is promoted to int, as CUDA's overloads have it. */
#define WG_SHUFFLE(name, function)                                                                 \
    template <class Mask, class T, class Operand>                                                  \
    auto name(Mask mask, T value, Operand operand, int width = warpSize)->decltype(+value)         \
    {                                                                                              \
        auto promoted = +value;                                                                    \
        const uint64_t word =                                                                      \
            wg_emulated_warp_call(function, static_cast<wg_mask_like<Mask>>(mask),                 \
                                  wg_warp_word(promoted), static_cast<uint32_t>(operand), width);  \
        __builtin_memcpy(&promoted, &word, sizeof promoted);                                       \
        return promoted;                                                                           \
    }
WG_SHUFFLE(__shfl_sync, WG_WARP_SHUFFLE)
WG_SHUFFLE(__shfl_up_sync, WG_WARP_SHUFFLE_UP)
WG_SHUFFLE(__shfl_down_sync, WG_WARP_SHUFFLE_DOWN)
WG_SHUFFLE(__shfl_xor_sync, WG_WARP_SHUFFLE_XOR)
#undef WG_SHUFFLE

#define WG_VOTE(name, Result, function)                                                            \
    template <class Mask>                                                                          \
    Result name(Mask mask, int vote)                                                               \
    {                                                                                              \
        return static_cast<Result>(wg_warp_call(function, mask, vote != 0));                       \
    }
WG_VOTE(__ballot_sync, wg_mask_like<Mask>, WG_WARP_BALLOT)
WG_VOTE(__any_sync, int, WG_WARP_ANY)
WG_VOTE(__all_sync, int, WG_WARP_ALL)
WG_VOTE(__uni_sync, int, WG_WARP_UNIFORM)
#undef WG_VOTE

#define WG_REDUCE(name, T, function)                                                               \
    template <class Mask>                                                                          \
    T name(Mask mask, T value)                                                                     \
    {                                                                                              \
        return static_cast<T>(wg_warp_call(function, mask, static_cast<uint64_t>(value)));         \
    }
WG_REDUCE(__reduce_add_sync, int, WG_WARP_ADD)
WG_REDUCE(__reduce_min_sync, int, WG_WARP_MIN)
WG_REDUCE(__reduce_max_sync, int, WG_WARP_MAX)
WG_REDUCE(__reduce_add_sync, unsigned, WG_WARP_ADD)
WG_REDUCE(__reduce_min_sync, unsigned, WG_WARP_MIN)
WG_REDUCE(__reduce_max_sync, unsigned, WG_WARP_MAX)
WG_REDUCE(__reduce_and_sync, unsigned, WG_WARP_AND)
WG_REDUCE(__reduce_or_sync, unsigned, WG_WARP_OR)
WG_REDUCE(__reduce_xor_sync, unsigned, WG_WARP_XOR)
#undef WG_REDUCE

template <class Mask, class T>
wg_mask_like<Mask> __match_any_sync(Mask mask, T value)
{
    return wg_warp_call(WG_WARP_MATCH_ANY, mask, wg_warp_word(value));
}

template <class Mask, class T>
wg_mask_like<Mask> __match_all_sync(Mask mask, T value, int *all_match)
{
    const wg_mask_like<Mask> lanes = wg_warp_call(WG_WARP_MATCH_ALL, mask, wg_warp_word(value));
    *all_match = lanes != 0;
    return lanes;
}

template <class Mask = unsigned long long>
void __syncwarp(Mask mask = ~0ULL)
{
    wg_warp_call(WG_WARP_SYNC, mask, 0);
}

inline unsigned long long __activemask(unsigned line = __builtin_LINE())
{
    return wg_warp_call(WG_WARP_ACTIVE_MASK, ~0ULL, line);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#endif
