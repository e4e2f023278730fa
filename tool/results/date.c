#include "results/date.h"

#include <string.h>

/* What may follow a time: a fraction of a second, which is dropped, and a zone. */
static const char *parse_tail(const char *rest, struct tm *parts)
{
    const size_t digits = *rest == '.' || *rest == ',' ? strspn(rest + 1, "0123456789") : 0;
    rest += digits ? 1 + digits : 0;
    return *rest ? strptime(rest, "%z", parts) : rest;
}

static bool parse_date(const char *text, time_t *moment)
{
    /* The last two with a time are those of older versions of Google Benchmark. */
    static const char *const formats[] = {"%FT%T", "%F %T", "%Y/%m/%d-%T", "%F"};
    for (size_t i = 0; i < WG_LENGTH(formats); ++i) {
        struct tm parts = {0};
        const char *rest = strptime(text, formats[i], &parts);
        if (rest && strstr(formats[i], "%T"))
            rest = parse_tail(rest, &parts);
        if (rest && !*rest && parts.tm_year >= 70) {
            const long offset = parts.tm_gmtoff;
            const int day = parts.tm_mday;
            *moment = timegm(&parts) - offset;
            /* timegm takes 31 February on into March. */
            return parts.tm_mday == day;
        }
    }
    return false;
}

bool wg_date_of(const wg_results *results, time_t otherwise, char date[WG_DATE_BYTES],
                wg_status *status)
{
    time_t moment = otherwise;
    struct tm utc;
    return ((!results->date || parse_date(results->date, &moment)) &&
            strftime(date, WG_DATE_BYTES, "%FT%TZ", gmtime_r(&moment, &utc))) ||
           wg_set_error(status, WG_BAD_INPUT,
                        "'%.80s' is not a date: write 2026-01-31 or 2026-01-31T02:00:00Z",
                        results->date ? results->date : "");
}
