/* Times one implementation on one case, a round at a time. Errors go to the case. */
#ifndef WG_SAMPLER_H
#define WG_SAMPLER_H

#include "check/verify.h"
#include "session.h"

/* The samples of one repetition. */
typedef struct wg_series {
    double *samples;
    uint64_t count;
    double gpu_seconds;
    double host_seconds; /* from enqueueing to completion; of one launch in each batch */
    double wall_seconds; /* everything that counts against --max_time */
    uint64_t next_estimate_at;
    uint64_t scratch_bytes;
    uint32_t marks;
    const char *stop_reason; /* NULL until it has stopped and passed its last check */
} wg_series;

typedef struct wg_sampler {
    const wg_session *session;
    wg_case *c;
    const wg_impl *impl;
    const char *name; /* of its row */
    bool is_floor;
    bool holds_stream;
    wg_buffer scratch;
    wg_error profile_warning; /* what the marks of --profile lacked */
    wg_launch_mode launch;
    uint32_t batch_launches;
    void *graphs[WG_MAX_DATA_SETS]; /* of each set, once it is captured */
    uint32_t next_set;
    uint32_t launched_sets; /* a bit for each that was launched since the outputs were poisoned */
    wg_first_outputs first_outputs[WG_MAX_DATA_SETS];
} wg_sampler;

/* Launches once, checks, and warms up. */
bool wg_begin_series(wg_sampler *sampler, wg_series *series);

/* Takes a few samples. After the last of the series, checks again and sets `stop_reason`. */
bool wg_sample_round(wg_pool *pool, wg_sampler *sampler, wg_series *series);

/* Launches and checks once more, with the scratch as earlier launches have left it. */
bool wg_check_on_used_scratch(wg_sampler *sampler);

/* Whenever the case's buffers go. They are captured again when they are needed. */
void wg_free_graphs(wg_sampler *sampler);

/* The steps of those, for whoever looks inside a row. `wg_launch_first` provides the scratch, and
 * waits for its launch. `wg_time_launch` is a sample without the reset before it.
 * `wg_launch_first` and `wg_enqueue_launch` never use a graph. */
bool wg_launch_first(wg_sampler *sampler);
bool wg_reset_case(wg_case *c);
bool wg_time_launch(wg_sampler *sampler, double *gpu_seconds, double *host_seconds);
bool wg_enqueue_launch(const wg_sampler *sampler);

#endif
