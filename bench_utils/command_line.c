#include "command_line.h"

#include <argp.h>
#include <errno.h>
#include <string.h>

#include "config.h"
#include "values.h"

enum { KEY_CONFIG = 256, KEY_VERSION, KEY_FIRST_OPTION, OWN_OPTION_COUNT = 4 };

/* The option table as argp wants it, each name also spelt with dashes. */
typedef struct argp_table {
    struct argp_option entries[2 * WG_OPTION_COUNT + OWN_OPTION_COUNT + 1];
    char dashed_names[WG_OPTION_COUNT][WG_VALUE_TEXT_BYTES];
} argp_table;

typedef struct parse_state {
    wg_options *options; /* NULL in the first pass, which only looks for --config and --help */
    const char *config_path;
    wg_request request;
    wg_status *status;
} parse_state;

static int key_of(int index)
{
    return wg_option_table[index].letter ? wg_option_table[index].letter : KEY_FIRST_OPTION + index;
}

static void fill_table(argp_table *table)
{
    *table = (argp_table){
        .entries = {{"config", KEY_CONFIG, "FILE", 0, "Read options and axes from YAML", -1},
                    {"help", 'h', NULL, 0, "Print this help", -1},
                    {"usage", 'h', NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, -1},
                    {"version", KEY_VERSION, NULL, 0, "Print the version", -1}}};
    struct argp_option *entry = table->entries + OWN_OPTION_COUNT;
    for (int i = 0; i < WG_OPTION_COUNT; ++i) {
        const wg_option *option = &wg_option_table[i];
        /* A group each, because argp sorts within groups. */
        *entry++ = (struct argp_option){option->name,
                                        key_of(i),
                                        option->value_hint ? option->value_hint : "BOOL",
                                        option->value_hint ? 0 : OPTION_ARG_OPTIONAL,
                                        option->help,
                                        i + 1};
        if (!strchr(option->name, '_'))
            continue;
        char *dashed = table->dashed_names[i];
        for (size_t at = 0; option->name[at]; ++at)
            dashed[at] = (char)(option->name[at] == '_' ? '-' : option->name[at]);
        *entry++ = (struct argp_option){
            .name = dashed, .key = key_of(i), .flags = OPTION_ALIAS | OPTION_HIDDEN};
    }
}

/* getopt gives an optional value only after '='. No other word stands alone, so take the next. */
static const char *flag_value(struct argp_state *argp)
{
    const bool has_word = argp->next < argp->argc && argp->argv[argp->next][0] != '-';
    return has_word ? argp->argv[argp->next++] : "true";
}

static error_t apply(const parse_state *state, const wg_option *option, const char *value)
{
    if (!state->options || option->set(state->options, value, state->status))
        return 0;
    wg_locate_error(state->status, "--%s", option->name);
    return EINVAL;
}

static error_t parse_key(int key, char *value, struct argp_state *argp)
{
    parse_state *state = argp->input;
    for (int i = 0; i < WG_OPTION_COUNT; ++i)
        if (key == key_of(i))
            return apply(state, &wg_option_table[i], value ? value : flag_value(argp));
    switch (key) {
    case KEY_CONFIG:
        if (!state->options && state->config_path) {
            wg_set_error(state->status, WG_BAD_INPUT, "--config can be given only once");
            return EINVAL;
        }
        state->config_path = value;
        return 0;
    case 'h':
        state->request = WG_REQUEST_HELP;
        return 0;
    case KEY_VERSION:
        state->request = WG_REQUEST_VERSION;
        return 0;
    case ARGP_KEY_ARG:
        wg_set_error(state->status, WG_BAD_INPUT,
                     "unexpected argument '%.80s': quote a value that has spaces, or see --help",
                     value);
        return EINVAL;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool parse(int argc, char **argv, parse_state *state)
{
    argp_table table;
    fill_table(&table);
    const struct argp argp = {.options = table.entries, .parser = parse_key};
    const unsigned flags = ARGP_NO_EXIT | ARGP_NO_HELP | ARGP_IN_ORDER;
    return argp_parse(&argp, argc, argv, flags, NULL, state) == 0 ||
           wg_set_error(state->status, WG_BAD_INPUT, "%s", "");
}

bool wg_read_command_line(wg_options *options, int argc, char **argv, wg_request *request,
                          wg_status *status)
{
    parse_state state = {.status = status};
    if (!parse(argc, argv, &state))
        return false;
    *request = state.request;
    if (state.request != WG_REQUEST_RUN)
        return true;
    if (state.config_path && !wg_read_config(options, state.config_path, status))
        return false;
    wg_begin_layer(options);
    state.options = options;
    return parse(argc, argv, &state) && wg_settle_options(options, status);
}

static void write_axis_help(FILE *file, const wg_chosen_axis *axis)
{
    fprintf(file, "  %-14s", axis->declared.name);
    for (uint32_t i = 0; i < axis->value_count; ++i)
        fprintf(file, "%s%s", i ? ", " : " ",
                wg_describe_value(&axis->declared, axis->values[i]).text);
    const char *const *choices = axis->declared.choices;
    for (uint32_t i = 0; choices && choices[i]; ++i)
        fprintf(file, "%s%s%s", i ? ", " : "  (of ", choices[i], choices[i + 1] ? "" : ")");
    fputc('\n', file);
}

void wg_write_help(FILE *file, const char *program, const wg_axes *axes)
{
    argp_table table;
    fill_table(&table);
    const struct argp argp = {.options = table.entries,
                              .doc = "Time GPU kernels side by side, and check their results."};
    argp_help(&argp, file, ARGP_HELP_SHORT_USAGE | ARGP_HELP_DOC | ARGP_HELP_LONG, (char *)program);
    fputs("\nAxes and their defaults:\n", file);
    for (uint32_t i = 0; i <= axes->own_count; ++i)
        write_axis_help(file, &axes->at[i]);
    fputs("\nExit status: 0 fine, 1 a wrong result, 2 bad usage or input, 3 the environment.\n",
          file);
}
