/* A cluster is emulated by a cooperative launch. cuda/cluster.h says what each function does. */
#ifndef WG_CLUSTER_H
#define WG_CLUSTER_H

#include "grid_sync.h"

#define WG_HAS_CLUSTERS 1

namespace wg
{

constexpr uint32_t MAX_CLUSTER_BLOCKS = 16;
constexpr uint32_t MAX_CLUSTER_SHARED_BYTES = 48 << 10;

template <class Kernel>
uint32_t max_cluster_blocks(Kernel kernel, uint32_t threads)
{
    const uint32_t blocks = can_cooperate(kernel, threads) ? wg_emulated.multiprocessors : 0;
    return blocks < MAX_CLUSTER_BLOCKS ? blocks : MAX_CLUSTER_BLOCKS;
}

template <class... Args>
wg_error launch_cluster(void (*kernel)(Args...), launch_shape shape, wg_stream stream,
                        typename as_declared<Args>::type... args)
{
    shape.is_cooperative = true;
    return launch(kernel, shape, stream, args...);
}

struct cluster_inbox {
    uint64_t words[MAX_CLUSTER_BLOCKS];

    void open()
    {
        if (thread_index() == 0)
            of_block[block_index()] = this;
    }

    void exchange(uint64_t word)
    {
        grid_sync();
        if (thread_index() > block_index() && thread_index() < grid_blocks())
            of_block[thread_index()]->words[block_index()] = word;
        grid_sync();
    }

  private:
    /* Only one host thread is in the emulator at a time. */
    static inline cluster_inbox *of_block[MAX_CLUSTER_BLOCKS];
};

} // namespace wg

#endif
