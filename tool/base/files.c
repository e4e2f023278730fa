#include "base/files.h"

#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench_utils/base/output_file.h"

const char *wg_real_path(wg_pool *pool, const char *path)
{
    return wg_own(pool, realpath(path, NULL), free);
}

const char *wg_folder_of(wg_pool *pool, const char *path)
{
    return dirname(wg_print(pool, "%s", path));
}

bool wg_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool wg_is_python_file(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && strcmp(suffix, ".py") == 0;
}

bool wg_is_program(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           access(path, wg_is_python_file(path) ? R_OK : X_OK) == 0;
}

wg_texts wg_files_matching(wg_pool *pool, const char *pattern)
{
    wg_texts paths = {0};
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; ++i)
        wg_add_text(pool, &paths, "%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void wg_remove_folder(const char *path)
{
    enum { MAX_OPEN_FOLDERS = 32 };
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

const char *wg_own_path(wg_pool *pool)
{
    const char *path = wg_real_path(pool, "/proc/self/exe");
    return path ? path : "./warpgauge";
}

const char *wg_data_folder(wg_pool *pool)
{
    /* Programs are in PREFIX/bin, or in TREE/build/<backend>/bin. */
    const char *prefix = wg_folder_of(pool, wg_folder_of(pool, wg_own_path(pool)));
    const char *installed = wg_print(pool, "%s/share/warpgauge", prefix);
    return access(installed, F_OK) == 0 ? installed
                                        : wg_folder_of(pool, wg_folder_of(pool, prefix));
}

const char *wg_file_or_shipped(wg_pool *pool, const char *name, const char *folder)
{
    /* A folder that happens to be called "nightly" must not hide that suite. */
    struct stat info;
    const bool is_file = stat(name, &info) == 0 && !S_ISDIR(info.st_mode);
    const char *shipped = wg_print(pool, "%s/%s/%s.yaml", wg_data_folder(pool), folder, name);
    return !is_file && access(shipped, F_OK) == 0 ? shipped : name;
}

bool wg_save_text(const char *path, const char *text, wg_status *status)
{
    wg_output_file output = {.file = stdout};
    if (path && !wg_open_output_file(&output, path, status))
        return false;
    fputs(text, output.file);
    return !path || wg_close_output_file(&output, true, status);
}

bool wg_check_output(const char *path, const char *history, wg_status *status)
{
    struct stat file;
    struct stat database;
    const bool exists = path && stat(path, &file) == 0;
    if (exists && history && stat(history, &database) == 0 && file.st_dev == database.st_dev &&
        file.st_ino == database.st_ino)
        return wg_set_error(status, WG_BAD_INPUT, "%s is the history: write to another file", path);
    /* Opening and closing a pipe would tell its reader that the output has ended. */
    const bool is_pipe = exists && S_ISFIFO(file.st_mode);
    wg_output_file trial;
    if (path && !is_pipe && wg_open_output_file(&trial, path, status))
        wg_close_output_file(&trial, false, status);
    return status->code == WG_OK;
}
