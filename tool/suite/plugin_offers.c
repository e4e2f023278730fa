#include "suite/plugin_offers.h"

#include <string.h>

#include "base/child.h"
#include "base/files.h"

/* Absolute, since a shard may start in another folder. A benchmark reports one that is missing. */
static const char *path_from(wg_pool *pool, const char *folder, const char *written)
{
    const char *path = written[0] == '/' ? written : wg_print(pool, "%s/%s", folder, written);
    const char *real = wg_real_path(pool, path);
    return real && wg_is_utf8(real) ? real : path;
}

static void offer(wg_pool *pool, wg_plugin_offers *offers, const char *folder, wg_texts written)
{
    for (size_t i = 0; i < written.count; ++i)
        WG_PUSH(pool, offers->at, offers->count,
                (wg_plugin_offer){.path = path_from(pool, folder, written.at[i])});
}

wg_plugin_offers wg_offer_plugins(wg_pool *pool, const wg_suite *suite, wg_texts of_command_line)
{
    wg_plugin_offers offers = {0};
    if (suite->settings.plugins.count > 0)
        offer(pool, &offers, wg_folder_of(pool, suite->path), suite->settings.plugins);
    offer(pool, &offers, ".", of_command_line);
    return offers;
}

/* A benchmark loads its plug-ins even for --version. */
static bool takes(wg_pool *pool, const char *program, wg_plugin_offer *offered, wg_status *status)
{
    const char *argument = wg_print(pool, "--plugin=%s", offered->path);
    const wg_ending ending =
        wg_run_child(pool, WG_TEXTS(program, argument, "--version"), NULL, status);
    const bool is_taken = ending.status == 0 && !ending.signal;
    offered->is_taken |= is_taken;
    if (!is_taken && (!offered->refusal || strstr(offered->refusal, "for another benchmark")))
        offered->refusal = ending.signal
                               ? wg_print(pool, "%s: %s", argument, strsignal(ending.signal))
                               : wg_print(pool, "%s", ending.complaint);
    return is_taken;
}

wg_texts wg_plugin_arguments(wg_pool *pool, const wg_plugin_offers *offers, const char *program,
                             const wg_suite_entry *entry, wg_status *status)
{
    wg_texts arguments = {0};
    for (wg_plugin_offer *at = offers->at; at && at < offers->at + offers->count; ++at)
        if (takes(pool, program, at, status))
            wg_add_text(pool, &arguments, "--plugin=%s", at->path);
    for (size_t i = 0; i < entry->settings.plugins.count; ++i)
        wg_add_text(
            pool, &arguments, "--plugin=%s",
            path_from(pool, wg_folder_of(pool, entry->file), entry->settings.plugins.at[i]));
    return arguments;
}

bool wg_check_offers(const wg_plugin_offers *offers, wg_status *status)
{
    for (size_t i = 0; i < offers->count; ++i)
        if (!offers->at[i].is_taken)
            return wg_set_error(status, WG_BAD_INPUT, "no benchmark takes a plug-in: %s",
                                offers->at[i].refusal);
    return true;
}
