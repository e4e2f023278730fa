#include "running/slurm.h"

#include <inttypes.h>
#include <libgen.h>
#include <string.h>

#include "base/embedded.h"
#include "output_file.h"

static bool write_script(const char *path, wg_status *status)
{
    wg_output_file script;
    if (!wg_open_output_file(&script, path, status))
        return false;
    fputs(wg_shard_sh, script.file);
    return wg_close_output_file(&script, true, status);
}

static const char *unfinished_shards(const wg_round *round)
{
    const char *list = "";
    for (uint32_t shard = 0; shard < round->shard_count; ++shard)
        if (wg_tally_shard(round, shard).rows_left > 0)
            list = wg_print(round->pool, "%s%s%" PRIu32, list, list[0] ? "," : "", shard);
    return list;
}

/* A task needs a GPU, unless the build is the emulator's or the user asks for one in their way. */
static bool needs_gpu_option(const wg_round *round, const wg_texts *options)
{
    static const char *const prefixes[] = {"--gres=", "--gpus", "-G"};
    for (size_t i = 0; i < options->count; ++i)
        for (size_t j = 0; j < WG_LENGTH(prefixes); ++j)
            if (strncmp(options->at[i], prefixes[j], strlen(prefixes[j])) == 0)
                return false;
    json_t *lines = wg_hold(round->pool, json_array());
    json_t *command = json_pack("[Os]", json_array_get(round->tasks[0].command, 0), "--version");
    wg_run_child(round->pool, wg_hold(round->pool, command), lines, &(wg_status){0});
    return !strstr(wg_json_text(round->pool, lines, 0), "host back end");
}

bool wg_submit_array(wg_job_array *array, const wg_round *round, const wg_texts *options,
                     wg_status *status)
{
    wg_pool *pool = round->pool;
    *array = (wg_job_array){0};
    const char *script = wg_print(pool, "%s.sh", round->stem);
    const char *name = basename(wg_print(pool, "%s", round->stem));
    const char *folder = dirname(wg_print(pool, "%s", round->stem));
    if (strpbrk(folder, "%\\") || !wg_hold(pool, json_string(folder)))
        return wg_set_error(status, WG_BAD_INPUT,
                            "Slurm takes %% and \\ in %s for patterns: choose a plainer --work",
                            folder);
    /* The user's options may replace those before them, but not those after. */
    json_t *command =
        wg_hold(pool, json_pack("[sss]", "sbatch", "--job-name=warpgauge", "--ntasks=1"));
    if (needs_gpu_option(round, options))
        json_array_append_new(command, json_string("--gres=gpu:1"));
    for (size_t i = 0; i < options->count; ++i)
        json_array_append_new(command, json_string(options->at[i]));
    json_array_extend(
        command, wg_hold(pool, json_pack("[s s s+ s+ s++ s o s]", "--wait", "--parsable",
                                         "--array=", unfinished_shards(round), "--chdir=", folder,
                                         "--output=", name, ".%a.log", script,
                                         wg_lenient_string(wg_own_path(pool)), round->stem)));
    return write_script(script, status) && wg_start_child(&array->sbatch, command, status);
}

bool wg_is_array_running(wg_job_array *array, const wg_round *round, double seconds)
{
    /* --parsable prints the id, and after a semicolon the cluster if there are several. */
    const char *line = wg_next_line(&array->sbatch, seconds);
    const int digits = line ? (int)strspn(line, "0123456789") : 0;
    if (!array->id && digits > 0 && (line[digits] == '\0' || line[digits] == ';')) {
        array->id = wg_print(round->pool, "%.*s", digits, line);
        array->cluster =
            line[digits] ? wg_print(round->pool, "--clusters=%s", line + digits + 1) : NULL;
        fprintf(stderr, "Submitted Slurm job %s.\n", array->id);
    }
    return line || array->sbatch.is_late;
}

bool wg_end_array(wg_job_array *array, const wg_round *round, bool cancels, wg_status *status)
{
    if (cancels && array->id)
        wg_run_child(
            round->pool,
            wg_hold(round->pool, json_pack("[s s* s]", "scancel", array->cluster, array->id)), NULL,
            status);
    const bool has_ended = !array->sbatch.is_late;
    const wg_ending ending = wg_end_child(round->pool, &array->sbatch);
    return array->id || !has_ended || cancels ||
           wg_set_error(status, WG_ENVIRONMENT, "Slurm did not take the job: %s", ending.complaint);
}
