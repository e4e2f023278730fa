#include "history/timeline.h"

#include <math.h>
#include <string.h>

#include "judge/estimate.h"

size_t wg_position_of_run(const wg_timeline *timeline, int64_t id)
{
    for (size_t i = 0; i < timeline->run_count; ++i)
        if (timeline->runs[i].id == id)
            return i;
    return WG_NO_RUN;
}

bool wg_is_own_run(const wg_timeline *timeline, size_t position)
{
    return strcmp(timeline->runs[position].branch, timeline->line.branch) == 0;
}

const wg_result_entry *wg_time_in(const wg_row_history *row, size_t position)
{
    for (size_t i = row->count; i-- > 0;)
        if (row->results[i].run == position && row->results[i].state == WG_MEASURED)
            return &row->results[i];
    return NULL;
}

const wg_row_history *wg_find_row_history(const wg_timeline *timeline, const char *key,
                                          const char *name, const char *scope)
{
    WG_SCOPED wg_pool scratch = {0};
    key = wg_key_in_program(&scratch, key, wg_program_name(scope));
    if (!wg_map_has(timeline->positions, key))
        key = wg_awaited_key(&scratch, name);
    return wg_map_has(timeline->positions, key)
               ? &timeline->rows[wg_map_get(timeline->positions, key)]
               : NULL;
}

/* A line of the table `series`. Another program's has a row for each program that has used it. */
typedef struct series {
    int64_t id;
    const char *key;
    const char *name;
    int64_t successor;
    size_t *rows;
    size_t row_count;
} series;

typedef struct loader {
    wg_pool *pool;
    wg_pool *scratch;
    wg_database *db;
    wg_timeline *t;
    series *series; /* by id */
    size_t series_count;
} loader;

static int by_id(const void *id, const void *entry)
{
    const int64_t left = *(const int64_t *)id;
    const int64_t right = ((const series *)entry)->id;
    return (left > right) - (left < right);
}

static series *series_with_id(const loader *l, int64_t id)
{
    series *s = l->series ? bsearch(&id, l->series, l->series_count, sizeof *s, by_id) : NULL;
    if (!s)
        wg_set_error(l->db->status, WG_BAD_INPUT, "%s is corrupt: a result has no name",
                     l->db->path);
    return s;
}

static wg_row_history *row_in_run(const loader *l, int64_t id, const wg_run_entry *run)
{
    wg_timeline *t = l->t;
    series *s = series_with_id(l, id);
    if (!s)
        return NULL;
    const char *program = wg_is_foreign_key(s->key) ? wg_program_name(run->scope) : "";
    for (size_t i = s->row_count; i-- > 0;)
        if (strcmp(t->rows[s->rows[i]].program, program) == 0)
            return &t->rows[s->rows[i]];
    WG_PUSH(l->scratch, s->rows, s->row_count, t->row_count);
    WG_PUSH(l->pool, t->rows, t->row_count, (wg_row_history){.id = id, .program = program});
    return &t->rows[t->row_count - 1];
}

/* Results are nearly all of a timeline's memory, and a pool would keep each outgrown array. */
static void add_result(const wg_timeline *t, wg_row_history *row, wg_result_entry result)
{
    if (row->count == row->capacity) {
        row->capacity += (size_t)fmin((double)row->count + 1, (double)(t->run_count - result.run));
        wg_result_entry *larger = wg_allocate_or_exit(row->capacity * sizeof *larger);
        if (row->count > 0)
            memcpy(larger, row->results, row->count * sizeof *larger);
        free(row->results);
        row->results = larger;
    }
    row->results[row->count++] = result;
}

static uint32_t checked_machine(const loader *l, int64_t id)
{
    if (id >= 0 && (uint64_t)id < l->t->machine_count)
        return (uint32_t)id;
    wg_set_error(l->db->status, WG_BAD_INPUT, "%s is corrupt: a machine is missing", l->db->path);
    return 0;
}

static void load_details(const loader *l, size_t position)
{
    const wg_run_entry *run = &l->t->runs[position];
    const wg_cursor rows = wg_query(l->db,
                                    "SELECT series, machine, min(processes, 255), is_paired, "
                                    "fastest, slowest FROM details WHERE run = ?",
                                    "i", run->id);
    wg_row_history *row;
    int64_t id;
    int64_t machine;
    int64_t processes;
    int64_t is_paired;
    double fastest;
    double slowest;
    while (
        wg_fetch(NULL, rows, "iiiiff", &id, &machine, &processes, &is_paired, &fastest, &slowest) &&
        (row = row_in_run(l, id, run))) {
        /* Someone may have deleted the result with SQL. */
        if (row->count == 0 || row->results[row->count - 1].run != position)
            continue;
        wg_result_entry *result = &row->results[row->count - 1];
        result->machine = checked_machine(l, machine);
        result->processes = (uint8_t)processes;
        result->is_paired = is_paired != 0;
        result->fastest = (float)fastest;
        result->slowest = (float)slowest;
    }
}

static void load_results(const loader *l, size_t position)
{
    wg_database *db = l->db;
    wg_run_entry *run = &l->t->runs[position];
    wg_cursor rows =
        wg_query(db, "SELECT series, state, seconds, is_regression FROM results WHERE run = ?", "i",
                 run->id);
    wg_row_history *row;
    int64_t id;
    int64_t state;
    int64_t is_regression;
    double seconds;
    while (wg_fetch(NULL, rows, "iifi", &id, &state, &seconds, &is_regression) &&
           (row = row_in_run(l, id, run))) {
        if (state < 0 || state > WG_BROKEN || (state == WG_MEASURED && !(seconds > 0)))
            wg_set_error(db->status, WG_BAD_INPUT, "%s is corrupt: a result has no time", db->path);
        add_result(l->t, row,
                   (wg_result_entry){seconds, (float)seconds, (float)seconds, (uint32_t)position,
                                     run->machine, (uint8_t)state, 1, is_regression != 0, false});
        ++run->rows;
        run->failures += state == WG_BROKEN;
        run->regressions += is_regression != 0;
    }
    load_details(l, position);
    rows = wg_query(db, "SELECT series, note FROM acceptances WHERE run = ?", "i", run->id);
    const char *note;
    while (wg_fetch(l->pool, rows, "is", &id, &note) && (row = row_in_run(l, id, run)))
        WG_PUSH(l->pool, row->acceptances, row->acceptance_count, (wg_acceptance){position, note});
}

static void free_results(void *timeline)
{
    const wg_timeline *t = timeline;
    for (size_t i = 0; i < t->row_count; ++i)
        free(t->rows[i].results);
}

/* Puts the rows in the order of their series, and gives them their names. */
static void index_rows(const loader *l)
{
    wg_timeline *t = l->t;
    wg_row_history *sorted = wg_take(l->pool, t->row_count, sizeof *sorted);
    size_t count = 0;
    for (const series *s = l->series; s < l->series + l->series_count; ++s) {
        for (size_t i = 0; i < s->row_count; ++i) {
            wg_row_history *row = &sorted[count];
            *row = t->rows[s->rows[i]];
            s->rows[i] = count++;
            row->key = wg_print(l->pool, "%s", s->key);
            row->name = s->row_count > 1 ? wg_print(l->pool, "%s: %s", row->program, s->name)
                                         : wg_print(l->pool, "%s", s->name);
        }
    }
    t->rows = sorted;
    wg_own(l->pool, memcpy(wg_take(l->pool, 1, sizeof *t), t, sizeof *t), free_results);
    for (const series *s = l->series; s < l->series + l->series_count; ++s) {
        const series *holder = s->successor ? series_with_id(l, s->successor) : s;
        for (size_t i = 0; holder && i < holder->row_count; ++i)
            wg_map_put(l->pool, &t->positions,
                       wg_key_in_program(l->scratch, s->key, sorted[holder->rows[i]].program),
                       holder->rows[i]);
    }
}

/* They stand at their ids, which count from 1 without a gap. A host without a uuid is grouped with
 * the first GPU that is known there. */
static void load_machines(const loader *l)
{
    wg_timeline *t = l->t;
    WG_PUSH(l->pool, t->machines, t->machine_count, (wg_known_machine){.group = 0});
    const wg_cursor rows = wg_query(l->db, "SELECT uuid, host FROM machines ORDER BY id", "");
    wg_map uuids = {0};
    wg_map hosts = {0};
    for (const char *uuid, *host; wg_fetch(l->pool, rows, "ss", &uuid, &host);) {
        if (uuid[0] && !wg_map_has(uuids, uuid))
            wg_map_put(l->scratch, &uuids, uuid, t->machine_count);
        const size_t group = uuid[0] ? wg_map_get(uuids, uuid) : t->machine_count;
        if (uuid[0] && host[0] && !wg_map_has(hosts, host))
            wg_map_put(l->scratch, &hosts, host, group);
        const wg_known_machine known = {{uuid[0] ? uuid : NULL, host[0] ? host : NULL},
                                        (uint32_t)group};
        WG_PUSH(l->pool, t->machines, t->machine_count, known);
    }
    for (wg_known_machine *m = t->machines; m < t->machines + t->machine_count; ++m)
        if (!m->machine.uuid && m->machine.host && wg_map_has(hosts, m->machine.host))
            m->group = (uint32_t)wg_map_get(hosts, m->machine.host);
}

static const char *branch_of_line(const wg_line *line)
{
    return line->base_branch ? line->base_branch : line->branch;
}

static int64_t pinned_id(const loader *l)
{
    const wg_line *line = &l->t->line;
    if (line->baseline.id || line->baseline.revision)
        return line->baseline.id;
    const int64_t own = wg_execute(
        l->db, "SELECT run FROM branch_pins WHERE device = ? AND timing_mode = ? AND branch = ?",
        "sss", line->device, line->timing_mode, branch_of_line(line));
    return own ? own
               : wg_execute(l->db, "SELECT run FROM pins WHERE device = ? AND timing_mode = ?",
                            "ss", line->device, line->timing_mode);
}

static void load_runs(const loader *l)
{
    wg_timeline *t = l->t;
    const wg_line *line = &t->line;
    const int64_t pinned = pinned_id(l);
    /* A run that is dated in the future stands after those that were stored before it. */
    const wg_cursor rows = wg_query(
        l->db,
        "SELECT id, revision, date, scope, outcome, origin, branch, build, machine, timer "
        "FROM runs AS r WHERE device = ?1 AND timing_mode = ?2 AND branch = coalesce(?3, branch) "
        "ORDER BY CASE WHEN date <= ?4 THEN date "
        "ELSE (SELECT max(date) FROM runs WHERE id < r.id AND date <= ?4) END, id",
        "ssss", line->device, line->timing_mode, line->has_only_own_runs ? line->branch : NULL,
        wg_latest_plausible_date(l->scratch));
    wg_run_entry run = {0};
    bool has_forked = false;
    for (int64_t machine, timer;
         wg_fetch(l->pool, rows, "isssssssii", &run.id, &run.revision, &run.date, &run.scope,
                  &run.outcome, &run.origin, &run.branch, &run.build, &machine, &timer);) {
        const bool is_on_branch = strcmp(run.branch, branch_of_line(line)) == 0;
        const bool is_pinned =
            run.id == pinned ||
            (line->baseline.revision && strcmp(run.revision, line->baseline.revision) == 0);
        has_forked |= is_on_branch;
        run.is_in_line = is_on_branch || (!has_forked && wg_is_main_line(run.branch));
        if (!run.is_in_line && !is_pinned && strcmp(run.branch, line->branch) != 0)
            continue;
        run.machine = checked_machine(l, machine);
        t->timer = timer == WG_FOREIGN_TIMER || timer == WG_EMULATED_TIMER ? (wg_timer)timer
                                                                           : WG_OWN_TIMER;
        t->pinned = is_pinned ? t->run_count : t->pinned;
        WG_PUSH(l->pool, t->runs, t->run_count, run);
    }
}

bool wg_load_timeline(wg_pool *pool, wg_timeline *t, wg_database *db, wg_line line)
{
    WG_SCOPED wg_pool scratch = {0};
    loader l = {.pool = pool, .scratch = &scratch, .db = db, .t = t};
    line.device = wg_print(pool, "%s", line.device);
    line.timing_mode = wg_print(pool, "%s", line.timing_mode);
    *t = (wg_timeline){.line = line, .pinned = WG_NO_RUN};
    wg_begin(db, false);
    const wg_cursor rows =
        wg_query(db, "SELECT id, key, name, successor FROM series ORDER BY id", "");
    for (series s = {0}; wg_fetch(&scratch, rows, "issi", &s.id, &s.key, &s.name, &s.successor);)
        WG_PUSH(&scratch, l.series, l.series_count, s);
    load_machines(&l);
    load_runs(&l);
    for (size_t position = 0; position < t->run_count; ++position)
        load_results(&l, position);
    index_rows(&l);
    return wg_commit(db);
}

bool wg_load_values(wg_pool *pool, wg_timeline *t, wg_database *db, const char *metric)
{
    /* With this direction, a cost is the value itself. */
    wg_chosen_metric chosen = {.name = metric, .direction = WG_LOWER_IS_BETTER};
    size_t *next = wg_take(pool, t->row_count, sizeof *next);
    for (size_t i = 0; i < t->row_count; ++i)
        t->rows[i].values = wg_take(pool, t->rows[i].count, sizeof(double));
    for (size_t position = 0; position < t->run_count; ++position) {
        WG_SCOPED wg_pool scratch = {0};
        wg_results run;
        if (!wg_load_run(&scratch, db, t->runs[position].id, &run) ||
            !wg_take_metric(&scratch, &run, &chosen, db->status))
            return false;
        for (size_t i = 0; i < t->row_count; ++i) {
            const wg_row_history *row = &t->rows[i];
            if (next[i] == row->count || row->results[next[i]].run != position)
                continue;
            const wg_estimate estimate = wg_estimate_result(wg_find_result(&run, row->key), false);
            row->values[next[i]++] = estimate.count > 0 ? estimate.seconds : NAN;
        }
    }
    if (!chosen.is_found)
        fprintf(stderr, "warpgauge: warning: --metric: no run of %s has a number named '%.80s'\n",
                t->line.device, metric);
    return true;
}

wg_lines wg_list_lines(wg_pool *pool, wg_database *db, const char *branch)
{
    wg_lines all = {0};
    const wg_cursor rows =
        wg_query(db,
                 "SELECT device, timing_mode, branch FROM runs WHERE branch = coalesce(?, branch) "
                 "GROUP BY 1, 2, 3 ORDER BY branch != '" WG_MAIN_LINE "', max(date) DESC, 1, 2, 3",
                 "s", branch);
    for (wg_line line = {0};
         wg_fetch(pool, rows, "sss", &line.device, &line.timing_mode, &line.branch);)
        WG_PUSH(pool, all.at, all.count, line);
    return all;
}
