#include "views/text.h"

#include <math.h>
#include <string.h>

/* The bytes of a control character, or of one that XML forbids; else 0. */
static size_t unprintable_bytes(const unsigned char *at)
{
    if (at[0] < 0x20 || at[0] == 0x7F)
        return 1;
    if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
        return 2;
    return at[0] == 0xEF && at[1] == 0xBF && at[2] >= 0xBE ? 3 : 0;
}

void wg_write_text(FILE *file, const char *text, wg_dialect dialect)
{
    size_t bytes_to_escape = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; ++at) {
        if (bytes_to_escape == 0)
            bytes_to_escape = unprintable_bytes(at);
        if (bytes_to_escape > 0) {
            fprintf(file, "\\x%02X", *at);
            --bytes_to_escape;
        } else if (dialect != WG_FOR_TERMINAL && strchr("<>&\"", *at)) {
            fputs(*at == '<'   ? "&lt;"
                  : *at == '>' ? "&gt;"
                  : *at == '&' ? "&amp;"
                               : "&quot;",
                  file);
        } else {
            if (dialect == WG_FOR_MARKDOWN && strchr("\\`*_[]|~$#!@:", *at))
                fputc('\\', file);
            fputc(*at, file);
        }
    }
}

wg_figure_text wg_time_text(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    wg_figure_text figure = {"-"};
    size_t unit = 0;
    for (; seconds < 1 && unit < 3; ++unit)
        seconds *= 1000;
    if (seconds > 0)
        snprintf(figure.text, sizeof figure.text, "%.*f %s", seconds < 10 ? 3 : 2, seconds,
                 units[unit]);
    return figure;
}

wg_figure_text wg_change_text(double fraction)
{
    wg_figure_text figure = {"-"};
    /* A rounding error below zero would read -0.00%. */
    if (!isnan(fraction))
        snprintf(figure.text, sizeof figure.text, fabs(fraction) < 1e4 ? "%+.2f%%" : "%+.2g%%",
                 fabs(fraction) < 5e-5 ? 0 : 100 * fraction);
    return figure;
}
