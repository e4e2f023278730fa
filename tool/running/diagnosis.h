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

/* Empty, with an error, if the program cannot be asked. */
wg_texts wg_subalgos_of(wg_pool *pool, const char *program, wg_status *status);

/* One checked launch of each of the subalgo's default cases. */
json_t *wg_try_subalgo(wg_pool *pool, const wg_diagnosis_settings *settings, const char *program,
                       const char *subalgo);

#endif
