#include "bisecting/built_suite.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/quoting.h"

/* Patterns, from the tree's root. The first that has a program counts. */
#define USUAL_PLACES WG_TEXTS(".", "bin", "build", "build/bin", "build/*/bin", "build/*")

/* What follows `folder` in `path`, or NULL if the path lies elsewhere. */
static const char *within(const char *folder, const char *path)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length])
               ? path + length
               : NULL;
}

/* A link may lead to a program outside the tree, which no commit changes. */
static wg_texts programs_at(wg_pool *pool, const wg_work_tree *tree, const char *pattern)
{
    wg_texts programs = {0};
    const wg_texts found = wg_files_matching(
        pool, wg_print(pool, "%s/%s", wg_quote_for_glob(pool, tree->folder), pattern));
    for (size_t i = 0; i < found.count; ++i) {
        const char *path = wg_real_path(pool, found.at[i]);
        if (path && within(tree->folder, path) && wg_is_program(path))
            wg_add_text(pool, &programs, "%s", found.at[i]);
    }
    return programs;
}

static wg_texts programs_named(wg_pool *pool, const wg_work_tree *tree, const char *bin,
                               const char *pattern)
{
    const char *own = bin ? wg_quote_for_glob(pool, bin) : "";
    const wg_texts places = bin ? WG_TEXTS(own, wg_print(pool, "%s/bin", own)) : USUAL_PLACES;
    wg_texts programs = {0};
    for (size_t i = 0; i < places.count && programs.count == 0; ++i)
        programs = programs_at(pool, tree, wg_print(pool, "%s/%s", places.at[i], pattern));
    return programs;
}

/* The suite's folder may be missing from an older commit, so no path may lead through it. */
static const char *path_from(wg_pool *pool, const char *folder, const char *name)
{
    for (;; name = strchr(name, '/') + 1) {
        if (strncmp(name, "../", strlen("../")) == 0)
            folder = wg_folder_of(pool, folder);
        else if (strncmp(name, "./", strlen("./")) != 0)
            return wg_print(pool, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
    }
}

/* A path leads from the suite's folder. In the user's checkout, it has its twin in the tree. */
static wg_texts programs_of(wg_pool *pool, const wg_work_tree *tree, const wg_suite_entry *entry,
                            const char *bin)
{
    const char *name = entry->name;
    if (!strchr(name, '/'))
        return programs_named(pool, tree, bin,
                              wg_quote_for_glob(pool, wg_program_file(pool, entry)));
    const char *home = wg_real_path(pool, wg_folder_of(pool, entry->file));
    const char *path = name[0] == '/' || !home ? name : path_from(pool, home, name);
    const char *folder = wg_real_path(pool, wg_folder_of(pool, path));
    const char *inside = within(tree->repository, path);
    if (!inside && folder)
        inside = within(tree->repository, wg_print(pool, "%s/%s", folder, basename(path)));
    const wg_texts twin =
        bin ? (wg_texts){0}
            : programs_at(pool, tree, wg_quote_for_glob(pool, inside ? inside : name));
    return twin.count > 0
               ? twin
               : programs_named(pool, tree, bin, wg_quote_for_glob(pool, basename(name)));
}

const wg_suite *wg_built_suite(wg_pool *pool, const wg_work_tree *tree, const wg_suite *suite,
                               const char *bin, wg_status *status)
{
    wg_suite *built = wg_take(pool, 1, sizeof *built);
    *built = suite ? *suite : (wg_suite){.path = "bench_*", .name = "bench_*"};
    built->entries = NULL;
    built->entry_count = 0;
    for (size_t i = 0; suite && i < suite->entry_count; ++i) {
        wg_suite_entry entry = suite->entries[i];
        const wg_texts programs = programs_of(pool, tree, &entry, bin);
        entry.name = programs.count > 0 ? programs.at[0] : NULL;
        if (entry.name)
            WG_PUSH(pool, built->entries, built->entry_count, entry);
    }
    const wg_texts all = suite ? (wg_texts){0} : programs_named(pool, tree, bin, "bench_*");
    for (size_t i = 0; i < all.count; ++i)
        if (!strchr(basename(all.at[i]), '.'))
            WG_PUSH(pool, built->entries, built->entry_count,
                    (wg_suite_entry){.name = all.at[i], .file = basename(all.at[i]), .line = 1});
    if (built->entry_count == 0)
        wg_set_error(status, WG_BAD_INPUT,
                     "the build made no program %s%.200s: --bin names their folder, and --suite "
                     "the suite",
                     suite ? "of " : "", built->path);
    return built->entry_count > 0 ? built : NULL;
}

void wg_remove_programs(const wg_work_tree *tree, const wg_suite *suite, const char *bin)
{
    WG_SCOPED wg_pool scratch = {0};
    const wg_suite *built = wg_built_suite(&scratch, tree, suite, bin, &(wg_status){0});
    /* Only the real path is known to lie in the tree. No build makes a Python file again. */
    for (size_t i = 0; built && i < built->entry_count; ++i) {
        const char *path = wg_real_path(&scratch, built->entries[i].name);
        if (path && !wg_is_python_file(path))
            unlink(path);
    }
}
