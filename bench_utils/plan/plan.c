#include "plan.h"

#include <inttypes.h>
#include <string.h>

#include "cli/several.h"
#include "cross.h"
#include "data/setup.h"

/* The axis `data` names the files by their digest, so that rows on other data have other names. */
static bool load_files(wg_pool *pool, const wg_assignments *paths, wg_plan *plan, wg_status *status)
{
    /* A sum, so that the order of the options does not matter. */
    uint64_t digest = 0;
    for (uint32_t i = 0; i < paths->count; ++i) {
        WG_PUSH(pool, plan->files.at, plan->files.count,
                (wg_user_array){.name = paths->at[i].key, .path = paths->at[i].value});
        if (!wg_load_user_array(pool, &plan->files.at[i], status))
            return false;
        digest += plan->files.at[i].digest;
    }
    const char **words = wg_take(pool, 2, sizeof *words);
    words[0] = wg_print(pool, "%016" PRIx64, digest);
    wg_chosen_axis *axis = &plan->axes.at[plan->axes.own_count++];
    axis[1] = axis[0];
    *axis =
        (wg_chosen_axis){.declared = {.name = "data", .kind = WG_AXIS_CHOICE, .choices = words}};
    return wg_add_axis_values(pool, axis, words[0], status);
}

static bool is_used_by_any(const wg_case_specs *specs, uint32_t axis)
{
    for (size_t i = 0; i < specs->count; ++i)
        if (specs->at[i].values[axis] != WG_UNUSED_AXIS)
            return true;
    return false;
}

/* A config's axes get no warning, since one config may serve several subalgos. */
static void warn_of_idle_axes(wg_plan *plan, const wg_case_specs *specs)
{
    for (uint32_t i = 0; i < plan->axes.own_count; ++i) {
        if (plan->axes.at[i].layer != WG_FROM_ARGV || is_used_by_any(specs, i))
            continue;
        const wg_axis *axis = &plan->axes.at[i].declared;
        char *text = plan->warning;
        wg_append(text, sizeof plan->warning, "%sthe axis %s has no effect", text[0] ? "; " : "",
                  axis->name);
        if (plan->files.count > 0)
            wg_append(text, sizeof plan->warning, " on these --input files");
        else
            for (const char *const *user = axis->only_for; user && *user; ++user)
                wg_append(text, sizeof plan->warning, "%s%s",
                          user == axis->only_for ? " without subalgo=" : " or ", *user);
    }
}

static void warn_of_grouped_digits(wg_plan *plan)
{
    for (const wg_chosen_axis *axis = plan->axes.at; axis < plan->axes.at + plan->axes.own_count;
         ++axis) {
        if (!axis->grouped_digits)
            continue;
        char *text = plan->warning;
        wg_append(text, sizeof plan->warning, "%s%s=%.60s means ", text[0] ? "; " : "",
                  axis->declared.name, axis->grouped_digits);
        if (axis->value_count == 2)
            wg_append(text, sizeof plan->warning, "two");
        else
            wg_append(text, sizeof plan->warning, "%zu", axis->value_count);
        wg_append(text, sizeof plan->warning,
                  " sizes: write one size without commas, or the list in [brackets]");
    }
}

/* With its suffix, as in Google Benchmark, or without, so that "native$" works. */
static bool is_kept(wg_pool *pool, const wg_regex *filter, const char *name)
{
    const int bare_length = (int)(strlen(name) - strlen(WG_NAME_SUFFIX));
    const bool keeps_whole = wg_regex_keeps(filter, name);
    const bool keeps_bare = wg_regex_keeps(filter, wg_print(pool, "%.*s", bare_length, name));
    return filter && filter->drops_matches ? keeps_whole && keeps_bare : keeps_whole || keeps_bare;
}

static bool add_matching_cases(wg_pool *pool, const wg_program *program, const wg_options *options,
                               const wg_case_specs *specs, wg_plan *plan, wg_status *status)
{
    uint64_t rows_seen = 0;
    for (size_t i = 0; i < specs->count && rows_seen <= WG_MAX_PLANNED_ROWS; ++i) {
        wg_planned_case planned = wg_plan_case(pool, program, options, &specs->at[i]);
        rows_seen += planned.row_count;
        uint32_t kept = 0;
        for (uint32_t row = 0; row < planned.row_count; ++row)
            if (is_kept(pool, options->filter, planned.rows[row].name))
                planned.rows[kept++] = planned.rows[row];
        planned.row_count = kept;
        if (kept > 0)
            WG_PUSH(pool, plan->cases, plan->case_count, planned);
    }
    if (rows_seen > WG_MAX_PLANNED_ROWS)
        return wg_too_many_rows(status);
    return rows_seen > 0 ||
           wg_set_error(status, WG_BAD_INPUT, "no implementation runs: choose one with -a impl");
}

static bool keep_shard(wg_plan *plan, const wg_options *options, wg_status *status)
{
    if (options->shard >= plan->case_count)
        return wg_set_error(status, WG_BAD_INPUT,
                            "shard %" PRIu64 " is empty: there are only %zu cases", options->shard,
                            plan->case_count);
    size_t kept = 0;
    for (size_t i = options->shard; i < plan->case_count; i += options->shard_count)
        plan->cases[kept++] = plan->cases[i];
    plan->case_count = kept;
    return true;
}

static void list_counters(wg_pool *pool, wg_plan *plan, const wg_counters *counters)
{
    for (const wg_counter *own = counters->at; own < counters->at + counters->count; ++own) {
        uint32_t index = 0;
        while (index < plan->counter_count && strcmp(plan->counters[index].name, own->name) != 0)
            ++index;
        if (index == plan->counter_count)
            WG_PUSH(pool, plan->counters, plan->counter_count, *own);
    }
}

/* Finds overflow now rather than hours into a run, and the counters that need a column. */
static bool check_sizes(wg_pool *pool, wg_plan *plan, wg_status *status)
{
    for (const wg_planned_case *at = plan->cases; at < plan->cases + plan->case_count; ++at) {
        const wg_case c = wg_size_case(at->spec);
        if (c.status.code != WG_OK && c.status.code != WG_SKIPPED) {
            *status = c.status;
            return wg_locate_error(status, "%s",
                                   wg_name_of_row(pool, at, at->rows[0].impl_name, WG_HUMAN));
        }
        list_counters(pool, plan, &c.counters);
    }
    return true;
}

static bool check_dump(const wg_plan *plan, const wg_options *options, wg_status *status)
{
    if (!options->dump_folder || options->lists_tests)
        return true;
    if (plan->row_count > 1)
        return wg_set_error(
            status, WG_BAD_INPUT,
            "--dump takes one row, but %" PRIu64
            " are selected: give each axis one value, impl too. --benchmark_list_tests shows them",
            plan->row_count);
    return plan->cases[0].rows[0].role != WG_ROLE_FLOOR ||
           wg_set_error(status, WG_BAD_INPUT, "--dump: a floor has no outputs");
}

static void survey_rows(wg_plan *plan, const char *baseline)
{
    bool has_baseline = false;
    for (wg_planned_case *at = plan->cases; at < plan->cases + plan->case_count; ++at) {
        at->first_index = plan->row_count;
        plan->row_count += at->row_count;
        for (const wg_planned_row *row = at->rows; row < at->rows + at->row_count; ++row) {
            plan->has_other_baselines |= row->role == WG_ROLE_BASELINE && at->baseline &&
                                         strcmp(row->impl_name, at->baseline) != 0;
            has_baseline |= baseline && strcmp(row->impl_name, baseline) == 0;
        }
    }
    if (baseline && !has_baseline)
        wg_append(plan->warning, sizeof plan->warning,
                  "%s--baseline_impl=%s is not among the selected rows, so there is no speed-up",
                  plan->warning[0] ? "; " : "", baseline);
}

static uint32_t wider(uint32_t width, const char *text)
{
    return strlen(text) > width ? (uint32_t)strlen(text) : width;
}

static uint32_t column_width(const wg_plan *plan, const char *axis)
{
    uint32_t width = 0;
    for (const wg_planned_case *at = plan->cases; at < plan->cases + plan->case_count; ++at) {
        for (uint32_t i = 0; i < at->axis_count; ++i)
            if (strcmp(at->axes[i].axis, axis) == 0)
                width = wider(width, at->axes[i].text);
        for (uint32_t i = 0; strcmp(axis, "impl") == 0 && i < at->row_count; ++i)
            width = wider(width, at->rows[i].impl_name);
    }
    return width;
}

static void add_column(wg_pool *pool, wg_plan *plan, const char *axis)
{
    for (uint32_t i = 0; i < plan->column_count; ++i)
        if (strcmp(plan->columns[i].axis, axis) == 0)
            return;
    const wg_column column = {axis, column_width(plan, axis)};
    if (column.width > 0)
        WG_PUSH(pool, plan->columns, plan->column_count, column);
}

/* The cases point into the plan, so it stays where it is. */
static bool plan_part(wg_pool *pool, const wg_part *part, wg_plan *plan, wg_status *status)
{
    const wg_options *options = &part->options;
    *plan = (wg_plan){.axes = options->axes};
    wg_case_specs specs;
    if ((options->input_files.count > 0 &&
         !load_files(pool, &options->input_files, plan, status)) ||
        !wg_cross_axes(pool, &part->program, &plan->axes, plan->files, &specs, status) ||
        !add_matching_cases(pool, &part->program, options, &specs, plan, status))
        return false;
    warn_of_idle_axes(plan, &specs);
    warn_of_grouped_digits(plan);
    return true;
}

static void join(wg_pool *pool, wg_plan *plan, const wg_plan *part)
{
    for (size_t i = 0; i < part->case_count; ++i)
        WG_PUSH(pool, plan->cases, plan->case_count, part->cases[i]);
    if (!strstr(plan->warning, part->warning))
        wg_append(plan->warning, sizeof plan->warning, "%s%s", plan->warning[0] ? "; " : "",
                  part->warning);
}

bool wg_make_plan(wg_pool *pool, const wg_part *whole, wg_parts parts, wg_plan *plan,
                  wg_status *status)
{
    const wg_options *options = &whole->options;
    wg_plan *own = wg_take(pool, parts.count, sizeof *own);
    *plan = (wg_plan){0};
    for (size_t i = 0; i < parts.count; ++i) {
        if (!plan_part(pool, &parts.at[i], &own[i], status))
            return parts.count > 1 && wg_blame_part(&parts.at[i], status);
        join(pool, plan, &own[i]);
        if (parts.count > 1)
            plan->algo_width = wider(plan->algo_width, parts.at[i].program.benchmark->algo);
    }
    if (plan->case_count == 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "--benchmark_filter: '%.200s' selects nothing; without it, "
                            "--benchmark_list_tests shows the names",
                            options->filter ? options->filter->pattern : "");
    if (!keep_shard(plan, options, status))
        return false;
    survey_rows(plan, options->baseline);
    for (const wg_plan *part = own; part < own + parts.count; ++part)
        for (uint32_t i = 0; i < part->axes.own_count; ++i)
            add_column(pool, plan, part->axes.at[i].declared.name);
    add_column(pool, plan, "impl");
    return check_sizes(pool, plan, status) && check_dump(plan, options, status);
}
