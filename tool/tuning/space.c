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

static uint64_t stride_of(const wg_space *space, size_t parameter)
{
    uint64_t stride = 1;
    for (size_t i = 0; i < parameter; ++i)
        stride *= space->parameters[i]->count;
    return stride;
}

size_t wg_choice_of(const wg_space *space, uint64_t variant, size_t parameter)
{
    return variant / stride_of(space, parameter) % space->parameters[parameter]->count;
}

uint64_t wg_with_choice(const wg_space *space, uint64_t variant, size_t parameter, size_t choice)
{
    const uint64_t stride = stride_of(space, parameter);
    return variant - wg_choice_of(space, variant, parameter) * stride + choice * stride;
}

static const char *spell(wg_pool *pool, const wg_space *space, uint64_t variant, bool is_label)
{
    char text[WG_MAX_PARAMETERS * 96] = "";
    for (size_t i = 0; i < space->count; ++i) {
        const wg_parameter *p = space->parameters[i];
        wg_append(text, sizeof text, is_label ? ".%s_%" PRIu64 : ",%s=%" PRIu64,
                  is_label ? p->label : p->definition, p->values[wg_choice_of(space, variant, i)]);
    }
    return wg_print(pool, "%s", text + 1);
}

const char *wg_values_text(wg_pool *pool, const wg_space *space, uint64_t variant)
{
    return spell(pool, space, variant, false);
}

const char *wg_variant_label(wg_pool *pool, const wg_space *space, uint64_t variant)
{
    return spell(pool, space, variant, true);
}

uint64_t wg_nearest_variant(const wg_space *space, const char *values)
{
    uint64_t variant = 0;
    for (size_t i = 0; i < space->count && (values = strchr(values, '=')); ++i)
        variant += stride_of(space, i) *
                   wg_nearest_choice(space->parameters[i], strtoull(++values, NULL, 10));
    return variant;
}

const char *wg_broken_rule(const wg_space *space, uint64_t variant)
{
    for (size_t i = 0; i < space->count; ++i) {
        const char **rules = space->parameters[i]->broken_rules;
        if (rules && rules[wg_choice_of(space, variant, i)][0])
            return rules[wg_choice_of(space, variant, i)];
    }
    return NULL;
}

uint64_t wg_count_valid_variants(const wg_space *space)
{
    uint64_t variants = 1;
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
