#include "axes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/free_values.h"
#include "base/segment_rule.h"
#include "base/texts.h"
#include "base/values.h"

bool wg_has_value(const wg_chosen_axis *axis, uint64_t value)
{
    for (size_t i = 0; i < axis->value_count; ++i)
        if (axis->values[i] == value)
            return true;
    return false;
}

static bool parse_allowed_type(const wg_axis *axis, const char *text, wg_type *type,
                               wg_status *status)
{
    if (!wg_parse_type(text, type, status))
        return false;
    if (axis->choices)
        return wg_parse_word(wg_type_name(*type), axis->choices, &(uint32_t){0}, status);
    return wg_allows_type(axis, *type) ||
           wg_set_error(status, WG_BAD_INPUT, "this benchmark does not take %s",
                        wg_type_name(*type));
}

/* Only counts come in real ranges. Any other item is a range of one value. */
static bool parse_item(const wg_axis *axis, char *item, wg_range *range, wg_status *status)
{
    wg_type type = WG_NO_TYPE;
    wg_entropy entropy = WG_ENTROPY_OF_CASE;
    uint32_t index = 0;
    uint64_t value = 0;
    switch (axis->kind) {
    case WG_AXIS_TYPE:
        parse_allowed_type(axis, item, &type, status);
        value = type;
        break;
    case WG_AXIS_ENTROPY:
        wg_parse_entropy(item, &entropy, status);
        value = entropy;
        break;
    case WG_AXIS_SEGMENTS:
        wg_parse_segment_rule(item, &value, status);
        break;
    case WG_AXIS_CHOICE:
    case WG_AXIS_QUIET_CHOICE:
        wg_parse_word(item, axis->choices, &index, status);
        value = index;
        break;
    default:
        return wg_parse_range(item, axis->min, axis->max ? axis->max : WG_MAX_COUNT, range, status);
    }
    *range = (wg_range){.low = value, .high = value, .step = 1};
    return status->code == WG_OK;
}

static bool add_value(wg_pool *pool, wg_chosen_axis *axis, uint64_t value, wg_status *status)
{
    if (axis->listed_count <= WG_MAX_AXIS_VALUES)
        WG_PUSH(pool, axis->listed, axis->listed_count, value);
    if (wg_has_value(axis, value))
        return true;
    if (axis->value_count == WG_MAX_AXIS_VALUES)
        return wg_set_error(status, WG_BAD_INPUT, "more than the limit of %d values",
                            WG_MAX_AXIS_VALUES);
    WG_PUSH(pool, axis->values, axis->value_count, value);
    return true;
}

static bool add_floats(wg_pool *pool, wg_chosen_axis *axis, char *item, wg_status *status)
{
    wg_float_range range;
    if (!wg_parse_float_range(item, &range, status))
        return false;
    if (range.count > WG_MAX_AXIS_VALUES)
        return wg_set_error(status, WG_BAD_INPUT, "more than the limit of %d values",
                            WG_MAX_AXIS_VALUES);
    for (uint64_t i = 0; i < range.count; ++i)
        if (!add_value(pool, axis, (wg_free_value){.number = wg_float_at(range, i)}.bits, status))
            return false;
    return true;
}

/* Equal texts share an address, so that their values are equal too. */
static bool add_string(wg_pool *pool, wg_chosen_axis *axis, const char *item, wg_status *status)
{
    wg_free_value value = {0};
    value.text = item;
    for (size_t i = 0; i < axis->value_count; ++i)
        if (strcmp((wg_free_value){axis->values[i]}.text, item) == 0)
            value.bits = axis->values[i];
    return wg_check_axis_string(item, status) && add_value(pool, axis, value.bits, status);
}

static bool add_item(wg_pool *pool, wg_chosen_axis *axis, char *item, wg_status *status)
{
    if (axis->declared.kind == WG_AXIS_FLOAT)
        return add_floats(pool, axis, item, status);
    if (axis->declared.kind == WG_AXIS_STRING)
        return add_string(pool, axis, item, status);
    wg_range range;
    if (!parse_item(&axis->declared, item, &range, status))
        return false;
    for (uint64_t value = range.low; value <= range.high; value += range.step)
        if (!add_value(pool, axis, value, status))
            return false;
    return true;
}

/* Whether the whole list reads as one number, like 16,777,216. Powers of two, as in 128,256, are
 * surely a list. */
static bool has_grouped_digits(wg_pool *pool, const char *list)
{
    const wg_texts groups = wg_split(pool, list, ",");
    bool are_powers = true;
    for (size_t i = 0; i < groups.count; ++i) {
        const size_t digits = strspn(groups.at[i], "0123456789");
        if (groups.at[i][digits] || digits > 3 || digits < (i > 0 ? 3 : 1))
            return false;
        are_powers &= __builtin_popcountll(strtoull(groups.at[i], NULL, 10)) == 1;
    }
    return groups.count > 1 && !are_powers;
}

bool wg_add_axis_values(wg_pool *pool, wg_chosen_axis *axis, const char *text, wg_status *status)
{
    if (axis->is_foreign)
        return true;
    if (axis->declared.kind == WG_AXIS_SIZE && axis->layer != WG_FROM_DEFAULTS &&
        has_grouped_digits(pool, text))
        axis->grouped_digits = wg_print(pool, "%s", text);
    for (char *list = wg_without_brackets(wg_print(pool, "%s", text)); list;) {
        if (!add_item(pool, axis, wg_trim(strsep(&list, ",")), status))
            return wg_locate_error(status, "axis %s", axis->declared.name);
    }
    return true;
}

wg_chosen_axis *wg_find_axis(wg_axes *axes, const char *name, wg_status *status)
{
    const char *names[WG_MAX_PROGRAM_AXES + 3] = {NULL};
    for (uint32_t i = 0; i <= axes->own_count; ++i)
        names[i] = axes->at[i].declared.name;
    uint32_t index = 0;
    if (wg_parse_word(name, names, &index, status))
        return &axes->at[index];
    wg_locate_error(status, "unknown axis");
    return NULL;
}

bool wg_choose_between_axes(wg_axes *axes, wg_status *status)
{
    for (wg_chosen_axis *axis = axes->at; axis < axes->at + axes->own_count; ++axis) {
        const wg_axis *declared = &axis->declared;
        if (!declared->instead_of)
            continue;
        wg_chosen_axis *usual = wg_find_axis(axes, declared->instead_of, status);
        if (!usual)
            return wg_locate_error(status, "`instead_of` of the axis %s", declared->name);
        if (axis->layer == usual->layer && axis->layer != WG_FROM_DEFAULTS)
            return wg_set_error(status, WG_BAD_INPUT,
                                "the axis %s stands instead of %s: give only one of them",
                                declared->name, declared->instead_of);
        (axis->layer > usual->layer ? usual : axis)->is_displaced = true;
    }
    return true;
}

wg_axis_value wg_describe_value(const wg_axis *axis, uint64_t value)
{
    if (axis->kind == WG_AXIS_FLOAT) {
        wg_axis_value real = {
            .axis = axis->name, .is_float = true, .number = (wg_free_value){value}.number};
        wg_write_float(real.text, sizeof real.text, real.number);
        return real;
    }
    wg_axis_value described = {.axis = axis->name, .count = value};
    const bool is_choice = axis->kind == WG_AXIS_CHOICE || axis->kind == WG_AXIS_QUIET_CHOICE;
    const char *word = axis->kind == WG_AXIS_TYPE      ? wg_type_name((wg_type)value)
                       : axis->kind == WG_AXIS_ENTROPY ? wg_entropy_name((wg_entropy)value)
                       : axis->kind == WG_AXIS_STRING  ? (wg_free_value){value}.text
                       : is_choice                     ? axis->choices[value]
                                                       : NULL;
    described.is_count = !word && axis->kind != WG_AXIS_SEGMENTS;
    if (word)
        snprintf(described.text, sizeof described.text, "%s", word);
    else if (axis->kind == WG_AXIS_SEGMENTS)
        wg_write_segment_rule(described.text, sizeof described.text, value);
    else if (axis->kind == WG_AXIS_SIZE && __builtin_popcountll(value) == 1)
        snprintf(described.text, sizeof described.text, "1 << %d", __builtin_ctzll(value));
    else
        snprintf(described.text, sizeof described.text, "%" PRIu64, value);
    return described;
}
