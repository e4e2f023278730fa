#include "sampler.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "check/verify.h"
#include "data/buffers.h"
#include "data/floors.h"
#include "data/setup.h"

/* The two differ in every bit, so an unwritten output cannot pass both checks by luck. */
enum { FIRST_POISON = 0xA5, LATER_POISON = 0x5A };

/* Short enough that clock drift reaches all implementations alike. */
static const double ROUND_SECONDS = 0.01;

/* Six samples of a short kernel can agree by sharing one tick of the timer. */
static const double MIN_GPU_SECONDS_FOR_PRECISION = 1e-3;

/* Long enough that the events at its ends cost a batch next to nothing. */
static const double BATCH_SECONDS = 2e-3;
enum { MIN_BATCH_LAUNCHES = 2, MAX_BATCH_LAUNCHES = 1000 };

static wg_call call_of(const wg_sampler *sampler)
{
    return (wg_call){.args = wg_args_for(sampler->impl, sampler->c),
                     .policy = sampler->impl->policy,
                     .scratch = sampler->scratch.data,
                     .scratch_bytes = sampler->scratch.bytes,
                     .stream = sampler->c->stream};
}

void wg_free_graphs(wg_sampler *sampler)
{
    for (void **graph = sampler->graphs; graph < sampler->graphs + WG_MAX_DATA_SETS; ++graph) {
        if (*graph)
            sampler->c->backend->free_graph(*graph);
        *graph = NULL;
    }
}

/* Keeps the scratch that the sampler has, and what is in it, if that is large enough. */
static bool provide_scratch(wg_sampler *sampler)
{
    uint64_t bytes = 0;
    for (uint32_t set = wg_count_sets(sampler->c); sampler->impl->scratch_bytes && set-- > 0;) {
        wg_use_set(sampler->c, set);
        const wg_call call = call_of(sampler);
        const uint64_t needed = sampler->impl->scratch_bytes(&call);
        bytes = needed > bytes ? needed : bytes;
    }
    if (sampler->scratch.data && bytes <= sampler->scratch.bytes)
        return true;
    wg_free_graphs(sampler);
    wg_free_buffer(sampler->c, &sampler->scratch);
    sampler->scratch = (wg_buffer){.name = "scratch", .kind = WG_SCRATCH, .bytes = bytes};
    return wg_allocate_buffer(sampler->c, &sampler->scratch);
}

static bool poison(wg_sampler *sampler, uint8_t byte)
{
    wg_case *c = sampler->c;
    sampler->launched_sets = 0;
    for (uint32_t set = wg_count_sets(c); set-- > 0;) {
        wg_use_set(c, set);
        wg_poison_outputs(c, byte);
    }
    return c->status.code == WG_OK &&
           wg_device_ok(c, c->backend->fill(sampler->scratch.data, byte, sampler->scratch.bytes));
}

static void turn_to_next_set(wg_sampler *sampler)
{
    const uint32_t set = sampler->next_set % wg_count_sets(sampler->c);
    wg_use_set(sampler->c, set);
    sampler->launched_sets |= 1U << set;
    sampler->next_set = set + 1;
}

bool wg_reset_case(wg_case *c)
{
    if (wg_has_reset(c) && c->status.code == WG_OK) {
        c->spec.benchmark->reset(c, c->args);
        wg_free_temporaries(c);
    }
    return c->status.code == WG_OK;
}

static bool is_launched(const wg_sampler *sampler, wg_error error)
{
    wg_case *c = sampler->c;
    const char *const unsupported = WG_UNSUPPORTED("");
    if (error && strncmp(error, unsupported, strlen(unsupported)) == 0)
        wg_skip(c, "%s", error);
    else if (error && sampler->session->options->races_variants)
        wg_skip(c, WG_CANNOT_LAUNCH "%s", error);
    return wg_device_ok(c, error);
}

bool wg_enqueue_launch(const wg_sampler *sampler)
{
    const wg_call call = call_of(sampler);
    return is_launched(sampler, sampler->impl->launch(&call));
}

/* The same launch has just worked outside a graph, so an error here is no fault of the device. */
static bool capture_if_due(wg_sampler *sampler)
{
    wg_case *c = sampler->c;
    void **graph = &sampler->graphs[c->current_set];
    if (sampler->launch != WG_GRAPH_LAUNCH || *graph)
        return true;
    const wg_call call = call_of(sampler);
    const wg_error error = c->backend->capture_graph(sampler->impl->launch, &call, graph);
    if (error)
        wg_skip(c, "cannot be captured in a graph: %s", error);
    return !error;
}

static wg_error enqueue(const wg_sampler *sampler, const wg_call *call)
{
    void *graph = sampler->graphs[sampler->c->current_set];
    return graph ? sampler->c->backend->launch_graph(graph) : sampler->impl->launch(call);
}

static bool launch_untimed(const wg_sampler *sampler)
{
    wg_case *c = sampler->c;
    const wg_call call = call_of(sampler);
    return wg_reset_case(c) && is_launched(sampler, enqueue(sampler, &call)) &&
           wg_device_ok(c, c->backend->synchronize());
}

static bool flush_if_cold(const wg_sampler *sampler)
{
    wg_case *c = sampler->c;
    const wg_timing *timing = &sampler->session->options->timing;
    if (timing->resets_l2 && c->backend->reset_persisting_lines &&
        !wg_device_ok(c, c->backend->reset_persisting_lines()))
        return false;
    return timing->l2 != WG_COLD_L2 || wg_device_ok(c, c->backend->flush_cache());
}

static bool time_between_events(wg_sampler *sampler, double *gpu_seconds, double *host_seconds)
{
    wg_case *c = sampler->c;
    const wg_backend *backend = c->backend;
    const wg_call call = call_of(sampler);
    const double start = backend->wall_seconds();
    const bool is_enqueued = (!sampler->holds_stream || wg_device_ok(c, backend->hold())) &&
                             wg_device_ok(c, backend->start_timer()) &&
                             wg_device_ok(c, enqueue(sampler, &call)) &&
                             wg_device_ok(c, backend->stop_timer());
    /* A launch that waits for the device makes the hold time out, and would do so every time. */
    if (sampler->holds_stream)
        sampler->holds_stream = backend->release();
    if (!is_enqueued || !wg_device_ok(c, backend->read_timer(gpu_seconds)))
        return false;
    *host_seconds = backend->wall_seconds() - start;
    return true;
}

bool wg_time_launch(wg_sampler *sampler, double *gpu_seconds, double *host_seconds)
{
    return flush_if_cold(sampler) && time_between_events(sampler, gpu_seconds, host_seconds);
}

static bool enqueue_in_turn(wg_sampler *sampler, uint32_t launches)
{
    for (uint32_t i = 0; i < launches; ++i) {
        turn_to_next_set(sampler);
        if (!wg_enqueue_launch(sampler))
            return false;
    }
    return true;
}

/* Only the first launches wait behind the hold, since a whole batch could fill the stream's queue.
 */
static bool time_batch(wg_sampler *sampler, double *gpu_seconds, double *host_seconds)
{
    wg_case *c = sampler->c;
    const wg_backend *backend = c->backend;
    const double start = backend->wall_seconds();
    const bool has_begun = (!sampler->holds_stream || wg_device_ok(c, backend->hold())) &&
                           wg_device_ok(c, backend->start_timer()) &&
                           enqueue_in_turn(sampler, MIN_BATCH_LAUNCHES);
    if (sampler->holds_stream)
        sampler->holds_stream = backend->release();
    if (!has_begun || !enqueue_in_turn(sampler, sampler->batch_launches - MIN_BATCH_LAUNCHES) ||
        !wg_device_ok(c, backend->stop_timer()) ||
        !wg_device_ok(c, backend->read_timer(gpu_seconds)))
        return false;
    *host_seconds = backend->wall_seconds() - start;
    return true;
}

/* A trial batch tells how many launches a sample needs. */
static bool size_batch(wg_sampler *sampler)
{
    if (wg_has_reset(sampler->c)) {
        wg_skip(sampler->c, "its launches need a reset between them, so not --launch=batch");
        return false;
    }
    double gpu_seconds;
    double host_seconds;
    sampler->batch_launches = MIN_BATCH_LAUNCHES;
    if (sampler->session->options->is_dry_run)
        return true;
    if (!time_batch(sampler, &gpu_seconds, &host_seconds))
        return false;
    const double fitting = round(BATCH_SECONDS * MIN_BATCH_LAUNCHES / gpu_seconds);
    sampler->batch_launches = (uint32_t)fmax(MIN_BATCH_LAUNCHES, fmin(fitting, MAX_BATCH_LAUNCHES));
    return true;
}

/* The device is idle at both marks, so that a profiler sees nothing but the launch. */
static bool profile_launch(wg_sampler *sampler, double *gpu_seconds, double *host_seconds)
{
    wg_case *c = sampler->c;
    if (!flush_if_cold(sampler) || !wg_device_ok(c, c->backend->synchronize()))
        return false;
    WG_SCOPED wg_pool pool = {0};
    const int length = (int)(strlen(sampler->name) - strlen(WG_NAME_SUFFIX));
    sampler->profile_warning =
        c->backend->start_profile(wg_print(&pool, "%.*s", length, sampler->name));
    const bool is_timed = time_between_events(sampler, gpu_seconds, host_seconds);
    c->backend->stop_profile();
    return is_timed;
}

static bool take_sample(wg_sampler *sampler, double *gpu_seconds, double *host_seconds)
{
    if (sampler->launch == WG_BATCH_LAUNCH)
        return time_batch(sampler, gpu_seconds, host_seconds);
    turn_to_next_set(sampler);
    if (!wg_reset_case(sampler->c))
        return false;
    return sampler->session->options->profiles ? profile_launch(sampler, gpu_seconds, host_seconds)
                                               : wg_time_launch(sampler, gpu_seconds, host_seconds);
}

static bool check(wg_sampler *sampler)
{
    wg_case *c = sampler->c;
    if (sampler->is_floor || (wg_verify(c, &sampler->scratch) &&
                              wg_verify_same_bits(c, &sampler->first_outputs[c->current_set])))
        return true;
    if (c->sets && c->status.code == WG_WRONG_RESULT)
        wg_locate_error(&c->status, "on rotating input %" PRIu32 " of %" PRIu32, c->current_set + 1,
                        c->set_count);
    return false;
}

static bool check_launched_sets(wg_sampler *sampler)
{
    for (uint32_t set = wg_count_sets(sampler->c); set-- > 0;) {
        if (!(sampler->launched_sets >> set & 1))
            continue;
        wg_use_set(sampler->c, set);
        if (!check(sampler))
            return false;
    }
    return true;
}

/* As the samples will launch them. That also keeps a graph's first replay, which uploads it, out of
 * the samples. */
static bool launch_and_check_each_set(wg_sampler *sampler)
{
    for (uint32_t set = 0; set < wg_count_sets(sampler->c); ++set) {
        wg_use_set(sampler->c, set);
        if (!capture_if_due(sampler) || !wg_poison_outputs(sampler->c, FIRST_POISON) ||
            !launch_untimed(sampler) || !check(sampler))
            return false;
    }
    return true;
}

bool wg_check_on_used_scratch(wg_sampler *sampler)
{
    /* The arguments may have changed with the data. */
    wg_free_graphs(sampler);
    return sampler->is_floor || (provide_scratch(sampler) && launch_and_check_each_set(sampler));
}

/* Without the hold: a first launch may load its module, which waits for the device. */
bool wg_launch_first(wg_sampler *sampler)
{
    wg_free_graphs(sampler);
    return provide_scratch(sampler) && poison(sampler, FIRST_POISON) && launch_untimed(sampler);
}

bool wg_begin_series(wg_sampler *sampler, wg_series *series)
{
    const wg_backend *backend = sampler->c->backend;
    const wg_timing *timing = &sampler->session->options->timing;
    /* Allocating does not count against --max_time. */
    if (!provide_scratch(sampler))
        return false;
    const double start = backend->wall_seconds();
    if (!wg_launch_first(sampler) || !check(sampler))
        return false;
    if ((sampler->launch == WG_GRAPH_LAUNCH || sampler->c->sets) &&
        !launch_and_check_each_set(sampler))
        return false;
    if (sampler->launch == WG_BATCH_LAUNCH && !size_batch(sampler))
        return false;

    const double warmup_seconds = fmin(timing->warmup_seconds, timing->max_wall_seconds);
    double warmed_seconds = 0;
    while (warmed_seconds < warmup_seconds && !*sampler->session->stop_signal) {
        double gpu_seconds;
        double host_seconds;
        if (!take_sample(sampler, &gpu_seconds, &host_seconds))
            return false;
        warmed_seconds += host_seconds;
    }
    /* A tuning trial is so brief that a check on the host would leave it a single sample. */
    series->wall_seconds =
        sampler->session->options->races_variants ? 0 : backend->wall_seconds() - start;
    return true;
}

static bool add_sample(wg_pool *pool, wg_sampler *sampler, wg_series *series)
{
    double gpu_seconds;
    double host_seconds;
    if (!take_sample(sampler, &gpu_seconds, &host_seconds))
        return false;
    const double launches = sampler->launch == WG_BATCH_LAUNCH ? sampler->batch_launches : 1;
    WG_PUSH(pool, series->samples, series->count, gpu_seconds / launches);
    series->gpu_seconds += gpu_seconds;
    series->host_seconds += host_seconds / launches;
    return true;
}

static bool is_precise(const wg_timing *timing, wg_series *series)
{
    if (series->count < series->next_estimate_at ||
        series->gpu_seconds < MIN_GPU_SECONDS_FOR_PRECISION)
        return false;
    /* Estimates are spaced out: each sorts all samples, and is a chance to stop by luck. */
    series->next_estimate_at = series->count + series->count / 8 + 1;
    return wg_estimate_median(series->samples, series->count).precision <= timing->precision;
}

static const char *reason_to_stop(const wg_timing *timing, wg_series *series)
{
    if (timing->goal == WG_GOAL_MIN_TIME && series->gpu_seconds >= timing->min_seconds)
        return "min_time";
    if (timing->goal == WG_GOAL_SAMPLE_COUNT && series->count >= timing->sample_count)
        return "sample_count";
    if (timing->goal == WG_GOAL_PRECISION && is_precise(timing, series))
        return "precision";
    return series->wall_seconds >= timing->max_wall_seconds ? "max_time" : NULL;
}

/* The outputs still hold another row's right answers. With --l2=warm, an untimed launch then fills
 * the cache with this row's own data. */
static bool begin_round(wg_sampler *sampler)
{
    /* After another row's wrong result, the case has new buffers. */
    if (sampler->launch == WG_GRAPH_LAUNCH && !sampler->graphs[0] &&
        !launch_and_check_each_set(sampler))
        return false;
    if (!poison(sampler, LATER_POISON))
        return false;
    if (sampler->session->options->timing.l2 != WG_WARM_L2)
        return true;
    turn_to_next_set(sampler);
    return launch_untimed(sampler);
}

bool wg_sample_round(wg_pool *pool, wg_sampler *sampler, wg_series *series)
{
    wg_case *c = sampler->c;
    const wg_backend *backend = c->backend;
    const double start = backend->wall_seconds();
    const wg_timing *timing = &sampler->session->options->timing;
    const double earlier_seconds = series->wall_seconds;

    if (!begin_round(sampler))
        return false;
    const char *stop_reason;
    do {
        if (!add_sample(pool, sampler, series))
            return false;
        series->wall_seconds = earlier_seconds + backend->wall_seconds() - start;
        stop_reason = reason_to_stop(timing, series);
    } while (!stop_reason && series->wall_seconds - earlier_seconds < ROUND_SECONDS);

    series->marks |= backend->marks() | (sampler->holds_stream ? 0U : WG_MARK_UNHELD);
    series->wall_seconds = earlier_seconds + backend->wall_seconds() - start;
    series->scratch_bytes = sampler->scratch.bytes;
    if (stop_reason && check_launched_sets(sampler))
        series->stop_reason = stop_reason;
    return c->status.code == WG_OK;
}
