/* Paths and whole files. The tool's own files are found from the program's real path, so an
 * installed copy may be moved, or called through a link. */
#ifndef WG_FILES_H
#define WG_FILES_H

#include "bench_utils/base/texts.h"

/* NULL if there is no such file. */
const char *wg_real_path(wg_pool *pool, const char *path);
const char *wg_folder_of(wg_pool *pool, const char *path);
bool wg_is_folder(const char *path);
bool wg_is_python_file(const char *path);

/* An executable file, or a Python file, which wg_start_child gives to an interpreter. */
bool wg_is_program(const char *path);

/* The paths that a pattern of glob matches, sorted. */
wg_texts wg_files_matching(wg_pool *pool, const char *pattern);

/* With all that is in it. Links in it are not followed. */
void wg_remove_folder(const char *path);

/* The absolute path of this program. */
const char *wg_own_path(wg_pool *pool);

/* The folder that holds configs/: the source tree, or PREFIX/share/warpgauge. */
const char *wg_data_folder(wg_pool *pool);

/* `name` if that is a file, else the data folder's FOLDER/NAME.yaml if there is one. */
const char *wg_file_or_shipped(wg_pool *pool, const char *name, const char *folder);

/* Replaces the file only once the new one is whole. A NULL path means stdout. */
bool wg_save_text(const char *path, const char *text, wg_status *status);

/* Refuses a path that cannot be written, or that is the history. Either may be NULL. */
bool wg_check_output(const char *path, const char *history, wg_status *status);

#endif
