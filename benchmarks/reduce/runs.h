#ifndef WG_REDUCE_RUNS_H
#define WG_REDUCE_RUNS_H

#include <warpgauge/reduce.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number of runs, as the checker counts them. While `setup` only adds up sizes, it is the
 * number of keys. */
uint64_t wg_count_runs(wg_case *c, const wg_reduce_by_key_args *args);

#ifdef __cplusplus
}
#endif
#endif
