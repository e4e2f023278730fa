/* Result files into the history. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "commands/command.h"
#include "history/store.h"
#include "results/document.h"
#include "views/text.h"

/* Parsing is most of an import's time. Only files past this much JSON are parsed twice. */
enum { MAX_HELD_BYTES = 1 << 30 };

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

static bool receive(wg_pool *pool, wg_run_record *record, const char *path,
                    const wg_settings *settings, wg_status *status)
{
    json_t *document = wg_read_document(path, status);
    if (!document)
        return false;
    add_given_facts(document, settings);
    struct stat file = {0};
    stat(path, &file);
    wg_results results;
    char date[WG_DATE_BYTES];
    const bool ok = wg_parse_results(&results, document, status) &&
                    wg_date_of(&results, file.st_mtime, date, status);
    if (ok)
        *record = wg_record_run(pool, &results, date);
    wg_free_results(&results);
    return ok || wg_locate_error(status, "%s", path);
}

/* Returns the records of the first `*held` files. */
static wg_run_record *receive_all(wg_pool *pool, const wg_settings *settings, size_t *held,
                                  wg_status *status)
{
    const wg_texts *paths = &settings->operands;
    wg_run_record *records = wg_take(pool, paths->count, sizeof *records);
    size_t bytes = 0;
    for (size_t i = 0; i < paths->count && status->code == WG_OK; ++i) {
        wg_pool scratch = {0};
        const bool is_held = bytes < MAX_HELD_BYTES;
        if (receive(is_held ? pool : &scratch, &records[i], paths->at[i], settings, status))
            bytes += strlen(records[i].json);
        *held += is_held;
        wg_free_pool(&scratch);
    }
    return records;
}

static void store(wg_database *db, const wg_run_record *record, const char *path)
{
    const wg_stored stored = wg_store_record(db, record, false);
    if (!stored.id)
        return;
    wg_write_text(stdout, path, WG_FOR_TERMINAL);
    printf(": %s as run %" PRId64 "\n", stored.is_new ? "stored" : "already stored", stored.id);
    fflush(stdout);
}

static void import_files(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    const wg_texts *paths = &settings->operands;
    /* All are read before any is stored, so that a bad one changes nothing. */
    size_t held = 0;
    wg_run_record *records = receive_all(pool, settings, &held, status);
    if (status->code != WG_OK)
        return;
    wg_database db;
    wg_open_database(&db, settings->database, WG_TO_CREATE, status);
    for (size_t i = 0; i < paths->count && status->code == WG_OK; ++i) {
        wg_pool scratch = {0};
        if (i < held || receive(&scratch, &records[i], paths->at[i], settings, status))
            store(&db, &records[i], paths->at[i]);
        wg_free_pool(&scratch);
    }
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
