#include "tuning/trials.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "running/benchmark.h"

static const double SECONDS_TO_START = 30;
static const wg_trial UNDECIDED = {.state = WG_UNDECIDED};

/* Base's time is averaged over about this many processes, so that it still follows a drift. */
enum { BASE_MEMORY = 4 };

void wg_end_trials(wg_trials *t)
{
    if (t->running)
        wg_end_child(t->pool, &t->benchmark);
    t->running = NULL;
}

static wg_trial failure(wg_trials *t, wg_variant_state state, size_t c, const char *cause)
{
    const char *row = t->target->cases[c].name;
    return (wg_trial){state, .message = wg_print(t->pool, "%s: %s", row, cause)};
}

/* The variant is to blame, unless the device does not open or the budget has ended. */
static wg_trial without_answer(wg_trials *t, size_t c, bool has_started)
{
    const wg_ending ending = wg_end_child(t->pool, &t->benchmark);
    const bool is_to_blame = has_started || (t->running[0] && ending.status != WG_ENVIRONMENT);
    t->running = NULL;
    if (ending.is_late && wg_monotonic_seconds() >= t->deadline)
        return UNDECIDED;
    const char *cause = wg_why_no_result(t->pool, ending, is_to_blame, t->timeout, t->status);
    const wg_variant_state state = ending.status == WG_BAD_INPUT ? WG_UNABLE : WG_CRASHED;
    return cause ? failure(t, ending.is_late ? WG_HUNG : state, c, cause) : UNDECIDED;
}

/* As bench_utils/plan/variants.h describes it. */
static const char *request_for(wg_pool *pool, const wg_trials *t, size_t c, const char *values)
{
    const wg_target *target = t->target;
    const wg_texts assignments = wg_split(pool, values ? values : "", ",");
    const char *text = wg_print(pool, "%s" WG_NAME_SUFFIX, target->cases[c].name);
    if (t->module)
        return wg_print(pool, "%s\t%s\n%s\n", text, t->module, values ? values : "");
    for (size_t i = 0; target->space.kernel->header && i < target->space.count; ++i) {
        const wg_parameter *p = target->space.parameters[i];
        text = wg_print(pool, "%s\t%s %s", text, p->layout,
                        values && i < assignments.count ? assignments.at[i] : p->definition);
    }
    return wg_print(pool, "%s\n", text);
}

static wg_trial ask(wg_trials *t, size_t c, const char *values)
{
    WG_SCOPED wg_pool scratch = {0};
    const double until = fmin(wg_monotonic_seconds() + t->timeout, t->deadline);
    wg_tell_child(&t->benchmark, request_for(&scratch, t, c, values));
    json_t *answer = wg_await_row(&scratch, &t->benchmark, until);
    if (answer && t->module) /* that was base's row */
        answer = wg_await_row(&scratch, &t->benchmark, until);
    wg_result row;
    if (!answer || !wg_parse_row(&scratch, &row, answer, t->status))
        return without_answer(t, c, true);
    if (row.state == WG_MEASURED && row.is_verified)
        return (wg_trial){WG_TIMED, "", wg_copy_text_at(t->pool, answer, "label", ""),
                          row.observations->seconds, NAN};
    const char *cause = row.message ? row.message : "the benchmark has no check";
    if (row.state != WG_BROKEN && !strstr(cause, WG_CANNOT_LAUNCH))
        return failure(t, WG_UNABLE, c, cause);
    wg_end_trials(t);
    return failure(t, row.state == WG_BROKEN ? WG_WRONG : WG_UNLAUNCHABLE, c, cause);
}

/* Starts the program that these values need, unless it runs already. */
static wg_trial start_and_ask(wg_trials *t, size_t c, const char *values)
{
    const wg_kernel *kernel = t->target->space.kernel;
    const char *built_with = values && !kernel->header ? values : "";
    if (t->running && strcmp(t->running, built_with) == 0)
        return ask(t, c, values);
    wg_end_trials(t);
    wg_build build = {.program = t->target->command.at[0]};
    if (built_with[0])
        build = wg_compile(t->pool, &kernel->recipe, values, t->deadline, t->status);
    if (!build.program)
        return build.error ? (wg_trial){WG_UNCOMPILABLE, .message = build.error} : UNDECIDED;
    wg_texts command = wg_concat(t->pool, t->target->command, WG_TEXTS("--variants"));
    wg_add_text(t->pool, &command, "--seed=%" PRIu64, t->seed);
    command.at[0] = build.program;
    if (!wg_start_benchmark(&t->benchmark, command, t->device, t->status))
        return UNDECIDED;
    t->running = built_with;
    const double until = fmin(wg_monotonic_seconds() + SECONDS_TO_START + t->timeout, t->deadline);
    const json_t *context = wg_await_context(t->pool, &t->benchmark, until);
    if (context && !t->context.device)
        t->context = wg_parse_context(t->pool, context);
    return context ? ask(t, c, values) : without_answer(t, c, false);
}

wg_trial wg_try(wg_trials *t, size_t c, const char *values)
{
    const wg_space *space = &t->target->space;
    if (t->status->code != WG_OK || wg_monotonic_seconds() > t->deadline)
        return UNDECIDED;
    const char *rule = values ? wg_broken_rule(space, wg_nearest_variant(space, values)) : NULL;
    if (rule)
        return (wg_trial){WG_UNCOMPILABLE, .message = rule};
    wg_trial trial = start_and_ask(t, c, values);
    /* An earlier harness takes the fields for a module's path, and says that there is none. */
    if (trial.state == WG_UNABLE && !t->module && strstr(trial.message, "open shared object") &&
        space->kernel->header && (t->module = wg_build_module(t->pool, space, t->status)))
        trial = start_and_ask(t, c, values);
    if (trial.state != WG_TIMED || !values)
        return trial;
    /* Base passes alone, so if it fails here, the variant has damaged what they share. */
    wg_trial base = {WG_TIMED, .seconds = t->base_timings ? t->base_seconds[c] : NAN};
    if (space->kernel->header)
        base = ask(t, c, NULL);
    trial.speedup = base.seconds / trial.seconds;
    return base.state == WG_TIMED ? trial : base;
}

void wg_time_base(wg_trials *t)
{
    if (t->base_timings++ == 0)
        t->base_seconds = wg_take(t->pool, t->target->case_count, sizeof *t->base_seconds);
    for (size_t c = 0; !t->target->space.kernel->header && c < t->target->case_count; ++c) {
        const wg_trial trial = wg_try(t, c, NULL);
        const double weight = 1 / fmin(t->base_timings, BASE_MEMORY);
        if (trial.state == WG_TIMED)
            t->base_seconds[c] += weight * (trial.seconds - t->base_seconds[c]);
        else if (trial.state != WG_UNDECIDED)
            wg_set_error(t->status, WG_ENVIRONMENT, "base now fails on %s", trial.message);
    }
}
