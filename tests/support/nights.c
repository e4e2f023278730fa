#include "nights.h"

#include <sqlite3.h>
#include <stdio.h>
#include <time.h>

#include "test.h"

static json_t *row_of(const char *subalgo, const char *time)
{
    json_t *row =
        json_pack("{ss++ ss ss s{ss si} ss sf}", "name", "t,", subalgo, ",native/manual_time",
                  "algo", "t", "impl", "native", "axes", "subalgo", subalgo, "elements", 1 << 24,
                  "time_unit", "us", "real_time", strtod(time, NULL));
    if (strcmp(time, "failed") == 0)
        json_object_update_new(row,
                               json_pack("{sb ss}", "error_occurred", 1, "error_message", "wrong"));
    if (strcmp(time, "skipped") == 0)
        json_object_update_new(row, json_pack("{sb ss}", "skipped", 1, "skip_message", "no room"));
    return row;
}

void write_results(const char *path, int night, const char *rows)
{
    json_t *list = json_array();
    char *copy = strdup(rows);
    for (char *rest = copy; rest;) {
        char *time = strsep(&rest, " ");
        const char *subalgo = strsep(&time, "=");
        require(time, "no time in %s", rows);
        json_array_append_new(list, row_of(subalgo, time));
    }
    free(copy);
    struct tm day = {.tm_year = 126, .tm_mday = night};
    char date[32];
    timegm(&day);
    strftime(date, sizeof date, "%FT02:00:00+00:00", &day);
    json_t *all =
        json_pack("{s{si ss ss ss so si} so}", "context", "warpgauge_schema", 1, "device_name",
                  "GPU A", "timing_mode", "cold_l2,held_stream", "date", date, "revision",
                  json_sprintf("r%d", night), "device_ordinal", night % 4, "benchmarks", list);
    assert_int_equal(json_dump_file(all, path, 0), 0);
    json_decref(all);
}

void import_night(int night, const char *format, ...)
{
    char rows[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rows, sizeof rows, format, arguments);
    va_end(arguments);
    write_results("night.json", night, rows);
    const outcome imported = run("warpgauge import --db h.db night.json");
    require(imported.status == 0, "%s", imported.err);
}

void write_scripted_suite(const char *script, const char *extra)
{
    write_text("script", script);
    write_text("calls", "");
    write_text("bench_moody",
               "#!/bin/sh\n"
               "[ \"$1\" != --version ] || exec echo host back end\n"
               "case \"$*\" in *list_tests*) exec bench_scripted \"$@\" ;; esac\n"
               "here=$(dirname \"$0\")\n"
               "echo \"$*\" >>\"$here/calls\"\n"
               "set -a\n"
               "eval \"$(head -n \"$(wc -l <\"$here/calls\")\" \"$here/script\" | tail -n 1)\"\n"
               "exec bench_scripted \"$@\"\n");
    assert_int_equal(run("chmod +x bench_moody").status, 0);
    char suite[1024];
    snprintf(suite, sizeof suite,
             "benchmark_min_time: 1x\nbenchmark_min_warmup_time: 0\n"
             "benchmarks:\n  - name: ./bench_moody\n    axes: {elements: [10, 20, 32, 40]}\n%s",
             extra);
    write_text("s.yaml", suite);
}

size_t count_calls(void)
{
    return count_of(read_text("calls"), "\n");
}

json_t *tool_json(int status, const char *format, ...)
{
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    const outcome ended = run("warpgauge %s --format=json", words);
    require(ended.status == status, "exit status %d, not %d: %s%s", ended.status, status, ended.err,
            ended.out);
    return parse_json(ended.out);
}

json_t *finding(const json_t *comparison, const char *part)
{
    const json_t *rows = json_object_get(comparison, "rows");
    size_t i = 0;
    while (i < json_array_size(rows) && !strstr(text_of(json_array_get(rows, i), "name"), part))
        ++i;
    require(i < json_array_size(rows), "no row has '%s' in its name", part);
    return json_array_get(rows, i);
}

size_t verdict_count(const json_t *comparison, const char *verdict)
{
    return (size_t)number_of(json_object_get(comparison, "counts"), verdict);
}

json_t *history_list(const char *options, const char *key)
{
    const json_t *timelines =
        json_object_get(tool_json(0, "history --db h.db %s", options), "timelines");
    json_t *list = json_object_get(json_array_get(timelines, 0), key);
    require(json_is_array(list), "no list of %s", key);
    return list;
}

void execute_sql(const char *path, const char *sql)
{
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    require(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
}

void write_ranges(const char *threads, const char *tiles)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "benchmark: tunable\nkernels:\n  - name: scan\n    header: scan/policy.h\n    parameters:\n"
        "      - {definition: threads, label: tpb, range: '%s'}\n"
        "      - {definition: tile_bytes, label: tile, range: '%s'}\n",
        threads, tiles);
    write_text("r.yaml", text);
}

int clear_folder(void **state)
{
    (void)state;
    return run("find . -mindepth 1 ! -name stdout ! -name stderr -delete").status;
}

double next_uniform(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ((double)(*seed >> 11) + 0.5) / 0x1p53;
}

double next_normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(next_uniform(seed)));
    return radius * cos(2 * M_PI * next_uniform(seed));
}
