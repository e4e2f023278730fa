#include <stdio.h>
#include <string.h>

#include "cooperation.h"
#include "cuda_error.h"
#include "gpu/hold.h"
#include "gpu/monitor.h"
#include "gpu/profile.h"
#include "gpu/trace.h"
#include "gpu/uuid.h"
#include "gpu/versions.h"

static struct {
    cudaStream_t stream;
    cudaEvent_t start;
    cudaEvent_t stop;
    void *flush_buffer;
    size_t flush_bytes;
    wg_stream_hold hold;
    bool has_persisting_lines;
} cuda;

static uint32_t attribute(enum cudaDeviceAttr name, int ordinal)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, name, ordinal);
    return (uint32_t)value;
}

static cudaError_t describe(int ordinal, wg_device *device)
{
    struct cudaDeviceProp properties;
    int driver = 0;
    char bus_id[32];
    cudaError_t code = cudaGetDeviceProperties(&properties, ordinal);
    code = code ? code : cudaDriverGetVersion(&driver);
    code = code ? code : cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, ordinal);
    if (code)
        return code;
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    snprintf(device->architecture, sizeof device->architecture, "sm_%d%d", properties.major,
             properties.minor);
    snprintf(device->driver, sizeof device->driver, "for CUDA %d.%d", driver / 1000,
             driver % 1000 / 10);
    snprintf(device->runtime, sizeof device->runtime, "CUDA %d.%d", CUDART_VERSION / 1000,
             CUDART_VERSION % 1000 / 10);
    device->memory_bytes = properties.totalGlobalMem;
    device->l2_bytes = (uint64_t)properties.l2CacheSize;
    cuda.has_persisting_lines = properties.persistingL2CacheMaxSize > 0;
    device->shared_bytes_per_block = properties.sharedMemPerBlockOptin;
    device->multiprocessors = (uint32_t)properties.multiProcessorCount;
    device->wave_width = (uint32_t)properties.warpSize;
    device->has_ecc = properties.ECCEnabled;
    device->memory_bus_bits = (uint32_t)properties.memoryBusWidth;
    /* CUDA 13 gives the clocks only as attributes. Memory transfers data twice per clock cycle. */
    const uint32_t memory_khz = attribute(cudaDevAttrMemoryClockRate, ordinal);
    device->clock_mhz = attribute(cudaDevAttrClockRate, ordinal) / 1000;
    device->memory_clock_mhz = memory_khz / 1000;
    device->peak_bytes_per_second = UINT64_C(2000) * memory_khz * device->memory_bus_bits / 8;
    device->uses_cooperative_launch =
        properties.cooperativeLaunch && wg_is_cooperation_wanted(true);
    wg_set_nvidia_uuid(device, properties.uuid.bytes);
    wg_describe_toolchain(device);
    wg_open_monitor(bus_id, device);
    return cudaSuccess;
}

static wg_error open_device(uint32_t ordinal, wg_device *device)
{
    if (wg_cooperation_error())
        return wg_cooperation_error();
    cudaError_t code = cudaSetDevice((int)ordinal);
    if (code == cudaErrorInsufficientDriver)
        return "no NVIDIA driver, or one older than this build's CUDA runtime; "
               "`make BACKEND=host` builds for a machine without a GPU";
    code = code ? code : describe((int)ordinal, device);
    cuda.flush_bytes = device->l2_bytes;
    cuda.hold = WG_NVIDIA_HOLD;
    code = code ? code : cudaStreamCreateWithFlags(&cuda.stream, cudaStreamNonBlocking);
    code = code ? code : cudaEventCreate(&cuda.start);
    code = code ? code : cudaEventCreate(&cuda.stop);
    code = code ? code : cudaMalloc(&cuda.flush_buffer, cuda.flush_bytes);
    code =
        code ? code
             : cudaHostAlloc((void **)&cuda.hold.flags, sizeof(wg_hold_flags), cudaHostAllocMapped);
    if (!code)
        *cuda.hold.flags = (wg_hold_flags){0};
    device->stream = cuda.stream;
    return error_of(code);
}

static void close_device(void)
{
    wg_close_monitor();
    cudaFreeHost(cuda.hold.flags);
    cudaFree(cuda.flush_buffer);
    if (cuda.stop)
        cudaEventDestroy(cuda.stop);
    if (cuda.start)
        cudaEventDestroy(cuda.start);
    if (cuda.stream)
        cudaStreamDestroy(cuda.stream);
    memset(&cuda, 0, sizeof cuda);
}

static wg_error allocate(uint64_t bytes, void **memory)
{
    const cudaError_t code = cudaMalloc(memory, bytes);
    if (code != cudaErrorMemoryAllocation)
        return error_of(code);
    /* Clears the error, which CUB would otherwise report as its own. */
    cudaGetLastError();
    *memory = NULL;
    return NULL;
}

static void deallocate(void *memory)
{
    cudaFree(memory);
}

static uint64_t free_bytes(void)
{
    size_t available = 0;
    size_t total = 0;
    /* If the device is broken, claim room, so that the allocation that follows reports the fault.
     */
    return cudaMemGetInfo(&available, &total) == cudaSuccess ? available : UINT64_MAX;
}

static wg_error fill(void *memory, uint8_t byte, uint64_t bytes)
{
    return error_of(cudaMemsetAsync(memory, byte, bytes, cuda.stream));
}

static wg_error copy(void *to, const void *from, uint64_t bytes)
{
    return error_of(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cuda.stream));
}

static wg_error flush_cache(void)
{
    return fill(cuda.flush_buffer, 0, cuda.flush_bytes);
}

static wg_error synchronize(void)
{
    return error_of(cudaStreamSynchronize(cuda.stream));
}

static wg_error hold(void)
{
    return wg_start_hold(&cuda.hold, cuda.stream);
}

static bool release(void)
{
    return wg_release_hold(&cuda.hold);
}

static wg_error start_timer(void)
{
    return error_of(cudaEventRecord(cuda.start, cuda.stream));
}

static wg_error stop_timer(void)
{
    return error_of(cudaEventRecord(cuda.stop, cuda.stream));
}

static wg_error read_timer(double *seconds)
{
    float milliseconds = 0;
    cudaError_t code = cudaEventSynchronize(cuda.stop);
    code = code ? code : cudaEventElapsedTime(&milliseconds, cuda.start, cuda.stop);
    *seconds = 1e-3 * (double)milliseconds;
    return error_of(code);
}

static wg_error capture_graph(wg_error (*launch)(const wg_call *call), const wg_call *call,
                              void **graph)
{
    cudaError_t code = cudaStreamBeginCapture(cuda.stream, cudaStreamCaptureModeThreadLocal);
    if (code)
        return error_of(code);
    const wg_error error = launch(call);
    cudaGraph_t captured = NULL;
    cudaGraphExec_t executable = NULL;
    code = cudaStreamEndCapture(cuda.stream, &captured);
    if (!code && !error)
        code = cudaGraphInstantiateWithFlags(&executable, captured, 0);
    if (captured)
        cudaGraphDestroy(captured);
    /* Clears the error, which the next launch would otherwise report as its own. */
    cudaGetLastError();
    *graph = code ? NULL : executable;
    return error ? error : error_of(code);
}

static wg_error launch_graph(void *graph)
{
    return error_of(cudaGraphLaunch(graph, cuda.stream));
}

static void free_graph(void *graph)
{
    cudaGraphExecDestroy(graph);
}

static wg_error synchronize_device(void)
{
    return error_of(cudaDeviceSynchronize());
}

static wg_error reset_persisting_lines(void)
{
    return cuda.has_persisting_lines ? error_of(cudaCtxResetPersistingL2Cache()) : NULL;
}

const wg_backend *wg_linked_backend(void)
{
    static const wg_backend backend = {.name = "cuda",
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
                                       .capture_graph = capture_graph,
                                       .launch_graph = launch_graph,
                                       .free_graph = free_graph,
                                       .synchronize_device = synchronize_device,
                                       .reset_persisting_lines = reset_persisting_lines,
                                       .read_temperature = wg_monitor_temperature};
    return &backend;
}
