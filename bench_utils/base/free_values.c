#include "free_values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <warpgauge/report.h>

#include "texts.h"
#include "values.h"

enum { DIGITS = 12 };

/* A whole number is spelt in full, and has to fit a JSON integer. */
static const double FLOAT_LIMIT = 1e18;

/* The part of a step that is put down to rounding. */
static const double SLACK = 1e-9;

static bool parse_float(char *text, double *number, wg_status *status)
{
    text = wg_trim(text);
    char *rest;
    *number = strtod(text, &rest);
    if (rest == text || *rest || text[strspn(text, "0123456789.eE+-")])
        return wg_set_error(status, WG_BAD_INPUT, "'%.80s' is not a number: write 0.5, -2 or 1e-3",
                            text);
    return fabs(*number) <= FLOAT_LIMIT ||
           wg_set_error(status, WG_BAD_INPUT, "'%.80s' is out of range: use -1e18 to 1e18", text);
}

bool wg_parse_float_range(char *text, wg_float_range *range, wg_status *status)
{
    char *low = strsep(&text, ":");
    char *high = strsep(&text, ":");
    *range = (wg_float_range){.count = 1};
    if (!parse_float(low, &range->low, status))
        return false;
    if (!high)
        return true;
    if (!text)
        return wg_set_error(status, WG_BAD_INPUT, "a range needs a step: write lo:hi:step");
    double last = 0;
    if (!parse_float(high, &last, status) || !parse_float(text, &range->step, status))
        return wg_locate_error(status, "in lo:hi:step");
    if (range->step <= 0 || last < range->low)
        return wg_set_error(status, WG_BAD_INPUT, "lo:hi:step needs lo <= hi, and a step above 0");
    range->count += (uint64_t)fmin((last - range->low) / range->step + SLACK, UINT32_MAX);
    return true;
}

double wg_float_at(wg_float_range range, uint64_t index)
{
    const double number = range.low + (double)index * range.step;
    /* -0.3:0.3:0.1 passes through 0, and not through 5e-17. */
    if (number == 0 || (index > 0 && fabs(number) < SLACK * range.step))
        return 0;
    char text[32];
    snprintf(text, sizeof text, "%.*g", DIGITS, number);
    return strtod(text, NULL);
}

void wg_write_float(char *text, size_t bytes, double number)
{
    if (number == floor(number)) {
        snprintf(text, bytes, "%.0f", number);
        return;
    }
    json_t *value = json_real(number);
    text[json_dumpb(value, text, bytes - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS))] = '\0';
    json_decref(value);
}

bool wg_check_axis_string(const char *text, wg_status *status)
{
    if (!text[0] || strlen(text) >= WG_VALUE_TEXT_BYTES || !wg_is_utf8(text))
        return wg_set_error(status, WG_BAD_INPUT, "a value must be 1 to %d bytes of UTF-8",
                            WG_VALUE_TEXT_BYTES - 1);
    /* In a name, `<<` marks a size. */
    bool is_plain =
        !strpbrk(text, "\"\\\x7F") && !strstr(text, "<<") && !strstr(text, WG_NAME_SUFFIX);
    for (const char *at = text; *at; ++at)
        is_plain &= (unsigned char)*at >= ' ';
    return is_plain || wg_set_error(status, WG_BAD_INPUT,
                                    "a value cannot hold a control character, \", \\, << or %s",
                                    WG_NAME_SUFFIX);
}
