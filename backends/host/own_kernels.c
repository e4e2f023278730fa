/* A user's kernel on the emulator. */
#include "emulator.h"
#include "include/warpgauge/runtime.h"

wg_error wg_emulate_in_turn(uint32_t blocks, uint32_t threads, void (*body)(const void *closure),
                            const void *closure)
{
    if (threads % wg_emulated.wave_width != 0)
        return "the emulator needs a block of whole waves: use a multiple of 64 threads";
    const uint32_t resident_blocks = wg_emulated.resident_blocks;
    wg_emulated.resident_blocks = 1;
    const wg_error error = wg_emulate(blocks, threads, 0, body, closure);
    wg_emulated.resident_blocks = resident_blocks;
    return error;
}

wg_emulated_place wg_emulated_here(void)
{
    return (wg_emulated_place){.thread_index = {wg_running_thread, 0, 0},
                               .block_index = {wg_running_block->index, 0, 0},
                               .block_threads = {wg_running_block->threads, 1, 1},
                               .grid_blocks = {wg_running_block->grid_blocks, 1, 1}};
}

void wg_emulated_sync(void)
{
    wg_emulate_barrier();
}
