/* Element types, errors, streams and segments, which all other headers use. */
#ifndef WARPGAUGE_TYPES_H
#define WARPGAUGE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL on success, else a static message. */
typedef const char *wg_error;

/* The back end's own stream handle, such as a cudaStream_t. */
typedef void *wg_stream;

typedef enum wg_type {
    WG_NO_TYPE,
    WG_INT8,
    WG_INT16,
    WG_INT32,
    WG_INT64,
    WG_UINT8,
    WG_UINT16,
    WG_UINT32,
    WG_UINT64,
    WG_FLOAT,
    WG_DOUBLE,
    /* Stored as uint16_t bits. Only the sorts and top-k take these two. */
    WG_HALF,
    WG_BFLOAT16,
    /* Two 64-bit halves, the low one first, aligned to 16 bytes. */
    WG_INT128,
    WG_UINT128
} wg_type;

/* Expands X(wg_type, C type) for each element type that C has. */
#define WG_FOR_EACH_TYPE(X)                                                                        \
    X(WG_INT8, int8_t)                                                                             \
    X(WG_INT16, int16_t)                                                                           \
    X(WG_INT32, int32_t)                                                                           \
    X(WG_INT64, int64_t)                                                                           \
    X(WG_UINT8, uint8_t)                                                                           \
    X(WG_UINT16, uint16_t)                                                                         \
    X(WG_UINT32, uint32_t)                                                                         \
    X(WG_UINT64, uint64_t)                                                                         \
    X(WG_FLOAT, float)                                                                             \
    X(WG_DOUBLE, double)

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 wg_int128;
__extension__ typedef unsigned __int128 wg_uint128;

/* The same for the 128-bit integers, which are an extension of C. */
#define WG_FOR_EACH_128_BIT_TYPE(X) X(WG_INT128, wg_int128) X(WG_UINT128, wg_uint128)
#endif

/* One value of an element type. Set the member of that type. Of a 128-bit integer, u64 is the low
 * half, and the struct that has the scalar has another field for the high half. */
typedef union wg_scalar {
    uint64_t u64; /* first, so that {0} clears all members */
    uint32_t u32;
    uint16_t u16;
    uint8_t u8;
    int64_t i64;
    int32_t i32;
    int16_t i16;
    int8_t i8;
    double f64;
    float f32;
} wg_scalar;

static inline bool wg_is_16_bit_float(wg_type type)
{
    return type == WG_HALF || type == WG_BFLOAT16;
}

static inline bool wg_is_128_bit(wg_type type)
{
    return type == WG_INT128 || type == WG_UINT128;
}

/* Of any width. */
static inline bool wg_is_float(wg_type type)
{
    return type >= WG_FLOAT && type <= WG_BFLOAT16;
}

static inline bool wg_is_unsigned(wg_type type)
{
    return (type >= WG_UINT8 && type <= WG_UINT64) || type == WG_UINT128;
}

/* 0 for WG_NO_TYPE, and for a value that is no wg_type. */
uint64_t wg_type_size(wg_type type);

/* The C spelling, such as "int32_t"; "unknown" for a value that is no wg_type. */
const char *wg_type_name(wg_type type);

/* The type of a position among `count` elements: 32-bit below 2^32, 64-bit from there. */
wg_type wg_position_type(uint64_t count);

/* Consecutive parts of an array, any of which may be empty. Segment i is from offsets[i] up to
 * offsets[i + 1]. The offsets have the wg_position_type of the array's length. */
typedef struct wg_segments {
    const void *offsets; /* count + 1 positions in the array, ascending from 0 to its length */
    uint64_t count;
} wg_segments;

/* One case of a benchmark, which a checker reports to. warpgauge/bench.h has its functions. */
typedef struct wg_case wg_case;

#ifdef __cplusplus
}
#endif
#endif
