/* The subcommands of `warpgauge`. Each has its own struct of options, which its tables describe. */
#ifndef WG_COMMAND_H
#define WG_COMMAND_H

#include "base/options.h"

typedef struct wg_invocation {
    wg_pool *pool;
    wg_arguments arguments;
    wg_texts operands;
    void *options; /* the command's struct */
    wg_status *status;
} wg_invocation;

typedef struct wg_command {
    const char *name;
    wg_syntax syntax;
    size_t min_operands;
    size_t max_operands;
    const void *defaults; /* of its options */
    size_t options_bytes;
    void (*run)(const wg_invocation *call);
} wg_command;

#define WG_DEFAULTS(type, ...) .defaults = &(const type){__VA_ARGS__}, .options_bytes = sizeof(type)

extern const wg_command wg_run_command;
extern const wg_command wg_work_command;
extern const wg_command wg_compare_command;
extern const wg_command wg_import_command;
extern const wg_command wg_export_command;
extern const wg_command wg_history_command;
extern const wg_command wg_accept_command;
extern const wg_command wg_pin_command;
extern const wg_command wg_remove_command;
extern const wg_command wg_rename_command;
extern const wg_command wg_report_command;
extern const wg_command wg_explain_command;
extern const wg_command wg_bisect_command;
extern const wg_command wg_tune_command;
extern const wg_command wg_doctor_command;

#endif
