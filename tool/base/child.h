/* Runs another program, without a shell, and reads its output by the line. */
#ifndef WG_CHILD_H
#define WG_CHILD_H

#include <sys/types.h>

#include "bench_utils/base/texts.h"

enum { WG_COMPLAINT_BYTES = 600 };

typedef struct wg_child {
    pid_t process;
    int input;
    int output;
    int errors; /* read whenever we wait for the child; -1 once it has ended */
    char error_tail[WG_COMPLAINT_BYTES + 1];
    char *buffer;
    size_t start;
    size_t end;
    /* Optional: whether a line that has no newline yet is complete all the same. */
    bool (*is_whole)(const char *line);
    bool is_late; /* the last read timed out */
} wg_child;

typedef struct wg_ending {
    int status; /* -1 unless it exited */
    int signal;
    bool is_late;          /* it was killed because a read timed out */
    const char *complaint; /* the end of its stderr, in one line */
} wg_ending;

/* fork, for a process that the kernel kills when its parent ends. */
pid_t wg_fork_dependent(wg_status *status);

/* The program is looked for on PATH, and is killed if we end first. */
bool wg_start_child(wg_child *child, wg_texts command, wg_status *status);

/* Writes to its stdin. If it has ended, the text is lost, and reading shows the end. */
void wg_tell_child(const wg_child *child, const char *text);
void wg_end_input(const wg_child *child);

/* Valid until the next call. NULL at the end of the output, or after `timeout` seconds. */
const char *wg_next_line(wg_child *child, double timeout);

/* Kills it if the last read timed out, or if it does not end soon. */
wg_ending wg_end_child(wg_pool *pool, wg_child *child);

/* Runs a brief command to its end. Its lines are added to `lines`, unless that is NULL. */
wg_ending wg_run_child(wg_pool *pool, wg_texts command, wg_texts *lines, wg_status *status);

#endif
