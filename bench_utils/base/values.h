/* The grammar of single values, shared by argv, YAML and axis defaults. */
#ifndef WG_VALUES_H
#define WG_VALUES_H

#include <warpgauge/bench.h>

#include "status.h"

/* Counts stay within what JSON libraries and SQLite hold as integers. */
#define WG_MAX_COUNT ((uint64_t)INT64_MAX)

/* A case has at most WG_MAX_AXES, but a program's subalgos may differ in theirs. */
enum { WG_MAX_PROGRAM_AXES = 24 };

/* Cuts white space from both ends, in place. */
char *wg_trim(char *text);

/* The items of `a,b` or `[a,b]`, in place. */
char *wg_without_brackets(char *list);

/* Replaces each `from` by `to`, in place. */
char *wg_respell(char *text, char from, char to);

/* Cuts NAME=VALUE apart in place, and trims the name. `form` is for errors. */
bool wg_split_assignment(char *text, const char *form, const char **name, const char **value,
                         wg_status *status);

/* 65536, 2^16, 1<<16, 64Ki, 1e6 or 1.5M, from `min` to `max`. */
bool wg_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                    wg_status *status);
/* `high` is included. */
typedef struct wg_range {
    uint64_t low;
    uint64_t high;
    uint64_t step;
} wg_range;

/* One count, or lo:hi:step. It cuts the text up. */
bool wg_parse_range(char *text, uint64_t min, uint64_t max, wg_range *range, wg_status *status);
/* 0.4, 0.4s, 400ms, 50us, 2m or 1h. */
bool wg_parse_seconds(const char *text, double *seconds, wg_status *status);
/* 0.5%, as a fraction. */
bool wg_parse_percentage(const char *text, double *fraction, wg_status *status);
bool wg_parse_flag(const char *text, bool *flag, wg_status *status);
/* One of the NULL-ended `words`, in any letter case. */
bool wg_parse_word(const char *text, const char *const *words, uint32_t *index, wg_status *status);
/* int32_t, int32 or I32, in any letter case. */
bool wg_parse_type(const char *text, wg_type *type, wg_status *status);
/* An axis that lists no types takes all but the 16-bit floats and the 128-bit integers. */
bool wg_allows_type(const wg_axis *axis, wg_type type);

bool wg_parse_entropy(const char *text, wg_entropy *entropy, wg_status *status);

const char *wg_entropy_name(wg_entropy entropy);

#endif
