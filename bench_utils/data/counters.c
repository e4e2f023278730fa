/* Sets a case's counters. */
#include <ctype.h>
#include <string.h>

#include "case.h"
#include "reporters/fields.h"

static wg_error objection_to(const wg_case *c, const char *name)
{
    if (!isalpha((unsigned char)name[0]) || strlen(name) >= WG_COUNTER_NAME_BYTES)
        return "a name starts with a letter, and has at most 47 characters";
    for (const char *at = name; *at; ++at)
        if (!isalnum((unsigned char)*at) && !strchr("_/.%-", *at))
            return "a name has only letters, digits and _ / . % -";
    for (uint32_t i = 0; i < c->spec.axis_count; ++i)
        if (strcmp(c->spec.axes[i]->name, name) == 0)
            return "an axis has this name";
    return wg_is_report_key(name) ? "the report sets this key itself" : NULL;
}

static void set(wg_case *c, const char *name, wg_counter counter)
{
    wg_counters *all = c->is_checking ? &c->checked_counters : &c->counters;
    name = name ? name : "";
    uint32_t index = 0;
    while (index < all->count && strcmp(all->at[index].name, name) != 0)
        ++index;
    const bool is_new = index == all->count;
    /* The columns of a report are fixed before anything is checked. */
    const wg_error objection = counter.direction > WG_LOWER_IS_BETTER
                                   ? "its direction is no wg_direction"
                               : !is_new        ? NULL
                               : c->is_checking ? "the setup must set it first, if need be to NaN"
                                                : objection_to(c, name);
    if (objection) {
        wg_refuse(c, "counter '%.80s': %s", name, objection);
    } else if (index == WG_MAX_COUNTERS) {
        wg_refuse(c, "more than the limit of %d counters", WG_MAX_COUNTERS);
    } else {
        if (!is_new && counter.direction == WG_NO_DIRECTION)
            counter.direction = all->at[index].direction;
        snprintf(counter.name, sizeof counter.name, "%s", name);
        all->at[index] = counter;
        all->count += is_new;
    }
}

void wg_set_counter(wg_case *c, const char *name, double value, wg_direction direction)
{
    set(c, name, (wg_counter){.value = value, .direction = direction});
}

void wg_set_rate(wg_case *c, const char *name, double amount)
{
    set(c, name, (wg_counter){.value = amount, .direction = WG_HIGHER_IS_BETTER, .is_rate = true});
}
