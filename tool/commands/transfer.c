/* Result files into the history, and out of it. */
#include <inttypes.h>
#include <sys/stat.h>

#include "commands/command.h"
#include "commands/outputs.h"
#include "commands/stored_run.h"
#include "history/store.h"
#include "results/document.h"
#include "views/text.h"

typedef struct arrival {
    wg_results results;
    char date[WG_DATE_BYTES];
} arrival;

/* Into the document itself, so that an export has them too. */
static void add_given_facts(json_t *document, const wg_settings *settings)
{
    json_t *facts = json_pack("{ss* ss* ss*}", "revision", settings->revision, "date",
                              settings->date, "device_name", settings->device_name);
    json_t *context = json_object_get(document, "context");
    if (context)
        json_object_update(context, facts);
    else if (json_object_size(facts) > 0)
        json_object_set(document, "context", facts);
    json_decref(facts);
}

static bool receive(arrival *a, const char *path, const wg_settings *settings, wg_status *status)
{
    wg_free_results(&a->results);
    json_t *document = wg_read_document(path, status);
    if (!document)
        return false;
    add_given_facts(document, settings);
    struct stat file = {0};
    stat(path, &file);
    return (wg_parse_results(&a->results, document, status) &&
            wg_date_of(&a->results, file.st_mtime, a->date, status)) ||
           wg_locate_error(status, "%s", path);
}

static void import_files(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    (void)pool;
    const wg_texts *paths = &settings->operands;
    arrival a = {0};
    wg_database db = {0};
    /* All are read before any is stored, so that a bad one changes nothing. The first comes last,
     * and is kept: a single file can then be a pipe. */
    bool ok = true;
    for (size_t i = 1; ok && i <= paths->count; ++i)
        ok = receive(&a, paths->at[i % paths->count], settings, status);
    ok = ok && wg_open_database(&db, settings->database, WG_TO_CREATE, status);
    for (size_t i = 0; ok && i < paths->count; ++i) {
        if (i > 0 && !receive(&a, paths->at[i], settings, status))
            break;
        const wg_stored stored = wg_store_run(&db, &a.results, a.date, false);
        ok = stored.id != 0;
        if (ok) {
            wg_write_text(stdout, paths->at[i], WG_FOR_TERMINAL);
            printf(": %s as run %" PRId64 "\n", stored.is_new ? "stored" : "already stored",
                   stored.id);
            fflush(stdout);
        }
    }
    wg_free_results(&a.results);
    wg_close_database(&db);
}

const wg_command wg_import_command = {
    .name = "import",
    .operands = "--db FILE RESULTS.json...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Store result files of warpgauge, Google Benchmark or nvbench",
    .options = WG_OPTIONS(WG_SET_DB, WG_SET_REVISION, WG_SET_DATE, WG_SET_DEVICE_NAME),
    .run = import_files};

static void export_run(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    (void)pool;
    wg_stored_run run;
    if (wg_open_stored_run(&run, settings, WG_TO_READ, status) &&
        wg_check_outputs(settings, status))
        wg_save_json(run.results.document, settings->out, status);
    wg_close_stored_run(&run);
}

const wg_command wg_export_command = {.name = "export",
                                      .operands = "--db FILE [RUN]",
                                      .max_operands = 1,
                                      .summary =
                                          "Write a stored run as JSON; by default the latest",
                                      .options = WG_OPTIONS(WG_SET_DB, WG_SET_OUT),
                                      .run = export_run};
