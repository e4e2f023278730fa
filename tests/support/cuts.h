/* Random ways to cut an array into segments. */
#ifndef WG_TEST_CUTS_H
#define WG_TEST_CUTS_H

#include "keys.h"

/* Offsets from 0 to `count`, of at most about `most` segments. Their lengths are equal, or mixed
 * over all scales with empty ones among them. */
keys random_offsets(uint64_t count, uint64_t most);

/* A view of one segment. */
keys segment_of(keys array, keys offsets, uint64_t segment);

#endif
