/* A benchmark's options: the defaults, then those of --config, then the rest of argv. */
#ifndef WG_COMMAND_LINE_H
#define WG_COMMAND_LINE_H

#include "options.h"
#include "program.h"

typedef enum wg_action { WG_RUN, WG_SHOW_HELP, WG_SHOW_VERSION } wg_action;

/* For --help and --version, the options are left at their defaults. */
bool wg_read_command_line(wg_pool *pool, const wg_program *program, int argc, char **argv,
                          wg_options *options, wg_action *action, wg_status *status);

void wg_print_help(wg_pool *pool, const char *name, const wg_part *whole, wg_parts parts);

/* The files of --plugin. They come before all else, since they add to what the program declares. */
bool wg_find_plugins(wg_pool *pool, int argc, char **argv, wg_texts *paths, wg_status *status);

#endif
