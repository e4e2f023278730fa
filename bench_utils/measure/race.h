/* A race measures all rows of one case. They take turns in short rounds, on the same data. */
#ifndef WG_RACE_H
#define WG_RACE_H

#include "plan/case_rows.h"
#include "sampler.h"

typedef struct wg_entrant {
    const wg_planned_row *row;
    wg_sampler sampler;
    wg_status status; /* why it left the race, if it did */
    wg_series *repetitions;
    wg_counters *counters; /* of each repetition */
} wg_entrant;

typedef struct wg_race {
    const wg_session *session;
    const wg_planned_case *planned;
    wg_entrant *entrants; /* one for each planned row */
    uint64_t items;       /* of one launch */
    uint64_t bytes;
    bool is_unchecked;
    wg_error temperature_warning;
} wg_race;

/* Whenever it is opened, it has the same data. */
wg_case wg_unopened_case(const wg_session *session, const wg_planned_case *planned);

/* `c` is zeroed, or the case of the race before, whose data serves again if it is the same case.
 * The caller closes it. After an error that ends the run, the race holds what had finished. */
wg_race wg_run_race(wg_pool *pool, const wg_session *session, const wg_planned_case *planned,
                    wg_case *c, wg_status *status);

#endif
