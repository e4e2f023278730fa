#ifndef WG_MAIN_H
#define WG_MAIN_H

#include <warpgauge/backend.h>
#include <warpgauge/bench.h>

/* wg_main with a back end of the caller's, such as a test's scripted one. */
int wg_main_on(const wg_backend *backend, const wg_benchmark *benchmark, int argc, char **argv);

#endif
