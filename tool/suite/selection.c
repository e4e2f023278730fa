#include "suite/selection.h"

#include <inttypes.h>
#include <string.h>

#include "base/child.h"
#include "base/files.h"
#include "suite/plugin_offers.h"

enum { MAX_ROWS = 100000 };

static const wg_suite_settings DEFAULTS = {
    .timeout = 300, .seed.value = 1, .processes = 1, .confirmations.value = 4};

static bool priority_option(const wg_option_value *value)
{
    *(bool *)value->field = true;
    return strcmp(value->text, "0") == 0 ||
           wg_set_error(value->status, WG_BAD_INPUT, "the only priority is 0: write -P0");
}

#define AT(field) .offset = offsetof(wg_suite_query, field)

const wg_option wg_query_options[] = {
    {"regex", 'R', "REGEX", "Only rows whose name matches; -REGEX drops them", wg_regex_option,
     AT(regex)},
    {"axis", 'a', "NAME=VALUES", "Replace the values of an axis", wg_axis_option,
     AT(settings.axes)},
    {"P0", 0, NULL, "Only the suite's priority rows", wg_flag_option, AT(only_p0)},
    {"priority", 'P', "0", "-P0 is the same, as CCCL's search.py spells it", priority_option,
     AT(only_p0)},
    {"args", 0, "NAME=VALUES", "--axis, as search.py spells it", wg_axis_option, AT(settings.axes)},
    {0}};

typedef struct selector {
    wg_pool *pool;
    const wg_suite_query *query;
    wg_selection *selection;
    const wg_selection *p0; /* if not NULL, only its rows are taken */
    const char *remarks;    /* for stderr: benchmarks that were left out, and warnings */
    wg_status *status;
    wg_plugin_offers offers;
} selector;

static wg_job job_for(selector *s, const char *program, const wg_suite_entry *entry,
                      wg_suite_settings command_line)
{
    wg_pool *pool = s->pool;
    wg_suite_settings settings = wg_override(pool, DEFAULTS, s->selection->suite->settings);
    settings = wg_override(pool, settings, entry->settings);
    settings = wg_override(pool, settings, command_line);
    wg_texts command = wg_concat(pool, WG_TEXTS(program), settings.arguments);
    wg_add_text(pool, &command, "--seed=%" PRIu64, settings.seed.value);
    if (settings.baseline_impl)
        wg_add_text(pool, &command, "--baseline_impl=%s", settings.baseline_impl);
    for (size_t i = 0; i < settings.axes.count; ++i)
        wg_add_text(pool, &command, "--axis=%s", settings.axes.at[i]);
    const wg_texts plugins = wg_plugin_arguments(pool, &s->offers, program, entry, s->status);
    return (wg_job){wg_concat(pool, command, plugins), settings.timeout, settings.threshold, entry,
                    plugins.count > 0};
}

static wg_ending list_rows(const selector *s, wg_job job, wg_texts *lines)
{
    const wg_texts listing = WG_TEXTS("--benchmark_list_tests", "--name_format=json");
    return wg_run_child(s->pool, wg_concat(s->pool, job.command, listing), lines, s->status);
}

static void add_row(const selector *s, const wg_job *job, wg_row_identity row)
{
    wg_selection *selection = s->selection;
    if (wg_map_has(selection->keys, row.key) || (s->p0 && !wg_map_has(s->p0->keys, row.key)) ||
        !wg_regex_keeps(s->query->regex, row.name))
        return;
    wg_map_put(s->pool, &selection->keys, row.key, 1);
    wg_selected_case *last = selection->count ? &selection->cases[selection->count - 1] : NULL;
    if (!last || last->job != job || !wg_is_same_case(last->rows, &row)) {
        WG_PUSH(s->pool, selection->cases, selection->count, (wg_selected_case){.job = job});
        last = &selection->cases[selection->count - 1];
    }
    WG_PUSH(s->pool, last->rows, last->row_count, row);
}

static void remark_once(selector *s, const char *prefix, const char *complaint)
{
    if (!strstr(s->remarks, complaint))
        s->remarks = wg_print(s->pool, "%s%s%s\n", s->remarks, prefix, complaint);
}

/* -a and --baseline-impl select too: a benchmark that refuses only those has no such rows. */
static bool is_left_out(selector *s, const wg_job *job, const char *complaint)
{
    wg_suite_settings without = s->query->settings;
    without.axes.count = 0;
    without.baseline_impl = NULL;
    if (list_rows(s, job_for(s, job->command.at[0], job->entry, without), NULL).status != 0)
        return false;
    remark_once(s, "Left out ", complaint);
    return true;
}

static bool add_entry(selector *s, const wg_suite_entry *entry)
{
    const char *program =
        wg_find_program(s->pool, entry, s->query->build, s->query->stays_in_build, s->status);
    if (!program)
        return false;
    wg_job *job = wg_take(s->pool, 1, sizeof *job);
    *job = job_for(s, program, entry, s->query->settings);
    wg_texts lines = {0};
    const wg_ending ending = list_rows(s, *job, &lines);
    if (ending.status == WG_BAD_INPUT)
        return is_left_out(s, job, ending.complaint) ||
               wg_set_error(s->status, WG_BAD_INPUT, "%s", ending.complaint);
    if (ending.status != 0)
        return wg_set_error(s->status, WG_ENVIRONMENT, "%s cannot list its rows: %s", program,
                            ending.signal ? strsignal(ending.signal) : ending.complaint);
    remark_once(s, wg_print(s->pool, "%s:%zu: ", entry->file, entry->line), ending.complaint);
    for (size_t i = 0; i < lines.count; ++i) {
        wg_row_identity row;
        if (!wg_parse_listed_row(s->pool, lines.at[i], &row))
            return wg_set_error(s->status, WG_BAD_INPUT, "%s is no warpgauge benchmark", program);
        add_row(s, job, row);
    }
    return wg_map_size(s->selection->keys) <= MAX_ROWS ||
           wg_set_error(s->status, WG_BAD_INPUT, "more than the limit of %d rows", MAX_ROWS);
}

static bool add_entries(selector *s)
{
    const wg_suite *suite = s->selection->suite;
    s->offers = wg_offer_plugins(s->pool, suite, s->query->settings.plugins);
    for (const wg_suite_entry *e = suite->entries; e < suite->entries + suite->entry_count; ++e)
        if (!add_entry(s, e))
            return wg_locate_error(s->status, "%s:%zu", e->file, e->line);
    return true;
}

static bool select_p0(selector s, wg_selection *p0)
{
    const wg_suite *suite = s.selection->suite;
    if (!suite->p0)
        return wg_set_error(s.status, WG_BAD_INPUT,
                            "--P0: %s has no key 'p0' to name its priority suite", suite->path);
    const char *folder = suite->p0[0] == '/' ? "" : wg_folder_of(s.pool, suite->path);
    p0->suite = wg_read_suite(s.pool, wg_print(s.pool, "%s/%s", folder, suite->p0), s.status);
    s.selection = p0;
    s.p0 = NULL;
    return p0->suite && add_entries(&s);
}

static const char *scope_of(wg_pool *pool, const wg_suite *suite, const wg_suite_query *query)
{
    const char *scope =
        wg_print(pool, "%s%s", wg_as_utf8(pool, suite->name), query->only_p0 ? " --P0" : "");
    for (size_t i = 0; i < query->settings.plugins.count; ++i)
        scope = wg_print(pool, "%s --plugin %s", scope, basename(query->settings.plugins.at[i]));
    if (query->regex)
        scope = wg_print(pool, "%s -R %s", scope, query->regex->pattern);
    for (size_t i = 0; i < query->settings.axes.count; ++i)
        scope = wg_print(pool, "%s -a %s", scope, query->settings.axes.at[i]);
    if (query->settings.baseline_impl)
        scope = wg_print(pool, "%s --baseline-impl %s", scope, query->settings.baseline_impl);
    return scope;
}

bool wg_select(wg_pool *pool, wg_selection *selection, const wg_suite *suite,
               const wg_suite_query *query, wg_status *status)
{
    const wg_suite_settings own = wg_override(pool, DEFAULTS, suite->settings);
    *selection = (wg_selection){.suite = suite,
                                .settings = wg_override(pool, own, query->settings),
                                .scope = scope_of(pool, suite, query)};
    wg_selection p0 = {0};
    selector s = {pool, query, selection, query->only_p0 ? &p0 : NULL, "", status, {0}};
    if ((query->only_p0 && !select_p0(s, &p0)) || !add_entries(&s) ||
        !wg_check_offers(&s.offers, status))
        return false;
    fputs(s.remarks, stderr);
    return selection->count > 0 ||
           wg_set_error(status, WG_BAD_INPUT, "'%.300s' selects nothing: -l shows a suite's names",
                        selection->scope);
}
