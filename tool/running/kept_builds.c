#include "running/kept_builds.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zlib.h>

#include "base/files.h"
#include "bench_utils/base/fingerprint.h"
#include "bench_utils/base/output_file.h"
#include "results/context.h"

/* Each build has one of these files, whose time says when it was last used. Nothing else in the
 * folder is ever removed. */
#define MAIN_MARK ".warpgauge-main"
#define BRANCH_MARK ".warpgauge-branch"

const char *wg_open_kept_builds(wg_pool *pool, const char *folder, wg_status *status)
{
    char *inside = wg_print(pool, "%s/", folder);
    wg_create_folders(inside);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        wg_cannot_write(status, folder);
        return NULL;
    }
    const char *path = access(inside, W_OK) == 0 ? wg_real_path(pool, inside) : NULL;
    if (!path)
        wg_cannot_write(status, folder);
    else if (!wg_is_utf8(path))
        wg_set_error(status, WG_BAD_INPUT, "the path %s is not UTF-8", path);
    return status->code == WG_OK ? path : NULL;
}

/* Its own, unless another of the programs has that too. */
static const char *name_of_copy(wg_pool *pool, const wg_selection *selection, const wg_job *job)
{
    const char *name = wg_program_name(job->command.at[0]);
    const wg_suite *suite = selection->suite;
    for (const wg_suite_entry *e = suite->entries; e < suite->entries + suite->entry_count; ++e)
        if (strchr(job->entry->name, '/') && strcmp(e->name, job->entry->name) != 0 &&
            strcmp(wg_program_name(e->name), wg_program_name(job->entry->name)) == 0)
            return wg_print(pool, "%016" PRIx64 "-%s", wg_fingerprint(job->entry->name), name);
    return name;
}

/* Their paths, and the names of their copies. */
static wg_texts list_programs(wg_pool *pool, const wg_selection *selection, wg_texts *names)
{
    wg_texts paths = {0};
    for (const wg_selected_case *c = selection->cases; c < selection->cases + selection->count;
         ++c) {
        if (c > selection->cases && c->job == c[-1].job)
            continue;
        const char *name = name_of_copy(pool, selection, c->job);
        if (!wg_has_text(*names, name)) {
            wg_add_text(pool, names, "%s", name);
            wg_add_text(pool, &paths, "%s", c->job->command.at[0]);
        }
    }
    return paths;
}

/* A revision alone does not name a build: it may have local changes, or other flags. */
static const char *name_of_build(wg_pool *pool, const char *revision, wg_texts paths)
{
    uLong checksum = 0;
    for (size_t i = 0; i < paths.count; ++i) {
        FILE *file = fopen(paths.at[i], "rbe");
        Bytef block[1 << 16];
        for (size_t count; file && (count = fread(block, 1, sizeof block, file));)
            checksum = crc32(checksum, block, (uInt)count);
        if (file)
            fclose(file);
    }
    char *name = wg_print(pool, "%.60s-%08lx", revision, checksum);
    for (char *at = name; *at; ++at)
        if (!isalnum((unsigned char)*at) && (at == name || !strchr(".-", *at)))
            *at = '_';
    return name;
}

/* Through a draft, so that a program that is there is whole. */
static bool copy_program(const char *from, const char *to, wg_status *status)
{
    wg_output_file copy;
    if (access(to, X_OK) == 0 || !wg_open_output_file(&copy, to, status))
        return status->code == WG_OK;
    const int source = open(from, O_RDONLY | O_CLOEXEC);
    struct stat info;
    ssize_t count = source < 0 || fstat(source, &info) != 0 ||
                            fchmod(fileno(copy.file), info.st_mode & 0777) != 0
                        ? -1
                        : 1;
    while (count > 0)
        count = sendfile(fileno(copy.file), source, NULL, 1 << 30);
    if (count < 0)
        wg_set_error(status, WG_ENVIRONMENT, "cannot copy %s to %s: %s", from, to, strerror(errno));
    if (source >= 0)
        close(source);
    return wg_close_output_file(&copy, count == 0, status);
}

typedef struct used_build {
    const char *path;
    struct timespec time;
} used_build;

static int latest_first(const void *a, const void *b)
{
    const struct timespec *left = &((const used_build *)a)->time;
    const struct timespec *right = &((const used_build *)b)->time;
    if (left->tv_sec != right->tv_sec)
        return left->tv_sec > right->tv_sec ? -1 : 1;
    return (left->tv_nsec < right->tv_nsec) - (left->tv_nsec > right->tv_nsec);
}

static void remove_unused(const char *folder, const char *mark)
{
    WG_SCOPED wg_pool scratch = {0};
    used_build *builds = NULL;
    size_t count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *path = wg_print(&scratch, "%s/%s", folder, entry->d_name);
        struct stat info;
        if (entry->d_name[0] != '.' && lstat(path, &info) == 0 && S_ISDIR(info.st_mode) &&
            stat(wg_print(&scratch, "%s/%s", path, mark), &info) == 0)
            WG_PUSH(&scratch, builds, count, (used_build){path, info.st_mtim});
    }
    if (listing)
        closedir(listing);
    if (count > 0)
        qsort(builds, count, sizeof *builds, latest_first);
    for (size_t i = WG_MAX_KEPT_BUILDS; i < count; ++i)
        wg_remove_folder(builds[i].path);
}

const char *wg_keep_build(wg_pool *pool, const char *folder, const wg_selection *selection,
                          const char *revision, bool is_main_line, wg_status *status)
{
    wg_texts names = {0};
    const wg_texts paths = list_programs(pool, selection, &names);
    const char *build = name_of_build(pool, revision, paths);
    const char *main_mark = wg_print(pool, "%s/%s/" MAIN_MARK, folder, build);
    const char *branch_mark = wg_print(pool, "%s/%s/" BRANCH_MARK, folder, build);
    is_main_line |= access(main_mark, F_OK) == 0;
    if (is_main_line)
        unlink(branch_mark);
    bool ok = wg_save_text(is_main_line ? main_mark : branch_mark, "", status);
    remove_unused(folder, is_main_line ? MAIN_MARK : BRANCH_MARK);
    for (size_t i = 0; ok && i < paths.count; ++i)
        ok = copy_program(paths.at[i], wg_print(pool, "%s/%s/%s", folder, build, names.at[i]),
                          status);
    return ok ? build : NULL;
}

/* The name comes from a history, and so from any file that was imported. */
static bool is_build_name(const char *build)
{
    return build[0] && build[0] != '.' && !strchr(build, '/');
}

const char *wg_find_kept_program(wg_pool *pool, const char *folder, const char *build,
                                 const wg_selection *selection, const wg_job *job)
{
    /* It would load today's plug-ins or Python modules, and so clear their regressions. */
    if (job->has_plugins || wg_is_python_file(job->command.at[0]))
        return NULL;
    const char *path =
        wg_print(pool, "%s/%s/%s", folder, build, name_of_copy(pool, selection, job));
    return is_build_name(build) && access(path, X_OK) == 0 ? path : NULL;
}

void wg_mark_build_used(const char *folder, const char *build)
{
    WG_SCOPED wg_pool scratch = {0};
    if (!is_build_name(build))
        return;
    utimensat(AT_FDCWD, wg_print(&scratch, "%s/%s/" MAIN_MARK, folder, build), NULL, 0);
    utimensat(AT_FDCWD, wg_print(&scratch, "%s/%s/" BRANCH_MARK, folder, build), NULL, 0);
}
