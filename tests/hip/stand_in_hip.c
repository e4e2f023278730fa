/* Preloaded in place of ROCm's runtime, as the GPU that $STAND_IN_GPU names. It runs no kernel, but
 * refuses the launches that ROCm would, and tells stderr of cooperative ones and of large fills. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <hip/hip_runtime_api.h>

enum { PAGE_BYTES = 4096, LARGE_BYTES = 1 << 20, MAX_KERNELS = 1 << 15 };

typedef struct gpu {
    const char *target;
    int multiprocessors;
    int wave_width;
    int memory_khz;
    int bus_bits;
    bool can_cooperate;
    int shared_kib;
} gpu;

static const gpu gpus[] = {{"gfx90a:sramecc+:xnack-", 110, 64, 1600000, 4096, true, 64},
                           {"gfx942:sramecc+:xnack-", 304, 64, 1300000, 8192, true, 64},
                           {"gfx1030", 40, 32, 1000000, 256, true, 64},
                           {"gfx1201", 32, 32, 1258000, 256, false, 64},
                           {"gfx950:sramecc+:xnack-", 256, 64, 2000000, 8192, true, 160}};

static const void *kernels[MAX_KERNELS];
static size_t kernel_count;
uint64_t stand_in_launches;

static const gpu *the_gpu(void)
{
    const char *name = getenv("STAND_IN_GPU");
    for (size_t i = 0; name && i < sizeof gpus / sizeof *gpus; ++i)
        if (strncmp(gpus[i].target, name, strlen(name)) == 0)
            return &gpus[i];
    abort();
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = 1;
    return hipSuccess;
}

hipError_t hipGetDevice(int *deviceId)
{
    *deviceId = 0;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId)
{
    *prop = (hipDeviceProp_t){.totalGlobalMem = (size_t)64 << 30,
                              .l2CacheSize = 4 << 20,
                              .multiProcessorCount = the_gpu()->multiprocessors,
                              .warpSize = the_gpu()->wave_width,
                              .memoryClockRate = the_gpu()->memory_khz,
                              .memoryBusWidth = the_gpu()->bus_bits,
                              .cooperativeLaunch = the_gpu()->can_cooperate};
    const char *name = getenv("STAND_IN_NAME");
    snprintf(prop->name, sizeof prop->name, "%s", name ? name : "Stand-in");
    snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "%s", the_gpu()->target);
    return deviceId == 0 ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipDeviceGetAttribute(int *pi, hipDeviceAttribute_t attr, int deviceId)
{
    *pi = attr == hipDeviceAttributeMultiprocessorCount           ? the_gpu()->multiprocessors
          : attr == hipDeviceAttributeWarpSize                    ? the_gpu()->wave_width
          : attr == hipDeviceAttributeCooperativeLaunch           ? the_gpu()->can_cooperate
          : attr == hipDeviceAttributeMaxSharedMemoryPerBlock     ? the_gpu()->shared_kib << 10
          : attr == hipDeviceAttributeMaxThreadsPerMultiProcessor ? 2048
                                                                  : 0;
    return deviceId == 0 ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    snprintf(pciBusId, (size_t)len, "0001:c%d:00.%d", 3 + device,
             getenv("STAND_IN_PARTITION") ? 5 : 0);
    return hipSuccess;
}

/* The kernel's files on the PCI bus are those in the working folder. */
FILE *fopen(const char *filename, const char *modes)
{
    const char *bus = "/sys/bus/pci/";
    FILE *(*real)(const char *, const char *) = NULL;
    const void *address = dlsym(RTLD_NEXT, "fopen");
    memcpy(&real, &address, sizeof real);
    return real(strncmp(filename, bus, strlen(bus)) == 0 ? filename + strlen(bus) : filename,
                modes);
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device)
{
    static const hipUUID known = {
        {'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'}};
    *uuid = known;
    return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free, size_t *total)
{
    *free = *total = (size_t)64 << 30;
    return hipSuccess;
}

/* Large buffers are never touched, so they take no memory. A page before each holds its size. */
hipError_t hipMalloc(void **ptr, size_t size)
{
    size_t *pages = mmap(NULL, PAGE_BYTES + size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return hipErrorOutOfMemory;
    *pages = PAGE_BYTES + size;
    *ptr = (char *)pages + PAGE_BYTES;
    return hipSuccess;
}

hipError_t hipFree(void *ptr)
{
    if (ptr)
        munmap((char *)ptr - PAGE_BYTES, *(size_t *)((char *)ptr - PAGE_BYTES));
    return hipSuccess;
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned int flags)
{
    return flags & hipHostMallocCoherent ? hipMalloc(ptr, size) : hipErrorInvalidValue;
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    if (sizeBytes < LARGE_BYTES)
        memset(dst, value, sizeBytes);
    else
        fprintf(stderr, "filled %zu MiB\n", sizeBytes >> 20);
    return hipSuccess;
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    memcpy(dst, src, sizeBytes);
    return hipSuccess;
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop)
{
    *ms = 1;
    return hipSuccess;
}

hipError_t hipLaunchKernel(const void *function_address, dim3 numBlocks, dim3 dimBlocks,
                           void **args, size_t sharedMemBytes, hipStream_t stream)
{
    const uint64_t threads = (uint64_t)numBlocks.x * dimBlocks.x;
    if (threads == 0 || threads > UINT32_MAX || dimBlocks.x > 1024 ||
        sharedMemBytes > (size_t)the_gpu()->shared_kib << 10)
        return hipErrorInvalidConfiguration;
    ++stand_in_launches;
    for (size_t i = 0; i < kernel_count; ++i)
        if (kernels[i] == function_address)
            return hipSuccess;
    return hipErrorInvalidDeviceFunction;
}

hipError_t hipLaunchCooperativeKernel(const void *f, dim3 gridDim, dim3 blockDimX,
                                      void **kernelParams, unsigned int sharedMemBytes,
                                      hipStream_t stream)
{
    fputs("cooperative launch\n", stderr);
    if (!the_gpu()->can_cooperate || gridDim.x > (uint32_t)the_gpu()->multiprocessors)
        return hipErrorCooperativeLaunchTooLarge;
    return hipLaunchKernel(f, gridDim, blockDimX, kernelParams, sharedMemBytes, stream);
}

/* Every stream is being captured if $STAND_IN_CAPTURE is set. */
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus)
{
    *pCaptureStatus =
        getenv("STAND_IN_CAPTURE") ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned int flags)
{
    static char the_stream;
    *stream = (hipStream_t)&the_stream;
    return hipSuccess;
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *f,
                                                        int blockSize, size_t dynSharedMemPerBlk)
{
    *numBlocks = 2048 / blockSize;
    return hipSuccess;
}

/* What hipcc's own code calls: to register kernels, and to launch rocPRIM's. */
void register_kernel(void *module, const void *kernel) __asm__("__hipRegisterFunction");
void register_kernel(void *module, const void *kernel)
{
    if (kernel_count < MAX_KERNELS)
        kernels[kernel_count++] = kernel;
}

static struct {
    dim3 blocks;
    dim3 threads;
    size_t shared_bytes;
} pushed;

hipError_t __hipPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem,
                                      hipStream_t stream)
{
    pushed.blocks = gridDim;
    pushed.threads = blockDim;
    pushed.shared_bytes = sharedMem;
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *gridDim, dim3 *blockDim, size_t *sharedMem,
                                     hipStream_t *stream)
{
    *gridDim = pushed.blocks;
    *blockDim = pushed.threads;
    *sharedMem = pushed.shared_bytes;
    return hipSuccess;
}

#define SUCCEEDS(name, ...)                                                                        \
    hipError_t name(__VA_ARGS__)                                                                   \
    {                                                                                              \
        return hipSuccess;                                                                         \
    }
SUCCEEDS(hipSetDevice, int deviceId)
SUCCEEDS(hipGetLastError, void)
SUCCEEDS(hipHostFree, void *ptr)
SUCCEEDS(hipStreamDestroy, hipStream_t stream)
SUCCEEDS(hipStreamSynchronize, hipStream_t stream)
SUCCEEDS(hipEventCreateWithFlags, hipEvent_t *event, unsigned flags)
SUCCEEDS(hipEventRecord, hipEvent_t event, hipStream_t stream)
SUCCEEDS(hipEventSynchronize, hipEvent_t event)
