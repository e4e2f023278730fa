#include "suite/stored_suite.h"

#include <string.h>

#include "base/files.h"
#include "base/git.h"
#include "results/repeat.h"
#include "suite/suite.h"

/* The suite is named by its key `name`, or else by its file. */
static bool is_suite_named(const char *path, const char *name)
{
    WG_SCOPED wg_pool scratch = {0};
    const wg_suite *suite = wg_read_suite(&scratch, path, &(wg_status){0});
    return suite && strcmp(suite->name, name) == 0;
}

const char *wg_find_suite(wg_pool *pool, const char *checkout, const char *name)
{
    wg_texts paths = wg_files_matching(pool, "*.y*ml");
    const wg_texts tracked = wg_ask_git(
        pool, checkout, WG_TEXTS("-c", "core.quotePath=false", "ls-files", "*.yaml", "*.yml"),
        &(wg_status){0});
    for (size_t i = 0; i < tracked.count; ++i)
        wg_add_text(pool, &paths, "%s/%s", checkout, tracked.at[i]);
    wg_add_text(pool, &paths, "%s/configs/%s.yaml", wg_data_folder(pool), name);
    for (size_t i = 0; i < paths.count; ++i)
        if (is_suite_named(paths.at[i], name))
            return paths.at[i];
    return NULL;
}

static const char *before(wg_pool *pool, const char *text, wg_texts ends)
{
    char *start = wg_print(pool, "%s", text);
    for (size_t i = 0; i < ends.count; ++i) {
        char *end = strstr(start, ends.at[i]);
        if (end)
            *end = '\0';
    }
    return start;
}

const char *wg_suite_name_of_run(wg_pool *pool, const wg_results *run)
{
    const wg_texts ends =
        WG_TEXTS(", shard ", " --P0", " --plugin ", " -R ", " -a ", " --baseline-impl ");
    return run->origin ? before(pool, run->scope, ends) : NULL;
}

/* The -a and --baseline-impl of a run's scope, which follow its -R. */
static wg_suite_settings settings_of_scope(wg_pool *pool, const char *scope)
{
    wg_suite_settings settings = {0};
    char *text = wg_print(pool, "%s", scope);
    char *impl = strstr(text, " --baseline-impl ");
    if (impl) {
        settings.baseline_impl = impl + strlen(" --baseline-impl ");
        *impl = '\0';
    }
    for (const char *at = strstr(text, " -a "); at;) {
        const char *axis = at + strlen(" -a ");
        at = strstr(axis, " -a ");
        wg_add_text(pool, &settings.axes, "%.*s", (int)(at ? (size_t)(at - axis) : strlen(axis)),
                    axis);
    }
    return settings;
}

wg_suite_settings wg_settings_of_run(wg_pool *pool, const wg_results *run, const wg_result *row,
                                     bool has_suite)
{
    const char *scope = run->origin ? before(pool, run->scope, WG_TEXTS(", shard ")) : "";
    wg_suite_settings settings = has_suite
                                     ? settings_of_scope(pool, scope)
                                     : (wg_suite_settings){.axes = wg_axes_of_key(pool, row->key)};
    const char *seed = wg_fact_of(&run->context, "seed");
    settings.seed = (wg_optional){seed != NULL, seed ? strtoull(seed, NULL, 10) : 0};
    settings.threshold = row->threshold;
    settings.arguments = wg_options_of_mode(pool, &run->context);
    return settings;
}
