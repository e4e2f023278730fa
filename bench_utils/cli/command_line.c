#include "command_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/segment_rule.h"
#include "config.h"

/* Config and plug-ins have been read by the time that the other arguments are applied. */
static bool skip_option(const wg_option_value *value)
{
    (void)value;
    return true;
}

static const wg_option config_option[] = {
    {"config", 0, "FILE", "Read options and axes from YAML", .parse = skip_option}, {0}};

static const wg_option plugin_option[] = {
    {"plugin", 0, "FILE.so", "Add a plug-in's implementations; repeatable", .parse = skip_option},
    {0}};

static const wg_syntax syntax = {
    .groups =
        (const wg_option_group[]){
            {wg_benchmark_options, 0}, {config_option, 0}, {plugin_option, 0}, {0}},
    .summary = "Time GPU kernels side by side, and check their results."};

static bool find_config(const wg_arguments *arguments, const char **path, wg_status *status)
{
    for (size_t i = 0; i < arguments->option_count; ++i) {
        if (arguments->options[i].option != config_option)
            continue;
        if (*path)
            return wg_set_error(status, WG_BAD_INPUT, "--config can be given only once");
        *path = arguments->options[i].text;
    }
    return true;
}

bool wg_find_plugins(wg_pool *pool, int argc, char **argv, wg_texts *paths, wg_status *status)
{
    wg_arguments arguments;
    if (!wg_read_arguments(pool, &syntax, argc, argv, &arguments, status))
        return false;
    for (size_t i = 0; i < arguments.option_count; ++i) {
        if (arguments.options[i].option != plugin_option)
            continue;
        if (!arguments.options[i].text[0])
            return wg_set_error(status, WG_BAD_INPUT, "--plugin: the value is empty");
        wg_add_text(pool, paths, "%s", arguments.options[i].text);
    }
    return true;
}

static bool is_given(const wg_arguments *arguments, const wg_option *option)
{
    for (size_t i = 0; i < arguments->option_count; ++i)
        if (arguments->options[i].option == option)
            return true;
    return false;
}

/* As in Google Benchmark, BENCHMARK_FILTER stands for --benchmark_filter, and so on. */
static bool read_environment(wg_pool *pool, const wg_arguments *arguments, wg_options *options,
                             wg_status *status)
{
    options->layer = WG_FROM_ENVIRONMENT;
    for (const wg_option *option = wg_benchmark_options; option->name; ++option) {
        char *variable = wg_print(pool, "%s", option->name);
        for (char *at = variable; *at; ++at)
            *at = (char)toupper((unsigned char)*at);
        const char *value =
            strncmp(variable, "BENCHMARK_", strlen("BENCHMARK_")) == 0 ? getenv(variable) : NULL;
        if (value && value[0] && !is_given(arguments, option) &&
            !wg_set_option(pool, option, options, value, status))
            return wg_locate_error(status, "%s", variable);
    }
    return true;
}

bool wg_read_command_line(wg_pool *pool, const wg_program *program, int argc, char **argv,
                          wg_options *options, wg_action *action, wg_status *status)
{
    *options = wg_default_options();
    options->all_axes = program->all_axes;
    wg_arguments arguments;
    const char *config = NULL;
    if (!wg_default_axes(pool, program, &options->axes, status) ||
        !wg_read_arguments(pool, &syntax, argc, argv, &arguments, status) ||
        !find_config(&arguments, &config, status))
        return false;
    *action = arguments.wants_help      ? WG_SHOW_HELP
              : arguments.wants_version ? WG_SHOW_VERSION
                                        : WG_RUN;
    if (*action != WG_RUN)
        return true;
    if ((config && !wg_read_config(pool, options, config, status)) ||
        !read_environment(pool, &arguments, options, status))
        return false;
    options->layer = WG_FROM_ARGV;
    return wg_apply_arguments(pool, &arguments, options, status) &&
           wg_choose_between_axes(&options->axes, status) && wg_settle_options(options, status);
}

static void print_axis(const wg_chosen_axis *axis)
{
    printf("  %-14s", axis->declared.name);
    const uint64_t *values = axis->listed ? axis->listed : axis->values;
    for (size_t i = 0; i < (axis->listed ? axis->listed_count : axis->value_count); ++i)
        printf("%s%s", i ? ", " : " ", wg_describe_value(&axis->declared, values[i]).text);
    if (axis->declared.zipped_with)
        printf("  (zipped with %s)", axis->declared.zipped_with);
    const char *const *choices = axis->declared.choices;
    for (size_t i = 0; choices && choices[i]; ++i)
        printf("%s%s%s", i ? ", " : "  (of ", choices[i], choices[i + 1] ? "" : ")");
    if (axis->declared.kind == WG_AXIS_SEGMENTS)
        printf("  (of " WG_SEGMENT_SYNTAX ")");
    if (axis->declared.instead_of)
        printf(" none; if given, it stands instead of %s", axis->declared.instead_of);
    const char *const *users = axis->declared.only_for;
    for (size_t i = 0; users && users[i]; ++i)
        printf("%s%s", i ? ", " : "  for ", users[i]);
    putchar('\n');
}

static void print_subalgo(const wg_subalgo *subalgo)
{
    if (subalgo->defaults)
        printf("\nOther defaults for subalgo %s:\n", subalgo->name);
    for (const char *const *entry = subalgo->defaults; entry && *entry; ++entry)
        printf("  %s\n", *entry);
}

static void print_axes(const wg_axes *axes)
{
    for (uint32_t i = 0; i <= axes->own_count; ++i)
        print_axis(&axes->at[i]);
}

void wg_print_help(wg_pool *pool, const char *name, const wg_part *whole, wg_parts parts)
{
    wg_print_usage(pool, stdout, name, &syntax);
    puts("\nAxes and their defaults:");
    if (whole->program.all_axes)
        print_axis(whole->options.axes.at);
    for (const wg_part *part = parts.at; part < parts.at + parts.count; ++part) {
        if (whole->program.all_axes)
            printf("\nOf %s:\n", part->program.benchmark->algo);
        print_axes(&part->options.axes);
    }
    for (const wg_subalgo *subalgo = whole->program.subalgos; subalgo && subalgo->name; ++subalgo)
        print_subalgo(subalgo);
    puts("\nExit status: 0 fine, 1 a wrong result, 2 bad usage or input, 3 the environment.");
}
