#include "results/folder.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>

#include "base/files.h"

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

bool wg_list_result_files(wg_pool *pool, const char *path, wg_texts *files, wg_status *status)
{
    if (!wg_is_folder(path)) {
        wg_add_text(pool, files, "%s", path);
        return true;
    }
    const size_t before = files->count;
    FTS *walk = fts_open((char *[]){wg_print(pool, "%s", path), NULL}, FTS_LOGICAL, by_name);
    if (!walk)
        return wg_set_error(status, WG_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            wg_set_error(status, WG_BAD_INPUT, "cannot read %s: %s", entry->fts_path,
                         strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
                 (fnmatch("*.json", entry->fts_name, FNM_CASEFOLD) == 0 ||
                  fnmatch("*.json.gz", entry->fts_name, FNM_CASEFOLD) == 0))
            wg_add_text(pool, files, "%s", entry->fts_path);
    }
    fts_close(walk);
    if (files->count == before)
        wg_set_error(status, WG_BAD_INPUT, "the folder %s has no .json file", path);
    return status->code == WG_OK;
}

/* Each file is a process of its own. `first_process` is above those of the files before it. */
static double add_file(wg_pool *pool, wg_results *all, const wg_results *file, const char *program,
                       double first_process)
{
    double next_process = first_process;
    for (size_t i = 0; i < file->count; ++i) {
        wg_result row = file->rows[i];
        if (wg_is_foreign_key(row.key)) {
            row.key = wg_key_in_program(pool, row.key, program);
            row.name = wg_print(pool, "%s: %s", program, row.name);
        }
        for (size_t j = 0; j < row.count; ++j) {
            const double process = row.observations[j].process += first_process;
            if (row.means)
                row.means[j].process = process;
            next_process = process < next_process ? next_process : process + 1;
        }
        wg_add_result(pool, all, &row);
    }
    return next_process;
}

bool wg_read_folder(wg_pool *pool, wg_results *results, const char *path, wg_chosen_metric *metric,
                    wg_status *status)
{
    wg_texts paths = {0};
    if (!wg_list_result_files(pool, path, &paths, status))
        return false;
    *results = (wg_results){.outcome = "complete"};
    double process = 0;
    for (size_t i = 0; i < paths.count; ++i) {
        wg_results file;
        if (!wg_read_results(pool, &file, paths.at[i], (wg_run_facts){0}, status) ||
            !wg_take_metric(pool, &file, metric, status))
            return false;
        if (i == 0)
            results->context = file.context;
        const wg_run_context *first = &results->context;
        if (strcmp(first->device, file.context.device) != 0 ||
            strcmp(first->timing_mode, file.context.timing_mode) != 0)
            return wg_set_error(status, WG_BAD_INPUT,
                                "%.200s is of %.100s (%.50s), but %.200s of %.100s (%.50s): keep "
                                "one device and timing mode to a folder",
                                paths.at[0], first->device, first->timing_mode, paths.at[i],
                                file.context.device, file.context.timing_mode);
        if (strcmp(file.outcome, "complete") != 0)
            results->outcome = file.outcome;
        const char *program = file.scope[0] ? file.scope : wg_as_utf8(pool, basename(paths.at[i]));
        process = add_file(pool, results, &file, program, process);
    }
    return true;
}
