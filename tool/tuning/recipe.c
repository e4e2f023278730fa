/* The key covers the command, each file that it names, such as the compiler, and the headers. The
 * compiler lists base's headers. Variants may have others, so every #include is followed as well,
 * whatever #if it stands under. */
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <wordexp.h>

#include "base/files.h"
#include "bench_utils/base/fingerprint.h"
#include "bench_utils/base/input_file.h"
#include "bench_utils/base/values.h"
#include "tuning/space.h"

enum { LIMIT_MIB = 4096 };

/* What a build uses, though its command may not name it. */
static const char IMPLIED[] = "c++ Makefile libwarpgauge.a $NVCC_PREPEND_FLAGS $NVCC_APPEND_FLAGS "
                              "$HIPCC_COMPILE_FLAGS_APPEND $CPATH";

typedef struct digest {
    wg_pool *pool;
    wg_texts folders; /* in which a name is looked for */
    wg_texts files;   /* absolute, without repeats */
    size_t files_read;
    uint64_t key;
} digest;

/* As the shell expands them, where the text is one simple command. */
static wg_texts words_of(wg_pool *pool, const char *text, int flags)
{
    wordexp_t expansion;
    if (wordexp(text, &expansion, flags) != 0)
        return wg_split(pool, text, " \t\n\"';&|()");
    wg_texts words = {0};
    for (size_t i = 0; i < expansion.we_wordc; ++i)
        wg_add_text(pool, &words, "%s", expansion.we_wordv[i]);
    wordfree(&expansion);
    return words;
}

static void add_file(digest *d, wg_texts folders, const char *name)
{
    for (size_t i = 0; i < folders.count; ++i) {
        WG_SCOPED wg_pool scratch = {0};
        const char *path = wg_print(&scratch, "%s/%s", name[0] == '/' ? "" : folders.at[i], name);
        struct stat info;
        if (stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
            (path = wg_real_path(&scratch, path)) && !wg_has_text(d->files, path))
            wg_add_text(d->pool, &d->files, "%s", path);
    }
}

/* Adds the new files to the key, and what they include. */
static uint64_t read_files(digest *d)
{
    while (d->files_read < d->files.count) {
        WG_SCOPED wg_pool scratch = {0};
        const char *path = d->files.at[d->files_read++];
        size_t length = 0;
        const char *text = wg_read_input_file(&scratch, path, LIMIT_MIB, &length, &(wg_status){0});
        d->key = wg_extend_fingerprint(d->key, text, text ? length : 0);
        const wg_texts folders =
            wg_concat(&scratch, WG_TEXTS(wg_folder_of(&scratch, path)), d->folders);
        char name[256];
        for (const char *at = text; at && (at = strstr(at, "include")); ++at)
            if (sscanf(at, "include %*1[\"<]%255[^\">\n]", name) == 1)
                add_file(d, folders, name);
    }
    return d->key;
}

uint64_t wg_digest_file(wg_pool *pool, uint64_t key, const char *path)
{
    digest d = {pool, .key = key};
    add_file(&d, WG_TEXTS("."), path);
    return read_files(&d);
}

static void add_command(digest *d, const char *command)
{
    const wg_texts words =
        wg_concat(d->pool, words_of(d->pool, command, 0), words_of(d->pool, IMPLIED, WRDE_NOCMD));
    d->key = wg_fingerprint(wg_print(d->pool, "%s %s", command, wg_join(d->pool, words, " ")));
    /* A folder is a word of its own, or follows a flag such as -I or -L at once. */
    for (const char **word = words.at; word < words.at + words.count; ++word) {
        const char *path = *word + (word[0][0] == '-' && word[0][1] ? 2 : 0);
        if (wg_is_folder(path))
            wg_add_text(d->pool, &d->folders, "%s", path);
    }
    const char *path = getenv("PATH");
    const char *places = wg_print(d->pool, ".:%s", path ? path : "");
    const wg_texts folders = wg_concat(d->pool, d->folders, wg_split(d->pool, places, ":"));
    for (size_t i = 0; i < words.count; ++i)
        if (i == 0 || !strchr(words.at[i - 1], '>')) /* a log is no input */
            add_file(d, folders, words.at[i]);
}

/* make writes the same file for a build in the source tree. */
static const char *ask_pkg_config(wg_pool *pool, const char *what, wg_status *status)
{
    const char *prefix = wg_folder_of(pool, wg_folder_of(pool, wg_own_path(pool)));
    const char *ask = "PKG_CONFIG_PATH=$0/lib/pkgconfig pkg-config $1 warpgauge";
    wg_texts lines = {0};
    if (wg_run_child(pool, WG_TEXTS("sh", "-c", ask, prefix, what), &lines, status).status != 0)
        wg_set_error(status, WG_ENVIRONMENT, "pkg-config is missing, or finds no warpgauge.pc");
    return wg_join(pool, lines, " ");
}

/* A command that does not name its output is only the start of the compiler's line. */
static const char *whole_command(wg_pool *pool, const char *given, const char *source,
                                 wg_status *status)
{
    if (given && strstr(given, "TUNE_OUTPUT"))
        return given;
    const bool has_source = given && wg_has_text(wg_split(pool, given, " /'\""), basename(source));
    return wg_print(pool, "%s%s $TUNE_FLAGS %s %s -o \"$TUNE_OUTPUT\"",
                    given ? given : ask_pkg_config(pool, "--variable=kernel_compiler", status),
                    given ? "" : " -O2", has_source ? "" : "\"$TUNE_SOURCE\"",
                    ask_pkg_config(pool, "--cflags --libs", status));
}

bool wg_build_base(wg_pool *pool, wg_kernel *kernel, const char *command, wg_status *status)
{
    wg_recipe *recipe = &kernel->recipe;
    digest d = {.pool = pool};
    recipe->command = whole_command(pool, command, recipe->source, status);
    if (status->code != WG_OK)
        return false;
    add_command(&d, recipe->command);
    add_file(&d, WG_TEXTS(""), recipe->source);
    wg_set_build_key(pool, recipe, kernel->work, read_files(&d));

    const char *list = wg_compile(pool, recipe, WG_SOURCE_BASE " -M", INFINITY, status).program;
    char *rule = list ? wg_read_input_file(pool, list, LIMIT_MIB, &(size_t){0}, status) : NULL;
    const wg_texts headers = words_of(pool, rule ? wg_respell(rule, '\n', ' ') : "", WRDE_NOCMD);
    for (size_t i = 0; i < headers.count; ++i)
        add_file(&d, WG_TEXTS("."), headers.at[i]);
    wg_set_build_key(pool, recipe, kernel->work, read_files(&d));

    const wg_build base = wg_compile(pool, recipe, WG_SOURCE_BASE, INFINITY, status);
    kernel->entry.name = base.program;
    return base.program || wg_set_error(status, WG_BAD_INPUT, "the base of %s does not build: %s",
                                        kernel->entry.file, base.error ? base.error : "");
}
