/* CUDA's integer and maths intrinsics on the emulator. Those that a GPU approximates are as exact
 * as the C library here. */
#ifndef WARPGAUGE_EMULATED_MATH_H
#define WARPGAUGE_EMULATED_MATH_H

#include <warpgauge/types.h>

#ifdef __cplusplus
/* A kernel may call what these declare without including them. */
#include <limits.h>
#include <limits>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <type_traits>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A NaN loses against a number. */
#define WG_CHOOSE(name, beats)                                                                     \
    template <class A, class B, class T = decltype(A() + B()),                                     \
              class = typename std::enable_if<std::is_arithmetic<T>::value>::type>                 \
    constexpr T name(A a, B b)                                                                     \
    {                                                                                              \
        return static_cast<T>(b) beats static_cast<T>(a) || std::isnan(a) ? static_cast<T>(b)      \
                                                                          : static_cast<T>(a);     \
    }
WG_CHOOSE(min, <)
WG_CHOOSE(max, >)
#undef WG_CHOOSE

#define WG_UNARY(Result, name, T, result)                                                          \
    inline Result name(T x)                                                                        \
    {                                                                                              \
        return static_cast<Result>(result);                                                        \
    }
#define WG_BINARY(T, name, result)                                                                 \
    inline T name(T x, T y)                                                                        \
    {                                                                                              \
        return static_cast<T>(result);                                                             \
    }
#define WG_TERNARY(Result, name, T, result)                                                        \
    inline Result name(T x, T y, Result z)                                                         \
    {                                                                                              \
        return static_cast<Result>(result);                                                        \
    }

inline unsigned long long __brevll(unsigned long long bits)
{
    unsigned long long reversed = 0;
    for (int i = 0; i < 64; ++i)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

WG_UNARY(unsigned, __brev, unsigned, __brevll(x) >> 32)
WG_UNARY(int, __popc, unsigned, __builtin_popcount(x))
WG_UNARY(int, __popcll, unsigned long long, __builtin_popcountll(x))
WG_UNARY(int, __clz, int, x ? __builtin_clz(static_cast<unsigned>(x)) : 32)
WG_UNARY(int, __clzll, long long, x ? __builtin_clzll(static_cast<unsigned long long>(x)) : 64)
WG_UNARY(int, __ffs, int, __builtin_ffs(x))
WG_UNARY(int, __ffsll, long long, __builtin_ffsll(x))
WG_BINARY(int, __mulhi, int64_t{x} * y >> 32)
WG_BINARY(unsigned, __umulhi, uint64_t{x} * y >> 32)
WG_BINARY(long long, __mul64hi, static_cast<__int128_t>(x) * y >> 64)
WG_BINARY(unsigned long long, __umul64hi, static_cast<__uint128_t>(x) * y >> 64)
WG_BINARY(int, __mul24,
          int64_t{(x & 0x7FFFFF) - (x & 0x800000)} * ((y & 0x7FFFFF) - (y & 0x800000)))
WG_BINARY(unsigned, __umul24, (x & 0xFFFFFF) * (y & 0xFFFFFF))
WG_BINARY(int, __hadd, (int64_t{x} + y) >> 1)
WG_BINARY(int, __rhadd, (int64_t{x} + y + 1) >> 1)
WG_BINARY(unsigned, __uhadd, (uint64_t{x} + y) >> 1)
WG_BINARY(unsigned, __urhadd, (uint64_t{x} + y + 1) >> 1)
WG_TERNARY(unsigned, __sad, int, llabs(int64_t{x} - y) + z)
WG_TERNARY(unsigned, __usad, unsigned, max(x, y) - min(x, y) + z)
WG_TERNARY(unsigned, __funnelshift_l, unsigned, (uint64_t{y} << 32 | x) << z % 32 >> 32)
WG_TERNARY(unsigned, __funnelshift_lc, unsigned, (uint64_t{y} << 32 | x) << min(z, 32) >> 32)
WG_TERNARY(unsigned, __funnelshift_r, unsigned, (uint64_t{y} << 32 | x) >> z % 32)
WG_TERNARY(unsigned, __funnelshift_rc, unsigned, (uint64_t{y} << 32 | x) >> min(z, 32))

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors)
{
    const uint64_t bytes = uint64_t{high} << 32 | low;
    unsigned chosen = 0;
    for (int i = 0; i < 4; ++i)
        chosen |= static_cast<unsigned>(bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
    return chosen;
}

template <class To, class From>
To wg_same_bits(From from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

WG_UNARY(int, __float_as_int, float, wg_same_bits<int>(x))
WG_UNARY(unsigned, __float_as_uint, float, wg_same_bits<unsigned>(x))
WG_UNARY(float, __int_as_float, int, wg_same_bits<float>(x))
WG_UNARY(float, __uint_as_float, unsigned, wg_same_bits<float>(x))
WG_UNARY(long long, __double_as_longlong, double, wg_same_bits<long long>(x))
WG_UNARY(double, __longlong_as_double, long long, wg_same_bits<double>(x))
WG_UNARY(float, __int2float_rn, int, x)
WG_UNARY(float, __uint2float_rn, unsigned, x)
WG_UNARY(float, __double2float_rn, double, x)

/* A GPU clamps what does not fit, where a C++ cast is undefined. */
template <class T>
T wg_clamped(double whole)
{
    using limits = std::numeric_limits<T>;
    return std::isnan(whole) ? 0 : static_cast<T>(fmax(limits::min(), fmin(whole, limits::max())));
}

#define WG_ROUNDINGS(T, name)                                                                      \
    WG_UNARY(T, name##_rn, float, wg_clamped<T>(rintf(x)))                                         \
    WG_UNARY(T, name##_rz, float, wg_clamped<T>(truncf(x)))                                        \
    WG_UNARY(T, name##_ru, float, wg_clamped<T>(ceilf(x)))                                         \
    WG_UNARY(T, name##_rd, float, wg_clamped<T>(floorf(x)))
WG_ROUNDINGS(int, __float2int)
WG_ROUNDINGS(unsigned, __float2uint)
#undef WG_ROUNDINGS

/* Keeps the compiler from fusing a product with a sum. */
template <class T>
T wg_rounded(T value)
{
    const volatile T stored = value;
    return stored;
}

#define WG_ARITHMETIC(T, prefix)                                                                   \
    WG_BINARY(T, prefix##add_rn, wg_rounded(x) + wg_rounded(y))                                    \
    WG_BINARY(T, prefix##sub_rn, wg_rounded(x) - wg_rounded(y))                                    \
    WG_BINARY(T, prefix##mul_rn, wg_rounded((x) * (y)))                                            \
    WG_BINARY(T, prefix##div_rn, x / y)                                                            \
    WG_UNARY(T, prefix##rcp_rn, T, 1 / x)                                                          \
    WG_UNARY(T, prefix##sqrt_rn, T, std::sqrt(x))
WG_ARITHMETIC(float, __f)
WG_ARITHMETIC(double, __d)
#undef WG_ARITHMETIC

WG_TERNARY(float, __fmaf_rn, float, fmaf(x, y, z))
WG_TERNARY(double, __fma_rn, double, fma(x, y, z))
WG_BINARY(float, __fdividef, x / y)
WG_BINARY(float, fdividef, x / y)
WG_UNARY(float, __saturatef, float, fminf(fmaxf(x, 0), 1))
WG_UNARY(float, __frsqrt_rn, float, 1 / sqrt(double{x}))

/* Templates, which give way where a newer C library has these itself. */
template <class = void>
WG_UNARY(float, rsqrtf, float, __frsqrt_rn(x))
template <class = void>
WG_UNARY(double, rsqrt, double, 1 / sqrt(x))

#undef WG_TERNARY
#undef WG_BINARY
#undef WG_UNARY

/* Macros, since glibc declares these names for its own use. */
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

/* Hints for caches change nothing here. */
template <class T>
T __ldg(const T *address)
{
    return *address;
}
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#endif
