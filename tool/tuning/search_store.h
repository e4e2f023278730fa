/* The searches in the store. One that is open is also in memory, and is written through. */
#ifndef WG_SEARCH_STORE_H
#define WG_SEARCH_STORE_H

#include "history/database.h"
#include "tuning/targets.h"

/* tuning_schema.sql explains the fields. */
typedef struct wg_stored_search {
    wg_pool *pool;
    wg_database *db;
    int64_t id;
    wg_run_context run; /* its device, architecture, toolkit, revision, timing mode and date */
    const char *kernel, *type, *base;
    wg_texts cases;
    const char *verdict; /* once it is ranked */
    double *weights;     /* by case, while it is searched */
    double seconds;
    double noted_at;       /* on the monotonic clock: until when `seconds` has been added up */
    wg_variant **variants; /* as loaded: the ranked ones, then the dropped, then the failures */
    size_t count;
    wg_map known; /* their places by their values */
} wg_stored_search;

typedef struct wg_stored_searches {
    wg_stored_search *at;
    size_t count;
} wg_stored_searches;

/* The oldest first, and without their variants. */
wg_stored_searches wg_load_searches(wg_pool *pool, wg_database *db);
void wg_load_variants(wg_stored_search *search);

/* Finds the search with this key or adds it, and loads its variants. */
void wg_open_search(wg_stored_search *search);

/* The one with these values. If it is new, it is untried, and so far only in memory. */
wg_variant *wg_variant_of(wg_stored_search *search, const char *values, const char *label);

/* Scores it and stores it, unless the state is WG_UNDECIDED. An interruption then loses nothing. */
void wg_settle_variant(wg_stored_search *search, wg_variant *v, wg_variant_state state,
                       const char *message);

/* The most promising variants, the best first. A source's base has no values, and is none. */
size_t wg_find_leaders(const wg_stored_search *search, wg_variant **leaders, size_t most);

/* Marks a variant wrong or crashed in every search of its device, build, kernel and type. */
void wg_share_failures(wg_database *db);

/* Copies another store's searches. Of a variant that both have, a failure or a finalist counts. */
bool wg_merge_searches(wg_database *db, const char *path);

/* ranking.c: one search for each device, kernel and type, with its variants and verdict. A
 * selected source's build must be its present one. `targets` and `device` may be NULL, for all. */
wg_stored_searches wg_rank_searches(wg_pool *pool, wg_database *db, const wg_targets *targets,
                                    const char *device, double threshold);

/* tuned_header.c: writes the confirmed variants that gain at least `threshold` into their headers,
 * or into `path` unless that is NULL. A header's other lines stay. */
bool wg_apply_gains(wg_stored_searches ranking, double threshold, const char *path,
                    wg_status *status);

/* Before a search: that `path` is a tuned header or none yet, or else that policies have a tree. */
bool wg_check_header_path(const char *path, bool is_for_policies, wg_status *status);

#endif
