#include "plugins.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include <warpgauge/plugin.h>

#include "several.h"

typedef struct joining {
    wg_pool *pool;
    wg_benchmark **benchmarks; /* those of the subalgos too */
    size_t count;
    wg_texts names; /* of the rows so far */
    wg_status *status;
} joining;

/* dlopen would wait for a pipe, and crash on a file that is cut short. */
static bool check_file(const char *path, wg_status *status)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return wg_set_error(status, WG_BAD_INPUT, "%s", strerror(errno));
    if (!S_ISREG(info.st_mode))
        return wg_set_error(status, WG_BAD_INPUT, "it is not a regular file");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return wg_set_error(status, WG_BAD_INPUT, "%s", strerror(errno));
    Elf64_Ehdr header;
    const bool is_elf =
        fread(&header, sizeof header, 1, file) == 1 && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    fclose(file);
    if (!is_elf || header.e_type != ET_DYN || header.e_ident[EI_CLASS] != ELFCLASS64)
        return wg_set_error(status, WG_BAD_INPUT, "it is no 64-bit shared object");
    const uint64_t end = header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
    return end <= (uint64_t)info.st_size ||
           wg_set_error(status, WG_BAD_INPUT, "the file is cut short");
}

/* A minor release may add fields to the structs of arguments, even where that adds no bytes. */
static bool has_our_interface(const char *version)
{
    const size_t up_to_patch = (size_t)(strrchr(WG_VERSION, '.') - &WG_VERSION[0]) + 1;
    return strncmp(version, WG_VERSION, up_to_patch) == 0;
}

static const wg_plugin *load(wg_pool *pool, const char *path, wg_status *status)
{
    if (!check_file(path, status))
        return NULL;
    /* Without a slash, dlopen would search the system's folders. */
    void *library = dlopen(strchr(path, '/') ? path : wg_print(pool, "./%s", path), RTLD_NOW);
    if (!library) {
        wg_set_error(status, WG_BAD_INPUT,
                     "cannot load it (%s): is it built for warpgauge " WG_VERSION
                     " and " WG_RUNTIME_NAME ", and linked with all that it needs?",
                     dlerror());
        return NULL;
    }
    const wg_plugin *(*describe)(void) = NULL;
    *(void **)&describe = dlsym(library, "wg_describe_plugin");
    const wg_plugin *plugin = describe ? describe() : NULL;
    if (!plugin)
        wg_set_error(status, WG_BAD_INPUT, "it is no warpgauge plug-in: it has no WG_PLUGIN");
    else if (!has_our_interface(plugin->version))
        wg_set_error(status, WG_BAD_INPUT,
                     "it has the interface of warpgauge %.40s, and this is " WG_VERSION
                     ": build it again",
                     plugin->version);
    else if (strcmp(plugin->runtime, WG_RUNTIME_NAME) != 0)
        wg_set_error(status, WG_BAD_INPUT,
                     "it is for another back end: it uses %.40s, and this program " WG_RUNTIME_NAME,
                     plugin->runtime);
    return status->code == WG_OK ? plugin : NULL;
}

static void note_names(joining *j, const wg_impl *table)
{
    for (const wg_impl *row = table; row->name; ++row)
        WG_PUSH(j->pool, j->names.at, j->names.count, row->name);
}

/* A row with the name of another would hide behind it, or share its history. */
static bool check_row(const wg_impl *row, wg_texts taken, wg_status *status)
{
    if (!wg_check_word("implementation", row->name, status))
        return false;
    if (wg_has_word(taken, row->name))
        return wg_set_error(status, WG_BAD_INPUT, "the name %s is taken: give its rows another",
                            row->name);
    return row->launch ||
           wg_set_error(status, WG_BAD_INPUT, "its row %s has no `launch`", row->name);
}

/* They come last, so that `speedup` still refers to the vendor. */
static bool add_rows(joining *j, const wg_plugin_table *table, wg_benchmark *benchmark,
                     wg_texts taken)
{
    if (table->args_bytes != benchmark->args_bytes)
        return wg_set_error(j->status, WG_BAD_INPUT,
                            "its %s has %zu bytes, and this program's %zu: build it again",
                            table->args_name, table->args_bytes, benchmark->args_bytes);
    const wg_impl *added = table->rows ? table->rows() : NULL;
    if (!added || !added->name)
        return wg_set_error(j->status, WG_BAD_INPUT, "its table for %s has no rows",
                            table->args_name);
    wg_impl *rows = NULL;
    size_t count = 0;
    for (const wg_impl *row = benchmark->rows; row && row->name; ++row)
        WG_PUSH(j->pool, rows, count, *row);
    for (const wg_impl *row = added; row->name; ++row) {
        if (!check_row(row, taken, j->status))
            return false;
        WG_PUSH(j->pool, rows, count, *row);
    }
    WG_PUSH(j->pool, rows, count, (wg_impl){0});
    benchmark->rows = rows;
    note_names(j, added);
    return true;
}

static bool refuse_as_stranger(const joining *j, const wg_plugin *plugin)
{
    wg_texts offered = {0};
    wg_texts wanted = {0};
    for (size_t i = 0; i < plugin->table_count; ++i)
        wg_add_text(j->pool, &offered, "%.80s", plugin->tables[i].args_name);
    for (size_t i = 0; i < j->count; ++i)
        if (j->benchmarks[i]->args_name && !wg_has_text(wanted, j->benchmarks[i]->args_name))
            wg_add_text(j->pool, &wanted, "%s", j->benchmarks[i]->args_name);
    return wg_set_error(j->status, WG_BAD_INPUT,
                        "it is for another benchmark: its rows take %s, and this program%s%s",
                        wg_join(j->pool, offered, " or "),
                        wanted.count ? "'s take " : " declares no `args_name`",
                        wg_join(j->pool, wanted, " or "));
}

static bool join(joining *j, const wg_plugin *plugin)
{
    const wg_texts taken = wg_concat(j->pool, j->names, (wg_texts){0});
    for (size_t table = 0; table < plugin->table_count; ++table) {
        for (size_t i = 0; i < j->count; ++i) {
            const char *args_name = j->benchmarks[i]->args_name;
            if (args_name && strcmp(args_name, plugin->tables[table].args_name) == 0 &&
                !add_rows(j, &plugin->tables[table], j->benchmarks[i], taken))
                return false;
        }
    }
    return j->names.count > taken.count || refuse_as_stranger(j, plugin);
}

static void copy_declaration(joining *j, wg_declaration *declared)
{
    const size_t count = declared->is_list ? declared->count : declared->benchmarks != NULL;
    size_t subalgo_count = 0;
    while (declared->subalgos && declared->subalgos[subalgo_count].name)
        ++subalgo_count;
    wg_benchmark *benchmarks = wg_take(j->pool, count + 1, sizeof *benchmarks);
    wg_subalgo *subalgos = wg_take(j->pool, subalgo_count + 1, sizeof *subalgos);
    j->benchmarks = wg_take(j->pool, count + subalgo_count, sizeof(wg_benchmark *));
    for (size_t i = 0; i < count; ++i) {
        benchmarks[i] = declared->benchmarks[i];
        j->benchmarks[j->count++] = &benchmarks[i];
    }
    for (size_t i = 0; i < subalgo_count; ++i) {
        subalgos[i] = declared->subalgos[i];
        j->benchmarks[j->count++] = &subalgos[i].benchmark;
    }
    declared->benchmarks = benchmarks;
    declared->subalgos = declared->subalgos ? subalgos : NULL;
}

bool wg_add_plugins(wg_pool *pool, wg_texts paths, wg_impl_table floors, wg_declaration *declared,
                    wg_status *status)
{
    if (paths.count == 0)
        return true;
    joining j = {.pool = pool, .status = status};
    copy_declaration(&j, declared);
    wg_add_text(pool, &j.names, WG_ALL_IMPLS);
    note_names(&j, floors());
    for (size_t i = 0; i < j.count; ++i)
        for (size_t table = 0; wg_table_at(j.benchmarks[i], table); ++table)
            note_names(&j, wg_table_at(j.benchmarks[i], table));

    const wg_plugin **loaded = wg_take(pool, paths.count, sizeof(wg_plugin *));
    for (size_t i = 0; i < paths.count; ++i) {
        loaded[i] = load(pool, paths.at[i], status);
        /* A file that is given twice counts once. */
        size_t first = 0;
        while (loaded[first] != loaded[i])
            ++first;
        if (!loaded[i] || (first == i && !join(&j, loaded[i])))
            return wg_locate_error(status, "--plugin %.300s", paths.at[i]);
    }
    return true;
}
