/* CUDA's vector types on the emulator, with the same sizes and alignments. */
#ifndef WARPGAUGE_EMULATED_VECTORS_H
#define WARPGAUGE_EMULATED_VECTORS_H

#include <warpgauge/types.h>

#ifdef __cplusplus
/* Kernels read arrays of any type through these, hence may_alias. */
#define WG_VECTOR(name, T, alignment, ...)                                                         \
    struct __attribute__((aligned(alignment), may_alias)) name {                                   \
        T __VA_ARGS__;                                                                             \
    }

#define WG_VECTORS(name, T)                                                                        \
    WG_VECTOR(name##1, T, sizeof(T), x);                                                           \
    WG_VECTOR(name##2, T, 2 * sizeof(T), x, y);                                                    \
    WG_VECTOR(name##3, T, sizeof(T), x, y, z);                                                     \
    WG_VECTOR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16, x, y, z, w);                         \
    constexpr name##1 make_##name##1(T x)                                                          \
    {                                                                                              \
        return {x};                                                                                \
    }                                                                                              \
    constexpr name##2 make_##name##2(T x, T y)                                                     \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    constexpr name##3 make_##name##3(T x, T y, T z)                                                \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    constexpr name##4 make_##name##4(T x, T y, T z, T w)                                           \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }

WG_VECTORS(char, signed char)
WG_VECTORS(uchar, unsigned char)
WG_VECTORS(short, short)
WG_VECTORS(ushort, unsigned short)
WG_VECTORS(int, int)
WG_VECTORS(uint, unsigned)
WG_VECTORS(long, long)
WG_VECTORS(ulong, unsigned long)
WG_VECTORS(longlong, long long)
WG_VECTORS(ulonglong, unsigned long long)
WG_VECTORS(float, float)
WG_VECTORS(double, double)
#undef WG_VECTORS
#undef WG_VECTOR

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth)
    {
    }

    constexpr dim3(uint3 size) : dim3(size.x, size.y, size.z)
    {
    }

    constexpr operator uint3() const
    {
        return {x, y, z};
    }
};
#endif

#endif
