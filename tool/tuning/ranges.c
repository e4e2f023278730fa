#include "tuning/ranges.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/quoting.h"
#include "bench_utils/base/input_file.h"
#include "bench_utils/base/values.h"
#include "suite/yaml_tables.h"

enum { KNOWN_FORMAT = 1, MAX_VALUES = 1024, MAX_NAME_BYTES = 60, SOURCE_MIB = 64 };

bool wg_is_identifier(const char *text)
{
    int length = 0;
    sscanf(text, "%*1[A-Za-z]%n%*[A-Za-z0-9_]%n", &length, &length);
    return length > 0 && !text[length] && length <= MAX_NAME_BYTES;
}

static bool name_option(const wg_option_value *value)
{
    const char *rule = "a letter and then up to 59 letters, digits or '_'";
    if (!wg_is_identifier(value->text))
        return wg_set_error(value->status, WG_BAD_INPUT, "'%.80s' is not %s", value->text, rule);
    return wg_text_option(value);
}

/* Some of CCCL's ranges begin below zero. The ends are then in two's complement. */
static bool parse_range(char *text, const wg_option_value *value, wg_range *range)
{
    if (text[0] != '-' || !((const wg_parameter *)value->field)->is_macro)
        return wg_parse_range(text, 0, value->option->max, range, value->status);
    char *rest;
    const int64_t low = strtoll(text, &rest, 10);
    const int64_t high = *rest == ':' ? strtoll(rest + 1, &rest, 10) : low;
    const int64_t step = *rest == ':' ? strtoll(rest + 1, &rest, 10) : low == high;
    *range = (wg_range){(uint64_t)low, (uint64_t)high, (uint64_t)step};
    return (!*rest && low > INT64_MIN && low <= high && step > 0) ||
           wg_set_error(value->status, WG_BAD_INPUT, "'%.80s' is no rising lo:hi:step", text);
}

static bool range_option(const wg_option_value *value)
{
    wg_parameter *p = value->field;
    p->range = wg_print(value->pool, "%s", value->text);
    char *list = wg_without_brackets(value->text);
    for (wg_range r; list && parse_range(wg_trim(strsep(&list, ",")), value, &r);)
        for (uint64_t i = 0; i <= (r.high - r.low) / r.step && p->count <= MAX_VALUES; ++i) {
            const int64_t next = (int64_t)(r.low + i * r.step);
            if (p->count == 0 || p->values[wg_nearest_choice(p, next)] != next)
                WG_PUSH(value->pool, p->values, p->count, next);
        }
    if (p->count > MAX_VALUES)
        wg_set_error(value->status, WG_BAD_INPUT, "more than the limit of %d values", MAX_VALUES);
    return value->status->code == WG_OK;
}

size_t wg_nearest_choice(const wg_parameter *p, int64_t value)
{
    size_t nearest = 0;
    for (size_t i = 1; i < p->count; ++i)
        if (fabsl(p->values[i] - 1.0L * value) < fabsl(p->values[nearest] - 1.0L * value))
            nearest = i;
    return nearest;
}

static bool item_sizes_option(const wg_option_value *value)
{
    wg_parameter sizes = {0};
    range_option(
        &(wg_option_value){value->option, value->text, &sizes, value->pool, value->status, NULL});
    for (size_t i = 0; i < sizes.count; ++i)
        *(uint32_t *)value->field |= 1U << sizes.values[i];
    return value->status->code == WG_OK;
}

static const wg_option parameter_options[] = {
    {"definition", .parse = name_option, .offset = offsetof(wg_parameter, definition)},
    {"label", .parse = name_option, .offset = offsetof(wg_parameter, label)},
    {"range", .parse = range_option, .max = WG_MAX_COUNT},
    {"item_bytes", .parse = item_sizes_option, .offset = offsetof(wg_parameter, item_sizes),
     .max = sizeof(wg_uint128)},
    {0}};

static bool add_parameter(wg_kernel *kernel, wg_parameter p, wg_status *status)
{
    if (!p.definition || !p.label || !p.range)
        return wg_set_error(status, WG_BAD_INPUT,
                            "a parameter needs a 'definition', a 'label' and a 'range'");
    for (const wg_parameter *o = kernel->parameters; o < kernel->parameters + kernel->count; ++o)
        if (strcmp(o->definition, p.definition) == 0 || strcmp(o->label, p.label) == 0)
            return wg_set_error(status, WG_BAD_INPUT,
                                "%s (%s) has the definition or the label of another parameter",
                                p.definition, p.label);
    if (kernel->count == WG_MAX_PARAMETERS)
        return wg_set_error(status, WG_BAD_INPUT, "more than %d parameters", WG_MAX_PARAMETERS);
    kernel->parameters[kernel->count++] = p;
    return true;
}

static bool read_parameter(wg_yaml *yaml, void *target)
{
    const wg_option_value *section = target;
    const wg_yaml_table table = {.values = WG_GROUPS({parameter_options, 0}), .joins_lists = true};
    wg_parameter p = {0};
    return wg_read_yaml_mapping(section->pool, yaml, &table, &p) &&
           add_parameter(section->field, p, yaml->status);
}

static bool parameters_section(const wg_option_value *section)
{
    return wg_yaml_list(section->yaml, read_parameter, (void *)section);
}

static bool header_option(const wg_option_value *value)
{
    wg_pool *pool = value->pool;
    wg_kernel *kernel = value->field;
    const char *folders[] = {value->text[0] == '/' ? "" : wg_folder_of(pool, kernel->entry.file),
                             wg_print(pool, "%s/kernels", wg_data_folder(pool))};
    for (size_t i = 0; i < WG_LENGTH(folders) && !kernel->header; ++i)
        kernel->header = wg_real_path(pool, wg_print(pool, "%s/%s", folders[i], value->text));
    return kernel->header ||
           wg_set_error(value->status, WG_BAD_INPUT, "there is no %.200s beside this file or in %s",
                        value->text, folders[1]);
}

#define AT(field) .offset = offsetof(wg_kernel, field)

static const wg_option kernel_options[] = {{"name", .parse = name_option, AT(name)},
                                           {"header", .parse = header_option},
                                           {"subalgos", .parse = wg_text_option, AT(subalgos)},
                                           {0}};

static const wg_yaml_table kernel_table = {
    .values = WG_GROUPS({kernel_options, 0}),
    .sections = WG_OPTIONS({"axes", .parse = wg_axes_section, AT(entry.settings.axes)},
                           {"guards", .parse = wg_axes_section, AT(held_out_axes)},
                           {"parameters", .parse = parameters_section}),
    .joins_lists = true};

/* The first subalgo is scored, and all are held out. Others have another kernel, and the policy
 * means nothing to them, so a filter drops their rows even if -a asks for them. */
static void keep_to_subalgos(wg_pool *pool, wg_kernel *kernel)
{
    const wg_texts subalgos = wg_split(pool, kernel->subalgos, ",");
    wg_suite_settings *scored = &kernel->entry.settings;
    const wg_texts first = WG_TEXTS(wg_print(pool, "subalgo=%s", subalgos.at[0]));
    scored->axes = wg_override_axes(pool, first, scored->axes);
    wg_add_text(pool, &scored->arguments, "--benchmark_filter=[,\"](%s)[,\"]",
                wg_join(pool, subalgos, "|"));
    const wg_texts all = WG_TEXTS(wg_print(pool, "subalgo=%s", kernel->subalgos));
    kernel->held_out_axes = wg_override_axes(pool, all, kernel->held_out_axes);
}

static bool add_kernel(wg_pool *pool, wg_kernels *kernels, wg_kernel *kernel, wg_status *status)
{
    for (size_t i = 0; i < kernels->count; ++i)
        if (strcmp(kernels->at[i].name, kernel->name) == 0)
            return wg_set_error(status, WG_BAD_INPUT, "kernel %s is declared twice", kernel->name);
    wg_add_text(pool, &kernel->separate_axes, "input_type");
    WG_PUSH(pool, kernels->at, kernels->count, *kernel);
    return true;
}

typedef struct ranges_file {
    const char *path;
    const char *benchmark;
    wg_kernels *kernels;
} ranges_file;

static bool read_kernel(wg_yaml *yaml, void *target)
{
    const wg_option_value *section = target;
    const ranges_file *file = section->field;
    wg_kernel kernel = {.entry = {.file = file->path, .line = yaml->line}};
    if (!wg_read_yaml_mapping(section->pool, yaml, &kernel_table, &kernel))
        return false;
    yaml->line = kernel.entry.line;
    if (!kernel.name || !kernel.header || kernel.count == 0)
        return wg_set_error(yaml->status, WG_BAD_INPUT,
                            "a kernel needs a 'name', a 'header' and 'parameters'");
    wg_texts *axes = &kernel.entry.settings.axes;
    *axes = wg_override_axes(section->pool, WG_TEXTS("impl=native"), *axes);
    if (kernel.subalgos)
        keep_to_subalgos(section->pool, &kernel);
    return add_kernel(section->pool, file->kernels, &kernel, yaml->status);
}

static bool kernels_section(const wg_option_value *section)
{
    return wg_yaml_list(section->yaml, read_kernel, (void *)section);
}

static const wg_option file_options[] = {
    {"warpgauge_tuning", .parse = wg_version_option, .max = KNOWN_FORMAT},
    {"benchmark", .parse = wg_text_option, .offset = offsetof(ranges_file, benchmark)},
    {0}};

static bool read_file(wg_pool *pool, wg_kernels *kernels, const char *path, wg_status *status)
{
    const wg_yaml_table table = {.values = WG_GROUPS({file_options, 0}),
                                 .sections = WG_OPTIONS({"kernels", .parse = kernels_section})};
    ranges_file file = {path, "", kernels};
    const size_t first = kernels->count;
    if (access(path, F_OK) != 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "%.200s is no file, and no benchmark that `tune -l` lists", path);
    if (!wg_read_yaml_file(pool, path, &table, &file, status))
        return false;
    if (!file.benchmark[0] || kernels->count == first)
        return wg_set_error(status, WG_BAD_INPUT,
                            "%s has no tuning ranges: it needs a 'benchmark' and 'kernels'", path);
    /* A program's path starts at the file's folder, whatever --bin says. */
    const char *folder = wg_real_path(pool, wg_folder_of(pool, path));
    if (file.benchmark[0] != '/' && strchr(file.benchmark, '/') && folder)
        file.benchmark = wg_print(pool, "%s/%s", folder, file.benchmark);
    for (size_t i = first; i < kernels->count; ++i)
        kernels->at[i].entry.name = file.benchmark;
    return true;
}

/* A line of a source, which may be `// %RANGE% DEFINITION label low:high:step`. */
static bool read_range_line(wg_pool *pool, wg_kernel *kernel, const char *line, wg_status *status)
{
    int start = 0;
    if (sscanf(line, " // %%RANGE%%%n", &start) < 0 || start == 0)
        return true;
    wg_parameter p = {.is_macro = true};
    char *rest = wg_print(pool, "%s", line + start);
    for (size_t word = 0; word < 3 && rest; ++word) {
        rest = wg_trim(rest);
        const char *text = strsep(&rest, word < 2 ? " \t" : "");
        if (!wg_set_option(pool, &parameter_options[word], &p, text, status))
            return false;
    }
    return add_parameter(kernel, p, status);
}

static bool read_source(wg_pool *pool, wg_kernels *kernels, const char *path, wg_status *status)
{
    const char *text = wg_read_input_file(pool, path, SOURCE_MIB, &(size_t){0}, status);
    if (!text)
        return false;
    char *name = wg_as_utf8(pool, basename(path));
    *strrchr(name, '.') = '\0';
    wg_kernel kernel = {name, .recipe.source = wg_real_path(pool, path), .entry.file = path};
    kernel.entry.line = 1;
    /* Starting a variant costs more than measuring it with care. */
    kernel.entry.settings.arguments = wg_split(pool, "--precision=0.2% --max_time=20ms", " ");
    const wg_texts lines = wg_split(pool, text + strspn(text, "\xEF\xBB\xBF"), "\n");
    for (size_t i = 0; i < lines.count; ++i)
        if (!read_range_line(pool, &kernel, lines.at[i], status))
            return wg_locate_error(status, "%s:%zu", path, i + 1);
    if (kernel.count == 0)
        return wg_set_error(status, WG_BAD_INPUT, "%s has no line // %%RANGE%% ...", path);
    return add_kernel(pool, kernels, &kernel, status);
}

bool wg_read_ranges(wg_pool *pool, wg_kernels *kernels, wg_texts names, wg_status *status)
{
    const char *tree = wg_quote_for_glob(pool, wg_data_folder(pool));
    const char *shipped = wg_print(pool, "%s/configs/tuning/*.yaml", tree);
    if (names.count == 0 && (names = wg_files_matching(pool, shipped)).count == 0)
        wg_set_error(status, WG_BAD_INPUT, "there are no ranges in %s", shipped);
    for (size_t i = 0; i < names.count && status->code == WG_OK; ++i) {
        const char *path = wg_file_or_shipped(pool, names.at[i], "configs/tuning");
        const char *suffix = strrchr(path, '.');
        if (suffix && wg_has_text(WG_TEXTS(".cu", ".hip", ".cpp", ".cc", ".cxx", ".c"), suffix))
            read_source(pool, kernels, path, status);
        else
            read_file(pool, kernels, path, status);
    }
    return status->code == WG_OK;
}
