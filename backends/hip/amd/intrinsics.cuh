/* The part of device.h that is particular to AMD's GPUs. */
#ifndef WG_AMD_INTRINSICS_CUH
#define WG_AMD_INTRINSICS_CUH

#include <hip/hip_runtime.h>

#include <type_traits>

#include "gpu/builtins.cuh"
#include "launch_shape.h"

/* With plain "unroll", clang partly unrolls a loop before it knows the loop's length. Arrays that
 * the loop indexes then go to the stack instead of registers. */
#define WG_UNROLL _Pragma("clang loop unroll(full)")

namespace wg
{

constexpr uint32_t SHARED_BYTES_WITHOUT_ASKING = UINT32_MAX;
/* The largest block of a kernel that needs many registers. A block of 1,024 threads leaves each
 * only 128 vector registers. */
constexpr uint32_t MAX_HEAVY_BLOCK_THREADS = 512;

/* A struct that is only loaded and stored becomes two calls of memcpy, with the stack between. */
using vector_of_words = uint32_t __attribute__((vector_size(16), may_alias));
template <class Pack>
using moved_pack = vector_of_words;

/* Only device code knows it. From ROCm 7 it is not a constant expression. */
WG_DEVICE uint32_t wave_width()
{
    return static_cast<uint32_t>(static_cast<int>(warpSize));
}

/* Lanes run in step, and a wave's accesses to shared memory stay in order. So this emits no
 * instruction, and only keeps the compiler from reordering them. */
WG_DEVICE void wave_sync()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

WG_DEVICE uint64_t wave_ballot(bool vote)
{
    return __ballot(vote);
}

/* A mask of the lanes whose digit equals this lane's. */
template <uint32_t BITS>
WG_DEVICE uint64_t wave_match(uint32_t digit)
{
    uint64_t lanes = ~uint64_t{0} >> (64 - wave_width());
    WG_UNROLL
    for (uint32_t bit = 0; bit < BITS; ++bit) {
        const bool is_set = digit >> bit & 1;
        lanes &= wave_ballot(is_set) ^ (is_set ? 0 : ~uint64_t{0});
    }
    return lanes;
}

template <class T>
WG_DEVICE T wave_shuffle(T value, uint32_t lane)
{
    /* ROCm 5's __shfl does not wrap the lane's number. */
    lane &= wave_width() - 1;
    return static_cast<T>(__shfl(value, static_cast<int>(lane)));
}

WG_DEVICE uint32_t wave_total(uint32_t value)
{
    for (uint32_t distance = wave_width() / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, static_cast<int>(distance));
    return wave_shuffle(value, 0);
}

WG_DEVICE uint32_t wave_max(uint32_t value)
{
    for (uint32_t distance = wave_width() / 2; distance > 0; distance /= 2)
        value = __builtin_elementwise_max(value, __shfl_xor(value, static_cast<int>(distance)));
    return wave_shuffle(value, 0);
}

WG_DEVICE uint32_t larger_halves(uint32_t a, uint32_t b)
{
    using halves = uint16_t __attribute__((vector_size(4)));
    return __builtin_bit_cast(uint32_t, __builtin_elementwise_max(__builtin_bit_cast(halves, a),
                                                                  __builtin_bit_cast(halves, b)));
}

/* For words that other blocks access at the same time. These are relaxed: they do not order other
 * reads and writes. Agent scope makes them bypass each compute unit's L1, and on an MI300 each
 * die's L2. */
template <class Word>
WG_DEVICE Word atomic_load(const Word *word)
{
    return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <class Word>
WG_DEVICE void atomic_store(Word *word, typename as_declared<Word>::type value)
{
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

/* Hides where a value came from, so that the compiler recomputes what depends on it. Otherwise it
 * keeps the lane mask of every comparison with the value in scalar registers, which run out. */
WG_DEVICE void optimization_barrier(uint32_t &value)
{
    asm volatile("" : "+v"(value));
}

/* A spinning wave would take issue slots from the one that it waits for. */
WG_DEVICE void let_others_run()
{
    __builtin_amdgcn_s_sleep(1);
}

WG_DEVICE void start_copy(void *shared, const void *global)
{
    *static_cast<vector_of_words *>(shared) = *static_cast<const vector_of_words *>(global);
}

WG_DEVICE void wait_for_copies()
{
}

WG_DEVICE float rough_divide(float a, float b)
{
    return a * __builtin_amdgcn_rcpf(b);
}

WG_DEVICE void prefetch(const void * /*address*/)
{
}

WG_DEVICE void allow_next_kernel()
{
}

WG_DEVICE void wait_for_previous_kernel()
{
}

/* A counter with a constant rate, unlike clock64. ROCm 5 does not declare it for host code. */
WG_DEVICE uint64_t wall_clock_ticks()
{
#ifdef __HIP_DEVICE_COMPILE__
    return static_cast<uint64_t>(wall_clock64());
#else
    return 0;
#endif
}

} // namespace wg

#endif
