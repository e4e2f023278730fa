#include "variants.h"

#include <stdlib.h>
#include <string.h>

#include "base/values.h"

enum { REQUEST_BYTES = 16384, MAX_POLICY_BYTES = 65536 };

/* NULL if the fields fit no policy. Hosts are little-endian: an integer's low bytes come first. */
static const wg_impl *vary(wg_pool *pool, const wg_impl *base, char *fields)
{
    char *policy = wg_take(pool, MAX_POLICY_BYTES, 1);
    wg_texts values = {0};
    for (char *rest; (rest = strsep(&fields, "\t"));) {
        const uint64_t size = strtoull(rest, &rest, 10);
        const uint64_t offset = strtoull(rest, &rest, 10);
        const uint64_t bytes = strtoull(rest, &rest, 10);
        if (!base || !base->policy || size > MAX_POLICY_BYTES || offset > size || bytes > 8 ||
            offset + bytes > size)
            return NULL;
        memcpy(policy, base->policy, values.count == 0 ? size : 0);
        const char kind = *strsep(&rest, " ");
        const char *name = rest ? wg_trim(strsep(&rest, "=")) : "";
        long long value = rest ? strtoll(rest, NULL, 10) : 0;
        void *field = policy + offset;
        if (kind == 'f')
            value = (long long)(rest ? *(float *)field = (float)value : *(float *)field);
        else if (kind == 'd')
            value = (long long)(rest ? *(double *)field = (double)value : *(double *)field);
        else
            memcpy(rest ? field : &value, rest ? &value : field, bytes);
        wg_add_text(pool, &values, "%s=%lld", name, value);
    }
    wg_impl *varied = memcpy(wg_take(pool, 1, sizeof *base), base, sizeof *base);
    varied->policy = policy;
    varied->label = wg_join(pool, values, ",");
    return varied;
}

const wg_planned_case *wg_read_variant(wg_pool *pool, const wg_plan *plan, wg_status *status)
{
    char line[REQUEST_BYTES];
    char *fields = fgets(line, sizeof line, stdin);
    if (!fields)
        return NULL;
    const char *name = wg_trim(strsep(&fields, "\t"));
    for (const wg_planned_case *at = plan->cases; at < plan->cases + plan->case_count; ++at) {
        for (const wg_planned_row *row = at->rows; row < at->rows + at->row_count; ++row) {
            if (strcmp(wg_name_of_row(pool, at, row->impl_name, WG_HUMAN), name) != 0)
                continue;
            wg_planned_case *alone = memcpy(wg_take(pool, 1, sizeof *at), at, sizeof *at);
            alone->baseline = NULL;
            alone->rows = memcpy(wg_take(pool, 1, sizeof *row), row, sizeof *row);
            alone->row_count = 1;
            if (!fields || (alone->rows->impl = vary(pool, row->impl, fields)))
                return alone;
        }
    }
    wg_set_error(status, WG_BAD_INPUT, "--variants: '%.200s' is no row with such a policy", name);
    return NULL;
}
