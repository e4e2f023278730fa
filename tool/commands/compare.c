/* `compare`: two result files or folders of them, two builds, or one run and a history. */
#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "commands/stored_run.h"
#include "judge/two_runs.h"
#include "results/folder.h"
#include "running/runner.h"
#include "views/verdict.h"

enum { PROCESSES_OF_A_BUILD = 5 };

typedef struct compare_options {
    wg_verdict_format format;
    bool allows_mismatch;
    const char *database;
    bool allows_known_failures;
    const char *baseline;
    const char *base_branch;
    wg_run_facts facts;
    const char *suite;
    wg_suite_query query; /* its settings have the threshold and fails_on_missing */
    wg_runner_options runner;
    wg_chosen_metric metric;
} compare_options;

static void conclude(const wg_comparison *comparison, const compare_options *o, wg_status *status)
{
    /* A row that had a time and now fails counts as a match, and so does one that still fails. */
    bool has_match = comparison->matched > 0;
    for (size_t i = 0; i < comparison->counts[WG_FAILED]; ++i)
        has_match |=
            comparison->findings[i].base.count > 0 || comparison->findings[i].has_failed_before;
    if (comparison->count == 0 && o->query.regex)
        wg_set_error(status, WG_BAD_INPUT, "-R selects no row of %.300s", comparison->new_label);
    if (o->metric.name && !o->metric.is_found)
        wg_set_error(status, WG_BAD_INPUT,
                     "--metric: no measured row has a number named '%.80s': name a counter, or a "
                     "key of the JSON such as bytes_per_second",
                     o->metric.name);
    if (!has_match && o->metric.name)
        wg_set_error(status, WG_BAD_INPUT,
                     "--metric: no row has a usable %.80s in both %.300s and %.300s%s",
                     o->metric.name, comparison->base_label, comparison->new_label,
                     comparison->is_disjoint ? ". " WG_DISJOINT_ADVICE : "");
    if (!has_match) {
        wg_set_error(status, WG_BAD_INPUT, "no row of %.300s matches a measured row of %.300s%s",
                     comparison->new_label, comparison->base_label,
                     comparison->is_disjoint ? ". " WG_DISJOINT_ADVICE : "");
        return;
    }
    wg_write_verdict(stdout, comparison, o->format);
    wg_enforce_gate(comparison, status);
}

static bool check_alike(const char *what, const char *base, const char *now, wg_status *status)
{
    return strcmp(base, now) == 0 ||
           wg_set_error(
               status, WG_BAD_INPUT,
               "the %s differs: '%.200s' against '%.200s'; --allow-mismatch compares anyway", what,
               base, now);
}

static const char *label_of(wg_pool *pool, const char *path, const wg_results *results)
{
    const char *name = wg_as_utf8(pool, path);
    const bool is_complete = strcmp(results->outcome, "complete") == 0;
    return is_complete ? name : wg_print(pool, "%s (%s)", name, results->outcome);
}

static bool measure_builds(const wg_invocation *call, wg_results sides[2], wg_criteria *criteria)
{
    compare_options *o = call->options;
    wg_suite *suite = wg_read_suite(call->pool, o->suite ? o->suite : "p0", call->status);
    if (!suite)
        return false;
    if (!suite->settings.processes)
        suite->settings.processes = PROCESSES_OF_A_BUILD;
    wg_selection selections[2];
    o->query.stays_in_build = true;
    for (size_t side = 0; side < 2; ++side) {
        o->query.build = call->operands.at[side];
        if (!wg_select(call->pool, &selections[side], suite, &o->query, call->status))
            return false;
    }
    criteria->is_interleaved = true;
    criteria->fails_on_missing = selections[0].settings.fails_on_missing.value;
    return wg_measure_builds(call->pool, selections, &o->runner, sides, call->status);
}

static bool read_side(wg_pool *pool, wg_results *results, const char *path,
                      wg_chosen_metric *metric, wg_status *status)
{
    return wg_is_folder(path) ? wg_read_folder(pool, results, path, metric, status)
                              : wg_read_results(pool, results, path, (wg_run_facts){0}, status) &&
                                    wg_take_metric(pool, results, metric, status);
}

static void compare_two(const wg_invocation *call, wg_criteria criteria, bool are_builds)
{
    const compare_options *o = call->options;
    const char *const *paths = call->operands.at;
    wg_pool *pool = call->pool;
    wg_status *status = call->status;
    wg_results sides[2];
    wg_chosen_metric *metric = criteria.metric;
    const bool has_sides = are_builds ? measure_builds(call, sides, &criteria) &&
                                            wg_take_metric(pool, &sides[0], metric, status) &&
                                            wg_take_metric(pool, &sides[1], metric, status)
                                      : read_side(pool, &sides[0], paths[0], metric, status) &&
                                            read_side(pool, &sides[1], paths[1], metric, status);
    const wg_run_context *base = &sides[0].context;
    const wg_run_context *now = &sides[1].context;
    if (!has_sides || !(o->allows_mismatch ||
                        (check_alike("device", base->device, now->device, status) &&
                         check_alike("timing mode", base->timing_mode, now->timing_mode, status))))
        return;
    wg_comparison comparison = {.pool = pool,
                                .criteria = criteria,
                                .base_label = label_of(pool, paths[0], &sides[0]),
                                .new_label = label_of(pool, paths[1], &sides[1])};
    wg_compare_results(&comparison, &sides[0], &sides[1], o->query.regex);
    conclude(&comparison, o, status);
}

/* A file that is already stored is judged in its place, or it would be its own baseline. */
static bool open_file(const wg_invocation *call, wg_stored_run *run, const compare_options *o)
{
    if (!wg_read_results(call->pool, &run->results, call->operands.at[0], o->facts, call->status) ||
        !(run->db = wg_open_database(call->pool, o->database, WG_TO_READ, call->status)))
        return false;
    run->id = wg_find_stored(run->db, &run->results);
    return true;
}

static void compare_with_history(const wg_invocation *call, wg_criteria criteria)
{
    const compare_options *o = call->options;
    const char *operand = call->operands.count ? call->operands.at[0] : "";
    const bool is_file = operand[strspn(operand, "0123456789")] != '\0';
    wg_stored_run run;
    if (!(is_file ? open_file(call, &run, o)
                  : wg_open_stored_run(call, &run, o->database, o->facts.branch, WG_TO_READ)) ||
        !wg_judge_stored_run(call->pool, &run,
                             (wg_retrial){criteria, o->baseline, o->base_branch, o->query.regex}))
        return;
    if (run.timeline.run_count == 0)
        wg_set_error(call->status, WG_BAD_INPUT,
                     "%s has no run of %.200s in the timing mode %.200s", o->database,
                     run.timeline.line.device, run.timeline.line.timing_mode);
    else
        conclude(&run.comparison, o, call->status);
}

/* What an option is for, if it would have no effect in this comparison; else NULL. */
static const char *other_purpose(const char *option, bool has_history, bool has_builds)
{
    if (wg_has_text(WG_TEXTS("baseline", "branch", "base-branch", "program"), option))
        return has_history ? NULL : "--db";
    if (strcmp(option, "allow-mismatch") == 0)
        return has_history ? "two files or builds" : NULL;
    const bool is_for_all =
        wg_has_text(WG_TEXTS("db", "format", "threshold", "fail-on-missing", "regex",
                             "allow-known-failures", "metric", "better"),
                    option);
    return is_for_all || has_builds ? NULL : "two build folders";
}

static bool has_benchmark(const char *folder)
{
    bool is_found = false;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && !is_found && (entry = readdir(listing));) {
        struct stat info;
        is_found = fnmatch("bench_*", entry->d_name, 0) == 0 && !strchr(entry->d_name, '.') &&
                   fstatat(dirfd(listing), entry->d_name, &info, 0) == 0 && S_ISREG(info.st_mode) &&
                   (info.st_mode & S_IXUSR);
    }
    if (listing)
        closedir(listing);
    return is_found;
}

/* Any other folder is one of results. */
static bool is_build(const char *folder)
{
    WG_SCOPED wg_pool scratch = {0};
    return has_benchmark(folder) || has_benchmark(wg_print(&scratch, "%s/bin", folder));
}

static void compare(const wg_invocation *call)
{
    compare_options *o = call->options;
    size_t folders = 0;
    bool are_builds = false;
    for (size_t i = 0; i < call->operands.count; ++i) {
        const char *path = call->operands.at[i];
        folders += wg_is_folder(path);
        are_builds |= wg_is_folder(path) && (o->suite || is_build(path));
    }
    if ((call->operands.count == 2) == (o->database != NULL) || folders == 1)
        wg_set_error(
            call->status, WG_BAD_INPUT,
            "give two result files, two folders of them or of builds, or --db and at most one run");
    for (size_t i = 0; i < call->arguments.option_count; ++i) {
        const char *option = call->arguments.options[i].option->name;
        const char *purpose = other_purpose(option, o->database != NULL, are_builds);
        if (purpose)
            wg_set_error(call->status, WG_BAD_INPUT, "--%s is only for %s", option, purpose);
    }
    if (o->metric.direction && !o->metric.name)
        wg_set_error(call->status, WG_BAD_INPUT, "--better is only for --metric");
    if (o->runner.sharding.devices.count > 1)
        wg_set_error(call->status, WG_BAD_INPUT, "two builds are compared on one device");
    if (call->status->code != WG_OK)
        return;
    const wg_criteria criteria = {.threshold = o->query.settings.threshold,
                                  .fails_on_missing = o->query.settings.fails_on_missing.value,
                                  .allows_known_failures = o->allows_known_failures,
                                  .metric = o->metric.name ? &o->metric : NULL};
    if (o->database)
        compare_with_history(call, criteria);
    else
        compare_two(call, criteria, are_builds);
}

static bool better_option(const wg_option_value *value)
{
    wg_direction *direction = value->field;
    if (!wg_word_option(value))
        return false;
    *direction += WG_HIGHER_IS_BETTER;
    return true;
}

#define AT(field) .offset = offsetof(compare_options, field)

static const wg_option compare_table[] = {
    {"format", 0, WG_VERDICT_FORMATS, "Style of the verdict", wg_word_option, AT(format)},
    {"allow-mismatch", 0, NULL, "Compare across GPU models or timing modes", wg_flag_option,
     AT(allows_mismatch)},
    {"allow-known-failures", 0, NULL, "Pass a row that failed alike in the base", wg_flag_option,
     AT(allows_known_failures)},
    {"metric", 0, "NAME", "Judge this counter or key of the JSON, and not the time",
     wg_nonempty_option, AT(metric.name)},
    {"better", 0, "higher|lower", "The metric's direction, if not its own", better_option,
     AT(metric.direction)},
    {"suite", 0, "SUITE", "What two builds run (default p0)", wg_path_option, AT(suite)},
    {0}};

static const wg_option_group compare_groups[] = {{wg_db_option, AT(database)},
                                                 {wg_baseline_option, AT(baseline)},
                                                 {wg_branch_option, AT(facts.branch)},
                                                 {wg_base_branch_option, AT(base_branch)},
                                                 {wg_program_option, AT(facts.program)},
                                                 {compare_table, 0},
                                                 {wg_query_options, AT(query)},
                                                 {wg_job_options, AT(query.settings)},
                                                 {wg_plugin_option, AT(query.settings)},
                                                 {wg_gate_options, AT(query.settings)},
                                                 {wg_condition_options, AT(query.settings)},
                                                 {wg_timing_options, AT(query.settings)},
                                                 {wg_work_options, AT(runner)},
                                                 {wg_devices_option, AT(runner.sharding)},
                                                 {0}};

const wg_command wg_compare_command = {
    .name = "compare",
    .syntax = {compare_groups,
               "BASE.json NEW.json\nBASE_FOLDER NEW_FOLDER\nBASE_BUILD NEW_BUILD\n--db FILE "
               "[RUN|NEW.json]",
               "Say which rows are slower: of two files, two builds, or a run and its history"},
    .max_operands = 2,
    WG_DEFAULTS(compare_options, 0),
    .run = compare};
