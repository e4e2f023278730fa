/* `bisect`: the commit that made a row slower. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/git.h"
#include "commands/regressions.h"
#include "commands/stored_run.h"
#include "suite/stored_suite.h"
#include "views/bisection.h"
#include "views/text.h"

enum { MAX_ROWS_OF_A_HISTORY = 20 };

typedef struct bisect_options {
    wg_regression_query history;
    const char *good;
    const char *bad;
    const char *command;
    const char *repository;
    const char *suite;
    wg_suite_query query;
    wg_runner_options runner;
    wg_plain_format format;
    wg_texts rows; /* those that the history found slower */
} bisect_options;

/* Those that went bad with the first one, by the names that they had then. */
static bool take_rows(wg_pool *pool, bisect_options *o, wg_regressions found)
{
    const wg_regression *first = found.at;
    for (const wg_regression *r = first;
         r < found.at + found.count && o->rows.count < MAX_ROWS_OF_A_HISTORY; ++r) {
        if (r->explainer != first->explainer || r->onset.bad->run != first->onset.bad->run)
            continue;
        wg_explanation x;
        if (!wg_explain(r->explainer, r->row, r->onset, &x))
            return false;
        wg_add_text(pool, &o->rows, "%s", x.bad.result->name);
        if (!wg_regex_keeps(o->query.regex, x.bad.result->name))
            o->query.regex = NULL;
    }
    return true;
}

static const char *suite_of_run(wg_pool *pool, const wg_results *run, const char *checkout)
{
    const char *name = wg_suite_name_of_run(pool, run);
    const char *path = name ? wg_find_suite(pool, checkout, name) : NULL;
    if (path)
        wg_write_line(stderr, "Its suite is taken to be %s.", path);
    else if (name)
        wg_write_line(stderr,
                      "warpgauge: warning: its suite '%s' is not found, so its settings are not "
                      "used. --suite names it.",
                      name);
    return path;
}

/* Takes the ends, and the rows that went bad between them, from the history. */
static bool ask_history(const wg_invocation *call, bisect_options *o)
{
    o->history.regex = o->query.regex;
    o->history.threshold = o->query.settings.threshold;
    wg_regressions found;
    if (!wg_find_regressions(call, o->history, &found))
        return false;
    if (found.count == 0)
        return (o->good && o->bad) ||
               wg_set_error(call->status, WG_BAD_INPUT,
                            "no selected row of %.300s has got slower: give --good and --bad",
                            o->history.database);
    const wg_regression *first = &found.at[0];
    if (wg_is_foreign_key(first->row->key))
        return wg_set_error(call->status, WG_BAD_INPUT,
                            "%.300s is another program's row, and only warpgauge's benchmarks can "
                            "be measured in turns",
                            first->row->name);
    wg_explanation x;
    if (!wg_explain(first->explainer, first->row, first->onset, &x))
        return false;
    o->good = o->good ? o->good : x.good.run->revision;
    o->bad = o->bad ? o->bad : x.bad.run->revision;
    if (wg_has_text(WG_TEXTS(o->good, o->bad), WG_UNKNOWN_REVISION))
        return wg_set_error(call->status, WG_BAD_INPUT,
                            "run %" PRId64 " or %" PRId64 " has no revision: give --good and --bad",
                            x.good.run->id, x.bad.run->id);
    if (!take_rows(call->pool, o, found))
        return false;
    wg_write_line(stderr,
                  "%s went bad on %s between run %" PRId64 " (%s) and run %" PRId64 " (%s).",
                  first->row->name, first->explainer->timeline->line.device, x.good.run->id,
                  x.good.run->revision, x.bad.run->id, x.bad.run->revision);
    if (strcmp(x.good.result->key, x.bad.result->key) != 0)
        wg_write_line(stderr, "warpgauge: warning: it was renamed between them, and commits are "
                              "compared only on rows that both have.");
    if (!o->suite)
        o->suite = suite_of_run(call->pool, x.bad.results, o->repository);
    o->query.settings = wg_override(
        call->pool, wg_settings_of_run(call->pool, x.bad.results, x.bad.result, o->suite != NULL),
        o->query.settings);
    return true;
}

/* Makes both ends full hashes, with the good one an ancestor of the bad one. */
static bool find_ends(wg_pool *pool, bisect_options *o, wg_status *status)
{
    if (wg_is_dirty(o->good) || wg_is_dirty(o->bad))
        fputs("warpgauge: warning: a run had changes that were not committed. Its commit is built "
              "without them.\n",
              stderr);
    if (!(o->good = wg_find_commit(pool, o->repository, o->good, status)) ||
        !(o->bad = wg_find_commit(pool, o->repository, o->bad, status)))
        return false;
    const char *fork = wg_git_answer(pool, o->repository, WG_TEXTS("merge-base", o->good, o->bad));
    if (!fork)
        return wg_set_error(status, WG_BAD_INPUT,
                            "%.12s and %.12s have no history in common; is the clone shallow?",
                            o->good, o->bad);
    if (strcmp(fork, o->good) == 0)
        return true;
    if (strcmp(fork, o->bad) == 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "the good commit %.12s comes after the bad one, %.12s", o->good,
                            o->bad);
    fprintf(stderr,
            "%.12s is no ancestor of %.12s, so the search starts where they fork, at %.12s.\n",
            o->good, o->bad, fork);
    o->good = fork;
    return true;
}

/* Never the working folder, which is mostly the user's checkout. */
static const char *default_work_folder(wg_pool *pool, wg_status *status)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return wg_print(pool, "%s/warpgauge", cache);
    if (home && home[0])
        return wg_print(pool, "%s/.cache/warpgauge", home);
    wg_set_error(status, WG_BAD_INPUT, "HOME is not set: name a folder for the builds with --work");
    return NULL;
}

/* Everything that a trial's answer depends on. */
static const char *identity_of(const wg_invocation *call, const wg_suite *suite)
{
    const bisect_options *o = call->options;
    wg_pool *pool = call->pool;
    wg_texts parts = wg_concat(pool, WG_TEXTS("bisect", o->repository, o->good, o->bad), o->rows);
    struct stat file;
    if (suite && stat(suite->path, &file) == 0)
        wg_add_text(pool, &parts, "%s %jd.%ld", suite->path, (intmax_t)file.st_mtim.tv_sec,
                    file.st_mtim.tv_nsec);
    for (size_t i = 0; i < call->arguments.option_count; ++i) {
        const wg_argument *a = &call->arguments.options[i];
        if (!wg_has_text(WG_TEXTS("resume", "format", "work", "good", "bad", "repo"),
                         a->option->name))
            wg_add_text(pool, &parts, "%s=%s", a->option->name, a->text ? a->text : "");
    }
    return wg_join(pool, parts, "\n");
}

static bool search(const wg_invocation *call, wg_bisection *result)
{
    bisect_options *o = call->options;
    wg_pool *pool = call->pool;
    const wg_work_tree tree = {.repository = o->repository, .command = o->command};
    wg_trial_bench bench = {.pool = pool,
                            .query = o->query,
                            .runner = o->runner,
                            .trees = {tree, tree},
                            .status = call->status};
    if (o->suite && !(bench.suite = wg_read_suite(pool, o->suite, call->status)))
        return false;
    /* Without a suite, rows are sampled as in the shipped ones unless the command line says how. */
    if (!o->suite)
        bench.query.settings.arguments = wg_concat(
            pool, WG_TEXTS("--precision=0.5%", "--max-time=0.3s"), o->query.settings.arguments);
    if (!bench.runner.work && !(bench.runner.work = default_work_folder(pool, call->status)))
        return false;
    if (!wg_open_trial_bench(&bench, identity_of(call, bench.suite)))
        return false;
    const bool ok = wg_bisect(&bench, o->good, o->bad, o->rows, result);
    /* An end that cannot be measured needs another command, which would not resume this one. */
    const bool can_resume = !ok && call->status->code != WG_BAD_INPUT;
    if (can_resume)
        wg_write_line(stderr, "The builds are in %s. The same command with --resume goes on.",
                      bench.workspace.folder);
    wg_close_trial_bench(&bench, !can_resume);
    return ok;
}

static bool check_options(const wg_invocation *call, const bisect_options *o)
{
    wg_status *status = call->status;
    if (!o->command)
        wg_set_error(status, WG_BAD_INPUT, "say how a commit is built, as in --build 'make -j8'");
    if (!o->history.database && !(o->good && o->bad))
        wg_set_error(status, WG_BAD_INPUT, "give --db, or both --good and --bad");
    if (!o->history.database &&
        (call->operands.count > 0 || o->history.baseline || o->history.branch))
        wg_set_error(status, WG_BAD_INPUT, "a run, --baseline and --branch need --db");
    if (o->query.build && o->query.build[0] == '/')
        wg_set_error(status, WG_BAD_INPUT,
                     "--bin leads from the root of the checkout, so it cannot be absolute");
    if (o->runner.sharding.devices.count > 1)
        wg_set_error(status, WG_BAD_INPUT, "two builds are compared on one device");
    return status->code == WG_OK;
}

static void bisect(const wg_invocation *call)
{
    bisect_options *o = call->options;
    wg_pool *pool = call->pool;
    wg_forget_git_variables(pool);
    if (!check_options(call, o) ||
        !(o->repository = wg_find_repository(pool, o->repository, call->status)))
        return;
    wg_bisection result;
    if ((o->history.database && !ask_history(call, o)) || !find_ends(pool, o, call->status) ||
        !search(call, &result))
        return;
    if (o->format == WG_AS_JSON)
        wg_write_bisection_json(stdout, &result);
    else
        wg_write_bisection(stdout, &result, o->repository);
    if (result.outcome != WG_COMMIT_FOUND)
        wg_set_error(call->status, WG_WRONG_RESULT, "%s", wg_conclusion_of(pool, &result));
}

#define AT(field) .offset = offsetof(bisect_options, field)

static const wg_option bisect_table[] = {
    {"build", 0, "COMMAND", "Builds a commit: sh runs it in the root of its checkout",
     wg_nonempty_option, AT(command)},
    {"good", 0, "REV", "A commit without the slowdown (default: from --db)", wg_nonempty_option,
     AT(good)},
    {"bad", 0, "REV", "A later one that has it (default: from --db)", wg_nonempty_option, AT(bad)},
    {"suite", 0, "SUITE", "What to run (default: the stored run's, else every bench_*)",
     wg_path_option, AT(suite)},
    {"bin", 0, "DIR", "Where in the checkout the build leaves its programs", wg_path_option,
     AT(query.build)},
    {"regex", 'R', "REGEX", "Only rows whose name matches; -REGEX drops them", wg_regex_option,
     AT(query.regex)},
    {"axis", 'a', "NAME=VALUES", "Replace the values of an axis", wg_axis_option,
     AT(query.settings.axes)},
    {"processes", 0, "N", "Of each commit in a round (default 6)", wg_count_option,
     AT(query.settings.processes), 1, 100},
    {0}};

static const wg_option_group bisect_groups[] = {{wg_db_option, AT(history.database)},
                                                {bisect_table, 0},
                                                {wg_repository_option, AT(repository)},
                                                {wg_branch_option, AT(history.branch)},
                                                {wg_baseline_option, AT(history.baseline)},
                                                {wg_plain_format_option, AT(format)},
                                                {wg_job_options, AT(query.settings)},
                                                {wg_plugin_option, AT(query.settings)},
                                                {wg_condition_options, AT(query.settings)},
                                                {wg_timing_options, AT(query.settings)},
                                                {wg_work_options, AT(runner)},
                                                {wg_devices_option, AT(runner.sharding)},
                                                {0}};

const wg_command wg_bisect_command = {
    .name = "bisect",
    .syntax = {bisect_groups,
               "--db FILE -R REGEX --build COMMAND [RUN]\n--good REV --bad REV --build COMMAND",
               "Find the commit that made a row slower"},
    .max_operands = 1,
    WG_DEFAULTS(bisect_options, .repository = "."),
    .run = bisect};
