/* A suite: which benchmarks to run, and how. See docs/suites.md. */
#ifndef WG_SUITE_H
#define WG_SUITE_H

#include "base/settings.h"

typedef struct wg_suite_entry {
    const char *name;
    const char *file;
    size_t line;
    wg_settings settings;
} wg_suite_entry;

typedef struct wg_suite {
    const char *path;
    const char *folder;
    const char *name;
    const char *p0_path; /* or NULL */
    wg_settings settings;
    json_t *notes;
    wg_suite_entry *entries;
    size_t entry_count;
} wg_suite;

/* `name` is a file, or else a suite that is shipped in configs/. */
bool wg_read_suite(wg_pool *pool, wg_suite *suite, const char *name, wg_status *status);

/* The first of the command line, the entry (which may be NULL) and the suite to give a setting. */
const wg_settings *wg_deciding(wg_setting setting, const wg_settings *command_line,
                               const wg_suite_entry *entry, const wg_suite *suite);

#endif
