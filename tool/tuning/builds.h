/* Compiles the variants of a source, or finds them kept. build.sh does each. */
#ifndef WG_BUILDS_H
#define WG_BUILDS_H

#include "base/child.h"

typedef struct wg_recipe {
    const char *folder; /* of its programs */
    const char *source;
    const char *command; /* for sh, which gets TUNE_FLAGS, TUNE_SOURCE and TUNE_OUTPUT */
    const char *key;     /* of all that a build reads */
} wg_recipe;

/* Both are NULL if the deadline passed, or after an error that is not the variant's. */
typedef struct wg_build {
    const char *program; /* absolute */
    const char *error;   /* the compiler's first */
} wg_build;

/* Also sets the folder, in `work`. */
void wg_set_build_key(wg_pool *pool, wg_recipe *recipe, const char *work, uint64_t key);

wg_build wg_compile(wg_pool *pool, const wg_recipe *recipe, const char *values, double deadline,
                    wg_status *status);

/* Each line told to them is a variant's values, built for wg_compile to find. A policy has none. */
bool wg_start_compilers(wg_child *compilers, const wg_recipe *recipe, uint64_t jobs,
                        wg_status *status);
void wg_stop_compilers(wg_pool *pool, wg_child *compilers);

#endif
