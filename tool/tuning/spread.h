/* One search on several GPUs: a machine's own, or Slurm's. */
#ifndef WG_SPREAD_H
#define WG_SPREAD_H

#include "history/database.h"
#include "tuning/targets.h"

/* A process for each device. They share the store, which the caller must not have open. */
bool wg_search_on_devices(const wg_targets *targets, const wg_settings *settings,
                          wg_status *status);

/* A task for each shard. Each starts from a copy of the store's searches, and is merged back. */
bool wg_search_on_slurm(wg_database *db, const wg_targets *targets, const wg_settings *settings);

#endif
