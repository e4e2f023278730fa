#include "history/database.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench_utils/base/input_file.h"
#include "bench_utils/base/output_file.h"

/* The build makes a string of each .sql file. */
extern const char wg_schema_sql[], wg_pool_schema_sql[], wg_tuning_schema_sql[];

enum { APPLICATION_ID = 0x57476175 /* "WGau" */, PATIENCE_MS = 120000 };

/* Version 2 was version 1 with the tables of tuning. A file now gets those when it is tuned into.
 */
enum { SCHEMA_VERSION = 3 };

/* Checking every page of a larger file would make each write slower than the one before. */
enum { MOST_CHECKED_BYTES = 32 << 20 };

typedef struct wg_statement {
    const char *sql;
    sqlite3_stmt *prepared;
} wg_statement;

static bool is_well(const wg_database *db)
{
    return db->status->code == WG_OK;
}

static bool check(wg_database *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return is_well(db);
    const char *reason = sqlite3_errmsg(db->handle);
    /* The SQL is fixed, so an error in it means that tables are not as the version promises. */
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
        return wg_set_error(db->status, WG_BAD_INPUT, "%s is corrupt or no history: %s", db->path,
                            reason);
    if ((code == SQLITE_READONLY || code == SQLITE_CANTOPEN) &&
        !wg_check_folder_of(db->path, db->status))
        return false;
    const int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(db->handle) : 0;
    return wg_set_error(db->status, WG_ENVIRONMENT, "cannot use %s: %s%s%s", db->path, reason,
                        cause ? ": " : "", cause ? strerror(cause) : "");
}

static bool run_script(wg_database *db, const char *sql)
{
    return is_well(db) && check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(wg_database *db, const char *sql)
{
    for (size_t i = 0; i < db->statement_count; ++i) {
        if (db->statements[i].sql == sql) {
            sqlite3_reset(db->statements[i].prepared);
            return db->statements[i].prepared;
        }
    }
    sqlite3_stmt *prepared = NULL;
    if (check(db, sqlite3_prepare_v2(db->handle, sql, -1, &prepared, NULL)))
        WG_PUSH(db->pool, db->statements, db->statement_count, (wg_statement){sql, prepared});
    return prepared;
}

static int bind_bytes(sqlite3_stmt *statement, int place, const wg_bytes *bytes)
{
    return sqlite3_bind_blob64(statement, place, bytes->at, bytes->count, SQLITE_STATIC);
}

static wg_bytes copy_bytes(wg_pool *pool, sqlite3_stmt *statement, int column)
{
    const void *stored = sqlite3_column_blob(statement, column);
    const size_t count = (size_t)sqlite3_column_bytes(statement, column);
    uint8_t *copy = wg_take(pool, count + 1, 1);
    return (wg_bytes){count ? memcpy(copy, stored, count) : copy, count};
}

static wg_cursor bind_values(wg_database *db, const char *sql, const char *types, va_list values)
{
    sqlite3_stmt *statement = is_well(db) ? prepare(db, sql) : NULL;
    for (int i = 0; statement && types[i]; ++i) {
        if (types[i] == 's')
            check(db, sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
                                        SQLITE_STATIC));
        else if (types[i] == 'b')
            check(db, bind_bytes(statement, i + 1, va_arg(values, const wg_bytes *)));
        else if (types[i] == 'i')
            check(db, sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t)));
        else
            check(db, sqlite3_bind_double(statement, i + 1, va_arg(values, double)));
    }
    return (wg_cursor){db, statement};
}

wg_cursor wg_query(wg_database *db, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    const wg_cursor rows = bind_values(db, sql, types, values);
    va_end(values);
    return rows;
}

bool wg_fetch(wg_pool *pool, wg_cursor rows, const char *types, ...)
{
    const int code = is_well(rows.db) ? sqlite3_step(rows.statement) : SQLITE_DONE;
    if (!check(rows.db, code) || code != SQLITE_ROW)
        return false;
    va_list places;
    va_start(places, types);
    for (int i = 0; types[i]; ++i) {
        const bool is_null = sqlite3_column_type(rows.statement, i) == SQLITE_NULL;
        if (types[i] == 'i') {
            *va_arg(places, int64_t *) = sqlite3_column_int64(rows.statement, i);
        } else if (types[i] == 'f') {
            *va_arg(places, double *) = is_null ? NAN : sqlite3_column_double(rows.statement, i);
        } else if (types[i] == 'b') {
            *va_arg(places, wg_bytes *) = copy_bytes(pool, rows.statement, i);
        } else {
            const char *text = is_null ? "" : (const char *)sqlite3_column_text(rows.statement, i);
            *va_arg(places, const char **) = wg_as_utf8(pool, text);
        }
    }
    va_end(places);
    return true;
}

int64_t wg_execute(wg_database *db, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    const wg_cursor rows = bind_values(db, sql, types, values);
    va_end(values);
    int64_t first = 0;
    if (wg_fetch(NULL, rows, "i", &first))
        while (wg_fetch(NULL, rows, ""))
            ;
    return first;
}

void wg_begin(wg_database *db, bool will_write)
{
    run_script(db, will_write ? "BEGIN IMMEDIATE" : "BEGIN");
}

bool wg_commit(wg_database *db)
{
    for (size_t i = 0; i < db->statement_count; ++i)
        sqlite3_reset(db->statements[i].prepared);
    if (!run_script(db, "COMMIT"))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return is_well(db);
}

static void check_schema(wg_database *db, wg_access access)
{
    const int64_t application = wg_execute(db, "PRAGMA application_id", "");
    const int64_t version = wg_execute(db, "PRAGMA user_version", "");
    const bool is_empty = !wg_execute(db, "SELECT count(*) FROM sqlite_master", "") &&
                          application == 0 && version == 0;
    db->has_tuning =
        wg_execute(db, "SELECT count(*) FROM sqlite_master WHERE name = 'searches'", "");
    if (is_empty && access >= WG_TO_CREATE) {
        run_script(db, wg_schema_sql);
        run_script(db, wg_print(db->pool, "PRAGMA application_id = %d", APPLICATION_ID));
    } else if (is_empty) {
        wg_set_error(db->status, WG_BAD_INPUT, "%s holds no runs", db->path);
    } else if (application != APPLICATION_ID) {
        wg_set_error(db->status, WG_BAD_INPUT, "%s is another program's database", db->path);
    } else if (version > SCHEMA_VERSION) {
        wg_set_error(db->status, WG_BAD_INPUT,
                     "%s has schema %d, which is newer than this program's %d: update warpgauge",
                     db->path, (int)version, SCHEMA_VERSION);
    }
}

/* Writing into a damaged file could make it worse. */
static void check_pages(wg_database *db)
{
    const int64_t bytes =
        wg_execute(db, "PRAGMA page_count", "") * wg_execute(db, "PRAGMA page_size", "");
    /* Before version 3.33, SQLite takes no table here and checks them all. */
    const wg_cursor rows = wg_query(
        db, bytes <= MOST_CHECKED_BYTES ? "PRAGMA quick_check(1)" : "PRAGMA quick_check(runs)", "");
    for (const char *finding; wg_fetch(db->pool, rows, "s", &finding);)
        if (strcmp(finding, "ok") != 0)
            wg_set_error(db->status, WG_BAD_INPUT, "%s is corrupt: %s", db->path, finding);
}

int64_t wg_store_machine(wg_database *db, wg_machine machine)
{
    const char *uuid = machine.uuid ? machine.uuid : "";
    const char *host = machine.host ? machine.host : "";
    wg_execute(db, "INSERT OR IGNORE INTO machines (uuid, host) VALUES (?, ?)", "ss", uuid, host);
    return wg_execute(db, "SELECT id FROM machines WHERE uuid = ? AND host = ?", "ss", uuid, host);
}

/* Earlier versions left these facts in each run's JSON. Its context alone is quick to parse. */
static void recover_facts(wg_database *db)
{
    const wg_cursor rows = wg_query(
        db, "SELECT run, substr(json, instr(json, '\"context\":{') + 10, 1000000) FROM documents",
        "");
    for (;;) {
        WG_SCOPED wg_pool scratch = {0};
        int64_t id;
        wg_bytes text;
        if (!wg_fetch(&scratch, rows, "ib", &id, &text))
            break;
        const json_t *fields =
            wg_own_json(&scratch, json_loads((const char *)text.at, JSON_DISABLE_EOF_CHECK, NULL));
        const wg_run_context context = wg_parse_context(&scratch, fields);
        const bool is_amd = strncmp(context.architecture, "gfx", strlen("gfx")) == 0;
        wg_execute(
            db, "UPDATE runs SET machine = ?, timer = ?, device = coalesce(?, device) WHERE id = ?",
            "iisi", wg_store_machine(db, context.machine), (int64_t)context.timer,
            is_amd ? context.device : NULL, id);
    }
    wg_execute(
        db, "UPDATE pins SET device = coalesce((SELECT device FROM runs WHERE id = run), device)",
        "");
}

/* A reader must leave the file as it is. So it upgrades temporary copies of the small tables, which
 * hide the file's own. */
static void upgrade(wg_database *db, wg_access mode)
{
    if (wg_execute(db, "PRAGMA user_version", "") >= SCHEMA_VERSION)
        return;
    if (mode != WG_TO_READ) {
        run_script(db, wg_pool_schema_sql);
        run_script(db, wg_print(db->pool, "PRAGMA user_version = %d", SCHEMA_VERSION));
    } else {
        run_script(db, "CREATE TEMP TABLE runs AS SELECT * FROM main.runs;"
                       "CREATE UNIQUE INDEX temp.runs_by_id ON runs (id);"
                       "CREATE TEMP TABLE series AS SELECT * FROM main.series;"
                       "CREATE TEMP TABLE pins AS SELECT * FROM main.pins");
        static const char create[] = "CREATE TABLE";
        const char *script = wg_pool_schema_sql;
        for (const char *at; (at = strstr(script, create));)
            script = wg_print(db->pool, "%.*sCREATE TEMP TABLE%s", (int)(at - script), script,
                              at + strlen(create));
        run_script(db, script);
    }
    recover_facts(db);
}

static bool check_path(const char *path, wg_access mode, wg_status *status)
{
    if (!path)
        return wg_set_error(status, WG_BAD_INPUT, "name the history with --db FILE");
    if (mode < WG_TO_CREATE && access(path, R_OK) != 0)
        return wg_set_error(status, WG_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    char start[8];
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    /* Closing a file drops this process's locks on it, but it holds none between transactions. */
    FILE *file = exists && S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    if (file) {
        wg_check_unpacked(path, start, fread(start, 1, sizeof start, file), status);
        fclose(file);
    }
    if (status->code != WG_OK)
        return false;
    /* SQLite would take a file of one byte for an empty one. */
    return !exists || info.st_size != 1 ||
           wg_set_error(status, WG_BAD_INPUT, "%s is corrupt or no history: it has one byte", path);
}

static void close_database(void *database)
{
    const wg_database *db = database;
    for (size_t i = 0; i < db->statement_count; ++i)
        sqlite3_finalize(db->statements[i].prepared);
    sqlite3_close(db->handle);
}

wg_database *wg_open_database(wg_pool *pool, const char *path, wg_access mode, wg_status *status)
{
    if (!check_path(path, mode, status))
        return NULL;
    wg_database *db = wg_own(pool, wg_take(pool, 1, sizeof *db), close_database);
    *db = (wg_database){.path = path, .status = status, .pool = pool};
    /* To SQLite, ":memory:" and "file:..." are not files. */
    char *plain_path = wg_print(pool, "%s%s", path[0] == '/' ? "" : "./", path);
    if (mode >= WG_TO_CREATE)
        wg_create_folders(plain_path);
    /* Even a reader may have to undo the half-written run of a process that was killed. */
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                      (mode >= WG_TO_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (!check(db, sqlite3_open_v2(plain_path, &db->handle, flags, NULL)))
        return NULL;
    sqlite3_busy_timeout(db->handle, PATIENCE_MS);
    run_script(db, "PRAGMA temp_store = MEMORY");
    wg_begin(db, mode != WG_TO_READ);
    check_schema(db, mode);
    if (mode != WG_TO_READ)
        check_pages(db);
    upgrade(db, mode);
    if (mode == WG_TO_TUNE && !db->has_tuning) {
        run_script(db, wg_tuning_schema_sql);
        db->has_tuning = true;
    }
    if (db->has_tuning &&
        !wg_execute(db, "SELECT 1 FROM pragma_table_info('variants') WHERE name = 'rounds'", ""))
        run_script(
            db, mode == WG_TO_TUNE
                    ? "ALTER TABLE variants ADD COLUMN rounds TEXT"
                    : "CREATE TEMP VIEW variants AS SELECT *, NULL AS rounds FROM main.variants");
    return wg_commit(db) ? db : NULL;
}
