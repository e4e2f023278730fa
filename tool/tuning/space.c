#include "tuning/space.h"

#include <inttypes.h>
#include <string.h>

wg_space wg_space_of(const wg_kernel *kernel, uint64_t item_bytes)
{
    wg_space space = {.kernel = kernel, .size = 1};
    for (size_t i = 0; i < kernel->count; ++i) {
        const wg_parameter *p = &kernel->parameters[i];
        if (item_bytes == 0 || p->item_sizes == 0 || p->item_sizes >> item_bytes & 1) {
            space.parameters[space.count++] = p;
            space.size *= p->count;
        }
    }
    return space;
}

wg_choices wg_variant_at(const wg_space *space, uint64_t number)
{
    wg_choices choices = {0};
    const bool is_numbered = space->size <= UINT64_MAX;
    for (size_t i = 0; i < space->count; ++i) {
        choices.of[i] = number % space->parameters[i]->count;
        number = is_numbered ? number / space->parameters[i]->count : wg_scramble(number);
    }
    return choices;
}

wg_variant wg_name_variant(wg_pool *pool, const wg_space *space, wg_choices choices)
{
    wg_texts values = {0}, labels = {0};
    for (size_t i = 0; i < space->count; ++i) {
        const wg_parameter *p = space->parameters[i];
        wg_add_text(pool, &values, "%s=%" PRId64, p->definition, p->values[choices.of[i]]);
        wg_add_text(pool, &labels, "%s_%" PRId64, p->label, p->values[choices.of[i]]);
    }
    return (wg_variant){wg_join(pool, values, ","), .label = wg_join(pool, labels, ".")};
}

wg_choices wg_nearest_variant(const wg_space *space, const char *values)
{
    wg_choices choices = {0};
    for (size_t i = 0; i < space->count && (values = strchr(values, '=')); ++i)
        choices.of[i] = wg_nearest_choice(space->parameters[i], strtoll(++values, NULL, 10));
    return choices;
}

const char *wg_broken_rule(const wg_space *space, wg_choices choices)
{
    for (size_t i = 0; space->kernel->header && i < space->count; ++i)
        if (space->parameters[i]->broken_rules[choices.of[i]][0])
            return space->parameters[i]->broken_rules[choices.of[i]];
    return NULL;
}

long double wg_count_valid_variants(const wg_space *space)
{
    long double variants = 1;
    for (size_t i = 0; i < space->count; ++i) {
        uint64_t valid = 0;
        for (size_t choice = 0; choice < space->parameters[i]->count; ++choice)
            valid += !space->parameters[i]->broken_rules[choice][0];
        variants *= valid;
    }
    return variants;
}

/* SplitMix64's step. */
uint64_t wg_scramble(uint64_t word)
{
    word += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}
