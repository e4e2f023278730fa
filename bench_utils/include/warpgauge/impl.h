/* One implementation of an algorithm: ours, the vendor's, a tuning variant or a user's own. */
#ifndef WARPGAUGE_IMPL_H
#define WARPGAUGE_IMPL_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What one launch gets. */
typedef struct wg_call {
    const void *args;   /* the algorithm's own struct, such as wg_search_args */
    const void *policy; /* that of the wg_impl being called */
    void *scratch;      /* the caller's, aligned to 256 bytes; it may hold anything */
    uint64_t scratch_bytes;
    wg_stream stream;
} wg_call;

/* For a launch to return where it cannot serve its arguments. The row is then skipped. */
#define WG_UNSUPPORTED(reason) ("unsupported: " reason)

typedef struct wg_impl {
    const char *name;   /* the value on the `impl` axis; NULL ends a table */
    const char *label;  /* what really runs, for reports */
    wg_type type;       /* the element type served; WG_NO_TYPE serves them all */
    const void *policy; /* plain data that only this implementation reads */
    /* Reads `args` and `policy`, never the buffers. NULL means no scratch. */
    uint64_t (*scratch_bytes)(const wg_call *call);
    /* Only enqueues: it neither allocates nor waits for the device. */
    wg_error (*launch)(const wg_call *call);
    /* A baseline that solves a larger problem, so that beating it earns no speed-up. */
    bool is_stand_in;
} wg_impl;

/* Tables come from functions because hipcc would emit a global one for the device too. */
typedef const wg_impl *(*wg_impl_table)(void);

/* The first row with this name that serves `type`, or NULL. */
const wg_impl *wg_find_impl(const wg_impl *table, const char *name, wg_type type);

#ifdef __cplusplus
}
#endif
#endif
