/* CUDA's atomics on the emulator, for the types that CUDA has them for. Only one thread runs at a
 * time, so they are plain reads and writes. */
#ifndef WARPGAUGE_EMULATED_ATOMICS_H
#define WARPGAUGE_EMULATED_ATOMICS_H

#include "emulated_thread.h"

#ifdef __cplusplus
/* Copies bytes, since kernels often update a float through a pointer to int. */
template <class T, class Change>
T wg_emulated_update(T *address, Change change)
{
    if (reinterpret_cast<uintptr_t>(address) % sizeof(T) != 0)
        wg_emulated_fail("an atomic got an address that is not aligned to its type");
    T old;
    __builtin_memcpy(&old, address, sizeof old);
    const T changed = change(old);
    __builtin_memcpy(address, &changed, sizeof changed);
    /* One that changes nothing may be waiting for a flag or a lock. */
    if (old == changed)
        wg_emulated_poll();
    return old;
}

#define WG_ATOMIC(name, T, result, ...)                                                            \
    inline T name(T *address, __VA_ARGS__)                                                         \
    {                                                                                              \
        return wg_emulated_update(address, [=](T old) {                                            \
            static_cast<void>(old);                                                                \
            return static_cast<T>(result);                                                         \
        });                                                                                        \
    }
#define WG_AT_EACH_SCOPE(name, ...)                                                                \
    WG_ATOMIC(name, __VA_ARGS__)                                                                   \
    WG_ATOMIC(name##_block, __VA_ARGS__)                                                           \
    WG_ATOMIC(name##_system, __VA_ARGS__)
#define WG_ORDER_ATOMICS(T)                                                                        \
    WG_AT_EACH_SCOPE(atomicMin, T, value < old ? value : old, T value)                             \
    WG_AT_EACH_SCOPE(atomicMax, T, value > old ? value : old, T value)
#define WG_BIT_ATOMICS(T)                                                                          \
    WG_AT_EACH_SCOPE(atomicAnd, T, (old & value), T value)                                         \
    WG_AT_EACH_SCOPE(atomicOr, T, old | value, T value)                                            \
    WG_AT_EACH_SCOPE(atomicXor, T, old ^ value, T value)
/* Sums wrap around, so they are made in the unsigned type U. */
#define WG_INTEGER_ATOMICS(T, U)                                                                   \
    WG_AT_EACH_SCOPE(atomicAdd, T, static_cast<U>(old) + static_cast<U>(value), T value)           \
    WG_AT_EACH_SCOPE(atomicExch, T, value, T value)                                                \
    WG_AT_EACH_SCOPE(atomicCAS, T, old == expected ? value : old, T expected, T value)             \
    WG_ORDER_ATOMICS(T)                                                                            \
    WG_BIT_ATOMICS(T)

WG_INTEGER_ATOMICS(int, unsigned)
WG_INTEGER_ATOMICS(unsigned, unsigned)
WG_INTEGER_ATOMICS(unsigned long long, unsigned long long)
WG_ORDER_ATOMICS(long long)
WG_BIT_ATOMICS(long long)
WG_AT_EACH_SCOPE(atomicSub, int, static_cast<unsigned>(old) - static_cast<unsigned>(value),
                 int value)
WG_AT_EACH_SCOPE(atomicSub, unsigned, old - value, unsigned value)
WG_AT_EACH_SCOPE(atomicInc, unsigned, old >= limit ? 0 : old + 1, unsigned limit)
WG_AT_EACH_SCOPE(atomicDec, unsigned, old == 0 || old > limit ? limit : old - 1, unsigned limit)
WG_AT_EACH_SCOPE(atomicAdd, float, old + value, float value)
WG_AT_EACH_SCOPE(atomicAdd, double, old + value, double value)
WG_AT_EACH_SCOPE(atomicExch, float, value, float value)
WG_ATOMIC(atomicCAS, unsigned short, old == expected ? value : old, unsigned short expected,
          unsigned short value)

#undef WG_INTEGER_ATOMICS
#undef WG_BIT_ATOMICS
#undef WG_ORDER_ATOMICS
#undef WG_AT_EACH_SCOPE
#undef WG_ATOMIC
#endif

#endif
