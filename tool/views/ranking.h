/* Tuning as text: what can be searched, and what was found. */
#ifndef WG_RANKING_H
#define WG_RANKING_H

#include "tuning/targets.h"

void wg_list_targets(FILE *file, const wg_targets *targets);

/* `searches` are wg_standings. */
void wg_write_ranking(FILE *file, const json_t *searches);

#endif
