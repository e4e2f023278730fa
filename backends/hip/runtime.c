#include <stdio.h>
#include <string.h>

#include "cooperation.h"
#include "gpu/monitor.h"
#include "gpu/profile.h"
#include "gpu/trace.h"
#include "gpu/versions.h"
#include "graphs.h"
#include "hdp_keys.h"
#include "hip_error.h"
#include "platform.h"

/* Without these flags, an event writes AMD's caches back to memory, which would count in the
 * measured time. */
#ifdef hipEventDisableSystemFence
enum { TIMER_FLAGS = hipEventDisableSystemFence };
#else
enum { TIMER_FLAGS = hipEventReleaseToDevice };
#endif

static struct {
    hipStream_t stream;
    hipEvent_t start;
    hipEvent_t stop;
    void *flush_buffer;
    wg_hip_platform platform;
} hip;

static hipError_t describe(int ordinal, wg_device *device)
{
    /* NVIDIA's platform leaves some fields unwritten. */
    hipDeviceProp_t properties = {0};
    char bus_id[32];
    hipError_t code = hipGetDeviceProperties(&properties, ordinal);
    code = code ? code : hipDeviceGetPCIBusId(bus_id, sizeof bus_id, ordinal);
    if (code)
        return code;
    hip.platform = wg_describe_platform(&properties, ordinal, bus_id, device);
    snprintf(device->driver, sizeof device->driver, "unknown");
    snprintf(device->runtime, sizeof device->runtime, "HIP %d.%d", HIP_VERSION_MAJOR,
             HIP_VERSION_MINOR);
    device->multiprocessors = (uint32_t)properties.multiProcessorCount;
    device->wave_width = (uint32_t)properties.warpSize;
    device->clock_mhz = (uint32_t)properties.clockRate / 1000;
    device->shared_bytes_per_block = wg_most_shared_bytes(ordinal);
    device->l2_bytes = (uint64_t)properties.l2CacheSize;
    device->memory_bytes = properties.totalGlobalMem;
    device->memory_clock_mhz = (uint32_t)properties.memoryClockRate / 1000;
    device->memory_bus_bits = (uint32_t)properties.memoryBusWidth;
    device->has_ecc = properties.ECCEnabled;
    device->peak_bytes_per_second = UINT64_C(1000) * (uint32_t)properties.memoryClockRate *
                                    hip.platform.transfers_per_clock * device->memory_bus_bits / 8;
    device->uses_cooperative_launch =
        properties.cooperativeLaunch && wg_is_cooperation_wanted(WG_COOPERATES_BY_DEFAULT);
    wg_list_hdp_keys(&properties, device);
    wg_describe_toolchain(device);
    wg_open_monitor(bus_id, device);
    return hipSuccess;
}

static hipError_t create_hold_flags(void)
{
    /* Only coherent memory shows a running kernel what the host writes. */
    void *flags = NULL;
    const hipError_t code =
        hipHostMalloc(&flags, sizeof(wg_hold_flags), hipHostMallocMapped | hipHostMallocCoherent);
    if (!code)
        hip.platform.hold.flags = memset(flags, 0, sizeof(wg_hold_flags));
    return code;
}

static wg_error open_device(uint32_t ordinal, wg_device *device)
{
    int count = 0;
    if (wg_cooperation_error())
        return wg_cooperation_error();
    if (hipGetDeviceCount(&count) != hipSuccess || count == 0)
        return "HIP finds no GPU: there is none, its driver is not loaded, or this user may not "
               "open it; `make BACKEND=host` builds for a machine without a GPU";
    if (ordinal >= (uint32_t)count)
        return "HIP finds no GPU of that number; they count from 0";
    hipError_t code = hipSetDevice((int)ordinal);
    code = code ? code : describe((int)ordinal, device);
    code = code ? code : create_hold_flags();
    code = code ? code : hipMalloc(&hip.flush_buffer, hip.platform.flush_bytes);
    code = code ? code : hipEventCreateWithFlags(&hip.start, TIMER_FLAGS);
    code = code ? code : hipEventCreateWithFlags(&hip.stop, TIMER_FLAGS);
    code = code ? code : hipStreamCreateWithFlags(&hip.stream, hipStreamNonBlocking);
    device->stream = hip.stream;
    return error_of(code);
}

static void close_device(void)
{
    if (hip.stream)
        hipStreamDestroy(hip.stream);
    if (hip.stop)
        hipEventDestroy(hip.stop);
    if (hip.start)
        hipEventDestroy(hip.start);
    if (hip.flush_buffer)
        hipFree(hip.flush_buffer);
    if (hip.platform.hold.flags)
        hipHostFree(hip.platform.hold.flags);
    wg_close_monitor();
    memset(&hip, 0, sizeof hip);
}

static wg_error allocate(uint64_t bytes, void **memory)
{
    const hipError_t code = hipMalloc(memory, bytes);
    if (code == hipErrorOutOfMemory) {
        /* Clears the error. From ROCm 7 it stays until read, and rocPRIM would report it as its
         * own. */
        hipGetLastError();
        *memory = NULL;
        return NULL;
    }
    return error_of(code);
}

static void deallocate(void *memory)
{
    hipFree(memory);
}

static uint64_t free_bytes(void)
{
    size_t available = 0;
    size_t total = 0;
    return hipMemGetInfo(&available, &total) == hipSuccess ? available : UINT64_MAX;
}

static wg_error fill(void *memory, uint8_t byte, uint64_t bytes)
{
    return error_of(hipMemsetAsync(memory, byte, bytes, hip.stream));
}

static wg_error copy(void *to, const void *from, uint64_t bytes)
{
    return error_of(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, hip.stream));
}

static wg_error flush_cache(void)
{
    return fill(hip.flush_buffer, 0, hip.platform.flush_bytes);
}

static wg_error synchronize(void)
{
    return error_of(hipStreamSynchronize(hip.stream));
}

static wg_error hold(void)
{
    return wg_start_hold(&hip.platform.hold, hip.stream);
}

static bool release(void)
{
    return wg_release_hold(&hip.platform.hold);
}

static wg_error start_timer(void)
{
    return error_of(hipEventRecord(hip.start, hip.stream));
}

static wg_error stop_timer(void)
{
    return error_of(hipEventRecord(hip.stop, hip.stream));
}

static wg_error read_timer(double *seconds)
{
    float milliseconds = 0;
    hipError_t code = hipEventSynchronize(hip.stop);
    code = code ? code : hipEventElapsedTime(&milliseconds, hip.start, hip.stop);
    *seconds = 1e-3 * (double)milliseconds;
    return error_of(code);
}

static wg_error launch_graph(void *graph)
{
    return wg_launch_hip_graph(graph, hip.stream);
}

static wg_error synchronize_device(void)
{
    return error_of(hipDeviceSynchronize());
}

const wg_backend *wg_linked_backend(void)
{
    static const wg_backend backend = {.name = "hip",
                                       .open = open_device,
                                       .close = close_device,
                                       .allocate = allocate,
                                       .deallocate = deallocate,
                                       .free_bytes = free_bytes,
                                       .fill = fill,
                                       .copy = copy,
                                       .flush_cache = flush_cache,
                                       .synchronize = synchronize,
                                       .hold = hold,
                                       .release = release,
                                       .start_timer = start_timer,
                                       .stop_timer = stop_timer,
                                       .read_timer = read_timer,
                                       .marks = wg_monitor_marks,
                                       .wall_seconds = wg_monotonic_seconds,
                                       .start_trace = wg_start_trace,
                                       .read_trace = wg_read_trace,
                                       .stop_trace = wg_stop_trace,
                                       .read_energy = wg_monitor_energy,
                                       .start_profile = wg_start_profile,
                                       .stop_profile = wg_stop_profile,
                                       .capture_graph = wg_capture_hip_graph,
                                       .launch_graph = launch_graph,
                                       .free_graph = wg_free_hip_graph,
                                       .synchronize_device = synchronize_device,
                                       .read_temperature = wg_monitor_temperature};
    return &backend;
}
