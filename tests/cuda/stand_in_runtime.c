/* Linked in place of CUDA's runtime, as an H100. It runs no kernel, but keeps the device's time:
 * all work takes 10 us, and a dependent kernel starts 4 us before the previous one ends. */
#include <stdio.h>

#include "stand_in.h"

enum { WORK_NS = 10000, EARLY_NS = 4000, MAX_KERNELS = 4096 };

void (*stand_in_tracer)(const stand_in_work *work);
uint64_t stand_in_kernel_count;

static uint64_t now_ns = UINT64_C(1800000000000000000);

static struct {
    const void *function;
    const char *symbol;
} kernels[MAX_KERNELS];
static size_t kernel_count;

static cudaError_t run(stand_in_work work, bool starts_early)
{
    static uint32_t calls;
    work.call = ++calls;
    work.start_ns = now_ns - (starts_early ? EARLY_NS : 0);
    now_ns += stand_in_tracer ? 2 * WORK_NS : WORK_NS;
    work.end_ns = now_ns;
    if (stand_in_tracer)
        stand_in_tracer(&work);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    bool starts_early = false;
    for (size_t i = 0; i < config->numAttrs; ++i)
        if (config->attrs[i].id == cudaLaunchAttributeProgrammaticStreamSerialization)
            starts_early = config->attrs[i].val.programmaticStreamSerializationAllowed;
    ++stand_in_kernel_count;
    for (size_t i = 0; i < kernel_count; ++i)
        if (kernels[i].function == func)
            return run((stand_in_work){.name = kernels[i].symbol,
                                       .grid = config->gridDim,
                                       .block = config->blockDim,
                                       .shared_bytes = config->dynamicSmemBytes},
                       starts_early);
    return cudaErrorInvalidDeviceFunction;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    memset(devPtr, value, count);
    return run((stand_in_work){.name = "memset"}, false);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    memcpy(dst, src, count);
    return run((stand_in_work){.name = "memcpy"}, false);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    *devPtr = malloc(size);
    return *devPtr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *devPtr)
{
    free(devPtr);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned int flags)
{
    return cudaMalloc(pHost, size);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return cudaFree(ptr);
}

/* An event holds its time. */
cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaMalloc((void **)event, sizeof now_ns);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return cudaFree(event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    *(uint64_t *)event = now_ns;
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    *ms = 1e-6F * (float)(*(uint64_t *)end - *(uint64_t *)start);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    *prop = (struct cudaDeviceProp){.name = "Stand-in",
                                    .major = is_happening("future_gpu") ? 99 : 9,
                                    .l2CacheSize = 4096,
                                    .multiProcessorCount = 132,
                                    .warpSize = 32,
                                    .maxThreadsPerBlock = 1024,
                                    .maxThreadsPerMultiProcessor = 2048,
                                    .regsPerBlock = 1 << 16,
                                    .regsPerMultiprocessor = 1 << 16,
                                    .sharedMemPerBlock = 48 << 10,
                                    .sharedMemPerBlockOptin = 227 << 10,
                                    .sharedMemPerMultiprocessor = 228 << 10,
                                    .reservedSharedMemPerBlock = 1 << 10};
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = *total = (size_t)1 << 30;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    snprintf(pciBusId, (size_t)len, "0000:01:00.0");
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    *attr = (struct cudaFuncAttributes){.ptxVersion = 90};
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return "an error of the stand-in";
}

cudaError_t start_profiler(void) __asm__("cudaProfilerStart");
cudaError_t start_profiler(void)
{
    fputs("start ", stderr);
    return cudaSuccess;
}

cudaError_t stop_profiler(void) __asm__("cudaProfilerStop");
cudaError_t stop_profiler(void)
{
    fputs("stop\n", stderr);
    return cudaSuccess;
}

/* What nvcc's own code calls. */
void register_kernel(void *module, const void *function,
                     const char *symbol) __asm__("__cudaRegisterFunction");
void register_kernel(void *module, const void *function, const char *symbol)
{
    if (kernel_count == MAX_KERNELS)
        abort();
    kernels[kernel_count].function = function;
    kernels[kernel_count++].symbol = symbol;
}

#define IGNORED(name)                                                                              \
    void *ignore_##name(void) __asm__("__" #name);                                                 \
    void *ignore_##name(void)                                                                      \
    {                                                                                              \
        return NULL;                                                                               \
    }
IGNORED(cudaRegisterFatBinary)
IGNORED(cudaRegisterFatBinaryEnd)
IGNORED(cudaUnregisterFatBinary)
IGNORED(cudaRegisterVar)
IGNORED(cudaInitModule)
IGNORED(cudaPopCallConfiguration)
IGNORED(cudaGetKernel)
IGNORED(cudaLaunchKernel)

#define SUCCEEDS(name, ...)                                                                        \
    cudaError_t name(__VA_ARGS__)                                                                  \
    {                                                                                              \
        return cudaSuccess;                                                                        \
    }
SUCCEEDS(cudaSetDevice, int device)
SUCCEEDS(cudaGetDevice, int *device)
SUCCEEDS(cudaGetLastError, void)
SUCCEEDS(cudaDriverGetVersion, int *driverVersion)
SUCCEEDS(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr attr, int device)
SUCCEEDS(cudaFuncSetAttribute, const void *func, enum cudaFuncAttribute attr, int value)
SUCCEEDS(cudaStreamCreateWithFlags, cudaStream_t *pStream, unsigned int flags)
SUCCEEDS(cudaStreamDestroy, cudaStream_t stream)
SUCCEEDS(cudaStreamSynchronize, cudaStream_t stream)
SUCCEEDS(cudaEventSynchronize, cudaEvent_t event)
SUCCEEDS(cudaLaunchKernel, const void *func, dim3 gridDim, dim3 blockDim, void **args,
         size_t sharedMem, cudaStream_t stream)
SUCCEEDS(cudaDeviceSynchronize, void)
SUCCEEDS(cudaCtxResetPersistingL2Cache, void)

/* It has no graphs. */
#define REFUSED(name, ...)                                                                         \
    cudaError_t name(__VA_ARGS__)                                                                  \
    {                                                                                              \
        return cudaErrorNotSupported;                                                              \
    }
REFUSED(cudaStreamBeginCapture, cudaStream_t stream, enum cudaStreamCaptureMode mode)
REFUSED(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t *pGraph)
REFUSED(cudaGraphInstantiateWithFlags, cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
        unsigned long long flags)
REFUSED(cudaGraphLaunch, cudaGraphExec_t graphExec, cudaStream_t stream)
REFUSED(cudaGraphDestroy, cudaGraph_t graph)
REFUSED(cudaGraphExecDestroy, cudaGraphExec_t graphExec)
