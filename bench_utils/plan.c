#include "plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "case.h"
#include "name_filter.h"
#include "names.h"

static bool is_used(const wg_axes *axes, const wg_point *point, uint32_t axis)
{
    const char *const *users = axes->at[axis].declared.only_for;
    if (!users)
        return true;
    const char *subalgo = axes->at[0].declared.choices[point->values[0]];
    while (*users && strcmp(*users, subalgo) != 0)
        ++users;
    return *users != NULL;
}

/* Counts like an odometer whose last wheel is `impl`. */
static bool cross(wg_plan *plan, const wg_axes *axes, wg_status *status)
{
    uint32_t wheels[WG_MAX_AXES + 1] = {0};
    for (bool has_next = true; has_next;) {
        if (plan->row_count == WG_MAX_PLANNED_ROWS)
            return wg_set_error(status, WG_BAD_INPUT,
                                "the axes make more than the limit of %d rows",
                                WG_MAX_PLANNED_ROWS);
        wg_point *point = &plan->rows[plan->row_count++];
        for (uint32_t i = 0; i <= axes->own_count; ++i)
            point->values[i] =
                is_used(axes, point, i) ? axes->at[i].values[wheels[i]] : WG_UNUSED_AXIS;
        has_next = false;
        for (uint32_t i = axes->own_count + 1; !has_next && i-- > 0;) {
            has_next = point->values[i] != WG_UNUSED_AXIS && ++wheels[i] < axes->at[i].value_count;
            if (!has_next)
                wheels[i] = 0;
        }
    }
    return true;
}

/* With its suffix, as in Google Benchmark, or without, so that "native$" works. */
static bool matches(const wg_name_filter *regex, char *name)
{
    if (wg_filter_matches(regex, name))
        return true;
    name[strlen(name) - strlen(WG_NAME_SUFFIX)] = '\0';
    return wg_filter_matches(regex, name);
}

static bool filter(wg_plan *plan, const char *algo, const wg_options *options, wg_status *status)
{
    const char *pattern = options->filter;
    if (!pattern || strcmp(pattern, "all") == 0)
        return true;
    wg_name_filter regex;
    if (!wg_compile_filter(&regex, pattern, status))
        return wg_locate_error(status, "--benchmark_filter");
    uint64_t kept = 0;
    wg_name name;
    for (uint64_t i = 0; i < plan->row_count; ++i) {
        wg_name_point(&name, algo, &options->axes, &plan->rows[i], options->name_format);
        if (matches(&regex, name.text) != regex.drops_matches)
            plan->rows[kept++] = plan->rows[i];
    }
    wg_free_filter(&regex);
    plan->row_count = kept;
    return kept > 0 || wg_set_error(status, WG_BAD_INPUT,
                                    "--benchmark_filter: '%.200s' selects nothing; without it, "
                                    "--benchmark_list_tests shows the names",
                                    pattern);
}

uint32_t wg_rows_of_case(const wg_plan *plan, const wg_axes *axes, uint64_t first)
{
    const size_t case_bytes = axes->own_count * sizeof(uint64_t);
    uint32_t count = 1;
    while (first + count < plan->row_count &&
           memcmp(plan->rows[first].values, plan->rows[first + count].values, case_bytes) == 0)
        ++count;
    return count;
}

static bool shard(wg_plan *plan, const wg_options *options, wg_status *status)
{
    uint64_t kept = 0;
    uint64_t case_count = 0;
    for (uint64_t first = 0; first < plan->row_count; ++case_count) {
        const uint32_t count = wg_rows_of_case(plan, &options->axes, first);
        if (case_count % options->shard_count == options->shard) {
            memmove(&plan->rows[kept], &plan->rows[first], count * sizeof(wg_point));
            kept += count;
        }
        first += count;
    }
    plan->row_count = kept;
    return kept > 0 || wg_set_error(status, WG_BAD_INPUT,
                                    "shard %" PRIu64 " is empty: there are only %" PRIu64 " cases",
                                    options->shard, case_count);
}

/* Finds overflow now rather than hours into a run. */
static bool check_sizes(const wg_plan *plan, const wg_benchmark *benchmark, const wg_axes *axes,
                        wg_status *status)
{
    for (uint64_t first = 0; first < plan->row_count; first += wg_rows_of_case(plan, axes, first)) {
        wg_case c = {.benchmark = benchmark, .axes = axes, .point = &plan->rows[first]};
        wg_size_case(&c);
        if (c.status.code != WG_OK && c.status.code != WG_SKIPPED) {
            wg_name name;
            wg_name_point(&name, benchmark->algo, axes, c.point, WG_HUMAN);
            *status = c.status;
            return wg_locate_error(status, "%s", name.text);
        }
    }
    return true;
}

static void measure_columns(wg_plan *plan, const wg_axes *axes)
{
    for (uint32_t i = 0; i <= axes->own_count; ++i) {
        const wg_axis *axis = &axes->at[i].declared;
        size_t width = 0;
        for (uint64_t row = 0; row < plan->row_count; ++row) {
            const uint64_t value = plan->rows[row].values[i];
            const size_t length =
                value == WG_UNUSED_AXIS ? 0 : strlen(wg_describe_value(axis, value).text);
            width = length > width ? length : width;
        }
        if (width > 0)
            plan->columns[plan->column_count++] = (wg_column){axis->name, (uint32_t)width};
    }
}

bool wg_make_plan(wg_plan *plan, const wg_benchmark *benchmark, const wg_options *options,
                  wg_status *status)
{
    *plan = (wg_plan){.rows = calloc(WG_MAX_PLANNED_ROWS, sizeof(wg_point))};
    if (!plan->rows)
        return wg_out_of_memory(status);
    if (!cross(plan, &options->axes, status) || !filter(plan, benchmark->algo, options, status) ||
        !shard(plan, options, status) || !check_sizes(plan, benchmark, &options->axes, status))
        return false;
    measure_columns(plan, &options->axes);
    return true;
}

void wg_free_plan(wg_plan *plan)
{
    free(plan->rows);
    plan->rows = NULL;
}
