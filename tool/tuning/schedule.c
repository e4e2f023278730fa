/* Spreads the targets over the budget and over GPUs. Processes on this machine share the store. Not
 * every cluster's file system has locks, so each Slurm task gets a copy, which is merged back. */
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "base/files.h"
#include "bench_utils/base/output_file.h"
#include "tuning/search.h"

/* A small budget tunes a few targets rather than none. */
static const double MIN_SECONDS_PER_TARGET = 10;

typedef struct job {
    wg_targets targets;
    const wg_search_options *options;
    const char *store;
} job;

static void search_on_device(void *work, uint32_t shard, const char *device, wg_status *status)
{
    WG_SCOPED wg_pool pool = {0};
    job *j = work;
    if (j->options->sharding.devices.count > 1)
        wg_keep_targets_of_shard(&j->targets, shard, j->options->sharding.devices.count);
    const wg_target *all = j->targets.at;
    const size_t count = j->targets.count;
    wg_database *db = wg_open_database(&pool, j->store, WG_TO_TUNE, status);
    const double deadline = wg_monotonic_seconds() + j->options->budget;
    int64_t *spent = wg_take(&pool, count, sizeof *spent);
    const char *sql = "SELECT 1000 * total(seconds) FROM searches WHERE kernel = ? AND type = ?";
    for (size_t i = 0; db && i < count; ++i)
        spent[i] = wg_execute(db, sql, "ss", all[i].space.kernel->name, all[i].type);
    size_t missed = 0;
    for (size_t left = count; left > 0 && status->code == WG_OK; --left) {
        /* The least searched first, so that short runs add up to a long one. */
        size_t next = 0;
        for (size_t i = 1; i < count; ++i)
            next = spent[i] < spent[next] ? i : next;
        spent[next] = INT64_MAX;
        const double rest = deadline - wg_monotonic_seconds();
        const double turns = fmax(1, fmin((double)left, floor(rest / MIN_SECONDS_PER_TARGET)));
        missed += !wg_search_target(db, &all[next], j->options, device, rest / turns, deadline);
    }
    if (missed > 0 && wg_monotonic_seconds() > deadline && status->code == WG_OK)
        fprintf(stderr, "The budget did not reach %zu of %zu searches: run it again.\n", missed,
                count);
    else if (missed > 0 && missed == count)
        wg_set_error(status, WG_ENVIRONMENT, "every case was skipped");
}

const char *wg_store_of_task(wg_pool *pool, const char *folder, uint64_t shard)
{
    return wg_print(pool, "%s/shard.%" PRIu64 ".db", folder, shard);
}

/* Into the tasks' stores, or back out of them. */
static void copy_stores(const job *j, const char *folder, bool is_back, wg_status *status)
{
    for (uint64_t shard = 0; shard < j->options->sharding.count; ++shard) {
        WG_SCOPED wg_pool pool = {0};
        const char *own = wg_store_of_task(&pool, folder, shard);
        wg_database *db = wg_open_database(&pool, is_back ? j->store : own, WG_TO_TUNE, status);
        if (db && wg_merge_searches(db, is_back ? own : j->store) && is_back)
            unlink(own);
    }
}

bool wg_search_in_shards(wg_targets targets, const wg_search_options *options, const char *store,
                         wg_texts task_arguments, wg_status *status)
{
    WG_SCOPED wg_pool pool = {0};
    const wg_sharding *sharding = &options->sharding;
    job j = {targets, options, store};
    wg_shard_work work = {sharding, .target = &j, .work = search_on_device};
    if (!sharding->uses_slurm && sharding->devices.count <= 1) {
        search_on_device(&j, 0, sharding->devices.count ? sharding->devices.at[0] : NULL, status);
        return status->code == WG_OK;
    }
    if (sharding->uses_slurm) {
        char *pattern = wg_print(&pool, "%s/slurm-XXXXXX", options->work);
        wg_create_folders(pattern);
        if (!mkdtemp(pattern) || !(work.folder = wg_real_path(&pool, pattern)))
            return wg_cannot_write(status, pattern);
        work.arguments =
            wg_concat(&pool, WG_TEXTS("tune", "--slurm-task", work.folder), task_arguments);
        work.benchmark = targets.at[0].command.at[0];
        copy_stores(&j, work.folder, false, status);
    }
    if (status->code != WG_OK)
        return false;
    const wg_shard_outcome outcome = wg_launch_shards(&work, status);
    if (work.folder)
        copy_stores(&j, work.folder, true, status);
    if (outcome.stop_signal)
        raise(outcome.stop_signal);
    if (outcome.code != WG_OK)
        wg_set_error(status, outcome.code, "a shard failed, though its trials are stored: see %s",
                     work.folder ? work.folder : "above");
    return status->code == WG_OK;
}
