/* The schedule is unkind on purpose: resident blocks take turns in a shuffled order, and each wave
 * runs alone as far as it can, so that a missing barrier shows. It cannot see a missing fence. */
#include "emulator.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "fiber.h"
#include "launch_shape.h"

wg_emulated_gpu wg_emulated = {4, 32, 64 << 10, 256, true};
const wg_emulated_block *wg_running_block;
uint32_t wg_running_thread;

namespace
{

constexpr uint32_t MAX_WAVE_WIDTH = 64;
constexpr uint32_t MAX_RESIDENT_THREADS = 1 << 16;
constexpr unsigned char SHARED_POISON = 0xCD;

enum class state : uint8_t { ready, at_exchange, at_barrier, ended };

struct thread {
    wg::fiber *fiber = nullptr;
    state is = state::ready;
    uint64_t offered = 0;
};

struct block {
    wg_emulated_block view;
    std::vector<unsigned char> shared;
    std::vector<thread> threads;
};

struct kernel {
    void (*body)(const void *closure);
    const void *closure;
};

state reason_to_suspend;
uint64_t word_on_offer;
uint64_t exchanged_words[MAX_WAVE_WIDTH];
uint64_t grid_arrivals;

uint32_t random_below(size_t limit)
{
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint32_t>((seed >> 33) % limit);
}

void run_thread(thread &t, uint32_t index, const kernel &k)
{
    if (!t.fiber)
        t.fiber = wg::take_fiber(k.body, k.closure);
    wg_running_thread = index;
    t.is = wg::resume_fiber(t.fiber) ? reason_to_suspend : state::ended;
    t.offered = word_on_offer;
}

/* Until no lane can go on, or one has paused. */
wg_error run_wave(block &b, uint32_t first, const kernel &k)
{
    const uint32_t width = wg_emulated.wave_width;
    thread *lanes = &b.threads[first];
    for (state runnable = state::ready;; runnable = state::at_exchange) {
        uint32_t exchanging = 0;
        bool has_paused = false;
        for (uint32_t lane = 0; lane < width; ++lane) {
            if (lanes[lane].is == runnable)
                run_thread(lanes[lane], first + lane, k);
            exchanging += lanes[lane].is == state::at_exchange;
            has_paused |= lanes[lane].is == state::ready;
        }
        if (exchanging == 0 || has_paused)
            return nullptr;
        if (exchanging < width)
            return "only some lanes of a wave reached a shuffle or ballot";
        for (uint32_t lane = 0; lane < width; ++lane)
            exchanged_words[lane] = lanes[lane].offered;
    }
}

/* Up to the next barrier, which opens once no thread is left that has paused. */
wg_error run_turn(block &b, const kernel &k)
{
    wg_running_block = &b.view;
    const uint32_t waves = b.view.threads / wg_emulated.wave_width;
    const uint32_t first = random_below(waves);
    for (uint32_t i = 0; i < waves; ++i)
        if (wg_error error = run_wave(b, (first + i) % waves * wg_emulated.wave_width, k))
            return error;
    if (std::none_of(b.threads.begin(), b.threads.end(),
                     [](const thread &t) { return t.is == state::ready; }))
        for (thread &t : b.threads)
            t.is = t.is == state::at_barrier ? state::ready : t.is;
    return nullptr;
}

bool has_ended(const block &b)
{
    return std::all_of(b.threads.begin(), b.threads.end(),
                       [](const thread &t) { return t.is == state::ended; });
}

} // namespace

wg_error wg_emulate(uint32_t blocks, uint32_t threads, uint32_t shared_bytes,
                    void (*body)(const void *closure), const void *closure)
{
    if (blocks == 0 || threads == 0 || threads > wg::MAX_BLOCK_THREADS ||
        threads % wg_emulated.wave_width != 0)
        return "invalid launch shape";
    if (shared_bytes > wg_emulated.shared_bytes)
        return "too much shared memory for one block";

    const size_t room = std::min(wg_emulated.resident_blocks, MAX_RESIDENT_THREADS / threads);
    std::vector<std::unique_ptr<block>> resident;
    grid_arrivals = 0;
    for (uint32_t started = 0; started < blocks || !resident.empty();) {
        for (; started < blocks && resident.size() < room; ++started) {
            block &b = *resident.emplace_back(std::make_unique<block>());
            b.shared.assign(shared_bytes, SHARED_POISON);
            b.threads.resize(threads);
            b.view = {started, threads, blocks, b.shared.data()};
        }
        std::swap(resident[random_below(resident.size())], resident.back());
        if (wg_error error = run_turn(*resident.back(), {body, closure}))
            return error;
        if (has_ended(*resident.back()))
            resident.pop_back();
    }
    return nullptr;
}

void wg_emulate_barrier(void)
{
    reason_to_suspend = state::at_barrier;
    wg::suspend_running_fiber();
}

void wg_emulate_grid_barrier(void)
{
    wg_emulate_barrier();
    if (wg_running_thread == 0) {
        const uint64_t blocks = wg_running_block->grid_blocks;
        for (const uint64_t all = (grid_arrivals++ / blocks + 1) * blocks; grid_arrivals < all;)
            wg_emulate_pause();
    }
    wg_emulate_barrier();
}

void wg_emulate_pause(void)
{
    reason_to_suspend = state::ready;
    wg::suspend_running_fiber();
}

const uint64_t *wg_emulate_exchange(uint64_t word)
{
    word_on_offer = word;
    reason_to_suspend = state::at_exchange;
    wg::suspend_running_fiber();
    return exchanged_words;
}
