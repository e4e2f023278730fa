/* The emulated device. Its stream is synchronous: work is done by the time it is enqueued. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <warpgauge/backend.h>

#include "backends/cooperation.h"
#include "emulator.h"
#include "trace.h"

enum { ALIGNMENT = 256 };

static uint64_t allocated_bytes;
static double start_seconds;
static double stop_seconds;

/* Half of the machine's memory, so that a case that is too large is skipped before the system kills
 * the process. */
static uint64_t memory_bytes(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
}

/* The limits of an MI300X, an MI355X, a Radeon RX 7900 XTX and a Radeon RX 9070 XT. HIP counts a
 * Radeon's workgroup processors. */
static const struct {
    const char *name;
    uint32_t multiprocessors;
    uint32_t wave_width;
    uint32_t shared_kib;
} models[] = {{"gfx942", 304, 64, 64},
              {"gfx950", 256, 64, 160},
              {"gfx1100", 48, 32, 64},
              {"gfx1201", 32, 32, 64}};

static wg_error choose_limits(const char *model)
{
    const char *width = getenv("WARPGAUGE_WAVE_WIDTH");
    if (width && strcmp(width, "32") != 0 && strcmp(width, "64") != 0)
        return "WARPGAUGE_WAVE_WIDTH must be 32 or 64";
    if (width)
        wg_emulated.wave_width = (uint32_t)strtoul(width, NULL, 10);
    wg_emulated.can_cooperate = !model && wg_is_cooperation_wanted(true);
    if (!model)
        return wg_cooperation_error();
    for (size_t i = 0; i < sizeof models / sizeof *models; ++i) {
        if (strcmp(model, models[i].name) != 0)
            continue;
        wg_emulated.multiprocessors = models[i].multiprocessors;
        wg_emulated.wave_width = models[i].wave_width;
        wg_emulated.shared_bytes = models[i].shared_kib << 10;
        return wg_cooperation_error();
    }
    return "WARPGAUGE_EMULATED_GPU must be gfx942, gfx950, gfx1100 or gfx1201";
}

static wg_error open_device(uint32_t ordinal, wg_device *device)
{
    if (ordinal != 0)
        return "the host back end has only device 0";
    wg_exit_when_out_of_memory();
    const char *model = getenv("WARPGAUGE_EMULATED_GPU");
    const wg_error error = choose_limits(model);
    if (error)
        return error;

    *device = (wg_device){.name = "Emulated GPU",
                          .driver = "none",
                          .runtime = "fiber emulator",
                          .compiler = __VERSION__,
                          .vendor_library = "C++ standard library",
                          .memory_bytes = memory_bytes(),
                          .shared_bytes_per_block = wg_emulated.shared_bytes,
                          .multiprocessors = wg_emulated.multiprocessors,
                          .wave_width = wg_emulated.wave_width,
                          .uses_cooperative_launch = wg_emulated.can_cooperate};
    if (model)
        snprintf(device->name, sizeof device->name, "Emulated %s", model);
    snprintf(device->architecture, sizeof device->architecture, "wave%u", device->wave_width);
    return NULL;
}

static void close_device(void)
{
}

static uint64_t free_bytes(void)
{
    return allocated_bytes < memory_bytes() ? memory_bytes() - allocated_bytes : 0;
}

static wg_error allocate(uint64_t bytes, void **memory)
{
    if (bytes > free_bytes() || posix_memalign(memory, ALIGNMENT, bytes) != 0)
        *memory = NULL;
    allocated_bytes += malloc_usable_size(*memory);
    return NULL;
}

static void deallocate(void *memory)
{
    allocated_bytes -= malloc_usable_size(memory);
    free(memory);
}

static wg_error fill(void *memory, uint8_t byte, uint64_t bytes)
{
    const size_t entry = wg_trace_transfer("memset");
    wg_begin_stretch(entry);
    memset(memory, byte, bytes);
    wg_end_stretch(entry);
    return NULL;
}

static wg_error copy(void *to, const void *from, uint64_t bytes)
{
    const size_t entry = wg_trace_transfer("memcpy");
    wg_begin_stretch(entry);
    memcpy(to, from, bytes);
    wg_end_stretch(entry);
    return NULL;
}

static wg_error nothing_to_do(void)
{
    return NULL;
}

static bool release(void)
{
    return true;
}

static wg_error start_timer(void)
{
    start_seconds = wg_monotonic_seconds();
    return NULL;
}

static wg_error stop_timer(void)
{
    stop_seconds = wg_monotonic_seconds();
    return NULL;
}

static wg_error read_timer(double *seconds)
{
    *seconds = stop_seconds - start_seconds;
    return NULL;
}

static uint32_t marks(void)
{
    return WG_MARK_EMULATED;
}

static bool read_energy(double *joules)
{
    *joules = 0;
    return false;
}

static wg_error start_profile(const char *name)
{
    (void)name;
    return "the emulator has no profiler to give marks to";
}

static void stop_profile(void)
{
}

/* The vendor's rows are plain calls, which nothing could record. So a replay calls again. */
typedef struct deferred_launch {
    wg_error (*launch)(const wg_call *call);
    wg_call call;
} deferred_launch;

static wg_error capture_graph(wg_error (*launch)(const wg_call *call), const wg_call *call,
                              void **graph)
{
    deferred_launch *deferred = malloc(sizeof *deferred);
    *graph = deferred;
    if (!deferred)
        return "out of memory";
    *deferred = (deferred_launch){launch, *call};
    return NULL;
}

static wg_error launch_graph(void *graph)
{
    const deferred_launch *deferred = graph;
    return deferred->launch(&deferred->call);
}

const wg_backend *wg_linked_backend(void)
{
    static const wg_backend backend = {.name = "host",
                                       .is_emulated = true,
                                       .open = open_device,
                                       .close = close_device,
                                       .allocate = allocate,
                                       .deallocate = deallocate,
                                       .free_bytes = free_bytes,
                                       .fill = fill,
                                       .copy = copy,
                                       .flush_cache = nothing_to_do,
                                       .synchronize = nothing_to_do,
                                       .hold = nothing_to_do,
                                       .release = release,
                                       .start_timer = start_timer,
                                       .stop_timer = stop_timer,
                                       .read_timer = read_timer,
                                       .marks = marks,
                                       .wall_seconds = wg_monotonic_seconds,
                                       .start_trace = wg_start_trace,
                                       .read_trace = wg_read_trace,
                                       .stop_trace = wg_stop_trace,
                                       .read_energy = read_energy,
                                       .start_profile = start_profile,
                                       .stop_profile = stop_profile,
                                       .capture_graph = capture_graph,
                                       .launch_graph = launch_graph,
                                       .free_graph = free,
                                       .synchronize_device = nothing_to_do};
    return &backend;
}
