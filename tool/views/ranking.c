#include "views/ranking.h"

#include <math.h>
#include <string.h>

#include "reporters/fields.h"
#include "views/text.h"

enum { SCHEMA = 1, DIGITS = 15 };

void wg_list_target(FILE *file, const wg_target *t, bool with_ranges)
{
    const wg_kernel *kernel = t->space.kernel;
    if (with_ranges)
        wg_write_line(file, "%s, in %s%s", kernel->name, kernel->header ? "benchmark " : "",
                      kernel->header ? kernel->entry.name : kernel->entry.file);
    const wg_parameter *all = kernel->parameters;
    for (const wg_parameter *p = all; with_ranges && p < all + kernel->count; ++p)
        wg_write_line(file, "  %-10s %-34s %s", p->label, p->definition, p->range);
    fprintf(file, "  %s%s%.19Lg variants of ", t->type, t->type[0] ? ": " : "", t->space.size);
    for (size_t i = 0; i < t->space.count; ++i)
        fprintf(file, "%s%s", i ? "." : "", t->space.parameters[i]->label);
    fprintf(file, t->case_count ? ", on %zu cases\n" : "\n", t->case_count);
}

static json_t *variant_fields(wg_pool *pool, const wg_stored_search *s, const wg_variant *v)
{
    const size_t worst = wg_extreme_case(v->speedups, s->cases.count, false);
    const size_t best = wg_extreme_case(v->speedups, s->cases.count, true);
    const bool has_score = !isnan(v->score) && s->cases.count > 0;
    const double margin = has_score ? wg_margin_of(v) : NAN;
    return json_pack("{ss ss ss? sO so so ss? so ss? sI so?}", "label", v->label, "state",
                     WG_VARIANT_STATES[v->state], "message", v->message[0] ? v->message : NULL,
                     "values", wg_parse_values(pool, v->values), "score",
                     wg_number_or_null(v->score), "worst",
                     wg_number_or_null(has_score ? v->speedups[worst] : NAN), "worst_case",
                     has_score ? s->cases.at[worst] : NULL, "best",
                     wg_number_or_null(has_score ? v->speedups[best] : NAN), "best_case",
                     has_score ? s->cases.at[best] : NULL, "finals", (json_int_t)v->finals,
                     "interval", json_pack("[ff]", v->score - margin, v->score + margin));
}

/* For each parameter and value, the best score of a variant that ran all cases and has it. */
static json_t *effects_fields(wg_pool *pool, const wg_stored_search *s)
{
    json_t *effects = json_object();
    for (size_t i = 0; i < s->count && s->variants[i]->state <= WG_TIMED; ++i) {
        const wg_variant *v = s->variants[i];
        json_t *values = wg_parse_values(pool, strcmp(v->values, WG_SOURCE_BASE) ? v->values : "");
        const char *name;
        const json_t *value;
        json_object_foreach (values, name, value) {
            if (!json_object_get(effects, name))
                json_object_set_new(effects, name, json_object());
            json_t *scores = json_object_get(effects, name);
            /* Variants come in the order of their rank. */
            if (!json_object_get(scores, wg_json_text(pool, value, 0)))
                json_object_set_new(scores, wg_json_text(pool, value, 0), json_real(v->score));
        }
    }
    return effects;
}

static json_t *search_fields(const wg_stored_search *s, size_t top, size_t sample_size)
{
    WG_SCOPED wg_pool pool = {0};
    json_t *counts = json_object();
    const char *sql =
        "SELECT state, count(*) FROM variants WHERE search = ? GROUP BY 1 ORDER BY 2 DESC, 1";
    const wg_cursor rows = wg_query(s->db, sql, "i", s->id);
    int64_t count;
    for (const char *state; wg_fetch(&pool, rows, "si", &state, &count);)
        json_object_set_new(counts, state, json_integer(count));
    json_t *ranked = json_array();
    json_t *failures = json_array();
    json_t *sample = sample_size ? json_array() : NULL;
    for (size_t i = 0; i < s->count; ++i) {
        const wg_variant *v = s->variants[i];
        if (v->state <= WG_TIMED && i < top)
            json_array_append_new(ranked, variant_fields(&pool, s, v));
        /* Each kind of failure is shown at least once. */
        if (v->state > WG_DROPPED &&
            (json_array_size(failures) < top || v->state != s->variants[i - 1]->state))
            json_array_append_new(failures, variant_fields(&pool, s, v));
        const bool is_dropped = v->state == WG_DROPPED;
        if (sample && v->state <= WG_DROPPED && i % (s->count / sample_size + 1) == 0)
            json_array_append_new(sample, json_pack("[fbs]", v->score, is_dropped, v->values));
    }
    return json_pack("{sI so sO so ss ss ss ss ss ss ss ss so so so ss so so*}", "id",
                     (json_int_t)s->id, "seconds", wg_number_or_null(s->seconds), "base",
                     wg_parse_values(&pool, s->base), "cases", wg_texts_to_json(s->cases), "kernel",
                     s->kernel, "type", s->type, "device", s->run.device, "architecture",
                     s->run.architecture, "toolkit", s->run.toolkit, "revision", s->run.revision,
                     "timing_mode", s->run.timing_mode, "date", s->run.date, "counts", counts,
                     "variants", ranked, "failures", failures, "verdict", s->verdict, "effects",
                     effects_fields(&pool, s), "sample", sample);
}

json_t *wg_ranking_fields(wg_stored_searches ranking, size_t top, size_t sample)
{
    json_t *list = json_array();
    for (size_t i = 0; i < ranking.count; ++i)
        json_array_append_new(list, search_fields(&ranking.at[i], top, sample));
    return list;
}

static const char *figure(wg_pool *pool, const json_t *variant, const char *key)
{
    const double score = wg_number_at(variant, key, 0);
    return score > 0 ? wg_print(pool, "%.6f", score) : "-";
}

static void write_variants(wg_pool *pool, FILE *file, const json_t *variants)
{
    for (size_t i = 0; i < json_array_size(variants); ++i) {
        const json_t *v = json_array_get(variants, i);
        const char *message = wg_text_at(v, "message", "");
        wg_write_line(file, "  %9s %9s %9s  %-12s  %s%s%s", figure(pool, v, "score"),
                      figure(pool, v, "worst"), figure(pool, v, "best"), wg_text_at(v, "state", ""),
                      wg_text_at(v, "label", ""), message[0] ? "  " : "", message);
    }
}

static void write_effects(wg_pool *pool, FILE *file, json_t *effects)
{
    wg_write_line(file, "  The best score that each value reached:");
    const char *name, *value;
    json_t *scores, *score;
    json_object_foreach (effects, name, scores) {
        wg_texts items = {0};
        json_object_foreach (scores, value, score)
            wg_add_text(pool, &items, "%s: %.3f", value, json_number_value(score));
        wg_write_line(file, "    %-24s %s", name, wg_join(pool, items, "  "));
    }
}

static void write_search(FILE *file, const wg_stored_search *s, size_t top)
{
    WG_SCOPED wg_pool pool = {0};
    const json_t *fields = wg_own_json(&pool, search_fields(s, top, 0));
    wg_texts counts = {0};
    const char *state;
    const json_t *count;
    json_object_foreach (json_object_get(fields, "counts"), state, count)
        wg_add_text(&pool, &counts, "%s %s", wg_json_text(&pool, count, 0), state);
    wg_write_line(file, "%s%s%s on %s, revision %s, %zu cases: %s", s->kernel,
                  s->type[0] ? " " : "", s->type, s->run.device, s->run.revision, s->cases.count,
                  wg_join(&pool, counts, ", "));
    wg_write_line(file, "  %9s %9s %9s  %-12s  %s", "score", "worst", "best", "state", "variant");
    write_variants(&pool, file, json_object_get(fields, "variants"));
    write_variants(&pool, file, json_object_get(fields, "failures"));
    const json_t *first = json_array_get(json_object_get(fields, "variants"), 0);
    if (wg_number_at(first, "best", 0) > wg_number_at(first, "worst", 0))
        wg_write_line(file, "  The first is worst on %s and best on %s",
                      wg_text_at(first, "worst_case", ""), wg_text_at(first, "best_case", ""));
    const bool has_winner = first && s->variants[0]->state == WG_CONFIRMED;
    const double score = wg_number_at(first, "score", NAN);
    const double margin = has_winner ? wg_margin_of(s->variants[0]) : 0;
    /* The ranking of a store from before intervals ends here, as it always did. */
    if (isnan(margin))
        return;
    write_effects(&pool, file, json_object_get(fields, "effects"));
    if (has_winner)
        wg_write_line(file, "  Result: %s is %.3f times as fast as base (99%%: %.3f to %.3f)",
                      s->variants[0]->label, score, score - margin, score + margin);
    else
        wg_write_line(file, "  Result: %s", s->verdict);
}

void wg_write_ranking(FILE *file, wg_stored_searches ranking, size_t top, bool as_json)
{
    json_t *searches = as_json ? wg_ranking_fields(ranking, top, 0) : NULL;
    if (searches)
        wg_write_json(file, json_pack("{si so}", "warpgauge_ranking", SCHEMA, "searches", searches),
                      DIGITS);
    for (size_t i = 0; !as_json && i < ranking.count; ++i) {
        fputs(i ? "\n" : "", file);
        write_search(file, &ranking.at[i], top);
    }
}
