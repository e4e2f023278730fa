/* Chooses the report's timelines, and fills page.html with its style, its scripts and their data.
 */
#include "views/report.h"

#include <string.h>

#include "base/files.h"
#include "reporters/fields.h"
#include "views/page_timeline.h"
#include "views/ranking.h"

/* The build makes a string of each of these files. */
extern const char wg_page_html[], wg_page_css[], wg_elements_js[], wg_figures_js[], wg_charts_js[],
    wg_model_js[], wg_address_js[], wg_filters_js[], wg_status_js[], wg_moves_js[],
    wg_history_chart_js[], wg_row_detail_js[], wg_rows_js[], wg_plots_js[], wg_runs_js[],
    wg_tuning_js[], wg_page_js[];

/* The timelines that the headline speaks for share the points. */
enum { MAX_POINTS = 2000000, MAX_RUNS = 5000 };

/* Of the other branches, the page has a few recent timelines, and a little of each. */
enum { MAX_OTHER_TIMELINES = 4 };
static const wg_page_room ROOM_OF_ANOTHER_BRANCH = {.runs = 60, .points = 60000};

/* Of each tuning search. */
enum { TOP_VARIANTS = 10, SAMPLED_VARIANTS = 400 };

static const char *fill_page(wg_pool *pool, const json_t *data)
{
    const char *json = wg_own(pool, json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(6)), free);
    /* In a <script> element only '<' can start markup, and in JSON it stands only inside strings.
     */
    const char *inert = wg_join(pool, wg_split(pool, json ? json : "", "<"), "\\u003c");
    const wg_texts scripts =
        WG_TEXTS(wg_elements_js, wg_figures_js, wg_charts_js, wg_model_js, wg_address_js,
                 wg_filters_js, wg_status_js, wg_moves_js, wg_history_chart_js, wg_row_detail_js,
                 wg_rows_js, wg_plots_js, wg_runs_js, wg_tuning_js, wg_page_js);
    const char *const slots[][2] = {{"{{style}}", wg_page_css},
                                    {"{{data}}", inert},
                                    {"{{scripts}}", wg_join(pool, scripts, "\n")}};
    const char *page = "";
    const char *rest = wg_page_html;
    for (size_t i = 0; i < WG_LENGTH(slots); ++i) {
        const char *slot = strstr(rest, slots[i][0]);
        page = wg_print(pool, "%s%.*s%s", page, (int)(slot - rest), rest, slots[i][1]);
        rest = slot + strlen(slots[i][0]);
    }
    return wg_print(pool, "%s%s", page, rest);
}

/* A branch is shown as its latest run was judged. */
static json_t *timeline_fields(wg_database *db, wg_line line, wg_report_query query,
                               wg_page_room room)
{
    WG_SCOPED wg_pool scratch = {0};
    wg_results latest = {0};
    const int64_t id =
        wg_execute(db, "SELECT max(id) FROM runs WHERE (device, timing_mode, branch) = (?, ?, ?)",
                   "sss", line.device, line.timing_mode, line.branch);
    if (!wg_is_main_line(line.branch) && wg_load_run(&scratch, db, id, &latest))
        line.base_branch = latest.base_branch;
    if (wg_execute(db,
                   "SELECT id FROM runs WHERE device = ? AND timing_mode = ? AND (id = ? OR "
                   "revision = ?)",
                   "ssis", line.device, line.timing_mode, query.baseline.id,
                   query.baseline.revision))
        line.baseline = query.baseline;
    const wg_criteria criteria = {.threshold = query.threshold, .uses_pairs = query.uses_pairs};
    wg_timeline t;
    return wg_load_timeline(&scratch, &t, db, line) && t.run_count > 0
               ? wg_page_timeline(db, &t, criteria, room)
               : NULL;
}

/* First those of `branch`, then the main line's, then other branches'. */
static json_t *timelines_fields(wg_database *db, const char *branch, wg_report_query query)
{
    WG_SCOPED wg_pool pool = {0};
    const wg_lines all = wg_list_lines(&pool, db, NULL);
    wg_lines chosen = wg_is_main_line(branch) ? (wg_lines){0} : wg_list_lines(&pool, db, branch);
    wg_lines others = {0};
    for (const wg_line *line = all.at; line < all.at + all.count; ++line)
        if (wg_is_main_line(line->branch))
            WG_PUSH(&pool, chosen.at, chosen.count, *line);
        else if (strcmp(line->branch, branch) != 0)
            WG_PUSH(&pool, others.at, others.count, *line);
    json_t *list = json_array();
    for (size_t i = 0; i < chosen.count; ++i)
        json_array_append_new(list,
                              timeline_fields(db, chosen.at[i], query,
                                              (wg_page_room){MAX_RUNS, MAX_POINTS / chosen.count}));
    for (size_t i = 0; i < others.count && i < MAX_OTHER_TIMELINES; ++i)
        json_array_append_new(list,
                              timeline_fields(db, others.at[i], query, ROOM_OF_ANOTHER_BRANCH));
    return json_pack("{so ss sI}", "timelines", list, "chosen_branch", branch, "timelines_left_out",
                     (json_int_t)(all.count - json_array_size(list)));
}

bool wg_write_report(wg_database *db, const char *path, wg_report_query query)
{
    WG_SCOPED wg_pool scratch = {0};
    const wg_stored_searches ranking = wg_rank_searches(&scratch, db, NULL, NULL, WG_LEAST_GAIN);
    /* A store of tuning results need not have runs. */
    const bool needs_runs =
        ranking.count == 0 || query.branch || wg_execute(db, "SELECT max(id) FROM runs", "");
    const char *branch = WG_MAIN_LINE;
    const wg_cursor rows = wg_query(db, "SELECT branch FROM runs WHERE id = ?", "i",
                                    needs_runs ? wg_choose_run(db, 0, query.branch) : 0);
    while (wg_fetch(&scratch, rows, "s", &branch))
        ;
    json_t *data = wg_own_json(&scratch, timelines_fields(db, branch, query));
    json_object_set_new(data, "searches",
                        wg_ranking_fields(ranking, TOP_VARIANTS, SAMPLED_VARIANTS));
    /* For the commands that the page suggests. Its folder is nobody else's business. */
    json_object_set_new(data, "database",
                        json_string(wg_as_utf8(&scratch, wg_program_name(db->path))));
    return db->status->code == WG_OK && wg_save_text(path, fill_page(&scratch, data), db->status);
}
