/* What the functions of warpgauge/primitives.h share. Each algorithm has its own in a file of their
 * own, so that a program links only the kernels that it calls. */
#ifndef WG_PRIMITIVE_H
#define WG_PRIMITIVE_H

#include <warpgauge/primitives.h>

#define WG_OTHER_MODE "mode is not the one that the function's name gives"

typedef struct wg_primitive {
    wg_impl_table native;
    const void *args;
    wg_type type;
    wg_error args_error;
} wg_primitive;

wg_error wg_run_primitive(wg_primitive primitive, void *scratch, size_t *scratch_bytes,
                          wg_stream stream);

#endif
