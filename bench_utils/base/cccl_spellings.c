#include "cccl_spellings.h"

#include <inttypes.h>
#include <string.h>

#include "values.h"

enum { MAX_EXPONENT = 62 };

/* Appends the powers of two for an exponent, or for a range of them. Its step may be left out. */
static bool add_powers(wg_pool *pool, const char *item, const char **list, wg_status *status)
{
    const bool lacks_step = strchr(item, ':') && strchr(item, ':') == strrchr(item, ':');
    wg_range range;
    if (!wg_parse_range(wg_print(pool, "%s%s", item, lacks_step ? ":1" : ""), 0, MAX_EXPONENT,
                        &range, status))
        return false;
    for (uint64_t exponent = range.low; exponent <= range.high; exponent += range.step)
        *list = wg_print(pool, "%s%s2^%" PRIu64, *list, **list ? "," : "", exponent);
    return true;
}

static bool expand_powers(wg_pool *pool, const char **values, wg_status *status)
{
    char *items = wg_without_brackets(wg_print(pool, "%s", *values));
    for (*values = ""; items;)
        if (!add_powers(pool, wg_trim(strsep(&items, ",")), values, status))
            return false;
    return true;
}

/* offset_type has words, so it does not know a type's short name by itself. */
static const char *spell_out_types(wg_pool *pool, const char *values)
{
    const char *list = "";
    for (char *items = wg_without_brackets(wg_print(pool, "%s", values)); items;) {
        const char *item = wg_trim(strsep(&items, ","));
        wg_type type = WG_NO_TYPE;
        list = wg_print(pool, "%s,%s", list,
                        wg_parse_type(item, &type, &(wg_status){0}) ? wg_type_name(type) : item);
    }
    return list + 1;
}

bool wg_respell_axis(wg_pool *pool, const char **name, const char **values, wg_status *status)
{
    static const char *const names[][2] = {
        {"Elements{io}", "elements"}, {"T{ct}", "input_type"}, {"OffsetT{ct}", "offset_type"}};
    const char *flag = strrchr(*name, '[');
    if (flag && strcmp(flag, "[pow2]") == 0) {
        if (!expand_powers(pool, values, status))
            return wg_locate_error(status, "the exponents of %.80s", *name);
        *name = wg_print(pool, "%.*s", (int)(flag - *name), *name);
    }
    if (strcasecmp(*name, "OffsetT{ct}") == 0)
        *values = spell_out_types(pool, *values);
    for (size_t i = 0; i < WG_LENGTH(names); ++i)
        if (strcasecmp(*name, names[i][0]) == 0)
            *name = names[i][1];
    return true;
}

bool wg_is_cccl_pattern(const char *pattern)
{
    return strncmp(pattern, ".*", 2) == 0 || strstr(pattern, "cub.") || strstr(pattern, "cub\\.");
}

const char *wg_cccl_benchmark_of(const char *row_name)
{
    /* The first start of a name that fits decides. */
    static const char *const benchmarks[][2] = {
        {"merge,keys,", "cub.bench.merge.keys"},
        {"merge,pairs,", "cub.bench.merge.pairs"},
        {"reduce,by_key,", "cub.bench.reduce.by_key"},
        {"reduce,custom,", "cub.bench.reduce.custom"},
        {"reduce,sum,", "cub.bench.reduce.sum"},
        {"scan,by_key,", "cub.bench.scan.exclusive.by_key"},
        {"scan,deterministic,", "cub.bench.scan.exclusive.deterministic"},
        {"scan,exclusive_max,", "cub.bench.scan.exclusive.custom"},
        {"scan,exclusive_sum,", "cub.bench.scan.exclusive.sum"},
        {"select,flagged,", "cub.bench.select.flagged"},
        {"select,if,", "cub.bench.select.if"},
        {"select,unique,", "cub.bench.select.unique"},
        {"select,unique_by_key,", "cub.bench.select.unique_by_key"},
        {"sort,keys,", "cub.bench.radix_sort.keys"},
        {"sort,merge_keys,", "cub.bench.merge_sort.keys"},
        {"sort,merge_pairs,", "cub.bench.merge_sort.pairs"},
        {"sort,pairs,", "cub.bench.radix_sort.pairs"},
        {"sort,segmented,", "cub.bench.segmented_sort.keys"},
        {"topk,keys,", "cub.bench.topk.keys"},
        {"topk,pairs,", "cub.bench.topk.pairs"},
        {"transform,fill,", "cub.bench.transform.fill"},
        {"transform,", "cub.bench.transform.babelstream"}};
    for (size_t i = 0; i < WG_LENGTH(benchmarks); ++i)
        if (strncmp(row_name, benchmarks[i][0], strlen(benchmarks[i][0])) == 0)
            return benchmarks[i][1];
    return NULL;
}
