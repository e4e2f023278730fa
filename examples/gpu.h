/* The program's own use of CUDA or HIP, which differ only in their prefix. Errors end it. */
#ifndef EXAMPLE_GPU_H
#define EXAMPLE_GPU_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <warpgauge/runtime.h>

static inline void require(wg_error error)
{
    if (error) {
        fprintf(stderr, "error: %s\n", error);
        exit(3);
    }
}

#ifdef WG_RUNTIME_EMULATOR

static inline wg_stream gpu_new_stream(void)
{
    return NULL;
}

static inline void *gpu_allocate(size_t bytes)
{
    void *memory = aligned_alloc(256, (bytes / 256 + 1) * 256);
    require(memory ? NULL : "out of memory");
    return memory;
}

static inline void gpu_free(void *memory)
{
    free(memory);
}

static inline void gpu_copy_and_wait(void *to, const void *from, size_t bytes, wg_stream stream)
{
    (void)stream;
    memcpy(to, from, bytes);
}

#else

#ifdef WG_RUNTIME_CUDA
#define GPU(name) cuda##name
#else
#define GPU(name) hip##name
#endif

static inline void gpu_require(GPU(Error_t) code)
{
    require(code == GPU(Success) ? NULL : GPU(GetErrorString)(code));
}

static inline wg_stream gpu_new_stream(void)
{
    GPU(Stream_t) stream = NULL;
    gpu_require(GPU(StreamCreate)(&stream));
    return stream;
}

static inline void *gpu_allocate(size_t bytes)
{
    void *memory = NULL;
    gpu_require(GPU(Malloc)(&memory, bytes));
    return memory;
}

static inline void gpu_free(void *memory)
{
    gpu_require(GPU(Free)(memory));
}

static inline void gpu_copy_and_wait(void *to, const void *from, size_t bytes, wg_stream stream)
{
    gpu_require(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), stream));
    gpu_require(GPU(StreamSynchronize)(stream));
}

#endif
#endif
