#include "history/store.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "judge/estimate.h"

static bool parse_date(const char *text, time_t *moment)
{
    /* The last two with a time are those of older versions of Google Benchmark. */
    static const char *const formats[] = {"%FT%T%z", "%FT%T", "%F %T", "%Y/%m/%d-%T", "%F"};
    for (size_t i = 0; i < WG_LENGTH(formats); ++i) {
        struct tm parts = {0};
        const char *rest = strptime(text, formats[i], &parts);
        if (rest && !*rest && parts.tm_year >= 70) {
            const long offset = parts.tm_gmtoff;
            const int day = parts.tm_mday;
            *moment = timegm(&parts) - offset;
            /* timegm takes 31 February on into March. */
            return parts.tm_mday == day;
        }
    }
    return false;
}

bool wg_date_of(const wg_results *results, time_t otherwise, char date[WG_DATE_BYTES],
                wg_status *status)
{
    time_t moment = otherwise;
    struct tm utc;
    return ((!results->date || parse_date(results->date, &moment)) &&
            strftime(date, WG_DATE_BYTES, "%FT%TZ", gmtime_r(&moment, &utc))) ||
           wg_set_error(status, WG_BAD_INPUT,
                        "'%.80s' is not a date: write 2026-01-31 or 2026-01-31T02:00:00Z",
                        results->date ? results->date : "");
}

const char *wg_origin_of(const wg_results *results)
{
    return wg_text_at(json_object_get(results->document, WG_RUN_KEY), "id", NULL);
}

static void insert_result(wg_database *db, int64_t run, const wg_result *result)
{
    int64_t series =
        wg_finish(db, wg_query(db, "SELECT id FROM series WHERE key = ?", "s", result->key));
    if (!series) {
        wg_finish(db, wg_query(db, "INSERT INTO series (key, name) VALUES (?, ?)", "ss",
                               result->key, result->name));
        series = sqlite3_last_insert_rowid(db->handle);
    }
    const wg_estimate estimate = wg_estimate_result(result, false);
    wg_finish(db, wg_query(db, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", "iiifif", run,
                           series, (int64_t)result->state, estimate.count ? estimate.seconds : NAN,
                           (int64_t)result->is_regression,
                           result->wall_seconds > 0 ? result->wall_seconds : NAN));
}

static int64_t run_with(wg_database *db, int64_t fingerprint)
{
    return wg_finish(db,
                     wg_query(db, "SELECT id FROM runs WHERE fingerprint = ?", "i", fingerprint));
}

int64_t wg_find_stored(wg_database *db, const wg_results *results)
{
    return run_with(db, (int64_t)wg_fingerprint(wg_json_text(&db->pool, results->document, 0)));
}

wg_stored wg_store_run(wg_database *db, const wg_results *results, const char *date,
                       bool is_resumed)
{
    wg_pool pool = {0};
    const char *text = wg_json_text(&pool, results->document, 0);
    const int64_t fingerprint = (int64_t)wg_fingerprint(text);
    const char *origin = wg_origin_of(results);
    wg_begin(db, true);
    int64_t id = run_with(db, fingerprint);
    const bool is_new = id == 0;
    if (is_new) {
        if (is_resumed)
            id = wg_finish(db, wg_query(db, "SELECT id FROM runs WHERE origin = ?", "s", origin));
        wg_finish(db, wg_query(db, "DELETE FROM results WHERE run = ?", "i", id));
        wg_finish(
            db, wg_query(db, "REPLACE INTO runs VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)",
                         "isssssssi", id, results->device, results->timing_mode, results->revision,
                         date, results->scope, results->outcome, origin, fingerprint));
        id = sqlite3_last_insert_rowid(db->handle);
        wg_finish(db, wg_query(db, "REPLACE INTO documents VALUES (?, ?)", "is", id, text));
        for (size_t i = 0; i < results->count; ++i)
            insert_result(db, id, &results->rows[i]);
    }
    const bool ok = wg_commit(db);
    wg_free_pool(&pool);
    return (wg_stored){ok ? id : 0, is_new};
}

int64_t wg_choose_run(wg_database *db, int64_t id)
{
    const int64_t found = wg_finish(
        db,
        wg_query(db, "SELECT id FROM runs WHERE ? IN (0, id) ORDER BY date DESC, id DESC LIMIT 1",
                 "i", id));
    if (!found && id)
        wg_set_error(db->status, WG_BAD_INPUT,
                     "%s has no run %" PRId64 ": `warpgauge history` lists them", db->path, id);
    else if (!found)
        wg_set_error(db->status, WG_BAD_INPUT, "%s holds no runs", db->path);
    return found;
}

bool wg_load_run(wg_database *db, int64_t id, wg_results *results)
{
    *results = (wg_results){0};
    json_t *document = NULL;
    sqlite3_stmt *statement = wg_query(db, "SELECT json FROM documents WHERE run = ?", "i", id);
    while (wg_next_row(db, statement))
        document = json_loads((const char *)sqlite3_column_text(statement, 0), 0, NULL);
    if (!document)
        return wg_set_error(db->status, WG_BAD_INPUT,
                            "%s is corrupt: run %" PRId64 " cannot be read", db->path, id);
    return wg_parse_results(results, document, db->status) ||
           wg_locate_error(db->status, "%s: run %" PRId64, db->path, id);
}

json_t *wg_load_costs(wg_pool *pool, wg_database *db, const char *scope)
{
    json_t *costs = wg_hold(pool, json_object());
    sqlite3_stmt *statement =
        wg_query(db,
                 "SELECT key, wall_seconds FROM results JOIN series ON series = id "
                 "WHERE wall_seconds > 0 AND run = (SELECT max(id) FROM runs WHERE scope = ?)",
                 "s", scope);
    while (wg_next_row(db, statement))
        json_object_set_new(costs, wg_column_text(pool, statement, 0),
                            json_real(sqlite3_column_double(statement, 1)));
    return costs;
}
