/* The checks that every benchmark gets, whatever it computes. */
#ifndef WG_VERIFY_H
#define WG_VERIFY_H

#include "data/case.h"

/* Takes a digest of each input, for wg_verify to compare with. */
void wg_seal_inputs(wg_case *c);

/* Fills the outputs with `byte`, so that what a kernel leaves unwritten is wrong. */
bool wg_poison_outputs(wg_case *c, uint8_t byte);

/* The guard bytes, the inputs' digests, and then the benchmark's own check. */
bool wg_verify(wg_case *c, const wg_buffer *scratch);

/* What one row's outputs held at its first check on the data of `seed`. */
typedef struct wg_first_outputs {
    bool is_known;
    uint64_t seed;
    uint64_t digest;
} wg_first_outputs;

/* If the case asks for it, compares the outputs with `first`, or notes them there. */
bool wg_verify_same_bits(wg_case *c, wg_first_outputs *first);

#endif
