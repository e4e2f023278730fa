/* A thread of a kernel on the emulator: where it is, and how it waits for others. Include
 * warpgauge/kernel.h or runtime.h rather than this. See docs/emulator.md. */
#ifndef WARPGAUGE_EMULATED_THREAD_H
#define WARPGAUGE_EMULATED_THREAD_H

#include "emulated_vectors.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wg_emulated_triple {
    uint32_t x, y, z;
#ifdef __cplusplus
    operator uint3() const
    {
        return {x, y, z};
    }

    operator dim3() const
    {
        return {x, y, z};
    }
#endif
} wg_emulated_triple;

typedef struct wg_emulated_place {
    wg_emulated_triple thread_index, block_index, block_threads, grid_blocks;
} wg_emulated_place;

/* Those of the thread that runs. */
extern wg_emulated_place wg_emulated_now;
extern int wg_emulated_wave_width;
wg_emulated_place wg_emulated_here(void);

/* The dynamic shared memory of the block that runs. */
extern __thread unsigned char wg_emulated_shared[];

typedef struct wg_emulated_votes {
    uint32_t threads, in_favour;
} wg_emulated_votes;

/* Barriers of the block. All threads that have not ended must come with the same line of source. */
wg_emulated_votes wg_emulated_sync_and_vote(bool vote, int line);
void wg_emulated_sync(void);

/* The thread may be waiting for another. If it says so often, the others get a turn. */
void wg_emulated_poll(void);

/* The launch fails with this text, which must outlast it. */
__attribute__((noreturn)) void wg_emulated_fail(wg_error error);

typedef enum wg_warp_function {
    WG_WARP_SYNC,
    WG_WARP_SHUFFLE,
    WG_WARP_SHUFFLE_UP,
    WG_WARP_SHUFFLE_DOWN,
    WG_WARP_SHUFFLE_XOR,
    WG_WARP_BALLOT,
    WG_WARP_ANY,
    WG_WARP_ALL,
    WG_WARP_UNIFORM,
    WG_WARP_MATCH_ANY,
    WG_WARP_MATCH_ALL,
    WG_WARP_ADD,
    WG_WARP_MIN, /* of signed words */
    WG_WARP_MAX,
    WG_WARP_AND,
    WG_WARP_OR,
    WG_WARP_XOR,
    WG_WARP_ACTIVE_MASK /* its word is its line of source, and it takes no mask */
} wg_warp_function;

/* Waits for the lanes of `mask`, and returns this lane's result. Only shuffles read `operand` and
 * `width`. */
uint64_t wg_emulated_warp_call(wg_warp_function function, uint64_t mask, uint64_t word,
                               uint32_t operand, int width);

#ifdef __cplusplus
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

/* Not macros, since host code often has variables of these names. */
static constexpr const wg_emulated_triple &threadIdx = wg_emulated_now.thread_index;
static constexpr const wg_emulated_triple &blockIdx = wg_emulated_now.block_index;
static constexpr const wg_emulated_triple &blockDim = wg_emulated_now.block_threads;
static constexpr const wg_emulated_triple &gridDim = wg_emulated_now.grid_blocks;
static constexpr const int &warpSize = wg_emulated_wave_width;

inline void __syncthreads(int line = __builtin_LINE())
{
    wg_emulated_sync_and_vote(false, line);
}

inline int __syncthreads_count(int vote, int line = __builtin_LINE())
{
    return static_cast<int>(wg_emulated_sync_and_vote(vote != 0, line).in_favour);
}

inline int __syncthreads_or(int vote, int line = __builtin_LINE())
{
    return __syncthreads_count(vote, line) > 0;
}

inline int __syncthreads_and(int vote, int line = __builtin_LINE())
{
    const wg_emulated_votes votes = wg_emulated_sync_and_vote(vote != 0, line);
    return votes.in_favour == votes.threads;
}

/* Memory is always consistent here, but a fence is often part of a loop that waits. */
#define __threadfence wg_emulated_poll
#define __threadfence_block wg_emulated_poll
#define __threadfence_system wg_emulated_poll

inline void __nanosleep(unsigned /*nanoseconds*/)
{
    wg_emulated_poll();
}

[[noreturn]] inline void __trap()
{
    wg_emulated_fail("a thread called __trap");
}

/* Blocks run one after another, so one array serves them all. Unlike `static`, these words may also
 * follow `static` or `extern`. */
#ifdef __clang__
#define __shared__ thread_local
#else
/* For an `extern thread_local` in a template, GCC calls an initializer that does not exist. Its own
 * word needs none, and implies `static` without a warning if it comes from a system header. */
#pragma GCC system_header
#define __shared__ __thread
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#endif
