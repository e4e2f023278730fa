/* The reports of a run: one on stdout, and perhaps one in a file. */
#ifndef WG_REPORTS_H
#define WG_REPORTS_H

#include <pthread.h>

#include "options.h"
#include "output_file.h"

typedef struct wg_destination {
    const char *name;
    const wg_reporter *reporter;
    wg_report report;
} wg_destination;

typedef struct wg_reports {
    wg_destination destinations[2];
    uint32_t destination_count;
    wg_output_file out;
    uint64_t failed_rows;
    wg_status status;     /* the first write error */
    pthread_mutex_t lock; /* the signal watcher may finish the reports from its own thread */
} wg_reports;

bool wg_begin_reports(wg_reports *reports, const wg_options *options, const wg_context *context);

/* A wg_row_sink, whose `sink` is the wg_reports. */
void wg_report_row(void *sink, const wg_row *row);

/* Only the first call does anything. */
void wg_finish_reports(wg_reports *reports, const char *outcome);

#endif
