/* A round of measuring, as files that the coordinator and the workers share:
 *   STEM.json         the order: tasks, each a command and the rows to get from one fresh process
 *   STEM.SHARD.jsonl  a journal, to which that shard's worker adds a line for each thing it learns
 * They last only until the run is stored, and are no interface. */
#ifndef WG_ROUND_H
#define WG_ROUND_H

#include <sys/types.h>

#include "suite/selection.h"

typedef struct wg_task {
    const json_t *command;
    const json_t *cases;            /* each with its `index` in the selection, `cost` and `rows` */
    const json_t *required_context; /* keys that the process's must match, or NULL */
    double timeout;
    double threshold;
    uint32_t shard;
    uint32_t side;   /* which of two builds */
    json_t *entries; /* of the journal: a process's `context`, then its `row`s */
    json_t *done;    /* names */
} wg_task;

typedef struct wg_shard {
    const char *journal_path;
    off_t bytes_read;
    wg_status trouble; /* why its worker last gave up */
} wg_shard;

typedef struct wg_round {
    const char *stem;
    const char *id; /* random */
    wg_task *tasks;
    size_t task_count;
    wg_shard *shards;
    uint32_t shard_count;
    wg_pool *pool;
} wg_round;

/* Adds tasks that measure, once, the cases from `first` to `end` for which `is_wanted` is set; all
 * of them if it is NULL. */
void wg_add_tasks(json_t *tasks, const wg_selection *selection, size_t first, size_t end,
                  const bool *is_wanted, uint32_t side);

bool wg_round_exists(wg_pool *pool, const char *stem);
bool wg_order_round(wg_pool *pool, const char *stem, json_t *tasks, wg_status *status);

/* Reads the order, and the journals as far as they go. */
bool wg_open_round(wg_pool *pool, wg_round *round, const char *stem, wg_status *status);
void wg_catch_up(wg_round *round, uint32_t shard);

bool wg_is_row_done(const wg_task *task, const json_t *row);

typedef struct wg_tally {
    uint64_t rows;
    uint64_t rows_left;
    double cost_left;
} wg_tally;

wg_tally wg_tally_shard(const wg_round *round, uint32_t shard);

#endif
