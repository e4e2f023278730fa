/* The reports of a run: one on stdout, and perhaps one in a file. */
#ifndef WG_REPORTS_H
#define WG_REPORTS_H

#include <pthread.h>

#include "base/output_file.h"
#include "measure/rows.h"
#include "plan/plan.h"

typedef struct wg_destination {
    const char *name;
    const wg_reporter *reporter; /* NULL unless the report is open */
    wg_report report;
    size_t cases_written;
    bool hides_repetitions; /* of a row that has aggregates */
    /* The signal watcher may finish the file from its own thread, even while stdout is blocked. */
    pthread_mutex_t lock;
} wg_destination;

enum { WG_TO_FILE, WG_TO_STDOUT, WG_DESTINATION_COUNT };

typedef struct wg_reports {
    wg_context context;
    char stop_rule[64];
    char timing_words[96];
    wg_destination destinations[WG_DESTINATION_COUNT];
    wg_output_file out;
    uint64_t failed_rows;
    /* With --breakdown, the rows of each case that has been timed, before they are reported. A run
     * that ends first, or gets stuck, still has them in its reports. */
    wg_rows *timed_cases;
    atomic_size_t timed_count;
    wg_status status; /* the first write error */
} wg_reports;

void wg_init_reports(wg_reports *reports, const char *executable, const wg_plan *plan,
                     const wg_session *session);

bool wg_begin_reports(wg_reports *reports, const wg_output_options *options);

/* Those of one case, in the order of the plan. */
void wg_report_rows(wg_reports *reports, wg_rows rows);

/* Writes the timed cases that are still waiting. Only the first call does anything. */
void wg_finish_reports(wg_reports *reports, const char *outcome);

#endif
