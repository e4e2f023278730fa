/* Has a round's shards worked, here or by Slurm, and shows their progress. */
#ifndef WG_DISPATCH_H
#define WG_DISPATCH_H

#include "running/round.h"

/* Returns when all workers have ended, even if they left rows undone. On SIGINT, SIGTERM or SIGHUP
 * it stops them and dies of that signal. */
bool wg_dispatch(wg_round *round, const wg_settings *settings, wg_status *status);

#endif
