/* Another program, whose output is read by the line. No shell is involved. It dies with us. */
#ifndef WG_CHILD_H
#define WG_CHILD_H

#include <sys/types.h>

#include "base/json.h"

typedef struct wg_child {
    pid_t process;
    int input; /* -1 unless it was started to listen */
    int output;
    int errors; /* a file, so that the child never waits for us to read it */
    char *buffer;
    size_t start;
    size_t end;
    /* Optional: whether a line that has no newline yet is complete all the same. */
    bool (*is_whole)(const char *line);
    bool is_late; /* the last read ended by its timeout */
} wg_child;

typedef struct wg_ending {
    int status; /* -1 unless it exited */
    int signal;
    const char *complaint; /* the end of its stderr, in one line */
} wg_ending;

/* fork, for a process that the kernel kills when its parent ends. */
pid_t wg_fork_dependent(wg_status *status);

/* `command` is an array of strings. The program is looked for on PATH. */
bool wg_start_child(wg_child *child, const json_t *command, wg_status *status);

/* Likewise, with a stdin that wg_tell_child writes to. */
bool wg_start_listener(wg_child *child, const json_t *command, wg_status *status);
/* If it has ended, the text is lost, and reading shows the end. */
void wg_tell_child(const wg_child *child, const char *text);
void wg_end_input(wg_child *child);

/* Valid until the next call. NULL at the end of the output, or after `timeout` seconds. */
const char *wg_next_line(wg_child *child, double timeout);

/* Kills it if the last read was late, or if it does not end soon. */
wg_ending wg_end_child(wg_pool *pool, wg_child *child);

/* Runs a brief command. Its lines are added to the array `lines`, unless that is NULL. */
wg_ending wg_run_child(wg_pool *pool, const json_t *command, json_t *lines, wg_status *status);

/* The absolute path of this program. */
const char *wg_own_path(wg_pool *pool);

#endif
