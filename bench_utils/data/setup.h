/* The life of a case: calling the benchmark's `setup`, and freeing what it made. The case's status
 * tells how each step went. */
#ifndef WG_SETUP_H
#define WG_SETUP_H

#include "case.h"

/* Runs `setup` without a device, for its sizes and errors. */
wg_case wg_size_case(const wg_case_spec *spec);

void wg_open_case(wg_case *c);
/* The same with several sets of data, each from another seed and at other addresses. */
void wg_open_rotating_case(wg_case *c, uint64_t cache_bytes);
/* 1 unless the case rotates. */
uint32_t wg_count_sets(const wg_case *c);
/* All that reads the case's arguments or buffers then gets this set's. */
void wg_use_set(wg_case *c, uint32_t index);
/* Runs `setup` again, so that other data lies at the current set's addresses. */
void wg_refill_case(wg_case *c, uint64_t seed);
void wg_close_case(wg_case *c);

#endif
