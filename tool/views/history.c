#include "views/history.h"

#include <inttypes.h>
#include <string.h>

#include "reporters/fields.h"
#include "reporters/figures.h"
#include "views/history_csv.h"
#include "views/text.h"

enum { HISTORY_SCHEMA = 1, DIGITS = 12 };

static json_t *run_fields(const wg_timeline *timeline, size_t position)
{
    const wg_run_entry *run = &timeline->runs[position];
    const wg_machine *machine = &timeline->machines[run->machine].machine;
    return json_pack("{sI ss ss ss ss sI sI sI sb ss ss? ss?}", "id", (json_int_t)run->id, "date",
                     run->date, "revision", run->revision, "scope", run->scope, "outcome",
                     run->outcome, "rows", (json_int_t)run->rows, "failed",
                     (json_int_t)run->failures, "regressions", (json_int_t)run->regressions,
                     "pinned", position == timeline->pinned, "branch", run->branch, "host_name",
                     machine->host, "device_uuid", machine->uuid);
}

static json_t *shift_fields(const wg_timeline *timeline, const wg_row_history *row,
                            const wg_shift *shift)
{
    const wg_run_entry *before = &timeline->runs[shift->before];
    const wg_run_entry *after = &timeline->runs[shift->after];
    return json_pack("{ss ss so sI ss sI ss sb}", "name", row->name, "kind",
                     shift->is_drift ? "drift" : "step", "change", wg_number_or_null(shift->change),
                     "from_run", (json_int_t)before->id, "from_revision", before->revision,
                     "to_run", (json_int_t)after->id, "to_revision", after->revision, "accepted",
                     wg_is_accepted(row, shift));
}

/* Takes over the item. A long history is written an item at a time, as it would not fit in memory.
 */
static void write_item(FILE *file, json_t *item, size_t *written)
{
    fputs((*written)++ ? ",\n    " : "\n    ", file);
    json_dumpf(item, file, JSON_REAL_PRECISION(DIGITS));
    json_decref(item);
}

static void write_json(wg_pool *pool, FILE *file, const wg_timeline *t, wg_history_view view)
{
    const json_t *head =
        wg_own_json(pool, json_pack("{ss ss ss}", "device", t->line.device, "timing_mode",
                                    t->line.timing_mode, "branch", t->line.branch));
    fprintf(file, "  {%s, \"runs\": [", wg_json_text(pool, head, JSON_EMBED));
    size_t written = 0;
    for (size_t i = 0; i < t->run_count; ++i)
        write_item(file, run_fields(t, i), &written);
    fputs("\n  ], \"changes\": [", file);
    written = 0;
    for (const wg_row_history *row = t->rows; row < t->rows + t->row_count; ++row) {
        const wg_shifts shifts = wg_shifts_of(pool, t, row, view.threshold);
        for (size_t i = 0; i < shifts.count; ++i)
            write_item(file, shift_fields(t, row, &shifts.at[i]), &written);
    }
    fputs(view.regex ? "\n  ], \"times\": [" : "", file);
    written = 0;
    for (const wg_row_history *row = t->rows; view.regex && row < t->rows + t->row_count; ++row)
        for (size_t i = 0; i < row->count; ++i)
            write_item(file, wg_time_fields(t, row, &row->results[i]), &written);
    fputs("\n  ]}", file);
}

static bool has_several_machines(const wg_timeline *t)
{
    for (size_t i = 1; i < t->run_count; ++i)
        if (t->machines[t->runs[i].machine].group != t->machines[t->runs[0].machine].group)
            return true;
    return false;
}

/* The host, and enough of the uuid to tell its GPUs apart. */
static const char *machine_text(wg_pool *pool, const wg_timeline *t, uint32_t index)
{
    const wg_machine *m = &t->machines[index].machine;
    return wg_print(pool, ", %s%s%.12s", m->host ? m->host : "unknown host", m->uuid ? " " : "",
                    m->uuid ? m->uuid : "");
}

static void write_runs(FILE *file, const wg_timeline *t, bool is_pool)
{
    WG_SCOPED wg_pool scratch = {0};
    wg_write_line(file, "%6s  %-20s  %6s  %6s  %6s  revision, scope%s", "run", "date", "rows",
                  "failed", "slower", is_pool ? ", machine" : "");
    for (size_t i = 0; i < t->run_count; ++i) {
        const wg_run_entry *run = &t->runs[i];
        const bool is_complete = strcmp(run->outcome, "complete") == 0;
        wg_write_line(file, "%6" PRId64 "  %-20s  %6zu  %6zu  %6zu  %s, %s%s%s%s%s", run->id,
                      run->date, run->rows, run->failures, run->regressions, run->revision,
                      run->scope, is_pool ? machine_text(&scratch, t, run->machine) : "",
                      is_complete ? "" : ", ", is_complete ? "" : run->outcome,
                      i == t->pinned ? " (pinned)" : "");
    }
}

static void write_times(FILE *file, const wg_timeline *t, const wg_row_history *row, bool is_pool)
{
    WG_SCOPED wg_pool scratch = {0};
    fputc('\n', file);
    wg_write_line(file, "%s", row->name);
    for (const wg_result_entry *r = row->results; r < row->results + row->count; ++r) {
        const wg_run_entry *run = &t->runs[r->run];
        const char *value = row->values
                                ? wg_print(&scratch, "%11s  ",
                                           wg_format_counter(row->values[r - row->results]).text)
                                : "";
        wg_write_line(file, "%6" PRId64 "  %-20s  %11s  %s%s%s%s", run->id, run->date,
                      r->state == WG_MEASURED ? wg_time_text(&scratch, r->seconds)
                                              : wg_state_names[r->state],
                      value, run->revision, is_pool ? machine_text(&scratch, t, r->machine) : "",
                      r->is_regression ? " (slower)" : "");
    }
}

static void write_human(wg_pool *pool, FILE *file, const wg_timeline *t, wg_history_view view)
{
    const bool is_main = wg_is_main_line(t->line.branch);
    const bool is_pool = has_several_machines(t);
    wg_write_line(file, "%s, %s%s%s", t->line.device, t->line.timing_mode,
                  is_main ? "" : ", branch ", is_main ? "" : t->line.branch);
    if (!view.regex)
        write_runs(file, t, is_pool);
    for (size_t i = 0; view.regex && i < t->row_count; ++i)
        write_times(file, t, &t->rows[i], is_pool);
    fputc('\n', file);
    size_t found = 0;
    for (const wg_row_history *row = t->rows; row < t->rows + t->row_count; ++row) {
        const wg_shifts shifts = wg_shifts_of(pool, t, row, view.threshold);
        for (size_t i = 0; i < shifts.count; ++i, ++found) {
            const wg_shift *shift = &shifts.at[i];
            const wg_run_entry *before = &t->runs[shift->before];
            const wg_run_entry *after = &t->runs[shift->after];
            wg_write_line(file,
                          "%-5s  %9s  between %s and %s (runs %" PRId64 " and %" PRId64 ")  %s%s",
                          shift->is_drift ? "drift" : "step", wg_change_text(pool, shift->change),
                          before->revision, after->revision, before->id, after->id, row->name,
                          wg_is_accepted(row, shift) ? "  (accepted)" : "");
        }
    }
    if (found == 0)
        fputs("No step or drift was found.\n", file);
}

/* Drops the other rows, after which wg_find_row_history no longer works. Returns how many stay. */
static size_t keep_chosen_rows(wg_pool *pool, wg_timeline *t, const wg_regex *regex)
{
    const wg_row_history *all = t->rows;
    const size_t count = t->row_count;
    t->rows = wg_take(pool, count, sizeof *t->rows);
    t->row_count = 0;
    for (size_t i = 0; i < count; ++i)
        if (all[i].count > 0 && wg_regex_keeps(regex, all[i].name))
            t->rows[t->row_count++] = all[i];
    return t->row_count;
}

static void write_timeline(wg_pool *pool, FILE *file, const wg_timeline *t, wg_history_view view,
                           wg_texts axes, bool is_first)
{
    if (view.format == WG_HISTORY_JSON) {
        if (is_first)
            fprintf(file, "{\"warpgauge_history\": %d, \"timelines\": [", HISTORY_SCHEMA);
        fputs(is_first ? "\n" : ",\n", file);
        write_json(pool, file, t, view);
    } else if (view.format == WG_HISTORY_CSV) {
        if (is_first)
            wg_write_csv_heading(file, axes, view.metric != NULL);
        wg_write_csv_times(file, t, axes);
    } else {
        fputs(is_first ? "" : "\n", file);
        write_human(pool, file, t, view);
    }
}

/* False if it has none of the chosen rows, or on an error. */
static bool load_chosen_rows(wg_pool *pool, wg_timeline *t, wg_database *db, wg_line line,
                             const wg_regex *regex)
{
    line.has_only_own_runs = true;
    return wg_load_timeline(pool, t, db, line) && keep_chosen_rows(pool, t, regex) > 0;
}

bool wg_write_history(FILE *file, wg_database *db, wg_history_view view)
{
    WG_SCOPED wg_pool pool = {0};
    const wg_lines lines = wg_list_lines(&pool, db, view.branch);
    wg_timeline t;
    /* The heading needs the axes of all timelines, which would not fit in memory together. */
    wg_texts axes = {0};
    for (size_t i = 0; view.format == WG_HISTORY_CSV && i < lines.count; ++i) {
        WG_SCOPED wg_pool scratch = {0};
        if (load_chosen_rows(&scratch, &t, db, lines.at[i], view.regex))
            wg_gather_axes(&pool, &axes, &t);
    }
    size_t written = 0;
    for (size_t i = 0; i < lines.count; ++i) {
        WG_SCOPED wg_pool scratch = {0};
        if (load_chosen_rows(&scratch, &t, db, lines.at[i], view.regex) &&
            (!view.metric || wg_load_values(&scratch, &t, db, view.metric)))
            write_timeline(&scratch, file, &t, view, axes, written++ == 0);
    }
    if (db->status->code != WG_OK)
        return false;
    if (written > 0 && view.format == WG_HISTORY_JSON)
        fputs("\n]}\n", file);
    return written > 0 ||
           wg_set_error(db->status, WG_BAD_INPUT, "-R selects no row of %s", db->path);
}
