/* Tuning as text or JSON: what can be searched, and what was found. */
#ifndef WG_VIEWS_RANKING_H
#define WG_VIEWS_RANKING_H

#include "tuning/search_store.h"

void wg_list_target(FILE *file, const wg_target *target, bool with_ranges);
void wg_write_ranking(FILE *file, wg_stored_searches ranking, size_t top, bool as_json);

/* A new array of the searches; docs/tuning.md has the keys. With `sample`, about that many variants
 * stand for all in the charts: their score, whether dropped, and their values. */
json_t *wg_ranking_fields(wg_stored_searches ranking, size_t top, size_t sample);

#endif
