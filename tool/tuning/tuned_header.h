/* configs/tuned/ARCH.h: a line for each tuned value, which kernels/policies.c includes. */
#ifndef WG_TUNED_HEADER_H
#define WG_TUNED_HEADER_H

#include "base/json.h"

/* Writes the confirmed variants of wg_standings into each architecture's header, or into `path`
 * unless that is NULL. The header's other lines stay. */
bool wg_apply_gains(const json_t *searches, const char *path, wg_status *status);

#endif
