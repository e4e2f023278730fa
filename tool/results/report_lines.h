/* A benchmark's JSON as it arrives: the context and each row are one line, written once known. */
#ifndef WG_REPORT_LINES_H
#define WG_REPORT_LINES_H

#include "base/child.h"

/* A new reference, or NULL. */
json_t *wg_object_in(const char *line);

/* For a child's `is_whole`: a row's line ends only when the next comes, which may be never. */
bool wg_has_object(const char *line);

/* False, with an error, if the benchmark was stopped from outside or ended before its context. */
bool wg_is_fault_of_case(const wg_ending *ending, bool has_started, wg_status *status);

const char *wg_why_no_result(wg_pool *pool, const wg_ending *ending, bool is_late, double timeout);

#endif
