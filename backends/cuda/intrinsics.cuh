/* The part of device.h that is particular to NVIDIA's GPUs, under CUDA and HIP alike. */
#ifndef WG_CUDA_INTRINSICS_CUH
#define WG_CUDA_INTRINSICS_CUH

#include <cuda_runtime.h>

#include "gpu/builtins.cuh"

#define WG_UNROLL _Pragma("unroll")

namespace wg
{

/* A block gets more only after cudaFuncSetAttribute. */
constexpr uint32_t SHARED_BYTES_WITHOUT_ASKING = 48 << 10;
/* The largest block of a kernel that needs many registers. */
constexpr uint32_t MAX_HEAVY_BLOCK_THREADS = 1024;

/* The type in which a kernel holds 16 bytes that it only moves. */
template <class Pack>
using moved_pack = Pack;

WG_DEVICE uint32_t wave_width()
{
    return 32;
}

/* The lanes of a wave meet, and see what the others wrote to shared memory. */
WG_DEVICE void wave_sync()
{
    __syncwarp();
}

WG_DEVICE uint64_t wave_ballot(bool vote)
{
    return __ballot_sync(~0U, vote);
}

/* A mask of the lanes whose digit equals this lane's. BITS, the digit's width, is even. */
template <uint32_t BITS>
WG_DEVICE uint64_t wave_match(uint32_t digit)
{
    /* One ballot for each bit, which is faster than the match instruction. It is in PTX because the
     * same loop in C++ compiles to more instructions. */
    uint32_t lanes = ~0U;
#if __CUDA_ARCH__ >= 1000
    /* For Blackwell, CUDA 13.0's assembler can run out of predicates on the PTX, and then fails. */
    WG_UNROLL
    for (uint32_t bit = 0; bit < BITS; ++bit) {
        const bool is_set = digit >> bit & 1;
        lanes &= __ballot_sync(~0U, is_set) ^ (is_set ? 0 : ~0U);
    }
#else
    WG_UNROLL
    for (uint32_t bit = 0; bit < BITS; bit += 2)
        asm volatile("{ .reg .pred p, q; .reg .b32 a, b;"
                     "  setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 a, p, -1; @!p sub.s32 a, -1, a;"
                     "  setp.ne.u32 q, %2, 0; vote.sync.ballot.b32 b, q, -1; @!q sub.s32 b, -1, b;"
                     "  lop3.b32 %0, %0, a, b, 0x80; }"
                     : "+r"(lanes)
                     : "r"(digit & 1U << bit), "r"(digit & 2U << bit));
#endif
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

WG_DEVICE uint32_t wave_max(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0U, value);
#else
    for (int distance = 16; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(~0U, value, distance));
    return value;
#endif
}

/* The larger of the words' upper 16 bits, and the larger of their lower 16 bits. */
WG_DEVICE uint32_t larger_halves(uint32_t a, uint32_t b)
{
    return __vmaxu2(a, b);
}

/* For words that other blocks access at the same time. These are relaxed: they do not order other
 * reads and writes. */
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

/* Called in each round of a loop that waits for another block. */
WG_DEVICE void let_others_run()
{
}

/* Only AMD's compiler needs it. */
WG_DEVICE void optimization_barrier(uint32_t & /*value*/)
{
}

/* Starts to copy 16 bytes to shared memory; both addresses are aligned to 16. The bytes are there
 * once this thread's wait_for_copies has returned. */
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

WG_DEVICE float rough_divide(float a, float b)
{
    return __fdividef(a, b);
}

WG_DEVICE void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* Dependent launch. The next kernel of the stream may start once every block has called
 * allow_next_kernel or ended, and its wait_for_previous_kernel returns once this kernel has ended.
 * Before Hopper, kernels of a stream never overlap, and both do nothing. */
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

WG_DEVICE uint64_t wall_clock_ticks()
{
    uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

} // namespace wg

#endif
