/* nvbench's JSON, translated into Google Benchmark's. */
#ifndef WG_NVBENCH_H
#define WG_NVBENCH_H

#include "base/json.h"

bool wg_is_nvbench(const json_t *document);

/* Held by the pool; NULL on failure. */
json_t *wg_translate_nvbench(wg_pool *pool, const json_t *document, wg_status *status);

#endif
