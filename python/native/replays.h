/* A loop calls a function again and again, and a caching allocator then hands it the same
 * addresses. Such a job is recorded as a graph, so that one launch replaces all of its kernels'.
 *
 * Only one thread at a time may be in these functions. */
#ifndef WG_PYTHON_REPLAYS_H
#define WG_PYTHON_REPLAYS_H

#include "operations.h"

/* Enqueues the job's work on the current device, which must be the job's. */
wg_error wg_launch_or_replay(const wg_job *job, wg_stream stream);

/* The harness pauses replays, so that every sample times the same launches. */
void wg_pause_replays(bool is_paused);

/* How many calls have been replays. */
uint64_t wg_replay_count(void);

#endif
