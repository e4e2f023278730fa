#include "case_rows.h"

#include <string.h>

enum { NAME_BYTES = 2048 };

static void add_field(char *name, wg_format style, const char *key, const char *value,
                      bool is_number)
{
    const char *quote = is_number ? "" : "\"";
    const bool is_first = name[0] == '\0';
    if (style == WG_JSON)
        wg_append(name, NAME_BYTES, "%s\"%s\":%s%s%s", is_first ? "{" : ",", key, quote, value,
                  quote);
    else if (style == WG_TXT)
        wg_append(name, NAME_BYTES, "%s%s:%s", is_first ? "{" : ",", key, value);
    else
        wg_append(name, NAME_BYTES, "%s%s", is_first ? "" : ",", value);
}

static bool is_shown(const wg_axis *axis, uint64_t value)
{
    return value != WG_UNUSED_AXIS && !(axis->kind == WG_AXIS_QUIET_CHOICE && value == 0);
}

const char *wg_name_of_row(wg_pool *pool, const wg_planned_case *planned, const char *impl,
                           wg_format style)
{
    const wg_case_spec *spec = planned->spec;
    const wg_axis_value *value = planned->axes;
    char name[NAME_BYTES] = "";
    add_field(name, style, "algo", planned->algo, false);
    for (uint32_t i = 0; i < spec->axis_count; ++i) {
        const wg_axis *axis = spec->axes[i];
        if (is_shown(axis, spec->values[i]))
            add_field(name, style, axis->name, value++->text,
                      axis->kind == WG_AXIS_COUNT || axis->kind == WG_AXIS_FLOAT);
    }
    add_field(name, style, "impl", impl, false);
    return wg_print(pool, "%s%s" WG_NAME_SUFFIX, name, style == WG_HUMAN ? "" : "}");
}

static wg_type input_type_of(const wg_case_spec *spec)
{
    for (uint32_t i = 0; i < spec->axis_count; ++i)
        if (strcmp(spec->axes[i]->name, "input_type") == 0 && spec->values[i] != WG_UNUSED_AXIS)
            return (wg_type)spec->values[i];
    return WG_NO_TYPE;
}

/* Its role is WG_ROLE_BY_NAME if no table has the name. */
static wg_planned_row find_row(const wg_benchmark *benchmark, const char *name, wg_type type)
{
    wg_planned_row found = {.impl_name = name};
    for (size_t i = 0; wg_table_at(benchmark, i) && !found.impl; ++i) {
        for (const wg_impl *row = wg_table_at(benchmark, i); row->name && !found.impl; ++row) {
            if (strcmp(row->name, name) != 0)
                continue;
            found.role = wg_role_of(row);
            found.impl = row->type == type || row->type == WG_NO_TYPE ? row : NULL;
        }
    }
    return found;
}

/* `word` is an index among the words of the `impl` axis. */
static wg_planned_row row_for(const wg_program *program, const wg_axes *axes,
                              const wg_case_spec *spec, size_t word)
{
    const char *name = axes->at[axes->own_count].declared.choices[word];
    if (word < axes->declared_impl_count)
        return find_row(spec->benchmark, name, input_type_of(spec));
    return find_row(&(wg_benchmark){.rows = program->floors()}, name, WG_NO_TYPE);
}

static void add_row(wg_pool *pool, wg_planned_case *planned, wg_planned_row row, wg_format style)
{
    for (uint32_t i = 0; i < planned->row_count; ++i)
        if (strcmp(planned->rows[i].impl_name, row.impl_name) == 0)
            return;
    /* Another subalgo's implementation is listed here too, as a skipped row. */
    if (row.role == WG_ROLE_BY_NAME)
        row.role = wg_role_of(&(wg_impl){.name = row.impl_name});
    row.name = wg_name_of_row(pool, planned, row.impl_name, style);
    WG_PUSH(pool, planned->rows, planned->row_count, row);
}

static void add_all_but_floors(wg_pool *pool, const wg_program *program, const wg_options *options,
                               wg_planned_case *planned)
{
    for (size_t word = 0; word < options->axes.declared_impl_count; ++word) {
        const wg_planned_row row = row_for(program, &options->axes, planned->spec, word);
        if (row.role == WG_ROLE_NATIVE || row.role == WG_ROLE_BASELINE)
            add_row(pool, planned, row, options->name_format);
    }
}

static const char *first_baseline(const wg_benchmark *benchmark)
{
    for (size_t i = 0; wg_table_at(benchmark, i); ++i)
        for (const wg_impl *row = wg_table_at(benchmark, i); row->name; ++row)
            if (wg_role_of(row) == WG_ROLE_BASELINE)
                return row->name;
    return NULL;
}

wg_planned_case wg_plan_case(wg_pool *pool, const wg_program *program, const wg_options *options,
                             const wg_case_spec *spec)
{
    wg_planned_case planned = {.spec = spec,
                               .algo = program->benchmark->algo,
                               .axes = wg_take(pool, spec->axis_count, sizeof(wg_axis_value)),
                               .baseline = options->baseline ? options->baseline
                                                             : first_baseline(spec->benchmark)};
    for (uint32_t i = 0; i < spec->axis_count; ++i)
        if (is_shown(spec->axes[i], spec->values[i]))
            planned.axes[planned.axis_count++] = wg_describe_value(spec->axes[i], spec->values[i]);

    const wg_axes *axes = &options->axes;
    const wg_chosen_axis *impls = &axes->at[axes->own_count];
    for (size_t i = 0; i < impls->value_count; ++i) {
        const wg_planned_row row = row_for(program, axes, spec, impls->values[i]);
        if (impls->values[i] >= axes->declared_impl_count && row.role != WG_ROLE_FLOOR)
            add_all_but_floors(pool, program, options, &planned);
        else
            add_row(pool, &planned, row, options->name_format);
    }
    if (options->baseline && impls->layer == WG_FROM_DEFAULTS)
        add_row(pool, &planned, row_for(program, axes, spec, options->baseline_word),
                options->name_format);
    return planned;
}
