/* Axes that take their values in step. An axis that is zipped with none is a zip of one. */
#ifndef WG_ZIP_H
#define WG_ZIP_H

#include "cli/axes.h"

typedef struct wg_zip {
    const wg_axes *axes;
    uint32_t members; /* a bit for each axis */
    size_t length;
} wg_zip;

/* The zip of the axis at `index`, among the axes that have a bit in `in_use`. */
bool wg_find_zip(const wg_axes *axes, uint32_t index, uint32_t in_use, wg_zip *zip,
                 wg_status *status);

/* Sets the members' `values` to those at `step`. False if an earlier step had the same. */
bool wg_take_step(const wg_zip *zip, size_t step, uint64_t *values);

#endif
