#include "cross.h"

#include <string.h>

#include "base/values.h"
#include "data/file_inputs.h"
#include "data/setup.h"
#include "zip.h"

typedef struct product {
    wg_pool *pool;
    const wg_program *program;
    const wg_axes *axes;
    wg_user_arrays files;
} product;

bool wg_too_many_rows(wg_status *status)
{
    return wg_set_error(status, WG_BAD_INPUT, "the axes make more than the limit of %d rows",
                        WG_MAX_PLANNED_ROWS);
}

static uint32_t axes_in_use(const wg_axes *axes, const char *subalgo)
{
    uint32_t in_use = 0;
    for (uint32_t i = 0; i < axes->own_count; ++i)
        if (!axes->at[i].is_displaced && wg_is_axis_of(&axes->at[i].declared, subalgo))
            in_use |= 1U << i;
    return in_use;
}

/* An axis that the user chose keeps its values. */
static bool apply_defaults(wg_pool *pool, wg_axes *axes, const char *const *defaults,
                           wg_status *status)
{
    for (; defaults && *defaults; ++defaults) {
        wg_note pair;
        if (!wg_split_assignment(wg_print(pool, "%s", *defaults), "NAME=VALUES", &pair.key,
                                 &pair.value, status))
            return false;
        wg_chosen_axis *axis = wg_find_axis(axes, pair.key, status);
        if (!axis)
            return false;
        if (axis->layer != WG_FROM_DEFAULTS || axis->is_displaced)
            continue;
        *axis = (wg_chosen_axis){.declared = axis->declared};
        if (!wg_add_axis_values(pool, axis, pair.value, status))
            return false;
    }
    return true;
}

/* Adds each combination of the values on the axes from `first` on. */
static bool add_combinations(wg_pool *pool, const wg_axes *axes, const char *subalgo,
                             uint32_t first, wg_case_spec *spec, wg_case_specs *specs,
                             wg_status *status)
{
    if (!spec->benchmark->setup || !(spec->benchmark->impls || spec->benchmark->rows))
        return wg_set_error(status, WG_BAD_INPUT, "the benchmark is declared without `%s`",
                            spec->benchmark->setup ? "impls" : "setup");
    if (first == axes->own_count) {
        WG_PUSH(pool, specs->at, specs->count, *spec);
        return specs->count <= WG_MAX_PLANNED_ROWS || wg_too_many_rows(status);
    }
    const uint32_t in_use = axes_in_use(axes, subalgo);
    const uint32_t own_bit = 1U << first;
    wg_zip zip = {0};
    if (!(in_use & own_bit))
        spec->values[first] = WG_UNUSED_AXIS;
    else if (!wg_find_zip(axes, first, in_use, &zip, status))
        return false;
    /* The first axis of a zip sets the values of all. */
    if (!zip.members || zip.members & (own_bit - 1))
        return add_combinations(pool, axes, subalgo, first + 1, spec, specs, status);
    for (size_t step = 0; step < zip.length; ++step)
        if (wg_take_step(&zip, step, spec->values) &&
            !add_combinations(pool, axes, subalgo, first + 1, spec, specs, status))
            return false;
    return true;
}

static wg_case_spec blank_spec(const product *p)
{
    wg_case_spec spec = {
        .benchmark = p->program->benchmark, .axis_count = p->axes->own_count, .files = p->files};
    for (uint32_t i = 0; i < spec.axis_count; ++i)
        spec.axes[i] = &p->axes->at[i].declared;
    return spec;
}

static bool add_subalgo(const product *p, uint64_t value, wg_case_specs *specs, wg_status *status)
{
    const char *word = p->axes->at[0].declared.choices[value];
    const wg_subalgo *own = wg_find_subalgo(p->program, word);
    wg_case_spec spec = blank_spec(p);
    spec.values[0] = value;
    spec.benchmark = own ? &own->benchmark : spec.benchmark;
    wg_axes axes = *p->axes;
    return apply_defaults(p->pool, &axes, own ? own->defaults : NULL, status) &&
           add_combinations(p->pool, &axes, word, 1, &spec, specs, status);
}

/* How far a subalgo gets with the files, from worst to best. */
typedef enum fit { LACKS_AN_INPUT, HAS_THE_INPUTS, HAS_THE_SHAPES, ACCEPTS } fit;

static fit fit_of(const product *p, uint64_t subalgo)
{
    wg_case_specs specs = {0};
    add_subalgo(p, subalgo, &specs, &(wg_status){0});
    if (specs.count == 0)
        return LACKS_AN_INPUT;
    wg_case c = wg_size_case(specs.at);
    if (c.status.code == WG_OK || c.status.code == WG_SKIPPED)
        return ACCEPTS;
    if (wg_takes_all_files(&c))
        return HAS_THE_SHAPES;
    const uint32_t all_files = (1U << p->files.count) - 1;
    return c.file_use.files_used == all_files ? HAS_THE_INPUTS : LACKS_AN_INPUT;
}

/* Whether the files hold 16-bit floats, and the subalgo has that type among its own defaults. */
static bool is_meant_for_files(const product *p, const char *word)
{
    const wg_type type = p->files.at[0].shape.type;
    const wg_subalgo *own = wg_find_subalgo(p->program, word);
    for (size_t i = 0; wg_is_16_bit_float(type) && own && own->defaults && own->defaults[i]; ++i)
        if (strstr(own->defaults[i], wg_type_name(type)))
            return true;
    return false;
}

/* One that is meant for the files, or else the first that accepts them. If none does, the one that
 * gets furthest has the most useful error message. */
static uint64_t subalgo_for_files(const product *p)
{
    const wg_chosen_axis *axis = &p->axes->at[0];
    for (uint64_t subalgo = 0; axis->declared.choices[subalgo]; ++subalgo)
        if (is_meant_for_files(p, axis->declared.choices[subalgo]) && fit_of(p, subalgo) == ACCEPTS)
            return subalgo;
    uint64_t best = axis->values[0];
    fit best_fit = LACKS_AN_INPUT;
    for (uint64_t subalgo = 0; axis->declared.choices[subalgo] && best_fit != ACCEPTS; ++subalgo) {
        const fit its_fit = fit_of(p, subalgo);
        if (its_fit > best_fit) {
            best = subalgo;
            best_fit = its_fit;
        }
    }
    return best;
}

static bool check_adopted_type(const wg_chosen_axis *axis, uint64_t type, wg_status *status)
{
    return axis->declared.kind != WG_AXIS_TYPE || axis->layer != WG_FROM_ARGV ||
           wg_has_value(axis, type) ||
           wg_set_error(status, WG_BAD_INPUT,
                        "--input makes %s %s, but --axis asks for another: leave the axis out, or "
                        "convert the file",
                        axis->declared.name, wg_type_name((wg_type)type));
}

static bool follow_files(const wg_axes *axes, wg_case_spec *spec, wg_status *status)
{
    const wg_case c = wg_size_case(spec);
    if (c.status.code != WG_OK && c.status.code != WG_SKIPPED) {
        *status = c.status;
        return wg_locate_error(status, "--input");
    }
    /* `subalgo`, which is first, and `data`, which is last, stay as they are. */
    for (uint32_t i = wg_has_subalgos(axes); i + 1 < axes->own_count; ++i) {
        const bool is_adopted = c.file_use.axes_adopted & 1U << i;
        const bool is_read = c.file_use.axes_read & 1U << i;
        spec->values[i] = is_adopted || is_read ? c.spec.values[i] : WG_UNUSED_AXIS;
        if (is_adopted && !check_adopted_type(&axes->at[i], spec->values[i], status))
            return false;
    }
    return true;
}

/* Cases that differed only in what the files now decide become one. */
static bool follow_files_in_all(const wg_axes *axes, wg_case_specs *specs, wg_status *status)
{
    size_t kept = 0;
    for (size_t i = 0; i < specs->count; ++i) {
        wg_case_spec spec = specs->at[i];
        if (!follow_files(axes, &spec, status))
            return false;
        size_t same = 0;
        while (same < kept && memcmp(specs->at[same].values, spec.values, sizeof spec.values) != 0)
            ++same;
        if (same == kept)
            specs->at[kept++] = spec;
    }
    specs->count = kept;
    return true;
}

bool wg_cross_axes(wg_pool *pool, const wg_program *program, const wg_axes *axes,
                   wg_user_arrays files, wg_case_specs *specs, wg_status *status)
{
    const product p = {pool, program, axes, files};
    const wg_chosen_axis *subalgos = &axes->at[0];
    *specs = (wg_case_specs){0};
    if (!wg_has_subalgos(axes)) {
        wg_case_spec spec = blank_spec(&p);
        add_combinations(pool, axes, NULL, 0, &spec, specs, status);
    } else if (files.count > 0 && subalgos->layer == WG_FROM_DEFAULTS &&
               subalgos->value_count == 1) {
        add_subalgo(&p, subalgo_for_files(&p), specs, status);
    } else {
        for (size_t i = 0; i < subalgos->value_count && status->code == WG_OK; ++i)
            add_subalgo(&p, subalgos->values[i], specs, status);
    }
    return status->code == WG_OK && (files.count == 0 || follow_files_in_all(axes, specs, status));
}
