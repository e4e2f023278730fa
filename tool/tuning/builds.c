/* Builds run under timeout(1), which passes a SIGTERM on to every process of a compiler. */
#include "tuning/builds.h"

#include <inttypes.h>
#include <signal.h>

#include <warpgauge/backend.h>

#include "base/files.h"

enum { COMPILE_ERROR = 1, TIMED_OUT = 124 };

/* The build makes a string of build.sh. */
extern const char wg_build_sh[];
#define BUILD_SH(recipe)                                                                           \
    "sh", "-c", wg_build_sh, "sh", (recipe)->folder, (recipe)->source, (recipe)->command

void wg_set_build_key(wg_pool *pool, wg_recipe *recipe, const char *work, uint64_t key)
{
    recipe->key = wg_print(pool, "%016" PRIx64, key);
    recipe->folder = wg_print(pool, "%s/%s/%s", work[0] == '/' ? "" : wg_real_path(pool, "."),
                              work + (work[0] == '/'), recipe->key);
}

bool wg_start_compilers(wg_child *compilers, const wg_recipe *recipe, uint64_t jobs,
                        wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    const char *count = wg_print(&scratch, "%" PRIu64, jobs);
    const char *xargs = "IS_AHEAD=1 xargs -rn1 -P$0 \"$@\" >/dev/null 2>&1";
    const wg_texts command = WG_TEXTS("timeout", "0", "sh", "-c", xargs, count, BUILD_SH(recipe));
    *compilers = (wg_child){.input = -1};
    return !recipe->source || wg_start_child(compilers, command, status);
}

void wg_stop_compilers(wg_pool *pool, wg_child *compilers)
{
    if (compilers->process == 0)
        return;
    kill(compilers->process, SIGTERM);
    compilers->is_late = false;
    wg_end_child(pool, compilers);
}

wg_build wg_compile(wg_pool *pool, const wg_recipe *recipe, const char *values, double deadline,
                    wg_status *status)
{
    wg_child child;
    if (!wg_start_child(&child, WG_TEXTS("timeout", "20m", BUILD_SH(recipe), values), status))
        return (wg_build){0};
    const char *line = wg_next_line(&child, deadline - wg_monotonic_seconds());
    if (child.is_late) {
        wg_stop_compilers(pool, &child);
        return (wg_build){0};
    }
    line = wg_as_utf8(pool, line ? line : "the build took more than 20 minutes");
    const wg_ending ending = wg_end_child(pool, &child);
    if (ending.status == COMPILE_ERROR || ending.status == TIMED_OUT)
        return (wg_build){.error = line};
    if (ending.status != 0)
        wg_set_error(status, WG_ENVIRONMENT, "cannot build: %s", ending.complaint);
    return (wg_build){.program = ending.status == 0 ? line : NULL};
}
