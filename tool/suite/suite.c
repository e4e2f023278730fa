#include "suite/suite.h"

#include <string.h>

#include "base/files.h"
#include "suite/yaml_tables.h"

enum { KNOWN_FORMAT = 1, MAX_ENTRIES = 1000 };

#define PASSED_ON .parse = wg_passed_option, .offset = offsetof(wg_suite_settings, arguments)

/* Settings that the command line does not have. */
static const wg_option file_options[] = {{"benchmark-min-warmup-time", PASSED_ON},
                                         {"benchmark-repetitions", PASSED_ON},
                                         {"benchmark-filter", PASSED_ON},
                                         {0}};

static bool read_plugin(wg_yaml *yaml, void *section)
{
    wg_option_value plugin = *(const wg_option_value *)section;
    const char *path = wg_yaml_scalar(yaml);
    if (!path)
        return false;
    plugin.text = wg_print(plugin.pool, "%s", path);
    return wg_repeated_option(&plugin) || wg_locate_error(yaml->status, "plugin");
}

static bool plugin_section(const wg_option_value *section)
{
    return wg_yaml_list(section->yaml, read_plugin, (void *)section);
}

#define IN_ENTRY(field) .offset = offsetof(wg_suite_entry, field)

static const wg_yaml_table entry_table = {
    .sections = WG_OPTIONS({"axes", .parse = wg_axes_section, IN_ENTRY(settings.axes)},
                           {"plugin", .parse = plugin_section, IN_ENTRY(settings.plugins)}),
    .values = WG_GROUPS({WG_OPTIONS({"name", .parse = wg_text_option, IN_ENTRY(name)}), 0},
                        {wg_timing_options, IN_ENTRY(settings)},
                        {wg_job_options, IN_ENTRY(settings)}, {file_options, IN_ENTRY(settings)})};

static bool read_entry(wg_yaml *yaml, void *target)
{
    const wg_option_value *section = target;
    wg_suite *suite = section->field;
    wg_suite_entry entry = {.file = suite->path, .line = yaml->line};
    if (suite->entry_count == MAX_ENTRIES)
        return wg_set_error(yaml->status, WG_BAD_INPUT, "more than the limit of %d benchmarks",
                            MAX_ENTRIES);
    if (wg_yaml_is_text(yaml))
        entry.name = wg_yaml_scalar(yaml);
    else if (!wg_read_yaml_mapping(section->pool, yaml, &entry_table, &entry))
        return false;
    yaml->line = entry.line;
    if (!entry.name || !entry.name[0])
        return wg_set_error(yaml->status, WG_BAD_INPUT, "a benchmark needs a name, like 'scan'");
    entry.name = wg_print(section->pool, "%s", entry.name);
    WG_PUSH(section->pool, suite->entries, suite->entry_count, entry);
    return true;
}

static bool benchmarks_section(const wg_option_value *section)
{
    return wg_yaml_list(section->yaml, read_entry, (void *)section);
}

static bool read_note(wg_yaml *yaml, char *key, void *target)
{
    const wg_option_value *section = target;
    wg_suite *suite = section->field;
    const char *value = wg_yaml_scalar(yaml);
    if (!value)
        return false;
    if (suite->note_count == WG_MAX_NOTES)
        return wg_set_error(yaml->status, WG_BAD_INPUT, "more than the limit of %d context keys",
                            WG_MAX_NOTES);
    const wg_note note = {wg_print(section->pool, "%s", key), wg_print(section->pool, "%s", value)};
    wg_error objection = wg_check_note(&note);
    for (size_t i = 0; i < suite->note_count; ++i)
        if (strcmp(suite->notes[i].key, key) == 0)
            objection = "it is given twice";
    WG_PUSH(section->pool, suite->notes, suite->note_count, note);
    return !objection ||
           wg_set_error(yaml->status, WG_BAD_INPUT, "context key '%.80s': %s", key, objection);
}

static bool context_section(const wg_option_value *section)
{
    return wg_yaml_mapping(section->yaml, read_note, (void *)section);
}

#define IN_SUITE(field) .offset = offsetof(wg_suite, field)

static const wg_option suite_options[] = {
    {"warpgauge_suite", .parse = wg_version_option, .max = KNOWN_FORMAT},
    {"name", .parse = wg_text_option, IN_SUITE(name)},
    {"p0", .parse = wg_text_option, IN_SUITE(p0)},
    {0}};

static const wg_yaml_table suite_table = {
    .sections = WG_OPTIONS({"benchmarks", .parse = benchmarks_section},
                           {"benchmark_context", .parse = context_section},
                           {"axes", .parse = wg_axes_section, IN_SUITE(settings.axes)},
                           {"plugin", .parse = plugin_section, IN_SUITE(settings.plugins)}),
    .values =
        WG_GROUPS({suite_options, 0}, {wg_timing_options, IN_SUITE(settings)},
                  {wg_job_options, IN_SUITE(settings)}, {file_options, IN_SUITE(settings)},
                  {wg_condition_options, IN_SUITE(settings)}, {wg_gate_options, IN_SUITE(settings)},
                  {wg_follow_up_options, IN_SUITE(settings)})};

wg_suite *wg_read_suite(wg_pool *pool, const char *name, wg_status *status)
{
    wg_suite *suite = wg_take(pool, 1, sizeof *suite);
    suite->path = wg_file_or_shipped(pool, name, "configs");
    suite->name = wg_split(pool, basename(suite->path), ".").at[0];
    if (wg_read_yaml_file(pool, suite->path, &suite_table, suite, status) && !suite->entry_count)
        wg_set_error(status, WG_BAD_INPUT, "%s is no suite: it lists no 'benchmarks'", suite->path);
    for (wg_suite_entry *e = suite->entries; e < suite->entries + suite->entry_count; ++e)
        if (status->code == WG_OK && wg_is_python_file(e->name) && !strchr(e->name, '/'))
            e->name = wg_print(pool, "./%s", e->name);
    return status->code == WG_OK ? suite : NULL;
}

const char *wg_program_file(wg_pool *pool, const wg_suite_entry *entry)
{
    const bool needs_prefix =
        !strchr(entry->name, '/') && strncmp(entry->name, "bench_", strlen("bench_")) != 0;
    return wg_print(pool, "%s%s", needs_prefix ? "bench_" : "", entry->name);
}

/* The parts of the absolute path that an entry names. It need not exist, so ".." is only text. */
static wg_texts parts_of_path(wg_pool *pool, const wg_suite_entry *entry)
{
    const char *home = wg_real_path(pool, wg_folder_of(pool, entry->file));
    const wg_texts written = wg_split(
        pool, wg_print(pool, "%s/%s", home && entry->name[0] != '/' ? home : "", entry->name), "/");
    wg_texts parts = {0};
    for (size_t i = 0; i < written.count; ++i) {
        if (strcmp(written.at[i], "..") == 0)
            parts.count -= parts.count > 0;
        else if (written.at[i][0] && strcmp(written.at[i], ".") != 0)
            wg_add_text(pool, &parts, "%s", written.at[i]);
    }
    return parts;
}

/* A path names the program of one build, and any of its folders may be that build's root. So each
 * ending of it is tried, the longest first. None leads out of the build, perhaps into the other. */
static wg_texts names_in_build(wg_pool *pool, const wg_suite_entry *entry)
{
    const wg_texts parts = parts_of_path(pool, entry);
    wg_texts names = {0};
    if (entry->name[0] != '/' && !wg_has_text(wg_split(pool, entry->name, "/"), ".."))
        wg_add_text(pool, &names, "%s", entry->name);
    for (size_t i = 0; i < parts.count; ++i)
        wg_add_text(pool, &names, "%s",
                    wg_join(pool, (wg_texts){parts.at + i, parts.count - i}, "/"));
    return names;
}

static const char *find_executable(wg_pool *pool, wg_texts folders, const char *file,
                                   wg_status *status)
{
    for (size_t i = 0; i < folders.count; ++i) {
        const char *path = wg_real_path(pool, wg_print(pool, "%s/%s", folders.at[i], file));
        if (!path || !wg_is_program(path))
            continue;
        if (wg_is_utf8(path))
            return path;
        wg_set_error(status, WG_BAD_INPUT, "the path %s is not UTF-8", path);
    }
    return NULL;
}

const char *wg_find_program(wg_pool *pool, const wg_suite_entry *entry, const char *build,
                            bool stays_in_build, wg_status *status)
{
    const bool is_path = strchr(entry->name, '/') != NULL;
    const char *file = wg_program_file(pool, entry);
    const char *home = build ? build : is_path ? wg_folder_of(pool, entry->file) : NULL;
    const char *search_path = getenv("PATH");
    const wg_texts folders =
        file[0] == '/' && !stays_in_build ? WG_TEXTS("")
        : home                            ? WG_TEXTS(home, wg_print(pool, "%s/bin", home))
               : wg_concat(pool, WG_TEXTS(wg_folder_of(pool, wg_own_path(pool))),
                           search_path ? wg_split(pool, search_path, ":") : (wg_texts){0});
    const wg_texts names = stays_in_build && is_path ? names_in_build(pool, entry) : WG_TEXTS(file);
    for (size_t i = 0; i < names.count; ++i) {
        const char *path = find_executable(pool, folders, names.at[i], status);
        if (path)
            return path;
    }
    wg_set_error(status, WG_BAD_INPUT, "there is no program %.200s %s%s", file,
                 home ? "in " : "beside warpgauge or on PATH", home ? home : "");
    return NULL;
}
