#include "race.h"

#include <inttypes.h>
#include <string.h>

#include "check/verify.h"
#include "data/buffers.h"
#include "data/dump.h"
#include "data/setup.h"
#include "stray_work.h"
#include "temperature.h"

typedef struct running_race {
    const wg_session *session;
    wg_case *c;
    wg_entrant *entrants;
    wg_entrant *end;
    wg_status *status; /* of the run */
} running_race;

static bool is_running(const running_race *race, const wg_entrant *entrant)
{
    return race->status->code == WG_OK && race->c->status.code == WG_OK &&
           entrant->status.code == WG_OK && !*race->session->stop_signal;
}

static void dump(const running_race *race, wg_buffer_kind kind)
{
    const char *folder = race->session->options->dump_folder;
    if (folder && race->status->code == WG_OK)
        wg_dump_buffers(race->c, kind, folder, race->status);
}

static void seal_each_set(wg_case *c)
{
    for (uint32_t set = wg_count_sets(c); set-- > 0;) {
        wg_use_set(c, set);
        wg_seal_inputs(c);
    }
}

/* If the case cannot be made, whoever has not finished is out for that reason. */
static void open_case(const running_race *race)
{
    const uint64_t last = race->session->options->timing.repetitions - 1;
    if (!race->c->args) {
        if (race->session->options->timing.inputs == WG_FRESH_INPUTS)
            wg_open_rotating_case(race->c, race->session->device.l2_bytes);
        else
            wg_open_case(race->c);
        seal_each_set(race->c);
    }
    for (wg_entrant *entrant = race->entrants; entrant < race->end; ++entrant) {
        wg_free_graphs(&entrant->sampler);
        entrant->sampler.holds_stream &= !race->c->is_unheld;
        if (entrant->status.code == WG_OK && !entrant->repetitions[last].stop_reason)
            entrant->status = race->c->status;
    }
}

/* Moves the case's error to the entrant that caused it, so that the others can go on. */
static void retire(const running_race *race, wg_entrant *entrant)
{
    entrant->status = race->c->status;
    wg_free_buffer(race->c, &entrant->sampler.scratch);
    if (entrant->status.code == WG_SKIPPED) {
        race->c->status = (wg_status){.code = WG_OK};
    } else if (entrant->status.code == WG_WRONG_RESULT) {
        dump(race, WG_OUTPUT);
        /* A wrong kernel may have damaged the inputs or the guard bytes. */
        wg_close_case(race->c);
        open_case(race);
    }
}

static void run_repetition(wg_pool *pool, const running_race *race, uint64_t repetition)
{
    for (wg_entrant *entrant = race->entrants; entrant < race->end; ++entrant)
        if (is_running(race, entrant) &&
            !wg_begin_series(&entrant->sampler, &entrant->repetitions[repetition]))
            retire(race, entrant);
    for (bool has_sampled = true; has_sampled;) {
        has_sampled = false;
        for (wg_entrant *entrant = race->entrants; entrant < race->end; ++entrant) {
            wg_series *series = &entrant->repetitions[repetition];
            if (!is_running(race, entrant) || series->stop_reason)
                continue;
            has_sampled = true;
            if (!wg_sample_round(pool, &entrant->sampler, series))
                retire(race, entrant);
            else if (series->stop_reason && !entrant->sampler.is_floor)
                entrant->counters[repetition] = race->c->checked_counters;
        }
    }
}

/* All samples read one input, so a kernel that reused what its last launch left in the scratch
 * would pass their checks, and be fast. It fails here, on other data at the same addresses. */
static void check_second_input(const running_race *race)
{
    wg_case *c = race->c;
    for (uint32_t set = wg_count_sets(c); set-- > 0;) {
        wg_use_set(c, set);
        wg_refill_case(c, c->seed + 1);
    }
    seal_each_set(c);
    if (c->status.code == WG_WRONG_RESULT)
        wg_set_error(race->status, WG_WRONG_RESULT, "%s", c->status.message);
    for (wg_entrant *entrant = race->entrants; entrant < race->end; ++entrant) {
        if (!is_running(race, entrant) || wg_check_on_used_scratch(&entrant->sampler))
            continue;
        if (c->status.code == WG_SKIPPED) {
            c->status = (wg_status){.code = WG_OK};
            continue;
        }
        wg_locate_error(&c->status,
                        "on the input of seed %" PRIu64 ", after launches on another input",
                        c->seed);
        dump(race, WG_INPUT);
        retire(race, entrant);
    }
}

static bool has_runner(const running_race *race)
{
    for (const wg_entrant *entrant = race->entrants; entrant < race->end; ++entrant)
        if (is_running(race, entrant))
            return true;
    return false;
}

/* Returns the warning of a wait for the temperature, if one had any. */
static wg_error run(wg_pool *pool, const running_race *race)
{
    const wg_options *options = race->session->options;
    wg_error warning = NULL;
    open_case(race);
    /* The inputs are dumped first, since a wrong kernel may damage them. */
    if (has_runner(race))
        dump(race, WG_INPUT);
    for (wg_entrant *entrant = race->entrants; entrant < race->end; ++entrant)
        if (options->checks_streams && is_running(race, entrant) &&
            !wg_check_streams(&entrant->sampler))
            retire(race, entrant);
    for (uint64_t i = 0; i < options->timing.repetitions; ++i) {
        if (options->timing.awaits_steady_temperature && !options->is_dry_run && has_runner(race)) {
            const wg_error trouble = wg_await_steady_temperature(race->session);
            warning = trouble ? trouble : warning;
        }
        run_repetition(pool, race, i);
    }
    if (has_runner(race))
        dump(race, WG_OUTPUT);
    return warning;
}

static wg_entrant entrant_for(wg_pool *pool, const wg_session *session, const wg_planned_row *row,
                              wg_case *c)
{
    wg_entrant entrant = {
        .row = row,
        .sampler = {.session = session,
                    .c = c,
                    .impl = row->impl,
                    .name = row->name,
                    .is_floor = row->role == WG_ROLE_FLOOR,
                    .holds_stream = session->holds_stream,
                    .launch = session->options->timing.launch},
        .repetitions = wg_take(pool, session->options->timing.repetitions, sizeof(wg_series)),
        .counters = wg_take(pool, session->options->timing.repetitions, sizeof(wg_counters))};
    if (!row->impl)
        wg_set_error(&entrant.status, WG_SKIPPED, "not implemented for this type");
    return entrant;
}

wg_case wg_unopened_case(const wg_session *session, const wg_planned_case *planned)
{
    return (wg_case){.spec = *planned->spec,
                     .backend = session->backend,
                     .stream = session->device.stream,
                     .seed = session->options->seed};
}

wg_race wg_run_race(wg_pool *pool, const wg_session *session, const wg_planned_case *planned,
                    wg_case *c, wg_status *status)
{
    const wg_case_spec *spec = planned->spec;
    if (!c->args || c->spec.benchmark != spec->benchmark ||
        memcmp(c->spec.values, spec->values, sizeof spec->values) != 0) {
        wg_close_case(c);
        *c = wg_unopened_case(session, planned);
    }
    wg_entrant *entrants = wg_take(pool, planned->row_count, sizeof *entrants);
    for (uint32_t i = 0; i < planned->row_count; ++i)
        entrants[i] = entrant_for(pool, session, &planned->rows[i], c);
    const running_race race = {session, c, entrants, entrants + planned->row_count, status};
    const wg_error temperature_warning = run(pool, &race);

    const wg_race finished = {session,
                              planned,
                              entrants,
                              c->items,
                              wg_case_bytes(c),
                              c->is_unchecked || !spec->benchmark->check,
                              temperature_warning};
    /* Variants differ only in their policy, and all have to be timed on the same data. */
    if (has_runner(&race) && (c->wants_second_input || c->sets) &&
        !session->options->races_variants)
        check_second_input(&race);
    for (wg_entrant *entrant = entrants; entrant < race.end; ++entrant) {
        wg_free_graphs(&entrant->sampler);
        wg_free_buffer(c, &entrant->sampler.scratch);
    }
    if (c->status.code == WG_ENVIRONMENT || c->status.code == WG_BAD_INPUT)
        wg_set_error(status, c->status.code, "%s", c->status.message);
    return finished;
}
