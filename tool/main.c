/* The `warpgauge` command. It starts benchmarks and reads their JSON; it never opens a GPU. */
#include <signal.h>
#include <string.h>

#include <warpgauge/version.h>

#include "bench_utils/base/streams.h"
#include "commands/command.h"

static const wg_command *const commands[] = {
    &wg_run_command,     &wg_compare_command, &wg_report_command, &wg_history_command,
    &wg_explain_command, &wg_bisect_command,  &wg_accept_command, &wg_pin_command,
    &wg_import_command,  &wg_export_command,  &wg_remove_command, &wg_rename_command,
    &wg_tune_command,    &wg_doctor_command,  &wg_work_command};

static const char EXIT_STATUSES[] =
    "\nExit status: 0 fine, 1 a regression or a wrong result, 2 bad usage or input,\n"
    "3 the environment.\n";

static void write_overview(FILE *file)
{
    fputs("Usage: warpgauge COMMAND [OPTION...]\n"
          "Tell whether GPU benchmarks got slower. `warpgauge COMMAND --help` has the options.\n\n",
          file);
    for (size_t i = 0; i < WG_LENGTH(commands); ++i)
        if (commands[i] != &wg_work_command)
            fprintf(file, "  %-8s %s\n", commands[i]->name, commands[i]->syntax.summary);
    fputs(EXIT_STATUSES, file);
}

static void write_version(void)
{
    printf("warpgauge %s\nversion " WG_VERSION "\n", wg_revision);
}

static void invoke(const wg_command *command, int argc, char **argv, wg_status *status)
{
    WG_SCOPED wg_pool pool = {0};
    wg_invocation call = {
        .pool = &pool, .options = wg_take(&pool, 1, command->options_bytes), .status = status};
    memcpy(call.options, command->defaults, command->options_bytes);
    argv[0] = wg_print(&pool, "warpgauge %s", command->name);
    if (!wg_read_arguments(&pool, &command->syntax, argc, argv, &call.arguments, status) ||
        !wg_apply_arguments(&pool, &call.arguments, call.options, status))
        return;
    call.operands = call.arguments.operands;
    if (call.operands.count > command->max_operands) {
        wg_set_error(status, WG_BAD_INPUT, "unexpected argument '%.80s': see %s --help",
                     call.operands.at[command->max_operands], command->name);
    } else if (call.arguments.wants_help) {
        wg_print_usage(&pool, stdout, argv[0], &command->syntax);
        fputs(EXIT_STATUSES, stdout);
    } else if (call.arguments.wants_version) {
        write_version();
    } else if (call.operands.count < command->min_operands) {
        wg_set_error(status, WG_BAD_INPUT, "usage: %s %s", argv[0], command->syntax.operands);
    } else {
        command->run(&call);
    }
}

/* A benchmark takes these for options. The suite alone must say what it measures and reports. */
static void forget_benchmark_variables(void)
{
    static const char *const names[] = {"BENCHMARK_FILTER",
                                        "BENCHMARK_LIST_TESTS",
                                        "BENCHMARK_MIN_TIME",
                                        "BENCHMARK_MIN_WARMUP_TIME",
                                        "BENCHMARK_REPETITIONS",
                                        "BENCHMARK_DRY_RUN",
                                        "BENCHMARK_FORMAT",
                                        "BENCHMARK_OUT",
                                        "BENCHMARK_OUT_FORMAT",
                                        "BENCHMARK_CONTEXT",
                                        "BENCHMARK_TIME_UNIT",
                                        "BENCHMARK_COLOR",
                                        "BENCHMARK_REPORT_AGGREGATES_ONLY",
                                        "BENCHMARK_DISPLAY_AGGREGATES_ONLY",
                                        "BENCHMARK_COUNTERS_TABULAR",
                                        "BENCHMARK_ENABLE_RANDOM_INTERLEAVING",
                                        "BENCHMARK_PERF_COUNTERS"};
    for (size_t i = 0; i < WG_LENGTH(names); ++i)
        unsetenv(names[i]);
}

int main(int argc, char **argv)
{
    wg_occupy_closed_streams();
    forget_benchmark_variables();
    json_set_alloc_funcs(wg_allocate_or_exit, free);
    /* A limit on file size is then a write error that we can report. */
    signal(SIGXFSZ, SIG_IGN);
    /* If our parent ignored this, we could not learn how our children end. */
    signal(SIGCHLD, SIG_DFL);

    wg_status status = {.code = WG_OK};
    const char *word = argc > 1 ? argv[1] : "";
    const wg_command *command = NULL;
    for (size_t i = 0; i < WG_LENGTH(commands); ++i)
        if (strcmp(word, commands[i]->name) == 0)
            command = commands[i];
    if (command) {
        invoke(command, argc - 1, argv + 1, &status);
    } else if (strcmp(word, "--version") == 0) {
        write_version();
    } else if (wg_has_text(WG_TEXTS("--help", "-h", "help"), word)) {
        write_overview(stdout);
    } else {
        write_overview(stderr);
        wg_set_error(&status, WG_BAD_INPUT, argc > 1 ? "'%.80s' is no command" : "name a command%s",
                     word);
    }
    return wg_end_program("warpgauge", &status);
}
