/* The package's functions, as calls of the library and of the adapters. NaNs sort last, and
 * positions are 64-bit. Nothing here knows Python. */
#ifndef WG_PYTHON_OPERATIONS_H
#define WG_PYTHON_OPERATIONS_H

#include "adapters.h"

typedef struct wg_workspace {
    wg_stream stream;
    /* Called at most once. NULL if it fails. The memory lasts for the work on the stream. */
    void *(*allocate)(struct wg_workspace *self, size_t bytes);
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

/* Of each row, or of each segment if `other` has offsets. */
wg_operation wg_sort_rows;
wg_operation wg_topk_of_rows;
wg_operation wg_search_sorted;
wg_operation wg_merge_sorted;
wg_operation wg_sum_rows;
/* `positions` gets each item's run, and `other` each run's length, which needs `positions`. */
wg_operation wg_find_runs;

#endif
