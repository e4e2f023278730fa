/* The search for the best variants, of one target and of all. */
#ifndef WG_SEARCH_H
#define WG_SEARCH_H

#include "running/launcher.h"
#include "tuning/search_store.h"

typedef struct wg_search_options {
    wg_suite_query query;
    bool is_brute_force;
    double budget;    /* in seconds; it may be infinite */
    double threshold; /* the least gain that is confirmed */
    double timeout;   /* of a trial; 0 derives it from base's time */
    const char *work; /* the folder of what is compiled */
    uint64_t jobs;    /* how many variants compile at once */
    wg_sharding sharding;
} wg_search_options;

/* Within `share` seconds; only the finals may go on until `deadline`. `device` is an ordinal, or
 * NULL. False if it was not even begun. */
bool wg_search_target(wg_database *db, const wg_target *target, const wg_search_options *options,
                      const char *device, double share, double deadline);

/* All, by schedule.c. The caller must not have the store open, which a fork would damage.
 * Slurm's tasks are `warpgauge tune` with these arguments, and a store of their own. */
bool wg_search_in_shards(wg_targets targets, const wg_search_options *options, const char *store,
                         wg_texts task_arguments, wg_status *status);
const char *wg_store_of_task(wg_pool *pool, const char *folder, uint64_t shard);

/* Compiles all variants of a source, without a GPU. Returns how many compile. */
uint64_t wg_precompile(const wg_space *space, uint64_t jobs, wg_status *status);

#endif
