#include "views/bisection.h"

#include <math.h>

#include "base/git.h"
#include "reporters/fields.h"
#include "views/text.h"

enum { BISECTION_SCHEMA = 1, DIGITS = 12 };

static const char *const OUTCOMES[] = {[WG_COMMIT_FOUND] = "found",
                                       [WG_NOT_REPRODUCED] = "not_reproduced",
                                       [WG_AMONG_SKIPPED] = "among_skipped",
                                       [WG_NO_SINGLE_COMMIT] = "no_single_commit"};

static const char *change_text(wg_pool *pool, const wg_row_outcome *row)
{
    if (!row || isnan(row->change))
        return row && row->verdict == WG_FAILED ? "fails" : "has no time";
    return wg_print(pool, "%s (%s to %s)", wg_change_text(pool, row->change),
                    wg_change_text(pool, row->low), wg_change_text(pool, row->high));
}

const char *wg_conclusion_of(wg_pool *pool, const wg_bisection *b)
{
    if (b->outcome == WG_COMMIT_FOUND)
        return wg_print(pool, "the first bad commit is %.12s", b->first_bad);
    if (b->outcome == WG_AMONG_SKIPPED)
        return wg_print(pool,
                        "the evidence points at no one commit: it is one of %zu, and all but the "
                        "last of them cannot be measured",
                        b->suspects.count);
    if (b->outcome == WG_NO_SINGLE_COMMIT)
        return wg_print(pool,
                        "the evidence points at no commit: the search ended at %.12s, which is not "
                        "shown to be slower than %.12s. The slowdown came in small steps, or the "
                        "times are too noisy",
                        b->neighbours.commit, b->neighbours.base);
    if (!b->row.name)
        return wg_print(pool,
                        "the evidence points at no commit: good and bad are both %.12s. `warpgauge "
                        "explain` shows what else changed",
                        b->good);
    if (b->row.low <= 0 && b->row.high < b->row.threshold)
        return wg_print(
            pool,
            "the evidence points at no commit: on this GPU, %.12s is no slower than "
            "%.12s. Look at the machine, its driver, or changes that were not committed",
            b->bad, b->good);
    return wg_print(
        pool,
        "the evidence points at no commit: %.12s is not shown to be slower than %.12s by "
        "the threshold. Try more --processes, a finer --precision or a lower --threshold",
        b->bad, b->good);
}

static const char *commit_line(wg_pool *pool, const char *checkout, const char *commit)
{
    const char *line = wg_git_answer(pool, checkout, WG_TEXTS("log", "-1", WG_COMMIT_LINE, commit));
    return line ? line : commit;
}

static void write_rows(wg_pool *pool, FILE *file, const wg_bisection *b)
{
    wg_write_line(file, "%.12s against %.12s:", b->neighbours.commit, b->neighbours.base);
    for (const wg_row_outcome *all = b->ends.rows; all < b->ends.rows + b->ends.count; ++all) {
        const wg_row_outcome *own = wg_outcome_of(&b->neighbours, all->name);
        if (own && wg_is_worse(all))
            wg_write_line(file, "  %s: %s%s", all->name, change_text(pool, own),
                          b->last_good && own->high < all->low
                              ? wg_print(pool, ", of %s in all: other commits have the rest",
                                         wg_change_text(pool, all->change))
                              : "");
    }
}

void wg_write_bisection(FILE *file, const wg_bisection *b, const char *checkout)
{
    WG_SCOPED wg_pool scratch = {0};
    wg_pool *pool = &scratch;
    if (b->row.name)
        wg_write_line(file, "%s from %.12s to %.12s: %s", b->row.name, b->good, b->bad,
                      change_text(pool, &b->row));
    for (const wg_bisection_step *s = b->steps; s < b->steps + b->step_count; ++s)
        wg_write_line(file, "  %-7s  %8s  %s%s%s", wg_step_verdict_names[s->verdict],
                      wg_change_text(pool, s->change), commit_line(pool, checkout, s->commit),
                      s->reason ? ": " : "", s->reason ? s->reason : "");
    if (b->outcome == WG_NOT_REPRODUCED)
        return;
    fputc('\n', file);
    write_rows(pool, file, b);
    if (!b->last_good)
        return;
    fputc('\n', file);
    wg_write_line(file, "last good  %s", commit_line(pool, checkout, b->last_good));
    for (size_t i = 0; i < b->suspects.count; ++i)
        wg_write_line(file, "suspect    %s", commit_line(pool, checkout, b->suspects.at[i]));
    if (b->first_bad)
        wg_write_line(file, "first bad  %s", commit_line(pool, checkout, b->first_bad));
    if (b->merged_by)
        wg_write_line(file, "merged by  %s", commit_line(pool, checkout, b->merged_by));
}

static json_t *rows_of(const wg_commit_trial *trial)
{
    json_t *rows = json_array();
    for (const wg_row_outcome *r = trial->rows; r < trial->rows + trial->count; ++r)
        json_array_append_new(rows, json_pack("{ss ss so so so}", "name", r->name, "verdict",
                                              wg_verdict_names[r->verdict], "change",
                                              wg_number_or_null(r->change), "change_low",
                                              wg_number_or_null(r->low), "change_high",
                                              wg_number_or_null(r->high)));
    return rows;
}

void wg_write_bisection_json(FILE *file, const wg_bisection *b)
{
    WG_SCOPED wg_pool scratch = {0};
    json_t *steps = json_array();
    for (const wg_bisection_step *s = b->steps; s < b->steps + b->step_count; ++s)
        json_array_append_new(steps, json_pack("{ss ss so ss?}", "commit", s->commit, "verdict",
                                               wg_step_verdict_names[s->verdict], "change",
                                               wg_number_or_null(s->change), "reason", s->reason));
    wg_write_json(file,
                  json_pack("{si ss ss ss? ss? so ss? ss ss ss? so so so}", "warpgauge_bisection",
                            BISECTION_SCHEMA, "outcome", OUTCOMES[b->outcome], "conclusion",
                            wg_conclusion_of(&scratch, b), "first_bad", b->first_bad, "last_good",
                            b->last_good, "suspects", wg_texts_to_json(b->suspects), "merged_by",
                            b->merged_by, "good", b->good, "bad", b->bad, "row", b->row.name,
                            "steps", steps, "ends", rows_of(&b->ends), "rows",
                            rows_of(&b->neighbours)),
                  DIGITS);
}
