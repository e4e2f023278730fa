/* The values of float and string axes. Each fits the 64 bits that any axis's value has. */
#ifndef WG_FREE_VALUES_H
#define WG_FREE_VALUES_H

#include "pool.h"
#include "status.h"

typedef union wg_free_value {
    uint64_t bits;
    double number;
    const char *text;
} wg_free_value;

typedef struct wg_float_range {
    double low;
    double step;
    uint64_t count;
} wg_float_range;

/* One number, or lo:hi:step with both ends included. It cuts the text up. */
bool wg_parse_float_range(char *text, wg_float_range *range, wg_status *status);
/* Rounded to the digits that reports keep, so that a row's name says exactly what ran. */
double wg_float_at(wg_float_range range, uint64_t index);
/* Spells it as `warpgauge` spells a number that it has read from JSON. */
void wg_write_float(char *text, size_t bytes, double number);

/* Whether the text can stand in a row's name, in every style. */
bool wg_check_axis_string(const char *text, wg_status *status);

#endif
