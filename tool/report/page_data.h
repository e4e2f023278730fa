/* What the report's scripts draw. It is private to the page, and no interface. */
#ifndef WG_PAGE_DATA_H
#define WG_PAGE_DATA_H

#include "history/database.h"

/* The `timelines` and the tuning `searches`. A new reference, or NULL. */
json_t *wg_page_data(wg_database *db, double threshold, int64_t baseline);

#endif
