#include "zip.h"

#include <string.h>

/* The first axis of the chain. Each link names an earlier one. */
static uint32_t leader_of(const wg_axes *axes, uint32_t index)
{
    for (uint32_t i = index; i-- > 0;) {
        const char *partner = axes->at[index].declared.zipped_with;
        if (partner && strcmp(axes->at[i].declared.name, partner) == 0)
            index = i;
    }
    return index;
}

static bool is_alone(const wg_zip *zip)
{
    return __builtin_popcount(zip->members) == 1;
}

bool wg_find_zip(const wg_axes *axes, uint32_t index, uint32_t in_use, wg_zip *zip,
                 wg_status *status)
{
    *zip = (wg_zip){.axes = axes, .length = axes->at[index].value_count};
    const uint32_t leader = leader_of(axes, index);
    for (uint32_t i = 0; i < axes->own_count; ++i)
        if (in_use & 1U << i && leader_of(axes, i) == leader)
            zip->members |= 1U << i;
    if (is_alone(zip))
        return true;
    const wg_chosen_axis *longest = &axes->at[index];
    for (uint32_t i = 0; i < axes->own_count; ++i) {
        const wg_chosen_axis *axis = &axes->at[i];
        if (!(zip->members & 1U << i) || axis->listed_count == 1)
            continue;
        if (axis->listed_count > WG_MAX_AXIS_VALUES)
            return wg_set_error(status, WG_BAD_INPUT, "axis %s: more than the limit of %d values",
                                axis->declared.name, WG_MAX_AXIS_VALUES);
        if (longest->listed_count > 1 && longest->listed_count != axis->listed_count)
            return wg_set_error(status, WG_BAD_INPUT,
                                "the axes %s and %s are zipped, but have %zu and %zu values: give "
                                "them as many, or give one of them a single value",
                                longest->declared.name, axis->declared.name, longest->listed_count,
                                axis->listed_count);
        longest = axis;
    }
    zip->length = longest->listed_count;
    return true;
}

static uint64_t value_at(const wg_zip *zip, uint32_t index, size_t step)
{
    const wg_chosen_axis *axis = &zip->axes->at[index];
    return is_alone(zip) ? axis->values[step] : axis->listed[step % axis->listed_count];
}

static bool is_at(const wg_zip *zip, size_t step, const uint64_t *values)
{
    for (uint32_t i = 0; i < zip->axes->own_count; ++i)
        if (zip->members & 1U << i && values[i] != value_at(zip, i, step))
            return false;
    return true;
}

bool wg_take_step(const wg_zip *zip, size_t step, uint64_t *values)
{
    for (uint32_t i = 0; i < zip->axes->own_count; ++i)
        if (zip->members & 1U << i)
            values[i] = value_at(zip, i, step);
    for (size_t earlier = 0; earlier < step && !is_alone(zip); ++earlier)
        if (is_at(zip, earlier, values))
            return false;
    return true;
}
