/* One search's rows in the store. */
#ifndef WG_LEDGER_H
#define WG_LEDGER_H

#include "history/database.h"
#include "tuning/targets.h"
#include "tuning/variant.h"

typedef struct wg_ledger {
    wg_database *db;
    const wg_target *target;
    const double *weights; /* of its cases */
    const char *base;      /* as wg_policy_text */
    int64_t search;
    double noted_at; /* on the monotonic clock */
} wg_ledger;

typedef struct wg_leader {
    uint64_t
        number; /* of the nearest variant: base, or the ranges of an earlier day, may be apart */
    bool is_exact;
    bool is_finalist;
    wg_fate fate;
    double score;
} wg_leader;

/* Finds the search that this device, build and selection belong to, or adds it with its base. */
bool wg_open_ledger(wg_ledger *ledger, const json_t *context);

bool wg_is_tried(const wg_ledger *ledger, uint64_t variant, bool counts_dropped);

/* Those that are decided, in one transaction. */
bool wg_store_variants(wg_ledger *ledger, const wg_variant *variants, size_t count);

/* Marks a variant wrong or crashed in every search of its device, build, kernel and type. */
void wg_share_failures(wg_database *db);

/* Those of the highest merit, base among them. Returns how many. */
size_t wg_find_leaders(wg_pool *pool, const wg_ledger *ledger, wg_leader *leaders, size_t most);

/* One for each case. */
wg_record *wg_find_records(wg_pool *pool, const wg_ledger *ledger);

/* On any device and build. */
double wg_seconds_spent(wg_database *db, const wg_target *target);

/* Copies another store's searches. Of a variant that both have, a failure or a finalist counts. */
bool wg_merge_searches(wg_database *db, const char *path);

#endif
