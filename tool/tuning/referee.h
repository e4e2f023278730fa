/* A benchmark that is kept running, and races one module at a time against base. After a crash, a
 * hang or a wrong result it is started afresh. */
#ifndef WG_REFEREE_H
#define WG_REFEREE_H

#include "tuning/variant.h"

typedef struct wg_referee {
    wg_pool *pool;
    json_t *command;
    double timeout;  /* of one trial */
    double deadline; /* on the monotonic clock; a trial that it cuts short decides nothing */
    wg_status *status;
    wg_child benchmark;
    bool is_running;
    json_t *context; /* of its first report */
    double seconds_to_start;
} wg_referee;

typedef struct wg_trial {
    wg_fate fate; /* WG_TIMED, WG_UNDECIDED or a failure */
    const char *message;
    double speedup;          /* base's median over the variant's */
    const char *base_policy; /* as wg_policy_text */
} wg_trial;

wg_referee wg_referee_for(wg_pool *pool, const json_t *command, const char *device,
                          wg_status *status);

wg_trial wg_try(wg_pool *pool, wg_referee *referee, const char *row, const char *module);

void wg_dismiss_referee(wg_referee *referee);

#endif
