#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TYPE_NAME(id, type) #type,

static const char *const type_names[] = {WG_FOR_EACH_TYPE(TYPE_NAME) "half", "bfloat16",
                                         WG_128_BIT_WORDS, NULL};
static const char *const entropy_names[] = {"1.000", "0.811", "0.544", "0.337",
                                            "0.201", "0.000", NULL};

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text))
        ++text;
    return text;
}

char *wg_trim(char *text)
{
    text += skip_space(text) - text;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

char *wg_without_brackets(char *list)
{
    list = wg_trim(list);
    const size_t length = strlen(list);
    if (list[0] != '[' || list[length - 1] != ']')
        return list;
    /* In [x],[y] the brackets belong to the items. */
    size_t depth = 1;
    for (size_t i = 1; i < length - 1; ++i) {
        depth += list[i] == '[';
        if (list[i] == ']' && --depth == 0)
            return list;
    }
    list[length - 1] = '\0';
    return list + 1;
}

char *wg_respell(char *text, char from, char to)
{
    for (char *at = strchr(text, from); at; at = strchr(at + 1, from))
        *at = to;
    return text;
}

bool wg_split_assignment(char *text, const char *form, const char **name, const char **value,
                         wg_status *status)
{
    *name = wg_trim(strsep(&text, "="));
    *value = text;
    return text || wg_set_error(status, WG_BAD_INPUT, "'%.80s' is not %s", *name, form);
}

/* Returns what follows the digits, or NULL. Leading zeros are refused: they are what "1,000,000"
 * looks like once it is split into a list. */
static const char *read_digits(const char *text, uint64_t *number, bool *overflows)
{
    text = skip_space(text);
    if (!isdigit((unsigned char)text[0]) || (text[0] == '0' && isdigit((unsigned char)text[1])))
        return NULL;
    char *rest;
    errno = 0;
    *number = strtoull(text, &rest, 10);
    *overflows |= errno == ERANGE;
    return skip_space(rest);
}

static uint64_t times_power(uint64_t factor, uint64_t base, uint64_t exponent, bool *overflows)
{
    /* After 64 steps the product has overflowed, or it never will. */
    for (uint64_t step = 0; step < exponent && step < 64; ++step)
        *overflows |= __builtin_mul_overflow(factor, base, &factor);
    return factor;
}

/* Reads what may follow a count's digits, as in 1.5e6, 1.5M or 64Ki. It is exact, which a double
 * would not be. NULL unless the result is whole. */
static const char *read_scale(const char *rest, uint64_t *number, bool *overflows)
{
    static const char prefixes[] = "KMGT";
    uint64_t decimals = 0;
    if (rest[0] == '.' && isdigit((unsigned char)rest[1]))
        for (++rest; isdigit((unsigned char)*rest); ++rest, ++decimals)
            *overflows |= __builtin_mul_overflow(*number, 10, number) ||
                          __builtin_add_overflow(*number, *rest - '0', number);
    const char *prefix = *rest ? strchr(prefixes, *rest == 'k' ? 'K' : *rest) : NULL;
    uint64_t tens = 0;
    if (prefix) {
        const uint64_t power = (uint64_t)(prefix - prefixes) + 1;
        const bool is_binary = rest[1] == 'i';
        *number = times_power(*number, 1024, is_binary ? power : 0, overflows);
        tens = is_binary ? 0 : 3 * power;
        rest += 1 + is_binary;
    } else if ((*rest == 'e' || *rest == 'E') &&
               isdigit((unsigned char)rest[1 + (rest[1] == '+')])) {
        char *end;
        tens = strtoull(rest + 1, &end, 10);
        rest = end;
    } else if (decimals > 0) {
        return NULL;
    }
    for (; decimals > tens && !*overflows; --decimals, *number /= 10)
        if (*number % 10 != 0)
            return NULL;
    *number = times_power(*number, 10, tens - decimals, overflows);
    return skip_space(rest);
}

bool wg_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                    wg_status *status)
{
    bool overflows = false;
    uint64_t number = 0;
    uint64_t exponent = 0;
    const char *rest = read_digits(text, &number, &overflows);
    if (rest && rest[0] == '^') {
        rest = read_digits(rest + 1, &exponent, &overflows);
        number = times_power(1, number, exponent, &overflows);
    } else if (rest && strncmp(rest, "<<", 2) == 0) {
        rest = read_digits(rest + 2, &exponent, &overflows);
        number = times_power(number, 2, exponent, &overflows);
    } else if (rest) {
        rest = read_scale(rest, &number, &overflows);
    }
    if (!rest || *rest)
        return wg_set_error(
            status, WG_BAD_INPUT,
            "'%.80s' is not a whole number: write 65536, 2^16, 1<<16, 64Ki, 1e6 or 1M, without a "
            "sign, separators or leading zeros",
            text);
    if (overflows || number < min || number > max)
        return wg_set_error(status, WG_BAD_INPUT, "'%.80s' %s: use %" PRIu64 " to %" PRIu64, text,
                            overflows ? "overflows 64 bits" : "is out of range", min, max);
    *count = number;
    return true;
}

/* Returns the unit that follows a finite, unsigned decimal, or NULL. */
static const char *read_decimal(const char *text, double *number)
{
    text = skip_space(text);
    char *rest;
    *number = strtod(text, &rest);
    const bool is_plain = rest != text && strspn(text, "0123456789.eE+-") >= (size_t)(rest - text);
    return is_plain && isfinite(*number) && !signbit(*number) ? skip_space(rest) : NULL;
}

bool wg_parse_seconds(const char *text, double *seconds, wg_status *status)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"m", 60}, {"h", 3600}};
    double number;
    const char *unit = read_decimal(text, &number);
    for (size_t i = 0; unit && i < WG_LENGTH(units); ++i) {
        if (strcmp(unit, units[i].name) == 0) {
            *seconds = number * units[i].seconds;
            return true;
        }
    }
    return wg_set_error(status, WG_BAD_INPUT,
                        "'%.80s' is not a time: write 0.4s, 400ms, 50us or 2m", text);
}

bool wg_parse_percentage(const char *text, double *fraction, wg_status *status)
{
    double number;
    const char *unit = read_decimal(text, &number);
    if (!unit || strcmp(unit, "%") != 0 || number <= 0 || number > 100)
        return wg_set_error(status, WG_BAD_INPUT,
                            "'%.80s' is not a percentage above 0 and up to 100: write it with its "
                            "sign, like 0.5%%",
                            text);
    *fraction = number / 100;
    return true;
}

bool wg_parse_word(const char *text, const char *const *words, uint32_t *index, wg_status *status)
{
    char list[sizeof status->message] = "";
    for (uint32_t i = 0; words[i]; ++i) {
        if (strcasecmp(text, words[i]) == 0) {
            *index = i;
            return true;
        }
        wg_append(list, sizeof list, "%s%s", i ? ", " : "", words[i]);
    }
    return wg_set_error(status, WG_BAD_INPUT, "'%.80s' is not one of: %s", text, list);
}

bool wg_parse_range(char *text, uint64_t min, uint64_t max, wg_range *range, wg_status *status)
{
    const char *low = strsep(&text, ":");
    const char *high = strsep(&text, ":");
    *range = (wg_range){.step = 1};
    if (!wg_parse_count(low, min, max, &range->low, status))
        return false;
    range->high = range->low;
    if (high && !text)
        return wg_set_error(status, WG_BAD_INPUT, "a range needs a step: write lo:hi:step");
    return !high ||
           (wg_parse_count(high, range->low, max, &range->high, status) &&
            wg_parse_count(text, 1, WG_MAX_COUNT, &range->step, status)) ||
           wg_locate_error(status, "in lo:hi:step");
}

bool wg_parse_flag(const char *text, bool *flag, wg_status *status)
{
    uint32_t index = 0;
    if (!wg_parse_word(
            text, WG_WORDS("true", "false", "yes", "no", "on", "off", "1", "0", "t", "f", "y", "n"),
            &index, status))
        return false;
    *flag = index % 2 == 0;
    return true;
}

bool wg_parse_type(const char *text, wg_type *type, wg_status *status)
{
    static const char *const short_names[][2] = {
        {"int8", "i8"},     {"int16", "i16"},   {"int32", "i32"},   {"int64", "i64"},
        {"uint8", "u8"},    {"uint16", "u16"},  {"uint32", "u32"},  {"uint64", "u64"},
        {"float32", "f32"}, {"float64", "f64"}, {"float16", "f16"}, {"bfloat16", "bf16"},
        {"int128", "i128"}, {"uint128", "u128"}};
    for (size_t i = 0; i < WG_LENGTH(short_names); ++i)
        if (strcasecmp(text, short_names[i][0]) == 0 || strcasecmp(text, short_names[i][1]) == 0)
            text = type_names[i];
    uint32_t index = 0;
    if (!wg_parse_word(text, type_names, &index, status))
        return false;
    *type = (wg_type)(WG_INT8 + index);
    return true;
}

bool wg_allows_type(const wg_axis *axis, wg_type type)
{
    if (!axis->choices)
        return !wg_is_16_bit_float(type) && !wg_is_128_bit(type);
    return wg_parse_word(wg_type_name(type), axis->choices, &(uint32_t){0}, &(wg_status){0});
}

bool wg_parse_entropy(const char *text, wg_entropy *entropy, wg_status *status)
{
    /* People, and YAML writers, drop the trailing zeros of 1.000. */
    double number;
    const char *unit = read_decimal(text, &number);
    for (size_t i = 0; unit && !*unit && entropy_names[i]; ++i)
        if (number == strtod(entropy_names[i], NULL))
            text = entropy_names[i];
    uint32_t index = 0;
    if (!wg_parse_word(text, entropy_names, &index, status))
        return false;
    *entropy = (wg_entropy)(WG_ENTROPY_1_000 + index);
    return true;
}

const char *wg_entropy_name(wg_entropy entropy)
{
    return entropy_names[entropy - WG_ENTROPY_1_000];
}
