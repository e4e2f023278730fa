/* Which plug-ins go to which benchmark. An entry's own must fit it. Those of the whole suite and
 * of the command line are offered to every benchmark, and must fit at least one. */
#ifndef WG_PLUGIN_OFFERS_H
#define WG_PLUGIN_OFFERS_H

#include "suite/suite.h"

typedef struct wg_plugin_offer {
    const char *path;
    bool is_taken;
    const char *refusal; /* the most telling so far, or NULL */
} wg_plugin_offer;

typedef struct wg_plugin_offers {
    wg_plugin_offer *at;
    size_t count;
} wg_plugin_offers;

wg_plugin_offers wg_offer_plugins(wg_pool *pool, const wg_suite *suite, wg_texts of_command_line);

/* A --plugin for each of the entry's own, and for each offer that its program takes. */
wg_texts wg_plugin_arguments(wg_pool *pool, const wg_plugin_offers *offers, const char *program,
                             const wg_suite_entry *entry, wg_status *status);

/* Refuses a plug-in that no benchmark took. */
bool wg_check_offers(const wg_plugin_offers *offers, wg_status *status);

#endif
