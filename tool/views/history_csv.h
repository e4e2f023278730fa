/* A history's times as CSV: a line for each, and a column for each axis. */
#ifndef WG_HISTORY_CSV_H
#define WG_HISTORY_CSV_H

#include "history/timeline.h"

/* Adds the axes of the timeline's rows that `axes` lacks. */
void wg_gather_axes(wg_pool *pool, wg_texts *axes, const wg_timeline *timeline);

void wg_write_csv_heading(FILE *file, wg_texts axes, bool has_values);
void wg_write_csv_times(FILE *file, const wg_timeline *timeline, wg_texts axes);

/* The first keys of such a line, which `history --format=json` has too. A new reference. */
json_t *wg_time_fields(const wg_timeline *timeline, const wg_row_history *row,
                       const wg_result_entry *result);

extern const char *const wg_state_names[WG_BROKEN + 1];

#endif
