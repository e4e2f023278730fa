#include "tuning/search_store.h"

#include <math.h>

#include "bench_utils/base/values.h"
#include "reporters/fields.h"

#define NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"
#define KEY "device, toolkit, revision, timing_mode, kernel, type, base, cases"
#define SEARCH_COLUMNS KEY ", architecture, date, seconds"
#define VARIANT_COLUMNS "policy, label, state, message, score, merit, finals, speedups, rounds"

static const char *list_text(wg_pool *pool, const double *numbers, size_t count)
{
    json_t *list = wg_own_json(pool, json_array());
    for (size_t i = 0; i < count; ++i)
        json_array_append_new(list, wg_number_or_null(numbers[i]));
    return wg_json_text(pool, list, JSON_COMPACT);
}

static void read_list(const char *text, double *numbers, size_t count)
{
    json_t *list = json_loads(text, 0, NULL);
    for (size_t i = 0; i < count; ++i) {
        const json_t *number = json_array_get(list, i);
        numbers[i] = json_is_number(number) ? json_number_value(number) : NAN;
    }
    json_decref(list);
}

wg_stored_searches wg_load_searches(wg_pool *pool, wg_database *db)
{
    wg_stored_searches all = {0};
    if (!db->has_tuning)
        return all;
    static const char sql[] = "SELECT " SEARCH_COLUMNS ", id FROM searches ORDER BY date";
    const wg_cursor rows = wg_query(db, sql, "");
    wg_stored_search s = {.pool = pool, .db = db};
    for (const char *cases;
         wg_fetch(pool, rows, "ssssssssssfi", &s.run.device, &s.run.toolkit, &s.run.revision,
                  &s.run.timing_mode, &s.kernel, &s.type, &s.base, &cases, &s.run.architecture,
                  &s.run.date, &s.seconds, &s.id);) {
        s.cases = wg_texts_from_json(pool, wg_own_json(pool, json_loads(cases, 0, NULL)));
        WG_PUSH(pool, all.at, all.count, s);
    }
    return all;
}

wg_variant *wg_variant_of(wg_stored_search *search, const char *values, const char *label)
{
    if (wg_map_has(search->known, values))
        return search->variants[wg_map_get(search->known, values)];
    wg_variant *v = wg_take(search->pool, 1, sizeof *v);
    *v = (wg_variant){wg_print(search->pool, "%s", values), .state = WG_UNDECIDED, .message = ""};
    v->label = wg_print(search->pool, "%s", label);
    v->score = v->merit = NAN;
    v->speedups = wg_take(search->pool, search->cases.count + 1, sizeof *v->speedups);
    read_list("[]", v->speedups, search->cases.count);
    search->variants = wg_grow(search->pool, search->variants, search->count, sizeof(wg_variant *));
    wg_map_put(search->pool, &search->known, values, search->count);
    return search->variants[search->count++] = v;
}

void wg_load_variants(wg_stored_search *search)
{
    /* A confirmed variant comes first, or a lucky score would outrank one that has held up. */
    static const char sql[] =
        "SELECT " VARIANT_COLUMNS " FROM variants WHERE search = ? ORDER BY score IS NULL, "
        "state = 'dropped', state != 'confirmed', score DESC, label != 'base', state IN "
        "('skipped', 'uncompilable'), CASE WHEN score IS NULL THEN state END DESC, label";
    const wg_cursor rows = wg_query(search->db, sql, "i", search->id);
    search->count = 0;
    search->known = (wg_map){0};
    wg_variant v;
    for (const char *word, *speedups, *rounds;
         wg_fetch(search->pool, rows, "ssssffiss", &v.values, &v.label, &word, &v.message, &v.score,
                  &v.merit, &v.finals, &speedups, &rounds);) {
        uint32_t state = WG_UNABLE;
        wg_parse_word(word, WG_VARIANT_STATES, &state, search->db->status);
        v.state = (wg_variant_state)state;
        v.finals = (uint64_t)v.finals < WG_MAX_ROUNDS ? v.finals : WG_MAX_ROUNDS;
        wg_variant *added = wg_variant_of(search, v.values, v.label);
        read_list(speedups, v.speedups = added->speedups, search->cases.count);
        read_list(rounds, v.rounds, WG_MAX_ROUNDS);
        *added = v;
    }
}

void wg_open_search(wg_stored_search *s)
{
    const json_t *cases = wg_own_json(s->pool, wg_texts_to_json(s->cases));
    static const char *const statements[] = {
        "INSERT INTO searches (" SEARCH_COLUMNS
        ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (" KEY
        ") DO UPDATE SET date = max(date, ?10), seconds = max(seconds, ?11)",
        "SELECT id, ?11 FROM searches WHERE (" KEY ") = (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)"};
    for (size_t i = 0; i < WG_LENGTH(statements); ++i)
        s->id = wg_execute(s->db, statements[i], "ssssssssssf", s->run.device, s->run.toolkit,
                           s->run.revision, s->run.timing_mode, s->kernel, s->type, s->base,
                           wg_json_text(s->pool, cases, JSON_COMPACT), s->run.architecture,
                           s->run.date, s->seconds);
    wg_load_variants(s);
}

static void put_variant(const wg_stored_search *s, const wg_variant *v)
{
    WG_SCOPED wg_pool scratch = {0};
    wg_execute(s->db,
               "REPLACE INTO variants (search, " VARIANT_COLUMNS
               ") VALUES (?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?)",
               "issssffiss", s->id, v->values, v->label, WG_VARIANT_STATES[v->state], v->message,
               v->score, v->merit, v->finals, list_text(&scratch, v->speedups, s->cases.count),
               list_text(&scratch, v->rounds, (size_t)v->finals));
}

void wg_settle_variant(wg_stored_search *s, wg_variant *v, wg_variant_state state,
                       const char *message)
{
    if (state == WG_UNDECIDED)
        return;
    v->state = state;
    v->message = message;
    wg_score_variant(v, s->weights, s->cases.count, s->base);
    const double now = wg_monotonic_seconds();
    wg_begin(s->db, true);
    put_variant(s, v);
    wg_execute(s->db, "UPDATE searches SET date = " NOW ", seconds = seconds + ? WHERE id = ?",
               "fi", now - s->noted_at, s->id);
    s->noted_at = now;
    wg_commit(s->db);
}

size_t wg_find_leaders(const wg_stored_search *search, wg_variant **leaders, size_t most)
{
    WG_SCOPED wg_pool scratch = {0};
    /* Those without merit come too, so that a search can climb towards a base that beats them. */
    const wg_cursor rows =
        wg_query(search->db,
                 "SELECT policy FROM variants WHERE search = ? AND score NOT NULL AND policy != ? "
                 "ORDER BY merit DESC, state = 'dropped', score DESC LIMIT ?",
                 "isi", search->id, WG_SOURCE_BASE, (int64_t)most);
    size_t count = 0;
    for (const char *values; wg_fetch(&scratch, rows, "s", &values);)
        if (wg_map_has(search->known, values))
            leaders[count++] = search->variants[wg_map_get(search->known, values)];
    return count;
}

#define FAILED_ELSEWHERE                                                                           \
    "FROM searches AS mine "                                                                       \
    "JOIN searches AS other USING (device, toolkit, revision, kernel, type) "                      \
    "JOIN variants AS failed ON failed.search = other.id AND failed.policy = variants.policy "     \
    "WHERE mine.id = variants.search AND failed.state IN ('wrong', 'crashed')"

void wg_share_failures(wg_database *db)
{
    wg_execute(db,
               "UPDATE variants SET (state, message, score, merit) = "
               "(SELECT failed.state, failed.message, NULL, NULL " FAILED_ELSEWHERE ") "
               "WHERE label != 'base' AND score NOT NULL AND (SELECT 1 " FAILED_ELSEWHERE ")",
               "");
}

/* A grave failure counts most, then the rounds of the finals, then how far it got. */
static int64_t standing_of(const wg_variant *v)
{
    const bool is_grave = v->state >= WG_HUNG && v->state <= WG_WRONG;
    return is_grave ? INT64_MAX : v->finals * WG_UNDECIDED - v->state;
}

bool wg_merge_searches(wg_database *db, const char *path)
{
    WG_SCOPED wg_pool pool = {0};
    wg_database *other = wg_open_database(&pool, path, WG_TO_READ, db->status);
    if (!other || !other->has_tuning)
        return wg_set_error(db->status, WG_BAD_INPUT, "%s holds no tuning results", path);
    const wg_stored_searches all = wg_load_searches(&pool, other);
    for (wg_stored_search *theirs = all.at; theirs < all.at + all.count; ++theirs) {
        wg_stored_search mine = *theirs;
        mine.db = db;
        wg_load_variants(theirs);
        wg_begin(db, true);
        wg_open_search(&mine);
        for (wg_variant **v = theirs->variants; v < theirs->variants + theirs->count; ++v)
            if (standing_of(*v) >= standing_of(wg_variant_of(&mine, (*v)->values, "")))
                put_variant(&mine, *v);
        wg_commit(db);
    }
    wg_share_failures(db);
    return db->status->code == WG_OK;
}
