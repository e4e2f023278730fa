/* The subcommands of `warpgauge`. */
#ifndef WG_COMMAND_H
#define WG_COMMAND_H

#include "base/settings.h"

typedef struct wg_command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    size_t min_operands;
    size_t max_operands;
    const char *summary;
    const wg_setting *options; /* ends with WG_SET_END */
    void (*run)(wg_pool *pool, const wg_settings *settings, wg_status *status);
} wg_command;

#define WG_OPTIONS(...) ((const wg_setting[]){__VA_ARGS__, WG_SET_END})

/* Those of every command that runs a suite. */
#define WG_SELECTING_OPTIONS WG_SET_REGEX, WG_SET_AXIS, WG_SET_P0
#define WG_MEASURING_OPTIONS                                                                       \
    WG_SET_SEED, WG_SET_PRECISION, WG_SET_MIN_TIME, WG_SET_MAX_TIME, WG_SET_L2, WG_SET_PROCESSES,  \
        WG_SET_TIMEOUT, WG_SET_RESUME, WG_SET_WORK, WG_SET_DEVICES

extern const wg_command wg_run_command;
extern const wg_command wg_work_command;
extern const wg_command wg_compare_command;
extern const wg_command wg_import_command;
extern const wg_command wg_export_command;
extern const wg_command wg_history_command;
extern const wg_command wg_accept_command;
extern const wg_command wg_pin_command;
extern const wg_command wg_report_command;
extern const wg_command wg_tune_command;

#endif
