/* The package's functions, as calls of the library and of the adapters. NaNs sort last, and
 * positions are 64-bit. Nothing here knows Python. */
#ifndef WG_PYTHON_OPERATIONS_H
#define WG_PYTHON_OPERATIONS_H

#include "adapters.h"

typedef struct wg_workspace {
    wg_stream stream;
    /* While this is NULL, an operation launches nothing, and only sets scratch_bytes. */
    char *scratch;
    size_t scratch_bytes;
} wg_workspace;

/* An input of `rows` times `length` items, and what an operation needs besides. */
typedef struct wg_operands {
    wg_type type;
    const void *input;
    uint64_t rows;
    uint64_t length;
    void *result;
    wg_positions positions; /* a second result; its items may be NULL */
    wg_positions other;     /* offsets, needles, the right side, or a third result */
    bool is_reversed;       /* descending, smallest, or the upper bound */
    bool is_sorted;         /* for top-k */
    uint64_t k;
    uint64_t *result_count;
} wg_operands;

typedef wg_error wg_operation(const wg_operands *operands, wg_workspace *workspace);

/* Everything that decides which kernels are launched, and with what arguments. */
typedef struct wg_job {
    wg_operation *operation;
    wg_operands operands;
    char *scratch;
    int device;
} wg_job;

static inline wg_error wg_launch_job(const wg_job *job, wg_stream stream)
{
    return job->operation(&job->operands, &(wg_workspace){stream, job->scratch, 0});
}

/* Of each row, or of each segment if `other` has offsets. `result` may be NULL. */
wg_operation wg_sort_rows;
wg_operation wg_topk_of_rows;
wg_operation wg_search_sorted;
wg_operation wg_merge_sorted;
/* If `other` has items, those integers are the input, and are first widened to `type`. */
wg_operation wg_sum_rows;
/* `positions` gets each item's run, and `other` each run's length, which needs `positions`. */
wg_operation wg_find_runs;

#endif
