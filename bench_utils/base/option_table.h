/* Options as tables: each row names an option, the field that it sets and how its value is read.
 * The same rows serve argv, through argp, and the keys of YAML files. */
#ifndef WG_OPTION_TABLE_H
#define WG_OPTION_TABLE_H

#include <regex.h>
#include <stdio.h>

#include "texts.h"

typedef struct wg_option wg_option;

/* What an option's parser gets. */
typedef struct wg_option_value {
    const wg_option *option;
    char *text; /* a copy in the pool, to keep or to cut up */
    void *field;
    wg_pool *pool;
    wg_status *status;
    struct wg_yaml *yaml; /* instead of `text`, where a parser reads a YAML list or mapping */
} wg_option_value;

struct wg_option {
    const char *name; /* `_` and `-` are alike; NULL ends a table */
    char letter;
    const char *value_hint; /* NULL for a flag, whose value is optional */
    const char *help;
    bool (*parse)(const wg_option_value *value);
    size_t offset; /* of its field, in the struct that the table describes */
    uint64_t min;  /* bounds of a count */
    uint64_t max;
};

/* Chooses rows by a POSIX extended regular expression over their names. */
typedef struct wg_regex {
    const char *pattern;
    bool drops_matches; /* the pattern starts with '-' */
    regex_t compiled;
} wg_regex;

/* NULL keeps every name. A pattern for CCCL's search.py is also tried on CCCL's name for the row.
 */
bool wg_regex_keeps(const wg_regex *regex, const char *name);

/* The common parsers, each with the type of its field. */
bool wg_text_option(const wg_option_value *value);       /* const char * */
bool wg_path_option(const wg_option_value *value);       /* const char *, not empty */
bool wg_regex_option(const wg_option_value *value);      /* const wg_regex * */
bool wg_flag_option(const wg_option_value *value);       /* bool */
bool wg_count_option(const wg_option_value *value);      /* uint64_t */
bool wg_percentage_option(const wg_option_value *value); /* double, as a fraction */
bool wg_seconds_option(const wg_option_value *value);    /* double */
bool wg_duration_option(const wg_option_value *value);   /* double, in seconds above zero */
bool wg_word_option(const wg_option_value *value);       /* an enum: the word's place in "a|b|c" */

/* For a parser whose text will stand in JSON. */
bool wg_check_utf8(const wg_option_value *value);

bool wg_set_option(wg_pool *pool, const wg_option *option, void *target, const char *text,
                   wg_status *status);

/* A table, and where its struct lies in the struct of all options. Commands can share a table. */
typedef struct wg_option_group {
    const wg_option *options; /* NULL ends a list */
    size_t offset;
} wg_option_group;

typedef struct wg_syntax {
    const wg_option_group *groups;
    const char *operands; /* as the usage line shows them; NULL if there are none */
    const char *summary;
} wg_syntax;

typedef struct wg_argument {
    const wg_option *option;
    size_t group_offset;
    const char *text;
} wg_argument;

/* argv, sorted out but not yet interpreted. */
typedef struct wg_arguments {
    wg_argument *options;
    size_t option_count;
    wg_texts operands;
    bool wants_help;
    bool wants_version;
} wg_arguments;

/* argp itself reports an unknown option or a missing value: the message is then empty. */
bool wg_read_arguments(wg_pool *pool, const wg_syntax *syntax, int argc, char **argv,
                       wg_arguments *arguments, wg_status *status);

/* Sets the fields of `target`, in the order of argv. */
bool wg_apply_arguments(wg_pool *pool, const wg_arguments *arguments, void *target,
                        wg_status *status);

void wg_print_usage(wg_pool *pool, FILE *file, const char *program, const wg_syntax *syntax);

#endif
