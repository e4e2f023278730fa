/* What makes two rows the same row, and what it is called. */
#ifndef WG_IDENTITY_H
#define WG_IDENTITY_H

#include "base/json.h"

/* `row` has a report's `algo`, `axes` and `impl`, or else only a name. Databases hold the keys. */
const char *wg_row_key(wg_pool *pool, const json_t *row);

typedef struct wg_row_size {
    double elements;   /* or those of a batch; 0 without such axes */
    double item_bytes; /* of the `input_type`; 4 without one */
} wg_row_size;

wg_row_size wg_size_of_row(const char *key);

/* In the human style, without /manual_time. */
const char *wg_row_name(wg_pool *pool, const json_t *row);

/* The `name`, `algo`, `axes` and `impl` of a line that --benchmark_list_tests printed in the json
 * style. A new reference, or NULL if it is no such line. */
json_t *wg_listed_row(const char *line);

#endif
