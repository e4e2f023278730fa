/* The SQLite file: opening, schema, statements and transactions. It keeps the first error; after
 * one, its functions do nothing, so that callers need few error branches. */
#ifndef WG_DATABASE_H
#define WG_DATABASE_H

#include <sqlite3.h>

#include "base/json.h"

/* Each allows what those before it do. */
typedef enum wg_access { WG_TO_READ, WG_TO_CHANGE, WG_TO_CREATE, WG_TO_TUNE } wg_access;

typedef struct wg_database {
    sqlite3 *handle;
    const char *path;
    wg_status *status;
    bool has_tuning; /* its tables */
    struct wg_statement *statements;
    size_t statement_count;
    wg_pool pool;
} wg_database;

/* Close it even after a failure. */
bool wg_open_database(wg_database *db, const char *path, wg_access access, wg_status *status);
void wg_close_database(wg_database *db);

/* `sql` is a literal, and is prepared once. Each letter of `types` binds an argument: s a string or
 * NULL, i an int64_t, f a double (NaN is null). Step to the end, or call wg_query again. */
sqlite3_stmt *wg_query(wg_database *db, const char *sql, const char *types, ...);
/* False at the end, and after an error. */
bool wg_next_row(wg_database *db, sqlite3_stmt *statement);
/* Steps to the end. Returns the first row's first column, or 0. */
int64_t wg_finish(wg_database *db, sqlite3_stmt *statement);

/* A copy; "" for null. */
const char *wg_column_text(wg_pool *pool, sqlite3_stmt *statement, int column);

/* A transaction that will write waits for other writers. */
void wg_begin(wg_database *db, bool will_write);
/* Rolls back instead if there was an error. */
bool wg_commit(wg_database *db);

#endif
