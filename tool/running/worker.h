/* Does one shard's tasks, so that a crash or a hang costs one case. */
#ifndef WG_WORKER_H
#define WG_WORKER_H

#include "running/round.h"

/* Skips what the journal already has. `device` is an ordinal, or NULL. */
bool wg_work_shard(const char *stem, uint32_t shard, const char *device, wg_status *status);

#endif
