#include "views/history_csv.h"

#include <math.h>
#include <string.h>

#include "reporters/fields.h"
#include "views/row_axes.h"

const char *const wg_state_names[WG_BROKEN + 1] = {[WG_NOT_RUN] = "skipped",
                                                   [WG_LOST] = "lost",
                                                   [WG_MEASURED] = "measured",
                                                   [WG_BROKEN] = "failed"};

json_t *wg_time_fields(const wg_timeline *timeline, const wg_row_history *row,
                       const wg_result_entry *result)
{
    const wg_run_entry *run = &timeline->runs[result->run];
    json_t *value = row->values ? wg_number_or_null(row->values[result - row->results]) : NULL;
    return json_pack("{sI ss ss ss ss so sb so*}", "run", (json_int_t)run->id, "date", run->date,
                     "revision", run->revision, "name", row->name, "state",
                     wg_state_names[result->state], "seconds",
                     wg_number_or_null(result->state == WG_MEASURED ? result->seconds : NAN),
                     "regression", result->is_regression, "value", value);
}

void wg_gather_axes(wg_pool *pool, wg_texts *axes, const wg_timeline *timeline)
{
    for (size_t i = 0; i < timeline->row_count; ++i) {
        WG_SCOPED wg_pool scratch = {0};
        json_t *own = wg_axes_of_row(&scratch, timeline->rows[i].key).axes;
        const char *axis;
        const json_t *value;
        json_object_foreach (own, axis, value)
            if (!wg_has_text(*axes, axis))
                wg_add_text(pool, axes, "%s", axis);
    }
}

void wg_write_csv_heading(FILE *file, wg_texts axes, bool has_values)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    WG_SCOPED wg_pool scratch = {0};
    const char *fixed =
        wg_print(&scratch,
                 "device,timing_mode,run,date,revision,name,state,seconds,regression,%s"
                 "branch,host_name,device_uuid,algo,impl",
                 has_values ? "value," : "");
    wg_texts taken = wg_split(&scratch, fixed, ",");
    fputs(fixed, file);
    for (size_t i = 0; i < axes.count; ++i) {
        const char *title = axes.at[i];
        while (wg_has_text(taken, title) || (title != axes.at[i] && wg_has_text(axes, title)))
            title = wg_print(&scratch, "axis_%s", title);
        wg_add_text(&scratch, &taken, "%s", title);
        if (title[0] && !title[strspn(title, plain)])
            fprintf(file, ",%s", title);
        else
            wg_write_csv_cell(file, wg_own_json(&scratch, json_string(title)), false);
    }
    fputc('\n', file);
}

static bool is_number(wg_pool *pool, const char *text)
{
    const size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL;
    return text && !text[strspn(text, "0123456789+-.eE")] &&
           json_is_number(wg_own_json(pool, json_loads(text, flags, NULL)));
}

/* Takes over the array. */
static void write_cells(FILE *file, json_t *cells)
{
    for (size_t i = 0; i < json_array_size(cells); ++i)
        wg_write_csv_cell(file, json_array_get(cells, i), false);
    json_decref(cells);
}

static void write_row(FILE *file, const wg_timeline *t, const wg_row_history *row, wg_texts axes)
{
    WG_SCOPED wg_pool scratch = {0};
    const wg_row_axes place = wg_axes_of_row(&scratch, row->key);
    const json_t *device = wg_own_json(&scratch, json_string(t->line.device));
    const json_t *mode = wg_own_json(&scratch, json_string(t->line.timing_mode));
    /* As text, a negative number would get the mark that disarms a formula. */
    bool *is_bare = wg_take(&scratch, axes.count, sizeof *is_bare);
    for (size_t i = 0; i < axes.count; ++i)
        is_bare[i] = is_number(&scratch, wg_text_at(place.axes, axes.at[i], NULL));
    for (const wg_result_entry *r = row->results; r < row->results + row->count; ++r) {
        wg_write_csv_cell(file, device, true);
        wg_write_csv_cell(file, mode, false);
        json_t *fields = wg_time_fields(t, row, r);
        const char *key;
        const json_t *value;
        json_object_foreach (fields, key, value)
            wg_write_csv_cell(file, value, false);
        json_decref(fields);
        const wg_machine *machine = &t->machines[r->machine].machine;
        write_cells(file, json_pack("[s s? s? s s]", t->runs[r->run].branch, machine->host,
                                    machine->uuid, place.algo, place.impl));
        for (size_t i = 0; i < axes.count; ++i) {
            value = json_object_get(place.axes, axes.at[i]);
            if (is_bare[i])
                fprintf(file, ",%s", json_string_value(value));
            else
                wg_write_csv_cell(file, value, false);
        }
        fputc('\n', file);
    }
}

void wg_write_csv_times(FILE *file, const wg_timeline *timeline, wg_texts axes)
{
    for (size_t i = 0; i < timeline->row_count; ++i)
        write_row(file, timeline, &timeline->rows[i], axes);
}
