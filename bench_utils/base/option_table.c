#include "option_table.h"

#include <argp.h>
#include <errno.h>
#include <string.h>

#include "cccl_spellings.h"
#include "values.h"

bool wg_text_option(const wg_option_value *value)
{
    *(const char **)value->field = value->text;
    return true;
}

bool wg_path_option(const wg_option_value *value)
{
    return value->text[0] ? wg_text_option(value)
                          : wg_set_error(value->status, WG_BAD_INPUT, "the value is empty");
}

bool wg_check_utf8(const wg_option_value *value)
{
    return wg_is_utf8(value->text) ||
           wg_set_error(value->status, WG_BAD_INPUT, "the value is not UTF-8");
}

bool wg_flag_option(const wg_option_value *value)
{
    return wg_parse_flag(value->text, value->field, value->status);
}

bool wg_count_option(const wg_option_value *value)
{
    return wg_parse_count(value->text, value->option->min, value->option->max, value->field,
                          value->status);
}

bool wg_percentage_option(const wg_option_value *value)
{
    return wg_parse_percentage(value->text, value->field, value->status);
}

bool wg_seconds_option(const wg_option_value *value)
{
    return wg_parse_seconds(value->text, value->field, value->status);
}

bool wg_duration_option(const wg_option_value *value)
{
    return wg_seconds_option(value) &&
           (*(double *)value->field > 0 ||
            wg_set_error(value->status, WG_BAD_INPUT, "it must be above zero"));
}

bool wg_word_option(const wg_option_value *value)
{
    wg_texts words = wg_split(value->pool, value->option->value_hint, "|");
    WG_PUSH(value->pool, words.at, words.count, NULL);
    return wg_parse_word(value->text, words.at, value->field, value->status);
}

static void release_regex(void *regex)
{
    regfree(regex);
}

bool wg_regex_option(const wg_option_value *value)
{
    wg_regex *regex = wg_take(value->pool, 1, sizeof *regex);
    *regex = (wg_regex){.pattern = value->text, .drops_matches = value->text[0] == '-'};
    *(const wg_regex **)value->field = regex;
    const int error =
        regcomp(&regex->compiled, value->text + regex->drops_matches, REG_EXTENDED | REG_NOSUB);
    if (!error)
        return wg_own(value->pool, &regex->compiled, release_regex) && wg_check_utf8(value);
    char reason[128];
    regerror(error, &regex->compiled, reason, sizeof reason);
    return wg_set_error(value->status, WG_BAD_INPUT, "'%.200s' is not a regular expression: %s",
                        value->text, reason);
}

bool wg_regex_keeps(const wg_regex *regex, const char *name)
{
    if (!regex)
        return true;
    const char *in_cccl = wg_is_cccl_pattern(regex->pattern + regex->drops_matches)
                              ? wg_cccl_benchmark_of(name)
                              : NULL;
    const bool matches = regexec(&regex->compiled, name, 0, NULL, 0) == 0 ||
                         (in_cccl && regexec(&regex->compiled, in_cccl, 0, NULL, 0) == 0);
    return matches != regex->drops_matches;
}

bool wg_set_option(wg_pool *pool, const wg_option *option, void *target, const char *text,
                   wg_status *status)
{
    return option->parse(&(wg_option_value){.option = option,
                                            .text = wg_print(pool, "%s", text),
                                            .field = (char *)target + option->offset,
                                            .pool = pool,
                                            .status = status});
}

/* argp knows an option by its letter, or else by a key that is no character. */
enum { KEY_VERSION = 256, KEY_FIRST_OPTION };

typedef struct parser {
    wg_pool *pool;
    const wg_syntax *syntax;
    struct argp_option *entries;
    size_t entry_count;
    wg_argument *options; /* those of all groups, without a text */
    size_t option_count;
    wg_arguments *arguments;
    wg_status *status;
} parser;

static int key_of(const parser *p, size_t index)
{
    const char letter = p->options[index].option->letter;
    return letter ? letter : KEY_FIRST_OPTION + (int)index;
}

static void add_entry(parser *p, struct argp_option entry)
{
    WG_PUSH(p->pool, p->entries, p->entry_count, entry);
}

static void add_option(parser *p, const wg_option *option, size_t group_offset)
{
    WG_PUSH(p->pool, p->options, p->option_count, (wg_argument){option, group_offset, NULL});
    const int key = key_of(p, p->option_count - 1);
    /* A letter with an optional value would swallow the letters after it. */
    const bool takes_bool = !option->value_hint && !option->letter;
    /* argp sorts the help within a group, so each option gets a group of its own. */
    add_entry(p, (struct argp_option){option->name, key, takes_bool ? "BOOL" : option->value_hint,
                                      takes_bool ? OPTION_ARG_OPTIONAL : 0, option->help,
                                      (int)p->option_count});
    const char *joint = strpbrk(option->name, "_-");
    if (joint)
        add_entry(p, (struct argp_option){.name = wg_respell(wg_print(p->pool, "%s", option->name),
                                                             *joint, *joint == '_' ? '-' : '_'),
                                          .key = key,
                                          .flags = OPTION_ALIAS | OPTION_HIDDEN});
}

static parser parser_of(wg_pool *pool, const wg_syntax *syntax)
{
    parser p = {.pool = pool, .syntax = syntax};
    add_entry(&p, (struct argp_option){"help", 'h', NULL, 0, "Print this help", -1});
    add_entry(&p, (struct argp_option){"usage", 'h', NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, -1});
    add_entry(&p, (struct argp_option){"version", KEY_VERSION, NULL, 0, "Print the version", -1});
    for (const wg_option_group *group = syntax->groups; group->options; ++group)
        for (const wg_option *option = group->options; option->name; ++option)
            add_option(&p, option, group->offset);
    add_entry(&p, (struct argp_option){0});
    return p;
}

/* getopt gives an optional value only after '='. A program without operands also takes the next
 * word, so that `--samples false` means what it says. */
static const char *flag_value(const wg_syntax *syntax, struct argp_state *argp)
{
    const bool has_word =
        !syntax->operands && argp->next < argp->argc && argp->argv[argp->next][0] != '-';
    return has_word ? argp->argv[argp->next++] : "true";
}

static error_t parse_key(int key, char *text, struct argp_state *argp)
{
    const parser *p = argp->input;
    wg_arguments *arguments = p->arguments;
    for (size_t i = 0; i < p->option_count; ++i) {
        if (key == key_of(p, i)) {
            wg_argument argument = p->options[i];
            argument.text = text ? text : flag_value(p->syntax, argp);
            WG_PUSH(p->pool, arguments->options, arguments->option_count, argument);
            return 0;
        }
    }
    if (key == ARGP_KEY_ARG && !p->syntax->operands) {
        wg_set_error(p->status, WG_BAD_INPUT,
                     "unexpected argument '%.80s': quote a value that has spaces, or see --help",
                     text);
        return EINVAL;
    }
    if (key == ARGP_KEY_ARG)
        WG_PUSH(p->pool, arguments->operands.at, arguments->operands.count, text);
    else if (key == 'h')
        arguments->wants_help = true;
    else if (key == KEY_VERSION)
        arguments->wants_version = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

bool wg_read_arguments(wg_pool *pool, const wg_syntax *syntax, int argc, char **argv,
                       wg_arguments *arguments, wg_status *status)
{
    *arguments = (wg_arguments){0};
    parser p = parser_of(pool, syntax);
    p.arguments = arguments;
    p.status = status;
    const struct argp argp = {.options = p.entries, .parser = parse_key};
    const unsigned flags = ARGP_NO_EXIT | ARGP_NO_HELP | ARGP_IN_ORDER;
    return argp_parse(&argp, argc, argv, flags, NULL, &p) == 0 ||
           wg_set_error(status, WG_BAD_INPUT, "%s", "");
}

bool wg_apply_arguments(wg_pool *pool, const wg_arguments *arguments, void *target,
                        wg_status *status)
{
    for (size_t i = 0; i < arguments->option_count; ++i) {
        const wg_argument *argument = &arguments->options[i];
        if (!wg_set_option(pool, argument->option, (char *)target + argument->group_offset,
                           argument->text, status))
            return wg_locate_error(status, "--%s", argument->option->name);
    }
    return true;
}

void wg_print_usage(wg_pool *pool, FILE *file, const char *program, const wg_syntax *syntax)
{
    const struct argp argp = {.options = parser_of(pool, syntax).entries,
                              .args_doc = syntax->operands,
                              .doc = syntax->summary};
    argp_help(&argp, file, ARGP_HELP_SHORT_USAGE | ARGP_HELP_DOC | ARGP_HELP_LONG, (char *)program);
}
