/* The space of one kernel and type: all combinations of its parameters' values. */
#ifndef WG_SPACE_H
#define WG_SPACE_H

#include "tuning/ranges.h"
#include "tuning/variant.h"

typedef struct wg_space {
    const wg_kernel *kernel;
    const wg_parameter *parameters[WG_MAX_PARAMETERS];
    size_t count;
    long double size;
} wg_space;

typedef struct wg_choices {
    size_t of[WG_MAX_PARAMETERS]; /* the positions of a variant's values in their ranges */
} wg_choices;

/* Of the parameters that matter to elements of this size; of all, if that is 0. */
wg_space wg_space_of(const wg_kernel *kernel, uint64_t item_bytes);

/* Numbers count from 0. In a space with too many variants for that, they are seeds. */
wg_choices wg_variant_at(const wg_space *space, uint64_t number);

/* Sets only its values and its label. */
wg_variant wg_name_variant(wg_pool *pool, const wg_space *space, wg_choices choices);

/* The variant that is closest to these values, which may be base's or of earlier ranges. */
wg_choices wg_nearest_variant(const wg_space *space, const char *values);

/* The first rule of its policy that a variant breaks, or NULL. */
const char *wg_broken_rule(const wg_space *space, wg_choices choices);
long double wg_count_valid_variants(const wg_space *space);

/* policy_layout.c: the path of a module that sets a policy, for a harness that takes no data. */
const char *wg_build_module(wg_pool *pool, const wg_space *space, wg_status *status);

uint64_t wg_scramble(uint64_t word);

#endif
