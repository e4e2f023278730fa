/* Tries the shipped benchmarks on this machine, and says in JSON what happened. docs/doctor.md has
 * the keys. Each trial is a process of its own, since a fault on an AMD GPU aborts the process. */
#ifndef WG_DIAGNOSIS_H
#define WG_DIAGNOSIS_H

#include "base/json.h"

typedef struct wg_diagnosis_settings {
    const char *device;   /* an ordinal, or NULL */
    const char *elements; /* values of that axis; NULL for those that suit the device */
    double timeout;       /* of each row */
} wg_diagnosis_settings;

/* The pool holds the results. A trial that did not come to its end has an "error". */

/* The device's "context", and what shows of its timer when a trivial kernel is timed. */
json_t *wg_try_timer(wg_pool *pool, const wg_diagnosis_settings *settings);

/* The values that an axis allows. Empty, with an error, if the program cannot be asked. */
wg_texts wg_choices_of(wg_pool *pool, const char *program, const char *axis, wg_status *status);

/* One checked launch of each case that these --axis options leave. */
json_t *wg_try_cases(wg_pool *pool, const wg_diagnosis_settings *settings, const char *program,
                     wg_texts axes);

#endif
