/* What kernels may use of a device, on the emulator. Only one GPU thread runs at a time, so the
 * atomics are plain reads and writes. cuda/ and gpu/ say what each function does. */
#ifndef WG_DEVICE_H
#define WG_DEVICE_H

#include <math.h>
#include <string.h>
#include <type_traits>

#include "emulator.h"
#include "launch_shape.h"
#include "paths.h"

#define WG_KERNEL(max_threads) void
#define WG_DEVICE inline
#define WG_ANYWHERE inline
#define WG_UNROLL
#define WG_NO_UNROLL

namespace wg
{

/* The same as on AMD, so that the block sizes of that build are tested here. */
constexpr uint32_t MAX_HEAVY_BLOCK_THREADS = 512;

template <class Pack>
using moved_pack = Pack;

inline uint32_t thread_index()
{
    return wg_running_thread;
}

inline uint32_t block_threads()
{
    return wg_running_block->threads;
}

inline uint32_t block_index()
{
    return wg_running_block->index;
}

inline uint32_t grid_blocks()
{
    return wg_running_block->grid_blocks;
}

inline uint32_t wave_width()
{
    return wg_emulated.wave_width;
}

template <class T>
T *block_shared()
{
    return reinterpret_cast<T *>(wg_running_block->shared);
}

inline void block_sync()
{
    wg_emulate_barrier();
}

inline void wave_sync()
{
    wg_emulate_exchange(0);
}

inline uint64_t wave_ballot(bool vote)
{
    return wg_emulate_exchange(vote)->ballot;
}

template <uint32_t BITS>
uint64_t wave_match(uint32_t digit)
{
    const uint64_t *digits = wg_emulate_exchange(digit)->words;
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < wave_width(); ++lane)
        lanes |= uint64_t{(digits[lane] ^ digit) % (1U << BITS) == 0} << lane;
    return lanes;
}

template <class T>
T wave_shuffle(T value, uint32_t lane)
{
    uint64_t word = 0;
    memcpy(&word, &value, sizeof value);
    memcpy(&value, &wg_emulate_exchange(word)->words[lane & (wave_width() - 1)], sizeof value);
    return value;
}

inline uint32_t wave_total(uint32_t value)
{
    return static_cast<uint32_t>(wg_emulate_exchange(value)->sum);
}

inline uint32_t wave_max(uint32_t value)
{
    const uint64_t *values = wg_emulate_exchange(value)->words;
    for (uint32_t lane = 0; lane < wave_width(); ++lane)
        value = values[lane] > value ? static_cast<uint32_t>(values[lane]) : value;
    return value;
}

inline uint32_t larger_halves(uint32_t a, uint32_t b)
{
    return ((a > b ? a : b) & 0xFFFF0000) | ((a << 16 > b << 16 ? a : b) & 0xFFFF);
}

template <class T>
T atomic_add(T *word, typename as_declared<T>::type value)
{
    const T old = *word;
    *word = old + value;
    return old;
}

template <class T>
T atomic_max(T *word, typename as_declared<T>::type value)
{
    const T old = *word;
    *word = value > old ? value : old;
    return old;
}

inline uint32_t atomic_or(uint32_t *word, uint32_t value)
{
    const uint32_t old = *word;
    *word = old | value;
    return old;
}

inline uint64_t atomic_load(const uint64_t *word)
{
    return *word;
}

inline void atomic_store(uint64_t *word, uint64_t value)
{
    *word = value;
    /* Other blocks may then run between two stores, and see only the first. */
    wg_emulate_pause();
}

/* The emulator runs one thread at a time, so its accesses are always in order. */
inline void memory_fence()
{
}

inline void let_others_run()
{
    wg_emulate_pause();
}

inline void start_copy(void *shared, const void *global)
{
    wg_emulate_start_copy(shared, global);
}

inline void wait_for_copies()
{
    wg_emulate_wait_for_copies();
}

inline uint32_t count_ones(uint64_t bits)
{
    return static_cast<uint32_t>(__builtin_popcountll(bits));
}

inline uint32_t bit_length(uint64_t bits)
{
    return bits ? static_cast<uint32_t>(64 - __builtin_clzll(bits)) : 0;
}

inline uint32_t highest_bit(uint32_t bits)
{
    return static_cast<uint32_t>(31 - __builtin_clz(bits));
}

inline uint32_t trailing_zeros(uint32_t bits)
{
    return static_cast<uint32_t>(__builtin_ctz(bits));
}

inline uint64_t multiply_high(uint64_t a, uint64_t b)
{
    return static_cast<uint64_t>(static_cast<__uint128_t>(a) * b >> 64);
}

inline float rough_divide(float a, float b)
{
    return a / b;
}

/* Really reads, so that a sanitizer reports an address that is out of bounds. */
inline void prefetch(const void *address)
{
    static_cast<void>(*static_cast<const volatile char *>(address));
}

inline void optimization_barrier(uint32_t & /*value*/)
{
}

inline void allow_next_kernel()
{
    wg_emulate_allow_next_kernel();
}

inline void wait_for_previous_kernel()
{
    wg_emulate_wait_for_previous_kernel();
}

inline void note_path(const char *name)
{
    wg_count_emulated_path(name);
}

inline device_limits current_limits()
{
    return {wg_emulated.multiprocessors, 2 * MAX_BLOCK_THREADS, wg_emulated.wave_width,
            wg_emulated.shared_bytes};
}

template <class Kernel>
bool can_cooperate(Kernel /*kernel*/, uint32_t /*threads*/)
{
    return wg_emulated.can_cooperate;
}

template <class... Args>
wg_error launch(void (*kernel)(Args...), launch_shape shape, wg_stream /*stream*/,
                typename as_declared<Args>::type... args)
{
    if (shape.is_cooperative && !wg_emulated.can_cooperate)
        return "this device has no cooperative launch";
    if (shape.is_cooperative && shape.blocks > wg_emulated.multiprocessors)
        return "too many blocks for a cooperative launch";
    const auto call = [=] { kernel(args...); };
    static_assert(std::is_trivially_copyable_v<decltype(call)>, "a GPU copies arguments as bytes");
    wg_emulated_launch emulated = {};
    emulated.blocks = shape.blocks;
    emulated.threads = shape.threads;
    emulated.shared_bytes = shape.shared_bytes;
    emulated.overlaps_previous = shape.overlaps_previous;
    emulated.body = [](const void *closure) { (*static_cast<decltype(&call)>(closure))(); };
    emulated.closure = &call;
    emulated.closure_bytes = sizeof call;
    emulated.kernel = reinterpret_cast<void (*)()>(kernel);
    return wg_emulate(&emulated);
}

template <class Launches>
wg_error launch_sequence(Launches launches)
{
    return wg_emulate_sequence(
        [](const void *closure) { return (*static_cast<const Launches *>(closure))(); }, &launches);
}

} // namespace wg

#endif
