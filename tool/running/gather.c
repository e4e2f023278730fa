#include "running/gather.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"

typedef struct gathering {
    const json_t *context;
    json_t *rows;
    json_int_t processes;
    bool has_lost_rows;
    wg_status *status;
} gathering;

/* Gives a row that no benchmark wrote the keys that readers of Google Benchmark's JSON need. */
static json_t *completed(const json_t *unmeasured)
{
    json_t *row = json_deep_copy(unmeasured);
    json_object_update_missing_new(
        row, json_pack("{sO ss sO? si si si ss sn sn sb}", "run_name", json_object_get(row, "name"),
                       "run_type", "iteration", "subalgo",
                       json_object_get(json_object_get(row, "axes"), "subalgo"), "iterations", 0,
                       "real_time", 0, "cpu_time", 0, "time_unit", "us", "gpu_median", "gpu_noise",
                       "verified", false));
    return row;
}

static void add_context(gathering *g, const json_t *context)
{
    static const char *const shared_keys[] = {"device_name", "timing_mode"};
    ++g->processes;
    if (!g->context)
        g->context = context;
    for (size_t i = 0; i < WG_LENGTH(shared_keys); ++i) {
        const char *first = wg_text_at(g->context, shared_keys[i], "");
        const char *other = wg_text_at(context, shared_keys[i], "");
        if (strcmp(first, other) != 0)
            wg_set_error(g->status, WG_ENVIRONMENT,
                         "one run cannot mix the %s %.200s with %.200s: choose like GPUs",
                         shared_keys[i], first, other);
    }
}

static void add_task(gathering *g, const wg_task *task)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (task->entries, i, entry) {
        const json_t *context = json_object_get(entry, "context");
        const json_t *measured = json_object_get(entry, "row");
        if (context) {
            add_context(g, context);
            continue;
        }
        json_t *row =
            measured ? json_deep_copy(measured) : completed(json_object_get(entry, "unmeasured"));
        json_object_set_new(row, "process", json_integer(g->processes));
        if (task->threshold > 0)
            json_object_set_new(row, "threshold", json_real(task->threshold));
        json_array_append_new(g->rows, row);
    }
}

static void add_lost_rows(gathering *g, const wg_task *task)
{
    for (size_t i = 0; i < json_array_size(task->cases); ++i) {
        size_t j;
        const json_t *listed;
        json_array_foreach (json_object_get(json_array_get(task->cases, i), "rows"), j, listed) {
            if (wg_is_row_done(task, listed))
                continue;
            json_t *row = completed(listed);
            json_object_update_new(
                row, json_pack("{sb sb so ss}", "skipped", true, "lost", true, "skip_message",
                               json_sprintf("shard %" PRIu32 " was lost", task->shard),
                               "stop_reason", "skipped"));
            json_array_append_new(g->rows, row);
            g->has_lost_rows = true;
        }
    }
}

json_t *wg_gather(const wg_round *rounds, size_t count, uint32_t side, wg_status *status)
{
    gathering g = {.rows = json_array(), .status = status};
    for (size_t i = 0; i < count; ++i) {
        for (size_t j = 0; j < rounds[i].task_count; ++j) {
            const wg_task *task = &rounds[i].tasks[j];
            if (task->side != side)
                continue;
            add_task(&g, task);
            if (i == 0)
                add_lost_rows(&g, task);
        }
    }
    if (!g.context && wg_check_shards(&rounds[0], status))
        wg_set_error(status, WG_ENVIRONMENT, "no benchmark started: %s",
                     wg_text_at(json_array_get(g.rows, 0), "error_message", ""));
    json_t *document =
        status->code != WG_OK
            ? NULL
            : json_pack("{so sO ss}", "context", json_deep_copy(g.context), "benchmarks", g.rows,
                        "outcome", g.has_lost_rows ? "aborted" : "complete");
    json_decref(g.rows);
    return document;
}

static const char *why_lost(const wg_round *round, uint32_t shard)
{
    const char *log = wg_print(round->pool, "%s.%" PRIu32 ".log", round->stem, shard);
    if (round->shards[shard].trouble.code != WG_OK)
        return round->shards[shard].trouble.message;
    return access(log, F_OK) == 0 ? wg_print(round->pool, "see %s", log) : "its worker was ended";
}

bool wg_check_shards(const wg_round *round, wg_status *status)
{
    /* The list comes first, because the message may be cut. */
    const char *numbers = "";
    const char *reason = NULL;
    wg_code code = WG_ENVIRONMENT;
    uint64_t rows = 0;
    uint32_t lost = 0;
    for (uint32_t shard = 0; shard < round->shard_count; ++shard) {
        const uint64_t left = wg_tally_shard(round, shard).rows_left;
        if (left == 0)
            continue;
        rows += left;
        numbers = wg_print(round->pool, "%s%s%" PRIu32, numbers, lost++ ? ", " : "", shard);
        reason = reason ? reason : why_lost(round, shard);
        code = round->shards[shard].trouble.code == WG_BAD_INPUT ? WG_BAD_INPUT : code;
    }
    if (round->shard_count == 1 && lost)
        return wg_set_error(status, code, "%" PRIu64 " rows were not measured: %s", rows, reason);
    return !lost ||
           wg_set_error(status, code, "shard%s %s %s lost, with %" PRIu64 " rows: %s",
                        lost > 1 ? "s" : "", numbers, lost > 1 ? "were" : "was", rows, reason);
}
