/* The numbers below a size in a seeded random order, each once, in constant memory. */
#ifndef WG_WALK_H
#define WG_WALK_H

#include <stdint.h>

/* `step` is below `size`. */
uint64_t wg_walk(uint64_t size, uint64_t seed, uint64_t step);

uint64_t wg_scramble(uint64_t word);

#endif
