/* A benchmark from start to end: argv -> options -> plan -> races -> rows -> reports. */
#include "main.h"

#include <inttypes.h>
#include <string.h>

#include <warpgauge/version.h>

#include "base/streams.h"
#include "cli/plugins.h"
#include "cli/several.h"
#include "data/floors.h"
#include "output/cases.h"
#include "output/signals.h"

static void measure_and_report(const wg_plan *plan, const wg_options *options,
                               const wg_backend *backend, const char *executable, wg_status *status)
{
    WG_SCOPED wg_pool pool = {0};
    wg_signal_watch watch;
    wg_block_signals(&watch);
    wg_session session = {.backend = backend, .options = options, .stop_signal = &watch.received};
    wg_reports reports;
    const bool is_open = wg_open_session(&session, status);
    wg_init_reports(&reports, executable, plan, &session);
    if (is_open && wg_watch_signals(&watch, &reports, status) &&
        wg_begin_reports(&reports, &options->output))
        wg_measure_cases(&pool, plan, &session, &reports, status);

    const bool is_complete = status->code == WG_OK && reports.status.code == WG_OK;
    wg_finish_reports(&reports, watch.received ? "interrupted"
                                : is_complete  ? "complete"
                                               : "aborted");
    wg_end_watch(&watch);
    backend->close();
    if (reports.status.code != WG_OK)
        wg_set_error(status, reports.status.code, "%s", reports.status.message);
    if (reports.failed_rows > 0)
        wg_set_error(status, WG_WRONG_RESULT, "wrong results in %" PRIu64 " of %" PRIu64 " rows",
                     reports.failed_rows, plan->row_count);
}

static void list_or_run(const wg_plan *plan, const wg_options *options, const wg_backend *backend,
                        const char *executable, wg_status *status)
{
    if (plan->warning[0])
        fprintf(stderr, "%s: warning: %s\n", basename(executable), plan->warning);
    if (options->lists_tests) {
        for (size_t i = 0; i < plan->case_count; ++i)
            for (uint32_t row = 0; row < plan->cases[i].row_count; ++row)
                puts(plan->cases[i].rows[row].name);
        return;
    }
    /* The table for people has this notice in its heading. */
    if (backend->is_emulated && options->output.format != WG_HUMAN)
        fputs(WG_EMULATION_NOTICE "\n", stderr);
    measure_and_report(plan, options, backend, executable, status);
}

static int run_program(const wg_backend *backend, wg_declaration declared, int argc, char **argv)
{
    wg_occupy_closed_streams();
    const char *name = basename(argv[0]);
    WG_SCOPED wg_pool pool = {0};
    wg_status status = {.code = WG_OK};
    wg_texts plugins = {0};
    if (!wg_find_plugins(&pool, argc, argv, &plugins, &status) ||
        !wg_add_plugins(&pool, plugins, wg_floors, &declared, &status))
        return wg_end_program(name, &status);
    wg_part whole = {
        .program = {declared.benchmarks, declared.subalgos, wg_floors, backend->is_emulated, NULL}};
    wg_parts parts = {&whole, 1};
    wg_action action = WG_RUN;
    wg_plan plan;
    if ((!declared.is_list ||
         wg_join_benchmarks(&pool, declared.benchmarks, declared.count, &whole.program, &status)) &&
        wg_read_command_line(&pool, &whole.program, argc, argv, &whole.options, &action, &status) &&
        (!declared.is_list ||
         wg_read_parts(&pool, declared.benchmarks, &whole, argc, argv, &parts, &status))) {
        if (action == WG_SHOW_HELP)
            wg_print_help(&pool, name, &whole, parts);
        else if (action == WG_SHOW_VERSION)
            printf("%s (warpgauge %s, %s back end)\nversion " WG_VERSION "\n", name, wg_revision,
                   backend->name);
        else if (wg_make_plan(&pool, &whole, parts, &plan, &status))
            list_or_run(&plan, &whole.options, backend, argv[0], &status);
    }
    return wg_end_program(name, &status);
}

int wg_main_on(const wg_backend *backend, const wg_benchmark *benchmark, int argc, char **argv)
{
    return run_program(backend, (wg_declaration){.benchmarks = benchmark}, argc, argv);
}

int wg_main_with_subalgos(const wg_benchmark *benchmark, const wg_subalgo *subalgos, int argc,
                          char **argv)
{
    return run_program(wg_linked_backend(), (wg_declaration){benchmark, .subalgos = subalgos}, argc,
                       argv);
}

int wg_main_with_benchmarks(const wg_benchmark *benchmarks, size_t count, int argc, char **argv)
{
    return run_program(wg_linked_backend(),
                       (wg_declaration){benchmarks, .is_list = true, .count = count}, argc, argv);
}

int wg_main(const wg_benchmark *benchmark, int argc, char **argv)
{
    return wg_main_with_subalgos(benchmark, NULL, argc, argv);
}
