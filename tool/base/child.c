#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <warpgauge/report.h>

#include "base/files.h"

enum { MAX_LINE_BYTES = 1 << 20, MAX_BRIEF_BYTES = 64 << 20, CANNOT_RUN = 127 };

static const double BRIEF_SECONDS = 120;
static const double SECONDS_TO_END = 10;

pid_t wg_fork_dependent(wg_status *status)
{
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t process = fork();
    if (process < 0)
        wg_set_error(status, WG_ENVIRONMENT, "cannot start a process: %s", strerror(errno));
    if (process == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(WG_ENVIRONMENT);
    return process;
}

/* -B, since Python tells stale bytecode by a size and a whole second, which two commits can share.
 */
static wg_texts with_interpreter(wg_pool *pool, wg_texts command)
{
    const char *python = getenv("WARPGAUGE_PYTHON");
    return wg_is_python_file(command.at[0])
               ? wg_concat(pool, WG_TEXTS(python && python[0] ? python : "python3", "-B"), command)
               : command;
}

static _Noreturn void become(wg_texts command, int input, int output, int errors)
{
    wg_pool pool = {0};
    const wg_texts arguments = wg_concat(&pool, with_interpreter(&pool, command), WG_TEXTS(NULL));
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    execvp(arguments.at[0], (char *const *)arguments.at);
    fprintf(stderr, "cannot run %s: %s\n", arguments.at[0], strerror(errno));
    _exit(CANNOT_RUN);
}

static void close_streams(const wg_child *child)
{
    close(child->input);
    close(child->output);
    close(child->errors);
}

bool wg_start_child(wg_child *child, wg_texts command, wg_status *status)
{
    /* The input is a socket, because writing to a pipe that nobody reads raises SIGPIPE. */
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    pid_t process = -1;
    if (pipe2(errors, O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input) != 0 ||
        pipe2(output, O_CLOEXEC) != 0)
        wg_set_error(status, WG_ENVIRONMENT, "cannot make a pipe: %s", strerror(errno));
    else if ((process = wg_fork_dependent(status)) == 0)
        become(command, input[0], output[1], errors[1]);
    close(input[0]);
    close(output[1]);
    close(errors[1]);
    *child =
        (wg_child){.process = process, .input = input[1], .output = output[0], .errors = errors[0]};
    if (process < 0)
        close_streams(child);
    else
        child->buffer = wg_allocate_or_exit(MAX_LINE_BYTES + 1);
    return process >= 0;
}

void wg_tell_child(const wg_child *child, const char *text)
{
    send(child->input, text, strlen(text), MSG_NOSIGNAL);
}

void wg_end_input(const wg_child *child)
{
    shutdown(child->input, SHUT_WR);
}

/* Only the ends are kept, so a child that floods its stderr fills no memory. */
static void read_errors(wg_child *child)
{
    char text[WG_COMPLAINT_BYTES + (1 << 16)];
    size_t length = (size_t)(stpcpy(text, child->error_tail) - text);
    const ssize_t count = read(child->errors, text + length, sizeof text - length);
    if (count == 0 || (count < 0 && errno != EINTR)) {
        close(child->errors);
        child->errors = -1;
    }
    length += count > 0 ? (size_t)count : 0;
    const size_t kept = length < WG_COMPLAINT_BYTES ? length : WG_COMPLAINT_BYTES;
    memcpy(child->error_tail, text + length - kept, kept);
    child->error_tail[kept] = '\0';
}

/* Returns whether `output` can be read. It may be -1, to wait for stderr alone. */
static bool await_streams(wg_child *child, int output, int milliseconds)
{
    struct pollfd streams[] = {{output, POLLIN, 0}, {child->errors, POLLIN, 0}};
    if (poll(streams, WG_LENGTH(streams), milliseconds) > 0 && streams[1].revents)
        read_errors(child);
    return streams[0].revents != 0;
}

const char *wg_next_line(wg_child *child, double timeout)
{
    const double deadline = wg_monotonic_seconds() + timeout;
    for (child->is_late = false; !child->is_late;) {
        char *line = child->buffer + child->start;
        const size_t length = child->end - child->start;
        char *newline = memchr(line, '\n', length);
        *(newline ? newline : line + length) = '\0';
        if (newline || (length > 0 && child->is_whole && child->is_whole(line))) {
            child->start += newline ? (size_t)(newline - line) + 1 : length;
            return line;
        }
        /* A line that fills the whole buffer is dropped: none that we need is so long. */
        child->start = 0;
        child->end = length % MAX_LINE_BYTES;
        memmove(child->buffer, line, child->end);
        const double left = fmin(fmax(0, deadline - wg_monotonic_seconds()), 1);
        if (!await_streams(child, child->output, (int)ceil(1000 * left))) {
            child->is_late = left == 0;
            continue;
        }
        const ssize_t count =
            read(child->output, child->buffer + child->end, MAX_LINE_BYTES - child->end);
        if (count <= 0)
            break;
        child->end += (size_t)count;
        /* Output that never ends its line must not put off the deadline. */
        child->is_late = left == 0 && child->end > MAX_LINE_BYTES / 2;
    }
    return NULL;
}

static bool ends_soon(wg_child *child, int *outcome)
{
    const double deadline = wg_monotonic_seconds() + SECONDS_TO_END;
    while (waitpid(child->process, outcome, WNOHANG) == 0) {
        if (wg_monotonic_seconds() > deadline)
            return false;
        await_streams(child, -1, 1);
    }
    await_streams(child, -1, 0);
    return true;
}

static const char *complaint_in(wg_pool *pool, char *tail)
{
    char joined[2 * WG_COMPLAINT_BYTES] = "";
    for (char *rest = tail; rest;) {
        const char *line = strsep(&rest, "\n");
        const bool is_routine = strstr(line, " rows done") || !strcmp(line, WG_EMULATION_NOTICE);
        if (line[0] && !is_routine)
            wg_append(joined, sizeof joined, "%s%s", joined[0] ? "; " : "", line);
    }
    return wg_as_utf8(pool, joined);
}

wg_ending wg_end_child(wg_pool *pool, wg_child *child)
{
    int outcome = SIGKILL;
    wg_end_input(child);
    /* A process that is stuck in a driver can outlast even SIGKILL. It is then left behind. */
    if (child->is_late || !ends_soon(child, &outcome)) {
        kill(child->process, SIGKILL);
        ends_soon(child, &outcome);
    }
    const wg_ending ending = {WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -1,
                              WIFSIGNALED(outcome) ? WTERMSIG(outcome) : 0, child->is_late,
                              complaint_in(pool, child->error_tail)};
    close_streams(child);
    free(child->buffer);
    return ending;
}

wg_ending wg_run_child(wg_pool *pool, wg_texts command, wg_texts *lines, wg_status *status)
{
    wg_child child;
    if (!wg_start_child(&child, command, status))
        return (wg_ending){.status = -1, .complaint = ""};
    wg_end_input(&child);
    const double deadline = wg_monotonic_seconds() + BRIEF_SECONDS;
    size_t bytes = 0;
    for (const char *line;
         !child.is_late && (line = wg_next_line(&child, deadline - wg_monotonic_seconds()));) {
        if (lines)
            WG_PUSH(pool, lines->at, lines->count, wg_as_utf8(pool, line));
        /* A line costs more than its text. */
        bytes += strlen(line) + 64;
        child.is_late = bytes > MAX_BRIEF_BYTES || wg_monotonic_seconds() > deadline;
    }
    return wg_end_child(pool, &child);
}
