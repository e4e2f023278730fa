/* Makes a module of each variant, with the C compiler, as many at once as there are cores. A policy
 * is data, so a module is a few lines that hold the values to the header's rules and set them. */
#ifndef WG_COMPILER_H
#define WG_COMPILER_H

#include "tuning/space.h"
#include "tuning/variant.h"

typedef struct wg_compiler {
    const wg_space *space;
    const char *folder; /* absolute */
    json_t *command;
    uint64_t fingerprint; /* of the header */
    bool keeps_errors;    /* for a later search, which then needs no compiler for them */
    wg_status *status;
} wg_compiler;

/* Without a folder, variants are only checked. */
bool wg_open_compiler(wg_pool *pool, wg_compiler *compiler, const wg_space *space,
                      const char *folder, wg_status *status);

/* Waits until `variants[wanted]` has its module, or its fate says why not, while those after it go
 * on compiling. Ask for each in turn. False after an error that no variant is to blame for. */
bool wg_compile(wg_pool *pool, const wg_compiler *compiler, wg_variant *variants, size_t count,
                size_t wanted);

/* Ends the compilers of those that are no longer wanted. */
void wg_stop_compiling(wg_pool *pool, const wg_compiler *compiler, wg_variant *variants,
                       size_t count);

/* The module of base, or NULL. This is where a parameter that is no field of the policy shows. */
const char *wg_compile_base(wg_pool *pool, const wg_compiler *compiler);

#endif
