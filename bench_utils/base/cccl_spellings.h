/* How nvbench and CCCL's search.py spell axes and benchmarks. docs/migrating.md has the tables. */
#ifndef WG_CCCL_SPELLINGS_H
#define WG_CCCL_SPELLINGS_H

#include "texts.h"

/* Turns an axis such as Elements{io}[pow2]=[16:28:4] into our name and list. Others stay as they
 * are. */
bool wg_respell_axis(wg_pool *pool, const char **name, const char **values, wg_status *status);

/* Whether a regular expression is written as those for search.py are, which match from the start of
 * a name such as cub.bench.reduce.sum. */
bool wg_is_cccl_pattern(const char *pattern);

/* The benchmark of CCCL's that does what a row does, by the row's human name; or NULL. */
const char *wg_cccl_benchmark_of(const char *row_name);

#endif
