#include "figures.h"

#include <math.h>

static void format_rate(char *text, size_t bytes, double rate)
{
    const char *prefix = " kMGTP";
    for (; rate >= 999.95 && prefix[1]; ++prefix)
        rate /= 1000;
    snprintf(text, bytes, "%.1f%c", rate, *prefix);
}

static void format_energy(char *text, size_t bytes, double joules)
{
    static const char *const units[] = {"J", "mJ", "uJ", "nJ", "pJ", NULL};
    const char *const *unit = units;
    for (; joules < 1 && unit[1]; ++unit)
        joules *= 1000;
    snprintf(text, bytes, "%.1f %s", joules, *unit);
}

wg_figure_text wg_format_figure(const wg_report *report, wg_unit unit, double figure)
{
    wg_figure_text formatted;
    char *text = formatted.text;
    const size_t bytes = sizeof formatted.text;
    /* Down to 10 ns, whatever the unit. */
    const int decimals = (int)fmax(0, 8 - round(log10(report->units_per_second)));
    if (!isfinite(figure))
        snprintf(text, bytes, "-");
    else if (unit == WG_SECONDS)
        snprintf(text, bytes, "%.*f %s", decimals, figure * report->units_per_second,
                 report->time_unit);
    else if (unit == WG_FRACTION)
        snprintf(text, bytes, "%.2f%%", 100 * figure);
    else if (unit == WG_RATE)
        format_rate(text, bytes, figure);
    else if (unit == WG_BYTE_RATE)
        snprintf(text, bytes, "%.2f", figure / 1e9);
    else if (unit == WG_JOULES)
        format_energy(text, bytes, figure);
    else
        snprintf(text, bytes, "%.2fx", figure);
    return formatted;
}

wg_figure_text wg_format_counter(double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    wg_figure_text formatted = {"-"};
    if (!isfinite(value))
        return formatted;
    const char *const *prefix = prefixes;
    if (fabs(value) >= 9999.5 && fabs(value) < 1e21)
        for (; fabs(value) >= 999.95 && prefix[1]; ++prefix)
            value /= 1000;
    snprintf(formatted.text, sizeof formatted.text, "%.4g%s", value, *prefix);
    return formatted;
}
