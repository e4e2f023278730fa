/* Where a suite's benchmarks are, and how they are called. */
#ifndef WG_PROGRAMS_H
#define WG_PROGRAMS_H

#include "suite/suite.h"

/* An absolute path, or NULL with an error. `build` is a folder, or NULL for this program's own and
 * then PATH. */
const char *wg_find_program(wg_pool *pool, const wg_suite *suite, const wg_suite_entry *entry,
                            const char *build, wg_status *status);

/* The program and its arguments, as an array that the pool holds. */
json_t *wg_command_for(wg_pool *pool, const char *program, const wg_suite *suite,
                       const wg_suite_entry *entry, const wg_settings *command_line);

#endif
