#include "results/report_lines.h"

#include <signal.h>
#include <string.h>

json_t *wg_object_in(const char *line)
{
    const char *brace = strchr(line, '{');
    return brace ? json_loads(brace, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
}

bool wg_has_object(const char *line)
{
    json_t *object = wg_object_in(line);
    const bool is_there = object != NULL;
    json_decref(object);
    return is_there;
}

bool wg_is_fault_of_case(const wg_ending *ending, bool has_started, wg_status *status)
{
    const int killer = ending->signal;
    if (killer == SIGINT || killer == SIGTERM || killer == SIGHUP)
        return wg_set_error(status, WG_ENVIRONMENT, "the benchmark was stopped: %s",
                            strsignal(killer));
    return has_started || killer ||
           wg_set_error(status, ending->status == WG_BAD_INPUT ? WG_BAD_INPUT : WG_ENVIRONMENT,
                        "%s",
                        ending->complaint[0] ? ending->complaint : "a benchmark wrote nothing");
}

const char *wg_why_no_result(wg_pool *pool, const wg_ending *ending, bool is_late, double timeout)
{
    const char *cause = is_late ? wg_print(pool, "no result within the timeout of %g s", timeout)
                        : ending->signal
                            ? wg_print(pool, "the benchmark crashed: %s", strsignal(ending->signal))
                            : wg_print(pool, "the benchmark exited with status %d", ending->status);
    return wg_print(pool, "%s%s%s", cause, ending->complaint[0] ? ": " : "", ending->complaint);
}
