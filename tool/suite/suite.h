/* A suite: which benchmarks to run, and how. See docs/suites.md. */
#ifndef WG_SUITE_H
#define WG_SUITE_H

#include <warpgauge/report.h>

#include "suite/settings.h"

typedef struct wg_suite_entry {
    const char *name;
    const char *file;
    size_t line;
    wg_suite_settings settings;
} wg_suite_entry;

typedef struct wg_suite {
    const char *path;
    const char *name;
    const char *p0; /* the path of its priority suite, from its own folder; or NULL */
    wg_suite_settings settings;
    wg_note *notes;
    size_t note_count;
    wg_suite_entry *entries;
    size_t entry_count;
} wg_suite;

/* `name` is a file, or else a suite that is shipped in configs/. NULL on failure. */
wg_suite *wg_read_suite(wg_pool *pool, const char *name, wg_status *status);

/* "bench_scan" for the entry `scan`. A path stays as it is. */
const char *wg_program_file(wg_pool *pool, const wg_suite_entry *entry);

/* The absolute path of an entry's program, or NULL with an error. `build` is a folder, or NULL for
 * this program's own and then PATH. With `stays_in_build`, any path gives its twin in `build`. */
const char *wg_find_program(wg_pool *pool, const wg_suite_entry *entry, const char *build,
                            bool stays_in_build, wg_status *status);

#endif
