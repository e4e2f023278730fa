#include "program.h"

#include <string.h>

wg_role wg_role_of(const wg_impl *impl)
{
    if (impl->role != WG_ROLE_BY_NAME)
        return impl->role;
    return strcmp(impl->name, "vendor") == 0 ? WG_ROLE_BASELINE : WG_ROLE_NATIVE;
}

const wg_impl *wg_table_at(const wg_benchmark *benchmark, size_t index)
{
    static const wg_impl empty[] = {{0}};
    size_t count = 0;
    while (benchmark->impls && benchmark->impls[count])
        ++count;
    if (index >= count)
        return index == count ? benchmark->rows : NULL;
    const wg_impl *table = benchmark->impls[index]();
    return table ? table : empty;
}

bool wg_has_subalgos(const wg_axes *axes)
{
    return strcmp(axes->at[0].declared.name, "subalgo") == 0 && axes->at[0].declared.choices;
}

bool wg_is_axis_of(const wg_axis *axis, const char *subalgo)
{
    return !axis->only_for || !subalgo ||
           wg_parse_word(subalgo, axis->only_for, &(uint32_t){0}, &(wg_status){0});
}

const wg_subalgo *wg_find_subalgo(const wg_program *program, const char *word)
{
    for (const wg_subalgo *subalgo = program->subalgos; subalgo && subalgo->name; ++subalgo)
        if (strcmp(subalgo->name, word) == 0)
            return subalgo;
    return NULL;
}

static bool lacks(wg_status *status, const char *what, const char *name, const char *field)
{
    return wg_set_error(status, WG_BAD_INPUT, "the %s %s is declared without `%s`", what, name,
                        field);
}

/* The `impl` axis, while its words are being collected. */
typedef struct impl_axis {
    wg_pool *pool;
    wg_chosen_axis *axis;
    const char **words;
    size_t word_count;
} impl_axis;

static void add_word(impl_axis *impls, const char *word, bool is_default)
{
    for (size_t i = 0; i < impls->word_count; ++i)
        if (strcmp(impls->words[i], word) == 0)
            return;
    if (is_default)
        WG_PUSH(impls->pool, impls->axis->values, impls->axis->value_count, impls->word_count);
    WG_PUSH(impls->pool, impls->words, impls->word_count, word);
}

static bool add_table(impl_axis *impls, const wg_impl *table, wg_status *status)
{
    for (const wg_impl *row = table; row && row->name; ++row) {
        if (!row->launch)
            return lacks(status, "implementation", row->name, "launch");
        if (row->role > WG_ROLE_FLOOR)
            return wg_set_error(status, WG_BAD_INPUT, "the role of %s is no wg_role", row->name);
        add_word(impls, row->name, !row->is_opt_in);
    }
    return true;
}

static void add_benchmark(impl_axis *impls, const wg_benchmark *benchmark, wg_status *status)
{
    for (size_t i = 0; wg_table_at(benchmark, i); ++i)
        add_table(impls, wg_table_at(benchmark, i), status);
}

static bool add_impl_axis(wg_pool *pool, const wg_program *program, wg_axes *axes,
                          wg_status *status)
{
    wg_chosen_axis *axis = &axes->at[axes->own_count];
    impl_axis impls = {.pool = pool, .axis = axis};
    add_benchmark(&impls, program->benchmark, status);
    for (const wg_subalgo *subalgo = program->subalgos; subalgo && subalgo->name; ++subalgo)
        add_benchmark(&impls, &subalgo->benchmark, status);
    axes->declared_impl_count = impls.word_count;
    add_table(&impls, program->floors(), status);
    add_word(&impls, WG_ALL_IMPLS, false);
    WG_PUSH(pool, impls.words, impls.word_count, NULL);
    axis->declared = (wg_axis){.name = "impl", .kind = WG_AXIS_CHOICE, .choices = impls.words};
    return status->code == WG_OK;
}

static bool can_zip_with(const wg_axes *axes, const char *name)
{
    for (uint32_t i = 0; i < axes->own_count; ++i)
        if (strcmp(axes->at[i].declared.name, name) == 0)
            return i > 0 || !wg_has_subalgos(axes);
    return false;
}

static bool check_axis_counts(const wg_axes *axes, wg_status *status)
{
    uint32_t most = axes->own_count;
    if (most > WG_MAX_AXES && wg_has_subalgos(axes)) {
        most = 0;
        for (const char *const *subalgo = axes->at[0].declared.choices; *subalgo; ++subalgo) {
            uint32_t used = 0;
            for (uint32_t i = 0; i < axes->own_count; ++i)
                used += wg_is_axis_of(&axes->at[i].declared, *subalgo);
            most = used > most ? used : most;
        }
    }
    return most <= WG_MAX_AXES ||
           wg_set_error(status, WG_BAD_INPUT, "more than the limit of %d axes for a case",
                        WG_MAX_AXES);
}

static bool add_own_axis(wg_pool *pool, const wg_axis *declared, bool is_emulated, wg_axes *axes,
                         wg_status *status)
{
    const bool is_choice =
        declared->kind == WG_AXIS_CHOICE || declared->kind == WG_AXIS_QUIET_CHOICE;
    if (axes->own_count == WG_MAX_PROGRAM_AXES)
        return wg_set_error(status, WG_BAD_INPUT, "more than the limit of %d axes",
                            WG_MAX_PROGRAM_AXES);
    if (!declared->defaults && !declared->instead_of)
        return lacks(status, "axis", declared->name, "defaults");
    if (is_choice && !declared->choices)
        return lacks(status, "axis", declared->name, "choices");
    if (declared->zipped_with && !can_zip_with(axes, declared->zipped_with))
        return wg_set_error(status, WG_BAD_INPUT,
                            "the axis %s is zipped with %s, which must be an earlier axis other "
                            "than subalgo",
                            declared->name, declared->zipped_with);
    wg_chosen_axis *axis = &axes->at[axes->own_count++];
    axis->declared = *declared;
    if (declared->instead_of)
        return true;
    const bool is_small = is_emulated && declared->emulated_defaults;
    return wg_add_axis_values(pool, axis,
                              is_small ? declared->emulated_defaults : declared->defaults, status);
}

bool wg_default_axes(wg_pool *pool, const wg_program *program, wg_axes *axes, wg_status *status)
{
    *axes = (wg_axes){0};
    if (!program->benchmark || !program->benchmark->algo)
        return lacks(status, "benchmark", "of this program", "algo");
    for (const wg_axis *declared = program->benchmark->axes; declared && declared->name; ++declared)
        if (!add_own_axis(pool, declared, program->is_emulated, axes, status))
            return false;
    return check_axis_counts(axes, status) && add_impl_axis(pool, program, axes, status);
}
