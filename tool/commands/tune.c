/* `tune`, which fits kernels' parameters to a GPU: search, rank, apply. */
#include <math.h>
#include <sched.h>
#include <string.h>

#include "base/files.h"
#include "commands/command.h"
#include "tuning/search.h"
#include "views/ranking.h"
#include "views/report.h"

enum { DEFAULT_TOP = 3, MAX_TOP = 1000000, MAX_JOBS = 1024, DEFAULT_BUDGET_SECONDS = 600 };

/* In the order of the words of --search. */
typedef enum method { GUIDED, BRUTE_FORCE, NO_METHOD } method;

/* What is done with the store, apart from searching. */
typedef struct store_options {
    const char *path;
    wg_texts merged;
    uint64_t top;
    const char *device;
    enum { HUMAN, JSON } format;
    bool applies;
    const char *header;
    const char *report;
} store_options;

typedef struct tune_options {
    wg_search_options search;
    method method;
    double threshold; /* as given, or 0 */
    const char *build_command;
    const char *each;
    const char *slurm_task;
    bool lists;
    bool only_compiles;
    store_options store;
} tune_options;

static bool asks_for_store(const store_options *o)
{
    return o->top || o->applies || o->merged.count || o->report;
}

static void complete_options(wg_pool *pool, tune_options *o)
{
    o->search.is_brute_force = o->method == BRUTE_FORCE;
    o->search.threshold = o->threshold > 0 ? o->threshold : WG_LEAST_GAIN;
    if (o->search.budget == 0)
        o->search.budget = o->search.is_brute_force ? INFINITY : DEFAULT_BUDGET_SECONDS;
    wg_sharding *sharding = &o->search.sharding;
    if (o->slurm_task) {
        *sharding = (wg_sharding){.count = sharding->count, .shard = sharding->shard};
        o->store.path = wg_store_of_task(pool, o->slurm_task, sharding->shard.value);
    }
    /* One core is left for the benchmark. */
    cpu_set_t cores;
    const int spare = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 1;
    if (o->search.jobs == 0)
        o->search.jobs = (uint64_t)fmax(1, (double)spare / wg_count_workers(sharding));
}

static bool check_combination(const tune_options *o, wg_status *status)
{
    const wg_sharding *sharding = &o->search.sharding;
    const char *problem = NULL;
    if (o->store.header && !o->store.applies)
        problem = "-o names the header of --apply";
    else if (sharding->devices.count > 1 && sharding->count > 1)
        problem = "a shard takes one GPU: give each of --devices a shard of its own";
    else if ((o->only_compiles || o->lists) && asks_for_store(&o->store))
        problem = "-l and --compile-only use no store: drop --top, --apply, --merge and --report";
    return wg_check_sharding(sharding, status) &&
           (!problem || wg_set_error(status, WG_BAD_INPUT, "%s", problem));
}

/* Finds a mistake in any kernel's ranges now, rather than an hour later when its turn comes. A
 * source is listed without being built, and so without cases. */
static bool prepare_targets(const wg_invocation *call, wg_targets *targets, bool searches)
{
    const tune_options *o = call->options;
    wg_pool *pool = call->pool;
    wg_status *status = call->status;
    wg_kernels all = {0}, runnable = {0};
    wg_read_ranges(pool, &all, call->operands, status);
    for (wg_kernel *k = all.at; k < all.at + all.count && status->code == WG_OK; ++k) {
        k->work = o->search.work;
        if (k->header && searches && !wg_lay_out_policy(pool, k, status))
            return wg_locate_error(status, "%s:%zu", k->entry.file, k->entry.line);
        if (!k->header && o->lists) {
            wg_list_target(stdout, &(wg_target){wg_space_of(k, 0), .type = ""}, true);
            continue;
        }
        if (!k->header && wg_build_base(pool, k, o->build_command, status) && o->each)
            k->separate_axes = wg_split(pool, o->each, ",");
        WG_PUSH(pool, runnable.at, runnable.count, *k);
        if (o->store.applies)
            wg_check_header_path(o->store.header, k->header != NULL, status);
    }
    if (status->code == WG_OK && runnable.count > 0)
        wg_select_targets(pool, targets, runnable, &o->search.query, status);
    for (size_t i = 0; searches && i < targets->count && status->code == WG_OK; ++i)
        if (i == 0 || targets->at[i].space.kernel != targets->at[i - 1].space.kernel)
            wg_select_held_out(pool, &(wg_target){0}, &targets->at[i], &o->search.query, status);
    const char *type = targets->count && o->each ? targets->at[0].type : NULL;
    if (type && strcmp(o->each, "none") != 0 &&
        (!*type || wg_split(pool, type, ",").count < wg_split(pool, o->each, ",").count))
        wg_set_error(status, WG_BAD_INPUT, "--each: the source lacks an axis of '%.80s'", o->each);
    return status->code == WG_OK;
}

/* This command's own arguments, without those that concern the store. */
static wg_texts arguments_for_tasks(const wg_invocation *call)
{
    wg_texts words = {0};
    for (size_t i = 0; i < call->arguments.option_count; ++i) {
        const wg_argument *argument = &call->arguments.options[i];
        if (argument->group_offset != offsetof(tune_options, store))
            wg_add_text(call->pool, &words, "--%s=%s", argument->option->name, argument->text);
    }
    wg_add_text(call->pool, &words, "--");
    return wg_concat(call->pool, words, call->operands);
}

/* Before a search, this creates the store, and refuses outputs that cannot be written. */
static wg_database *open_store(wg_pool *pool, const store_options *o, wg_access mode,
                               wg_status *status)
{
    wg_database *db = wg_open_database(pool, o->path, mode, status);
    for (size_t i = 0; db && mode == WG_TO_TUNE && i < o->merged.count; ++i)
        wg_merge_searches(db, o->merged.at[i]);
    return db && wg_check_output(o->header, o->path, status) &&
                   wg_check_output(o->report, o->path, status)
               ? db
               : NULL;
}

static void use_store(const wg_invocation *call, const wg_targets *targets, bool has_searched)
{
    const tune_options *all = call->options;
    const store_options *o = &all->store;
    wg_status *status = call->status;
    wg_database *db = open_store(call->pool, o, WG_TO_READ, status);
    if (!db)
        return;
    const wg_stored_searches ranking =
        wg_rank_searches(call->pool, db, targets, o->device, all->search.threshold);
    if (ranking.count == 0 && !has_searched)
        wg_set_error(status, WG_BAD_INPUT,
                     "%s holds no tuning results%s: search first, or add --budget", o->path,
                     targets || o->device ? " for this selection and build" : "");
    if (status->code != WG_OK)
        return;
    wg_write_ranking(stdout, ranking, o->top ? o->top : DEFAULT_TOP, o->format == JSON);
    if ((!o->applies || wg_apply_gains(ranking, all->threshold, o->header, status)) && o->report)
        wg_write_report(db, o->report, (wg_report_query){.uses_pairs = true});
}

static void precompile(const wg_target *t, uint64_t jobs, wg_status *status)
{
    const wg_space *space = &t->space;
    const long double valid =
        space->kernel->header ? wg_count_valid_variants(space) : wg_precompile(space, jobs, status);
    if (status->code == WG_OK)
        printf("%s: %.19Lg compiled and %.19Lg uncompilable, of %.19Lg variants\n", t->name, valid,
               space->size - valid, space->size);
}

static void tune(const wg_invocation *call)
{
    tune_options *o = call->options;
    wg_pool *pool = call->pool;
    wg_status *status = call->status;
    const wg_suite_query *query = &o->search.query;
    const wg_sharding *sharding = &o->search.sharding;
    const bool searches = !asks_for_store(&o->store) || o->search.budget > 0 ||
                          o->method != NO_METHOD || sharding->uses_slurm ||
                          sharding->shard.is_given;
    const bool selects = searches || call->operands.count || query->regex ||
                         query->settings.axes.count || query->only_p0;
    complete_options(pool, o);
    wg_targets targets = {0};
    if (!check_combination(o, status) || (selects && !prepare_targets(call, &targets, searches)))
        return;
    if (sharding->shard.is_given)
        wg_keep_targets_of_shard(&targets, sharding->shard.value, sharding->count);
    for (const wg_target *t = targets.at; t < targets.at + targets.count; ++t) {
        const bool is_first = t == targets.at || t->space.kernel != t[-1].space.kernel;
        if (o->lists)
            wg_list_target(stdout, t, is_first);
        else if (o->only_compiles && (is_first || t->space.kernel->header))
            precompile(t, o->search.jobs, status);
    }
    if (o->lists || o->only_compiles)
        return;
    wg_pool scratch = {0};
    if (searches || o->store.merged.count)
        open_store(&scratch, &o->store, WG_TO_TUNE, status);
    wg_free_pool(&scratch);
    if (searches && status->code == WG_OK)
        wg_search_in_shards(targets, &o->search, o->store.path, arguments_for_tasks(call), status);
    if (status->code == WG_OK)
        use_store(call, selects ? &targets : NULL, searches);
}

#define AT(field) .offset = offsetof(tune_options, field)
#define IN_STORE(field) .offset = offsetof(store_options, field)

static const wg_option search_table[] = {
    {"list", 'l', NULL, "Print the ranges and the numbers of variants", wg_flag_option, AT(lists)},
    {"search", 0, "guided|brute", "Drop losers early (default), or time every variant",
     wg_word_option, AT(method)},
    {"budget", 0, "TIME", "Stop after this long (default 10m; brute: none)", wg_duration_option,
     AT(search.budget)},
    {"threshold", 0, "P%", "The least gain that counts (default 1%)", wg_percentage_option,
     AT(threshold)},
    {"timeout", 0, "TIME", "A variant hangs after this long (default: 5s or more)",
     wg_duration_option, AT(search.timeout)},
    {"compile-only", 0, NULL, "Only compile, without a GPU", wg_flag_option, AT(only_compiles)},
    {"build", 0, "COMMAND", "Compile a source with this (default: the installed line)",
     wg_nonempty_option, AT(build_command)},
    {"jobs", 'j', "N", "Compile N variants at once (default: cores - 1)", wg_count_option,
     AT(search.jobs), 1, MAX_JOBS},
    {"each", 0, "AXES", "Tune a source for each of their values (default input_type)",
     wg_utf8_option, AT(each)},
    {"work", 0, "DIR", "Keep builds here (default tuning.work)", wg_path_option, AT(search.work)},
    {"bin", 0, "DIR", "The build to measure (default: this program's)", wg_path_option,
     AT(search.query.build)},
    {"slurm-task", 0, "DIR", "Only for the tasks of --slurm", wg_path_option, AT(slurm_task)},
    {0}};

static const wg_option store_table[] = {
    {"db", 0, "FILE", "The store (default tuning.db)", wg_path_option, IN_STORE(path)},
    {"merge", 0, "FILE", "Take in a shard's store; repeatable", wg_repeated_option,
     IN_STORE(merged)},
    {"top", 0, "N", "Rank the stored variants", wg_count_option, IN_STORE(top), 1, MAX_TOP},
    {"device-name", 0, "TEXT", "Rank and apply only this GPU model's results", wg_utf8_option,
     IN_STORE(device)},
    {"format", 0, "human|json", "Style of the ranking", wg_word_option, IN_STORE(format)},
    {"apply", 0, NULL, "Write the confirmed gains to a header", wg_flag_option, IN_STORE(applies)},
    {"out", 'o', "FILE", "Another header for --apply", wg_path_option, IN_STORE(header)},
    {"report", 0, "FILE", "Write the HTML report", wg_path_option, IN_STORE(report)},
    {0}};

static const wg_option_group tune_groups[] = {{wg_query_options, AT(search.query)},
                                              {search_table, 0},
                                              {store_table, AT(store)},
                                              {wg_condition_options, AT(search.query.settings)},
                                              {wg_timing_options, AT(search.query.settings)},
                                              {wg_devices_option, AT(search.sharding)},
                                              {wg_sharding_options, AT(search.sharding)},
                                              {0}};

const wg_command wg_tune_command = {
    .name = "tune",
    .syntax = {tune_groups, "[SOURCE|RANGES...]",
               "Search for a kernel's best parameters on this GPU, rank them, apply them"},
    .max_operands = SIZE_MAX,
    WG_DEFAULTS(
        tune_options,
        .search = {.work = "tuning.work", .sharding.count = 1, .query.settings.seed.value = 1},
        .method = NO_METHOD, .store.path = "tuning.db"),
    .run = tune};
