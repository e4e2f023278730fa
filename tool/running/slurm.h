/* Shards as a Slurm job array. The nodes must see the build and the workspace under the
 * same paths. */
#ifndef WG_SLURM_H
#define WG_SLURM_H

#include "base/child.h"
#include "base/settings.h"

typedef struct wg_array_order {
    const char *stem;   /* of the script's and the logs' paths; the tasks run in its folder */
    const char *script; /* it gets this program's path, then the arguments */
    json_t *arguments;
    const char *tasks;       /* as for --array */
    json_t *benchmark;       /* the path of one, to learn whether it needs a GPU */
    const wg_texts *options; /* the user's, for sbatch */
} wg_array_order;

typedef struct wg_job_array {
    wg_pool *pool;
    wg_child sbatch;      /* it ends when the last task does */
    const char *id;       /* NULL until Slurm has taken the job */
    const char *cluster;  /* scancel's option for it, or NULL */
    bool has_failed_task; /* once sbatch has ended by itself */
} wg_job_array;

bool wg_submit_array(wg_pool *pool, wg_job_array *array, const wg_array_order *order,
                     wg_status *status);

/* Waits a moment for it to end. */
bool wg_is_array_running(wg_job_array *array, double seconds);

/* Fails if the job was never taken. */
bool wg_end_array(wg_job_array *array, bool cancels, wg_status *status);

#endif
