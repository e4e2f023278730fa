/* The space of one kernel and type: all combinations of its parameters' values, numbered from 0. */
#ifndef WG_SPACE_H
#define WG_SPACE_H

#include "tuning/ranges.h"

typedef struct wg_space {
    const wg_kernel *kernel;
    const wg_parameter *parameters[WG_MAX_PARAMETERS];
    size_t count;
    uint64_t size;
} wg_space;

/* Of the parameters that matter to elements of this size; of all, if that is 0. */
wg_space wg_space_of(const wg_kernel *kernel, uint64_t item_bytes);

/* The position of a variant's value in a parameter's range. */
size_t wg_choice_of(const wg_space *space, uint64_t variant, size_t parameter);
uint64_t wg_with_choice(const wg_space *space, uint64_t variant, size_t parameter, size_t choice);

/* As in wg_variant. */
const char *wg_values_text(wg_pool *pool, const wg_space *space, uint64_t variant);
const char *wg_variant_label(wg_pool *pool, const wg_space *space, uint64_t variant);

/* The variant that is closest to these values, which may be base's or of earlier ranges. */
uint64_t wg_nearest_variant(const wg_space *space, const char *values);

/* The first rule of its policy that a variant breaks, or NULL. */
const char *wg_broken_rule(const wg_space *space, uint64_t variant);
uint64_t wg_count_valid_variants(const wg_space *space);

uint64_t wg_scramble(uint64_t word);

#endif
