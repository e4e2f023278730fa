/* The inside of a wg_case: its place on the axes, its buffers and its first error. */
#ifndef WG_CASE_H
#define WG_CASE_H

#include <warpgauge/bench.h>
#include <warpgauge/report.h>

#include "base/values.h"
#include "user_arrays.h"

enum { WG_MAX_BUFFERS = 32, WG_MAX_DATA_SETS = 32 };

/* A case's value on an axis that its subalgo does not use. */
#define WG_UNUSED_AXIS UINT64_MAX

/* All that decides a case's data, but for the seed. */
typedef struct wg_case_spec {
    const wg_benchmark *benchmark; /* the program's, or that of the case's subalgo */
    const wg_axis *axes[WG_MAX_PROGRAM_AXES + 1];
    uint64_t values[WG_MAX_PROGRAM_AXES + 1];
    uint32_t axis_count;
    wg_user_arrays files;
} wg_case_spec;

typedef enum wg_buffer_kind { WG_INPUT, WG_OUTPUT, WG_TEMPORARY, WG_SCRATCH } wg_buffer_kind;

typedef struct wg_buffer {
    const char *name;
    wg_buffer_kind kind;
    unsigned char *data;
    uint64_t bytes;
    wg_shape shape;  /* of an input or output */
    uint64_t digest; /* of an input, before any launch */
} wg_buffer;

/* What `setup` made of the files of --input. The masks have a bit for each axis or file. */
typedef struct wg_file_use {
    uint32_t axes_read;
    uint32_t axes_adopted; /* those whose value a file decided */
    uint32_t files_used;
    uint32_t batches_allowed;
    char inputs[256]; /* the names of all inputs that it asked for */
} wg_file_use;

/* Here a rate's value is still the amount of one launch. */
typedef struct wg_counters {
    wg_counter at[WG_MAX_COUNTERS];
    uint32_t count;
} wg_counters;

/* What one call of `setup` made. */
typedef struct wg_data_set {
    uint64_t seed;
    void *args;
    wg_buffer buffers[WG_MAX_BUFFERS];
    uint32_t buffer_count;
} wg_data_set;

struct wg_case {
    wg_case_spec spec;
    const wg_backend *backend;
    wg_stream stream;
    uint64_t seed;

    wg_status status;
    bool is_sizing; /* `setup` only adds up sizes */
    void *args;
    wg_buffer buffers[WG_MAX_BUFFERS];
    uint32_t buffer_count;
    wg_buffer spares[WG_MAX_BUFFERS]; /* of an earlier `setup`, for the current one to take over */
    uint64_t buffer_bytes;            /* of inputs and outputs */
    uint64_t items;
    bool has_own_bytes;
    uint64_t own_bytes;
    bool is_unheld;
    bool wants_second_input;
    bool wants_same_bits;
    wg_file_use file_use;
    wg_counters counters;         /* as `setup` left them */
    wg_counters checked_counters; /* as the latest `check` left them */
    bool is_checking;
    bool is_unchecked;
    bool needs_no_reset;
    /* NULL unless inputs rotate. The current set is that of `seed`, `args` and `buffers` above. */
    wg_data_set *sets;
    uint32_t set_count;
    uint32_t current_set;
};

bool wg_has_reset(const wg_case *c);

/* What one launch reads and writes. */
uint64_t wg_case_bytes(const wg_case *c);

/* The random sequence of the buffer with this name. */
wg_source wg_source_of(const wg_case *c, const char *name);

/* False, with an error, if the benchmark declares no axis of that name and kind. */
bool wg_find_case_axis(wg_case *c, const char *name, wg_axis_kind kind, uint32_t *index);
/* 0 where the subalgo does not use the axis. */
uint64_t wg_read_axis(wg_case *c, const char *name, wg_axis_kind kind);
/* The same, but also 0 if there is no such axis. */
uint64_t wg_read_optional_axis(wg_case *c, const char *name, wg_axis_kind kind);

#endif
