/* Folders of result files. */
#ifndef WG_FOLDER_H
#define WG_FOLDER_H

#include "results/results.h"

/* Adds the *.json files in a folder and below it, in the order of their names; or else the path
 * itself. A folder without any is an error. */
bool wg_list_result_files(wg_pool *pool, const char *path, wg_texts *files, wg_status *status);

/* All of them as one run, which no history can store. Other programs' rows get their program's
 * name before their own. */
bool wg_read_folder(wg_pool *pool, wg_results *results, const char *path, wg_chosen_metric *metric,
                    wg_status *status);

#endif
