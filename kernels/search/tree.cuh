/* 2^levels + 1 ascending keys in shared memory. The inner ones lie in breadth-first order: in
 * sorted order, all lanes' probes of the top levels would fall into one bank. */
#ifndef WG_SEARCH_TREE_CUH
#define WG_SEARCH_TREE_CUH

#include "block/basics.cuh"

namespace wg
{

template <class Key> struct search_tree {
    Key *nodes;
    uint32_t levels;

    static constexpr uint32_t bytes(uint32_t tree_levels)
    {
        return ((1U << tree_levels) + 1) * static_cast<uint32_t>(sizeof(Key));
    }

    /* The most levels that fit. */
    static constexpr uint32_t levels_in(uint32_t shared_bytes)
    {
        return log2_down(shared_bytes / sizeof(Key) - 1);
    }

    WG_DEVICE uint32_t gaps() const
    {
        return 1U << levels;
    }

    WG_DEVICE Key &at(uint32_t rank) const
    {
        const uint32_t leaf = rank | gaps();
        return nodes[rank == gaps() ? rank : leaf >> (trailing_zeros(leaf) + 1)];
    }

    /* The whole block sets the key of each rank. A barrier must follow. */
    template <uint32_t BATCH, class Load> WG_DEVICE void fill(Load key_of_rank) const
    {
        WG_NO_UNROLL
        for (uint32_t first = thread_index(); first < gaps(); first += BATCH * block_threads()) {
            Key keys[BATCH];
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                keys[j] = key_of_rank(min_of(first + j * block_threads(), gaps()));
            /* Rides along with the first batch: a pass of its own would cost a miss. */
            if (first == 0)
                at(gaps()) = key_of_rank(gaps());
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                if (first + j * block_threads() < gaps())
                    at(first + j * block_threads()) = keys[j];
        }
    }

    /* How many inner keys are below each target: it lies between at(gap) and at(gap + 1). */
    template <uint32_t BATCH>
    WG_DEVICE void find_gaps(const Key (&targets)[BATCH], uint32_t (&found)[BATCH]) const
    {
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            found[j] = 1;
        WG_NO_UNROLL
        for (uint32_t level = 0; level < levels; ++level) {
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                found[j] = 2 * found[j] + (nodes[found[j]] < targets[j]);
        }
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            found[j] -= gaps();
    }
};

} // namespace wg

#endif
