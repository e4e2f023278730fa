/* The arguments with which a benchmark measures a stored row again. */
#ifndef WG_REPEAT_H
#define WG_REPEAT_H

#include "results/results.h"

/* NAME=VALUE for each axis of a row's key, without `impl`. None for another program's row. */
wg_texts wg_axes_of_key(wg_pool *pool, const char *key);

/* The program and its arguments. None for another program's row. */
wg_texts wg_repeat_row(wg_pool *pool, const wg_results *run, const wg_result *row);

/* The options that give a run's timing mode. */
wg_texts wg_options_of_mode(wg_pool *pool, const wg_run_context *context);

#endif
