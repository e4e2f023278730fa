#include "base/places.h"

#include <libgen.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/child.h"

static const char *parent_of(wg_pool *pool, const char *path)
{
    return dirname(wg_print(pool, "%s", path));
}

const char *wg_program_folder(wg_pool *pool)
{
    return parent_of(pool, wg_own_path(pool));
}

const char *wg_data_folder(wg_pool *pool)
{
    /* Programs are in PREFIX/bin, or in TREE/build/<backend>/bin. */
    const char *prefix = parent_of(pool, wg_program_folder(pool));
    const char *installed = wg_print(pool, "%s/share/warpgauge", prefix);
    return access(installed, F_OK) == 0 ? installed : parent_of(pool, parent_of(pool, prefix));
}

const char *wg_file_or_shipped(wg_pool *pool, const char *name, const char *folder)
{
    /* A folder that happens to be called "nightly" must not hide that suite. */
    struct stat info;
    const bool is_file = stat(name, &info) == 0 && !S_ISDIR(info.st_mode);
    const char *shipped = wg_print(pool, "%s/%s/%s.yaml", wg_data_folder(pool), folder, name);
    return !is_file && access(shipped, F_OK) == 0 ? shipped : name;
}
