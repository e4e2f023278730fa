/* The headers of --apply: configs/tuned/ARCH.h for policies, and NAME.tuned.h for a source. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include <warpgauge/version.h>

#include "base/files.h"
#include "bench_utils/base/input_file.h"
#include "tuning/search_store.h"

enum { LIMIT_MIB = 1 };

static const char HEADING[] = "/* Written by `warpgauge tune --apply`. See docs/tuning.md. */\n";

typedef struct header {
    wg_pool *pool;
    wg_texts lines;
} header;

/* Nothing that could end a comment or its line; or only what a macro's name may have. */
static const char *plain(wg_pool *pool, const char *stored, bool is_macro)
{
    char *text = wg_print(pool, "%.100s", stored);
    for (char *at = text; *at; ++at)
        if (isalnum((unsigned char)*at))
            *at = (char)(is_macro ? toupper(*at) : *at);
        else if (is_macro || !strchr(" _.,:+-()", *at))
            *at = '_';
    return text;
}

/* The line may have more white space than the prefix. */
static bool starts_with(const char *line, const char *prefix)
{
    for (; *prefix && (*line == *prefix || isspace((unsigned char)*line)); ++line)
        prefix += *line == *prefix;
    return !*prefix;
}

/* Replaces each line that has this prefix, or else adds one. */
static void put_line(header *h, const char *prefix, const char *line)
{
    for (size_t i = 0; i < h->lines.count; ++i)
        if (starts_with(h->lines.at[i], prefix))
            h->lines.at[i] = line;
    if (!wg_has_text(h->lines, line))
        WG_PUSH(h->pool, h->lines.at, h->lines.count, line);
}

/* The guard lets a later search define the macro, wherever the header is included. */
static void put_define(header *h, const char *macro, const char *value)
{
    const char *guard = wg_print(h->pool, "#ifndef %s /* tuned */", macro);
    const char *define = wg_print(h->pool, "#define %s ", macro);
    const char *end = wg_print(h->pool, "#endif /* %s */", macro);
    put_line(h, guard, guard);
    put_line(h, define, wg_print(h->pool, "%s%s", define, value));
    put_line(h, end, end);
}

/* The gain may not hold with values that were not searched, or at another revision. */
static void warn_of_doubts(const header *h, const wg_stored_search *s, const char *type,
                           size_t count)
{
    for (size_t i = 0; i < h->lines.count; ++i)
        if (starts_with(h->lines.at[i], wg_print(h->pool, "WG_TUNED(%s,%s,", s->kernel, type)) &&
            count-- == 0)
            fprintf(stderr,
                    "warning: the header has further values for %s, %s. Unless the searched build "
                    "had them too, make and search again.\n",
                    s->kernel, type);
    if (strcmp(wg_split(h->pool, s->run.revision, "+").at[0], wg_revision) != 0)
        fprintf(stderr, "warning: %s, %s was searched at revision %s, and this is %s.\n", s->kernel,
                type, plain(h->pool, s->run.revision, false), wg_revision);
}

/* A source's macros end in the type. If it has only one search, the bare names are defined too.
 * False if a name from the store is not fit for C code. */
static bool put_winner(header *h, const wg_stored_search *s, bool is_only_search)
{
    wg_pool *pool = h->pool;
    const wg_variant *v = s->variants[0];
    const bool is_source = strcmp(s->base, WG_SOURCE_BASE) == 0;
    const char *kernel = plain(pool, s->kernel, false);
    const char *type = plain(pool, s->type, true);
    if (!is_source)
        type = wg_print(pool, "WG_%s", type[0] ? wg_split(pool, type, "_").at[0] : "NO_TYPE");
    put_line(h, wg_print(pool, "/*%s,%s:", kernel, type),
             wg_print(pool, "/* %s, %s: %.3f (%.3f to %.3f) in %zu cases on %s */", kernel, type,
                      v->score, v->speedups[wg_extreme_case(v->speedups, s->cases.count, false)],
                      v->speedups[wg_extreme_case(v->speedups, s->cases.count, true)],
                      s->cases.count, plain(pool, s->run.device, false)));
    json_t *values = wg_parse_values(pool, v->values);
    const char *name;
    const json_t *number;
    json_object_foreach (values, name, number) {
        const char *value = wg_json_text(pool, number, 0);
        if (!wg_is_identifier(name) || !(is_source || wg_is_identifier(kernel)))
            return false;
        if (!is_source)
            put_line(h, wg_print(pool, "WG_TUNED(%s,%s,%s,", kernel, type, name),
                     wg_print(pool, "WG_TUNED(%s, %s, %s, %s)", kernel, type, name, value));
        if (is_source && type[0])
            put_define(h, wg_print(pool, "%s_%s", name, type), value);
        if (is_source && (is_only_search || !type[0]))
            put_define(h, name, value);
    }
    if (!is_source)
        warn_of_doubts(h, s, type, json_object_size(values));
    return true;
}

static bool read_header(header *h, const char *path, wg_status *status)
{
    size_t length = 0;
    const char *text = "";
    if (access(path, F_OK) == 0 &&
        !(text = wg_read_input_file(h->pool, path, LIMIT_MIB, &length, status)))
        return false;
    const bool is_tuned = strstr(text, "\nWG_TUNED") || starts_with(text, "WG_TUNED(") ||
                          strstr(text, "/* Written by `warpgauge");
    if (length > 0 && (strlen(text) < length || !wg_is_utf8(text) || !is_tuned))
        return wg_set_error(status, WG_BAD_INPUT,
                            "%s is no tuned header in UTF-8: write to another file", path);
    h->lines = wg_split(h->pool, length > 0 ? text : HEADING, "\n");
    h->lines.count -= !h->lines.at[h->lines.count - 1][0];
    return true;
}

bool wg_check_header_path(const char *path, bool is_for_policies, wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    if (path)
        return read_header(&(header){.pool = &scratch}, path, status);
    return !is_for_policies ||
           access(wg_print(&scratch, "%s/Makefile", wg_data_folder(&scratch)), F_OK) == 0 ||
           wg_set_error(status, WG_BAD_INPUT,
                        "an installed copy is not rebuilt: name a source tree's "
                        "configs/tuned/ARCH.h with -o");
}

static const char *own_header(wg_pool *pool, const wg_stored_search *s)
{
    if (strcmp(s->base, WG_SOURCE_BASE) == 0)
        return wg_print(pool, "%s.tuned.h", plain(pool, s->kernel, false));
    const char *architecture = plain(pool, s->run.architecture, false);
    return wg_print(pool, "%s/configs/tuned/%s.h", wg_data_folder(pool), architecture);
}

static bool is_gain(const wg_stored_search *s, double threshold)
{
    return strcmp(s->verdict, "confirmed") == 0 && s->variants[0]->score >= 1 + threshold;
}

bool wg_apply_gains(wg_stored_searches ranking, double threshold, const char *path,
                    wg_status *status)
{
    WG_SCOPED wg_pool pool = {0};
    const wg_stored_search *end = ranking.at + ranking.count;
    bool has_gains = false;
    for (const wg_stored_search *s = ranking.at; s < end; ++s) {
        if (!is_gain(s, threshold))
            continue;
        const char *own = own_header(&pool, s);
        size_t searches = 0;
        for (const wg_stored_search *other = ranking.at; other < end; ++other) {
            const bool shares_header = strcmp(own, own_header(&pool, other)) == 0;
            searches += shares_header;
            if (is_gain(other, threshold) && path && !shares_header)
                wg_set_error(status, WG_BAD_INPUT, "the gains are for several headers: drop -o");
            if (is_gain(other, threshold) && shares_header &&
                strcmp(s->run.device, other->run.device) != 0)
                wg_set_error(status, WG_BAD_INPUT,
                             "%.100s and %.100s share a header: choose one with --device-name",
                             s->run.device, other->run.device);
        }
        header h = {.pool = &pool};
        const char *file = path ? path : own;
        if (status->code != WG_OK || !wg_check_header_path(path, own[0] == '/', status) ||
            !read_header(&h, file, status))
            return false;
        if (!put_winner(&h, s, searches == 1))
            return wg_set_error(status, WG_BAD_INPUT, "the store is corrupt: a name is no C name");
        if (!wg_save_text(file, wg_print(&pool, "%s\n", wg_join(&pool, h.lines, "\n")), status))
            return false;
        fprintf(stderr, "Wrote 1 tuned variant to %s, for the next build.\n", file);
        has_gains = true;
    }
    if (!has_gains)
        fputs("No gain is confirmed beyond noise, so nothing is written.\n", stderr);
    return status->code == WG_OK;
}
