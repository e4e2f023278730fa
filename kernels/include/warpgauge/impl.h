/* How to call an algorithm. Each implementation of it (ours, the vendor's, a tuning variant or a
 * user's own) is a wg_impl, also called a row. For each algorithm X, wg_X_native and wg_X_vendor
 * return tables of rows for wg_find_impl, and those rows take a wg_X_args. wg_X_check is a
 * benchmark's `check` for the same struct, and needs the harness.
 *
 * Buffers are device memory and need only their type's alignment. Inputs are never modified, and
 * outputs must not overlap them. The library's rows refuse bad arguments or scratch with an error,
 * and then write nothing. A `type` that is left at WG_NO_TYPE is the row's, if it has one.
 *
 * Threads: the rows keep no state, so any host thread may call them at any time. A call uses the
 * thread's current device, which must own the stream and the buffers.
 * Streams: calls that can run at the same time need separate scratch and outputs.
 * Graphs: a native launch can be captured, and replayed on new contents of the same buffers and
 * scratch. Before ROCm 7, a launch that is cooperative then returns WG_UNSUPPORTED.
 *
 * See docs/library.md. */
#ifndef WARPGAUGE_IMPL_H
#define WARPGAUGE_IMPL_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What one launch gets. */
typedef struct wg_call {
    const void *args;   /* the algorithm's own struct, such as wg_search_args */
    const void *policy; /* the row's own; the library's rows take NULL for that too */
    void *scratch;      /* the caller's, aligned to 256 bytes; it may hold anything */
    uint64_t scratch_bytes;
    wg_stream stream;
} wg_call;

/* The error for valid arguments that an implementation cannot serve. A benchmark then skips the row
 * instead of failing. */
#define WG_UNSUPPORTED(reason) ("unsupported: " reason)

/* Marks a field that was added later. A C++17 initializer cannot name its fields, and draws a
 * warning if it leaves out one that has no default. In C++11 a default would forbid such
 * initializers. */
#if defined(__cplusplus) && __cplusplus >= 201402L
#define WG_MAY_BE_LEFT_OUT = {}
#else
#define WG_MAY_BE_LEFT_OUT
#endif

/* The part that an implementation plays when several are timed on the same data. */
typedef enum wg_role {
    WG_ROLE_BY_NAME,  /* a baseline if its name is "vendor", else native */
    WG_ROLE_NATIVE,   /* what the benchmark is about */
    WG_ROLE_BASELINE, /* what native rows are compared with */
    WG_ROLE_FLOOR     /* only moves the same bytes, so it has no result to check */
} wg_role;

typedef struct wg_impl {
    const char *name;   /* the value on the `impl` axis; NULL ends a table */
    const char *label;  /* what really runs, for reports */
    wg_type type;       /* the element type served; WG_NO_TYPE serves them all */
    const void *policy; /* its tuning parameters, as plain data, or NULL */
    /* How much scratch the launch needs. It reads `args` and `policy`, but no buffer, and the
     * buffers' pointers may be NULL. A row without this function needs no scratch. */
    uint64_t (*scratch_bytes)(const wg_call *call);
    /* Enqueues the work on the call's stream. It neither allocates nor waits for the device. */
    wg_error (*launch)(const wg_call *call);
    /* True for a baseline that solves a larger problem, such as a whole sort for top-k. No speed-up
     * is reported against it. */
    bool is_stand_in;
    wg_role role;
    bool is_opt_in; /* runs only when the `impl` axis names it, or is `all` */
} wg_impl;

/* A table is returned by a function, because hipcc would compile a global one for the device too,
 * and then fail to link it. */
typedef const wg_impl *(*wg_impl_table)(void);

/* The first row with this name that serves `type`, or NULL. */
const wg_impl *wg_find_impl(const wg_impl *table, const char *name, wg_type type);

/* Each algorithm X has a function wg_X_args_error, which says what is wrong with a wg_X_args, or
 * returns NULL. The rest of this file serves those functions. */

/* A missing buffer is reported last and in this form, so that scratch_bytes can ignore it. */
#define WG_NULL_BUFFER(fields) ("NULL buffer: " fields)
bool wg_is_null_buffer_error(wg_error error);

/* More elements than any device holds, but few enough that a size in bytes cannot overflow. */
#define WG_COUNT_LIMIT (UINT64_C(1) << 56)

/* Whether the enum at `field` is from `first` to `last`. It takes the address because C++ may not
 * read an enum whose value is out of range. */
bool wg_enum_in(const void *field, uint32_t first, uint32_t last);

/* Whether *field is an integer type, of 8 to 128 bits. */
static inline bool wg_names_integer_type(const wg_type *field)
{
    return wg_enum_in(field, WG_INT8, WG_UINT64) || wg_enum_in(field, WG_INT128, WG_UINT128);
}

/* Whether it is that, WG_FLOAT or WG_DOUBLE. */
static inline bool wg_names_arithmetic_type(const wg_type *field)
{
    return wg_names_integer_type(field) || wg_enum_in(field, WG_FLOAT, WG_DOUBLE);
}

#ifdef __cplusplus
}
#endif
#endif
