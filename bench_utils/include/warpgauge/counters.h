/* A benchmark's own figures, which stand beside the times in every report. See docs/output.md. */
#ifndef WARPGAUGE_COUNTERS_H
#define WARPGAUGE_COUNTERS_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WG_MAX_COUNTERS = 16, WG_COUNTER_NAME_BYTES = 48 };

/* What `warpgauge compare --metric` takes for an improvement. */
typedef enum wg_direction { WG_NO_DIRECTION, WG_HIGHER_IS_BETTER, WG_LOWER_IS_BETTER } wg_direction;

/* As a reporter gets it. */
typedef struct wg_counter {
    char name[WG_COUNTER_NAME_BYTES];
    double value; /* NaN if it is unknown */
    wg_direction direction;
    bool is_rate;
} wg_counter;

/* `setup` names each counter, if need be with the value NaN. `check` may then set it again, for the
 * row that it is checking. A name starts with a letter, and has letters, digits and _ / . % - */
void wg_set_counter(wg_case *c, const char *name, double value, wg_direction direction);

/* A counter such as "FLOP/s": the amount of one launch, reported over the mean GPU time. */
void wg_set_rate(wg_case *c, const char *name, double amount);

#ifdef __cplusplus
}
#endif
#endif
