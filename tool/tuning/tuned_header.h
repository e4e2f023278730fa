/* configs/tuned/ARCH.h: a line for each tuned value, which kernels/policies.c includes. */
#ifndef WG_TUNED_HEADER_H
#define WG_TUNED_HEADER_H

#include "base/json.h"

/* Writes the confirmed variants of wg_standings into each architecture's header, or into `path`
 * unless that is NULL. The header's other lines stay. */
bool wg_apply_gains(const json_t *searches, double threshold, const char *path, wg_status *status);

/* Before a search: that `path` is a tuned header or none yet, or else that there is a tree. */
bool wg_check_header_path(const char *path, wg_status *status);

#endif
