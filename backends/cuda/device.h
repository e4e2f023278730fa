/* What kernels may use of a device, on CUDA. */
#ifndef WG_DEVICE_H
#define WG_DEVICE_H

#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include "cuda_error.h"
#include "launch_shape.h"

#define WG_KERNEL(max_threads) __global__ __launch_bounds__(max_threads) void
#define WG_DEVICE __device__ __forceinline__
#define WG_ANYWHERE __host__ __device__ __forceinline__
#define WG_UNROLL _Pragma("unroll")
#define WG_NO_UNROLL _Pragma("unroll 1")

namespace wg
{

WG_DEVICE uint32_t thread_index()
{
    return threadIdx.x;
}

WG_DEVICE uint32_t block_threads()
{
    return blockDim.x;
}

WG_DEVICE uint32_t block_index()
{
    return blockIdx.x;
}

WG_DEVICE uint32_t grid_blocks()
{
    return gridDim.x;
}

WG_DEVICE uint32_t wave_width()
{
    return 32;
}

template <class T>
WG_DEVICE T *block_shared()
{
    extern __shared__ __align__(16) unsigned char shared_bytes[];
    return reinterpret_cast<T *>(shared_bytes);
}

WG_DEVICE void block_sync()
{
    __syncthreads();
}

/* The lanes of a wave meet, and see what the others wrote to shared memory. */
WG_DEVICE void wave_sync()
{
    __syncwarp();
}

WG_DEVICE void grid_sync()
{
    cooperative_groups::this_grid().sync();
}

/* The same, with work that the block does while it waits. */
template <class Work>
WG_DEVICE void grid_sync(Work meanwhile)
{
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
#if CUDART_VERSION >= 12040
    auto token = grid.barrier_arrive();
    meanwhile();
    grid.barrier_wait(static_cast<decltype(token) &&>(token));
#else
    meanwhile();
    grid.sync();
#endif
}

WG_DEVICE uint64_t wave_ballot(bool vote)
{
    return __ballot_sync(~0U, vote);
}

/* The lanes whose digit is the same as this lane's. BITS is even. */
template <uint32_t BITS>
WG_DEVICE uint64_t wave_match(uint32_t digit)
{
    /* The match instruction is slower, and from C++ the compiler makes more of them than these. */
    uint32_t lanes = ~0U;
    WG_UNROLL
    for (uint32_t bit = 0; bit < BITS; bit += 2)
        asm volatile("{ .reg .pred p, q; .reg .b32 a, b;"
                     "  setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 a, p, -1; @!p sub.s32 a, -1, a;"
                     "  setp.ne.u32 q, %2, 0; vote.sync.ballot.b32 b, q, -1; @!q sub.s32 b, -1, b;"
                     "  lop3.b32 %0, %0, a, b, 0x80; }"
                     : "+r"(lanes)
                     : "r"(digit & 1U << bit), "r"(digit & 2U << bit));
    return lanes;
}

template <class T>
WG_DEVICE T wave_shuffle(T value, uint32_t lane)
{
    return static_cast<T>(__shfl_sync(~0U, value, static_cast<int>(lane)));
}

/* The sum over all lanes, which newer GPUs do in one instruction. */
WG_DEVICE uint32_t wave_total(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0U, value);
#else
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
#endif
}

WG_DEVICE uint32_t atomic_add(uint32_t *word, uint32_t value)
{
    return atomicAdd(word, value);
}

WG_DEVICE uint64_t atomic_add(uint64_t *word, uint64_t value)
{
    return atomicAdd(reinterpret_cast<unsigned long long *>(word), value);
}

WG_DEVICE uint32_t atomic_max(uint32_t *word, uint32_t value)
{
    return atomicMax(word, value);
}

WG_DEVICE uint64_t atomic_max(uint64_t *word, uint64_t value)
{
    return atomicMax(reinterpret_cast<unsigned long long *>(word), value);
}

WG_DEVICE uint32_t atomic_or(uint32_t *word, uint32_t value)
{
    return atomicOr(word, value);
}

/* Whole words that other blocks read or write meanwhile. They order nothing else. */
WG_DEVICE uint64_t atomic_load(const uint64_t *word)
{
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

WG_DEVICE void atomic_store(uint64_t *word, uint64_t value)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

/* In a loop that waits for another block. */
WG_DEVICE void let_others_run()
{
}

/* 16 aligned bytes into shared memory, there by the time this thread's wait_for_copies returns. */
WG_DEVICE void start_copy(void *shared, const void *global)
{
#if __CUDA_ARCH__ >= 800
    const uint32_t address = static_cast<uint32_t>(__cvta_generic_to_shared(shared));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                 : "memory");
#else
    *static_cast<uint4 *>(shared) = *static_cast<const uint4 *>(global);
#endif
}

WG_DEVICE void wait_for_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

WG_DEVICE uint32_t count_ones(uint64_t bits)
{
    return static_cast<uint32_t>(__popcll(bits));
}

WG_DEVICE uint32_t bit_length(uint64_t bits)
{
    return static_cast<uint32_t>(64 - __clzll(static_cast<long long>(bits)));
}

WG_DEVICE uint32_t highest_bit(uint32_t bits)
{
    return static_cast<uint32_t>(31 - __clz(static_cast<int>(bits)));
}

WG_DEVICE uint32_t trailing_zeros(uint32_t bits)
{
    return static_cast<uint32_t>(__ffs(static_cast<int>(bits)) - 1);
}

WG_DEVICE uint64_t multiply_high(uint64_t a, uint64_t b)
{
    return __umul64hi(a, b);
}

WG_DEVICE float rough_divide(float a, float b)
{
    return __fdividef(a, b);
}

WG_DEVICE void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* Before Hopper, kernels of a stream never overlap, and these two have nothing to do. */
WG_DEVICE void allow_next_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

WG_DEVICE void wait_for_previous_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* 1 if there is no device: the launch that follows says why. */
inline uint32_t device_attribute(cudaDeviceAttr attribute)
{
    int ordinal = 0;
    int value = 1;
    if (cudaGetDevice(&ordinal) == cudaSuccess)
        cudaDeviceGetAttribute(&value, attribute, ordinal);
    return static_cast<uint32_t>(value);
}

inline device_limits current_limits()
{
    return {device_attribute(cudaDevAttrMultiProcessorCount),
            device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor), 32,
            device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

/* PTX made for an older GPU runs on Hopper too, but without its wait_for_previous_kernel. */
inline bool can_overlap(const void *kernel)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 90;
}

template <class... Args>
wg_error launch(void (*kernel)(Args...), launch_shape shape, wg_stream stream,
                typename as_declared<Args>::type... args)
{
    constexpr uint32_t SHARED_BYTES_WITHOUT_ASKING = 48 << 10;
    if (shape.shared_bytes > SHARED_BYTES_WITHOUT_ASKING) {
        /* Always the most, so that callers on other threads cannot lower it. */
        const uint32_t most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
        if (wg_error error = error_of(cudaFuncSetAttribute(
                kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(most))))
            return error;
    }
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed =
        shape.overlaps_previous && can_overlap(reinterpret_cast<const void *>(kernel));
    attributes[1].id = cudaLaunchAttributeCooperative;
    attributes[1].val.cooperative = shape.is_cooperative;
    cudaLaunchConfig_t config = {};
    config.gridDim = shape.blocks;
    config.blockDim = shape.threads;
    config.dynamicSmemBytes = shape.shared_bytes;
    config.stream = static_cast<cudaStream_t>(stream);
    config.attrs = attributes;
    config.numAttrs = 2;
    return error_of(cudaLaunchKernelEx(&config, kernel, args...));
}

} // namespace wg

#endif
