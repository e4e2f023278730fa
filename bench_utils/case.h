/* The inside of a wg_case: its life cycle, and the buffers that it owns. */
#ifndef WG_CASE_H
#define WG_CASE_H

#include "axes.h"

enum { WG_MAX_BUFFERS = 32, WG_GUARD_BYTES = 256 };

typedef enum wg_role { WG_INPUT, WG_OUTPUT, WG_TEMPORARY, WG_SCRATCH } wg_role;

/* Device memory with WG_GUARD_BYTES of a known pattern on each side. */
typedef struct wg_buffer {
    const char *name;
    wg_role role;
    unsigned char *data;
    uint64_t bytes;
    uint64_t digest; /* of an input, as generated */
} wg_buffer;

struct wg_case {
    const wg_benchmark *benchmark;
    const wg_axes *axes;
    const wg_point *point;
    const wg_backend *backend;
    wg_stream stream;
    uint64_t seed;

    wg_status status;
    bool is_sizing; /* `setup` only adds up sizes */
    void *args;
    wg_buffer buffers[WG_MAX_BUFFERS];
    uint32_t buffer_count;
    uint64_t buffer_bytes; /* of inputs and outputs */
    uint64_t items;
    bool has_own_bytes;
    uint64_t own_bytes;
};

/* Runs `setup` without a device, for its sizes and errors. */
void wg_size_case(wg_case *c);
/* Runs `setup` on the device. The case's status tells how it went. */
void wg_open_case(wg_case *c);
void wg_close_case(wg_case *c);

/* What one launch reads and writes. */
uint64_t wg_case_bytes(const wg_case *c);

bool wg_reset_case(wg_case *c);
/* The guards, the inputs, and then the benchmark's own check. */
bool wg_check_case(wg_case *c, const wg_buffer *scratch);

/* buffers.c */
bool wg_allocate_buffer(wg_case *c, wg_buffer *buffer);
void wg_free_buffer(const wg_case *c, wg_buffer *buffer);
/* An input or output that the case owns. NULL while sizing, or after an error. */
void *wg_add_buffer(wg_case *c, const char *name, wg_role role, wg_type type, uint64_t count);
void wg_free_temporaries(wg_case *c);
bool wg_require_room(wg_case *c, const char *what, uint64_t bytes);
bool wg_poison(wg_case *c, const wg_buffer *scratch, uint8_t byte);
void wg_seal_inputs(wg_case *c);
bool wg_check_buffers(wg_case *c, const wg_buffer *scratch);

#endif
