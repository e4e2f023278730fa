/* --plugin: rows from shared objects join those that a program declares. */
#ifndef WG_PLUGINS_H
#define WG_PLUGINS_H

#include <warpgauge/bench.h>

#include "base/texts.h"

/* Either one benchmark with its subalgos, or a list. */
typedef struct wg_declaration {
    const wg_benchmark *benchmarks;
    const wg_subalgo *subalgos;
    bool is_list;
    size_t count;
} wg_declaration;

/* Points `declared` to copies that have the plug-ins' rows too. The plug-ins stay loaded. */
bool wg_add_plugins(wg_pool *pool, wg_texts paths, wg_impl_table floors, wg_declaration *declared,
                    wg_status *status);

#endif
