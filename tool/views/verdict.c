#include "views/verdict.h"

#include <math.h>
#include <string.h>

#include "reporters/fields.h"
#include "reporters/figures.h"
#include "views/text.h"

enum { COMPARISON_SCHEMA = 1, DIGITS = 12 };

/* A finding as table cells. */
typedef struct cells {
    const char *verdict;
    const char *name;
    const char *base;
    const char *now;
    const char *change;
    const char *interval;
    const char *note;
} cells;

static const char *figure_text(const wg_comparison *c, const wg_estimate *side)
{
    const wg_chosen_metric *metric = c->criteria.metric;
    if (!metric || metric->is_time)
        return wg_time_text(c->pool, side->seconds);
    return wg_print(c->pool, "%s", wg_format_counter(side->count ? side->seconds : NAN).text);
}

static bool is_unverified(const wg_finding *f)
{
    return f->now.count > 0 && f->result && f->result->is_unchecked;
}

static size_t count_unverified(const wg_comparison *c)
{
    size_t count = 0;
    for (size_t i = 0; i < c->count; ++i)
        count += is_unverified(&c->findings[i]);
    return count;
}

static const char *note_of(wg_pool *pool, const wg_finding *f)
{
    if (!is_unverified(f))
        return f->advice ? f->advice : "";
    return f->advice ? wg_print(pool, "%s; unverified", f->advice) : "unverified";
}

static cells cells_of(const wg_comparison *c, const wg_finding *f, wg_dialect dialect)
{
    wg_pool *pool = c->pool;
    const char *interval =
        wg_print(pool, "%s to %s", wg_change_text(pool, f->low), wg_change_text(pool, f->high));
    return (cells){.verdict = wg_verdict_names[f->verdict],
                   .name = wg_escape(pool, f->name, dialect),
                   .base = figure_text(c, &f->base),
                   .now = figure_text(c, &f->now),
                   .change = wg_change_text(pool, f->change),
                   .interval = isnan(f->low) ? "-" : interval,
                   .note = wg_escape(pool, note_of(pool, f), dialect)};
}

static const char *title_of(const wg_comparison *c, wg_dialect dialect)
{
    return wg_escape(c->pool, wg_print(c->pool, "%s against %s", c->new_label, c->base_label),
                     dialect);
}

#define NO_BASE_ADVICE                                                                             \
    "Nothing was judged: the history has none of these rows for this GPU model and timing mode. "  \
    "Store a run of them on the base branch, or `warpgauge rename` them if they have new names"

static void write_evidence(FILE *file, const wg_comparison *c)
{
    static const char *const sources[] = {[WG_BY_HISTORY] = "by this machine's history",
                                          [WG_BY_OTHER_MACHINES] = "by other machines' times",
                                          [WG_BY_PAIRED_RUN] = "by a paired run"};
    wg_texts parts = {0};
    for (size_t evidence = WG_BY_HISTORY; evidence < WG_EVIDENCE_COUNT; ++evidence)
        if (c->evidence_counts[evidence] > 0)
            wg_add_text(c->pool, &parts, "%zu %s", c->evidence_counts[evidence], sources[evidence]);
    if (parts.count > 0)
        fprintf(file, "Rows judged: %s.\n", wg_join(c->pool, parts, ", "));
    if (c->changed_machines > 0)
        fprintf(file, "Rows where the machine changed, and not the code: %zu.\n",
                c->changed_machines);
    if (fabs(c->machine_offset) >= WG_DEFAULT_THRESHOLD)
        fprintf(file, "Of each change, %s is put down to the machine, which is new.\n",
                wg_change_text(c->pool, expm1(c->machine_offset)));
    if (c->tick > 0)
        fprintf(file, "The timer ticks every %s, and one tick counts as no change.\n",
                wg_time_text(c->pool, c->tick));
    if (c->is_disjoint)
        fputs(WG_DISJOINT_ADVICE ".\n", file);
    if (wg_lacks_base(c))
        fputs(NO_BASE_ADVICE ".\n", file);
}

static void write_summary(FILE *file, const wg_comparison *c, wg_dialect dialect)
{
    wg_texts counts = {0};
    for (size_t verdict = 0; verdict < WG_VERDICT_COUNT; ++verdict)
        if (c->counts[verdict] > 0)
            wg_add_text(c->pool, &counts, "%zu %s", c->counts[verdict], wg_verdict_names[verdict]);
    if (c->skipped > 0)
        wg_add_text(c->pool, &counts, "%zu skipped", c->skipped);
    fprintf(file, "%s.\n", wg_join(c->pool, counts, ", "));
    const wg_chosen_metric *metric = c->criteria.metric;
    if (metric)
        fprintf(file, "Judged by %s, where %s is better; slower stands for worse.\n",
                wg_escape(c->pool, metric->name, dialect), wg_direction_name(metric->direction));
    if (!isnan(c->mean_change))
        fprintf(file, "Geometric mean of %zu matched row%s: %s.\n", c->matched,
                c->matched > 1 ? "s" : "", wg_change_text(c->pool, c->mean_change));
    write_evidence(file, c);
    if (count_unverified(c) > 0)
        fprintf(file, "Rows that are unverified, as their benchmark has no check: %zu.\n",
                count_unverified(c));
    if (c->drifted > 0)
        fprintf(file, "Rows that have drifted slower over many runs: %zu.\n", c->drifted);
    if (c->widening >= 1.5 && c->evidence_counts[WG_BY_OTHER_MACHINES] < c->matched)
        fprintf(file,
                "Rows scatter both ways, so the intervals are up to %.1f times as wide as usual.\n",
                c->widening);
    if (c->timer == WG_EMULATED_TIMER)
        fputs(WG_EMULATION_NOTICE "\n", file);
}

/* The gravest last, where a terminal or a log's tail shows them. */
static void write_human(FILE *file, const wg_comparison *c)
{
    static const char columns[] = "%-12s  %11s  %11s  %9s  %-20s  %s%s\n";
    fprintf(file, columns, "verdict", "base", "new", "change", "interval", "name", "");
    for (size_t end = c->count, first; end > 0; end = first) {
        first = end - c->counts[c->findings[end - 1].verdict];
        for (const wg_finding *f = c->findings + first; f < c->findings + end; ++f) {
            const cells row = cells_of(c, f, WG_FOR_TERMINAL);
            fprintf(file, columns, row.verdict, row.base, row.now, row.change, row.interval,
                    row.name, row.note[0] ? wg_print(c->pool, "  (%s)", row.note) : "");
        }
    }
    fprintf(file, "\n%s: ", title_of(c, WG_FOR_TERMINAL));
    write_summary(file, c, WG_FOR_TERMINAL);
    fputs(wg_passes_gate(c) ? "PASS\n" : "FAIL\n", file);
}

static void write_markdown_table(FILE *file, const wg_comparison *c, size_t first, size_t end)
{
    fputs("\n| Verdict | Name | Base | New | Change | Interval | Note |\n"
          "|---|---|--:|--:|--:|--:|---|\n",
          file);
    for (size_t i = first; i < end; ++i) {
        const cells row = cells_of(c, &c->findings[i], WG_FOR_MARKDOWN);
        fprintf(file, "| %s | %s | %s | %s | %s | %s | %s |\n", row.verdict, row.name, row.base,
                row.now, row.change, row.interval, row.note);
    }
}

static void write_markdown(FILE *file, const wg_comparison *c)
{
    const size_t notable = c->count - c->counts[WG_NEW] - c->counts[WG_SAME];
    fprintf(file, "## %s: %s\n\n", wg_passes_gate(c) ? "PASS" : "FAIL",
            title_of(c, WG_FOR_MARKDOWN));
    write_summary(file, c, WG_FOR_MARKDOWN);
    if (notable > 0)
        write_markdown_table(file, c, 0, notable);
    if (notable < c->count) {
        fprintf(file, "\n<details><summary>%zu new or the same</summary>\n", c->count - notable);
        write_markdown_table(file, c, notable, c->count);
        fputs("\n</details>\n", file);
    }
}

/* The child of a <testcase> that stands for this verdict; NULL if the row passed. */
static const char *junit_element(const wg_comparison *c, const wg_finding *finding)
{
    const wg_verdict verdict = finding->verdict;
    if (wg_fails_gate(c, finding))
        return verdict == WG_FAILED ? "error" : "failure";
    return verdict <= WG_INCONCLUSIVE ? "skipped" : NULL;
}

static size_t junit_count(const wg_comparison *c, const char *element)
{
    size_t count = 0;
    for (size_t i = 0; i < c->count; ++i) {
        const char *own = junit_element(c, &c->findings[i]);
        count += own && strcmp(own, element) == 0;
    }
    return count;
}

static void write_junit(FILE *file, const wg_comparison *c)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", file);
    fprintf(
        file,
        "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
        title_of(c, WG_FOR_XML), c->count, junit_count(c, "failure"), junit_count(c, "error"),
        junit_count(c, "skipped"));
    for (const wg_finding *f = c->findings; f < c->findings + c->count; ++f) {
        const cells row = cells_of(c, f, WG_FOR_XML);
        const char *element = junit_element(c, f);
        fprintf(file, "    <testcase classname=\"warpgauge\" name=\"%s\" time=\"%.9f\">", row.name,
                c->criteria.metric ? 0 : f->now.seconds);
        if (element)
            fprintf(file, "<%s message=\"%s%s%s\"/>", element, row.verdict, row.note[0] ? ": " : "",
                    row.note);
        fprintf(file, "<system-out>%s: base %s, new %s, change %s (%s)</system-out></testcase>\n",
                row.verdict, row.base, row.now, row.change, row.interval);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
}

json_t *wg_finding_fields(const wg_finding *f)
{
    json_t *fields = json_pack(
        "{ss ss sI sI ss?}", "name", f->name, "verdict", wg_verdict_names[f->verdict], "base_count",
        (json_int_t)f->base.count, "new_count", (json_int_t)f->now.count, "note", f->advice);
    const struct {
        const char *key;
        double value;
    } figures[] = {{"base_seconds", f->base.count ? f->base.seconds : NAN},
                   {"new_seconds", f->now.count ? f->now.seconds : NAN},
                   {"change", f->change},
                   {"change_low", f->low},
                   {"change_high", f->high},
                   {"spread", f->spread},
                   {"threshold", f->threshold},
                   {"u_test_p", f->u_test_p}};
    for (size_t i = 0; i < WG_LENGTH(figures); ++i)
        json_object_set_new(fields, figures[i].key, wg_number_or_null(figures[i].value));
    static const char *const causes[] = {
        [WG_CODE_CHANGED] = "code", [WG_MACHINE_CHANGED] = "machine"};
    json_object_update_new(fields,
                           json_pack("{ss? ss? sb}", "evidence",
                                     wg_is_matched(f) ? wg_evidence_names[f->evidence] : NULL,
                                     "cause", causes[f->cause], "two_modes", f->has_two_modes));
    if (is_unverified(f))
        json_object_set_new(fields, "unverified", json_true());
    return fields;
}

/* The metric's values take the place of the times. */
static void add_metric(json_t *all, const wg_chosen_metric *metric)
{
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(all, "rows"), i, row)
        json_object_update_new(row, json_pack("{sO sO sn sn}", "base_value",
                                              json_object_get(row, "base_seconds"), "new_value",
                                              json_object_get(row, "new_seconds"), "base_seconds",
                                              "new_seconds"));
    json_object_update_new(all, json_pack("{ss ss?}", "metric", metric->name, "better",
                                          wg_direction_name(metric->direction)));
}

static void write_json(FILE *file, const wg_comparison *c)
{
    json_t *counts = json_object();
    for (size_t verdict = 0; verdict < WG_VERDICT_COUNT; ++verdict)
        json_object_set_new(counts, wg_verdict_names[verdict],
                            json_integer((json_int_t)c->counts[verdict]));
    json_t *rows = json_array();
    for (size_t i = 0; i < c->count; ++i)
        json_array_append_new(rows, wg_finding_fields(&c->findings[i]));
    json_t *all = json_pack(
        "{si ss ss sb so sI sI so sf so}", "warpgauge_comparison", COMPARISON_SCHEMA, "base",
        c->base_label, "new", c->new_label, "passed", wg_passes_gate(c), "counts", counts,
        "skipped", (json_int_t)c->skipped, "matched", (json_int_t)c->matched, "mean_change",
        wg_number_or_null(c->mean_change), "widening", c->widening, "rows", rows);
    if (c->criteria.metric)
        add_metric(all, c->criteria.metric);
    wg_write_json(file, all, DIGITS);
}

void wg_write_verdict(FILE *file, const wg_comparison *comparison, wg_verdict_format format)
{
    static void (*const writers[])(FILE *,
                                   const wg_comparison *) = {[WG_VERDICT_HUMAN] = write_human,
                                                             [WG_VERDICT_JSON] = write_json,
                                                             [WG_VERDICT_MARKDOWN] = write_markdown,
                                                             [WG_VERDICT_JUNIT] = write_junit};
    writers[format](file, comparison);
}

bool wg_enforce_gate(const wg_comparison *c, wg_status *status)
{
    if (c->is_disjoint)
        return wg_set_error(status, WG_WRONG_RESULT, WG_DISJOINT_ADVICE);
    if (wg_lacks_base(c))
        return wg_set_error(status, WG_WRONG_RESULT, NO_BASE_ADVICE);
    return wg_passes_gate(c) ||
           wg_set_error(status, WG_WRONG_RESULT,
                        "%zu slower, %zu failed and %zu missing of %zu rows", c->counts[WG_SLOWER],
                        c->counts[WG_FAILED], c->counts[WG_MISSING], c->count);
}
