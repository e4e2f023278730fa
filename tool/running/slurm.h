/* A round's shards as a Slurm job array. The nodes must see the build and the workspace under the
 * same paths. */
#ifndef WG_SLURM_H
#define WG_SLURM_H

#include "base/child.h"
#include "running/round.h"

typedef struct wg_job_array {
    wg_child sbatch;     /* it ends when the last task does */
    const char *id;      /* NULL until Slurm has taken the job */
    const char *cluster; /* scancel's option for it, or NULL */
} wg_job_array;

/* Submits the shards that have rows left. `options` are further arguments for sbatch. */
bool wg_submit_array(wg_job_array *array, const wg_round *round, const wg_texts *options,
                     wg_status *status);

/* Waits a moment for it to end. */
bool wg_is_array_running(wg_job_array *array, const wg_round *round, double seconds);

/* Fails if the job was never taken. */
bool wg_end_array(wg_job_array *array, const wg_round *round, bool cancels, wg_status *status);

#endif
