/* What the harness needs of a GPU runtime. A process has one device open at a time, and uses it
 * from one thread. The library's kernels do not need it to be open. */
#ifndef WARPGAUGE_BACKEND_H
#define WARPGAUGE_BACKEND_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks are reasons to doubt a measured time. Each is a bit. */
enum {
    WG_MARK_THROTTLED = 1,  /* power or heat lowered the clocks */
    WG_MARK_SHARED_GPU = 2, /* another process had the device open */
    WG_MARK_UNHELD = 4,     /* the stream could not be held, so launch latency is included */
    WG_MARK_EMULATED = 8    /* a CPU ran the kernel */
};

/* A key of the report's context that only one back end has. */
typedef struct wg_property {
    const char *key;
    char value[256];
} wg_property;

/* The open device, as reports describe it. */
typedef struct wg_device {
    wg_stream stream;
    char name[256];
    char architecture[64];
    char driver[96];
    char runtime[32];
    char compiler[96];
    char vendor_library[64];
    const char *monitor; /* what watches for throttling and other processes, or NULL */
    uint64_t memory_bytes;
    uint64_t l2_bytes;
    uint64_t shared_bytes_per_block;
    uint64_t peak_bytes_per_second; /* 0 if unknown */
    uint32_t multiprocessors;
    uint32_t wave_width;
    uint32_t clock_mhz;
    uint32_t memory_clock_mhz;
    uint32_t memory_bus_bits;
    bool has_ecc;
    const wg_property *properties; /* the back end's own, valid until it closes */
    uint32_t property_count;
    char uuid[48];                /* tells GPUs of one model apart; empty if unknown */
    bool uses_cooperative_launch; /* the device has it, and it is not turned off */
} wg_device;

/* A kernel, a memset or a copy that the device has run. A figure that is unknown is NaN. */
typedef struct wg_activity {
    const char *name; /* a kernel's symbol, "memset" or "memcpy" */
    uint64_t start_ns;
    uint64_t end_ns;
    uint32_t grid[3]; /* this and `block` are 0 unless it is a kernel */
    uint32_t block[3];
    double registers;    /* of a thread */
    double shared_bytes; /* of a block, static and dynamic */
    double local_bytes;  /* of a thread */
    double occupancy;    /* the share of a multiprocessor's threads that it can fill */
} wg_activity;

typedef struct wg_backend {
    const char *name;
    bool is_emulated;

    wg_error (*open)(uint32_t ordinal, wg_device *device);
    void (*close)(void);

    /* The memory is aligned to 256 bytes. Without room, this sets *memory to NULL and returns no
     * error. */
    wg_error (*allocate)(uint64_t bytes, void **memory);
    void (*deallocate)(void *memory);
    uint64_t (*free_bytes)(void);

    /* These three enqueue on the device's stream; `copy` goes in any direction. */
    wg_error (*fill)(void *memory, uint8_t byte, uint64_t bytes);
    wg_error (*copy)(void *to, const void *from, uint64_t bytes);
    wg_error (*flush_cache)(void);
    wg_error (*synchronize)(void);

    /* `hold` stalls the stream, so that a whole sample can be enqueued before any of it runs.
     * `release` lets it go on, and is false if the hold timed out first. */
    wg_error (*hold)(void);
    bool (*release)(void);

    /* The first two enqueue an event each; `read_timer` waits for the second. */
    wg_error (*start_timer)(void);
    wg_error (*stop_timer)(void);
    wg_error (*read_timer)(double *seconds);

    /* The WG_MARK_ bits that apply at this moment. */
    uint32_t (*marks)(void);
    double (*wall_seconds)(void);

    /* `start_trace` says why not, where the device's work cannot be traced. Once it has been
     * called, launches may stay slower for as long as the process lives. `read_trace` hands over
     * what has run since the last call, in launch order, valid until the next. The stream must be
     * idle for both that and `stop_trace`. */
    wg_error (*start_trace)(void);
    wg_error (*read_trace)(const wg_activity **activities, size_t *count);
    void (*stop_trace)(void);

    /* The device's energy counter, which advances in steps. False if there is none. */
    bool (*read_energy)(double *joules);

    /* These tell an outside profiler what to record. `start_profile` returns what the marks lack
     * here, if anything. The launch goes on all the same. */
    wg_error (*start_profile)(const char *name);
    void (*stop_profile)(void);

    /* `capture_graph` records a launch on the device's stream, and runs none of it. After an error
     * there is no graph, and the stream works as before. `launch_graph` enqueues the record. */
    wg_error (*capture_graph)(wg_error (*launch)(const wg_call *call), const wg_call *call,
                              void **graph);
    wg_error (*launch_graph)(void *graph);
    void (*free_graph)(void *graph);

    /* Waits for all streams. */
    wg_error (*synchronize_device)(void);

    /* These two may be NULL. The first lets a flush evict the lines that a kernel has asked to
     * persist. The second is false without a sensor. */
    wg_error (*reset_persisting_lines)(void);
    bool (*read_temperature)(double *celsius);
} wg_backend;

/* The back end that this program was linked with. */
const wg_backend *wg_linked_backend(void);

/* The host's monotonic clock. Every back end uses it as `wall_seconds`; tests may replace that. */
double wg_monotonic_seconds(void);

#ifdef __cplusplus
}
#endif
#endif
