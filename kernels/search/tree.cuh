/* A binary search tree of 2^levels + 1 ascending keys in shared memory. A key's rank is its
 * position in ascending order, and gap g lies between the keys of ranks g and g + 1.
 *
 * All keys but the first and last are stored in breadth-first (Eytzinger) order. In sorted
 * order, the lanes' probes of the top levels would all fall into one bank. */
#ifndef WG_SEARCH_TREE_CUH
#define WG_SEARCH_TREE_CUH

#include "common/basics.cuh"

namespace wg
{

template <class Key>
struct search_tree {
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
    template <uint32_t BATCH, class Load>
    WG_DEVICE void fill(Load key_of_rank) const
    {
        /* Think of the ranks as a matrix with one column for each thread. The ranks of a column
         * lie on one level of the tree, evenly spaced, so their addresses are cheap to compute.
         * Column 0 is the exception, and is filled last. */
        const uint32_t columns = min_of(1U << (bit_length(block_threads()) - 1), gaps());
        const uint32_t rows = gaps() >> trailing_zeros(columns);
        const uint32_t column = thread_index();
        const Key early_key = key_of_rank(min_of(thread_index(), rows) * columns);
        if (column > 0 && column < columns) {
            Key *node = &at(column);
            const uint32_t distance = columns >> (trailing_zeros(column) + 1);
            WG_NO_UNROLL
            for (uint32_t first = 0; first < rows; first += BATCH) {
                Key keys[BATCH];
                WG_UNROLL
                for (uint32_t j = 0; j < BATCH; ++j)
                    keys[j] = key_of_rank(min_of(first + j, rows - 1) * columns + column);
                WG_UNROLL
                for (uint32_t j = 0; j < BATCH; ++j)
                    node[min_of(first + j, rows - 1) * distance] = keys[j];
            }
        }
        WG_NO_UNROLL
        for (uint32_t row = thread_index(); row <= rows; row += block_threads())
            at(row * columns) = row == thread_index() ? early_key : key_of_rank(row * columns);
    }

    /* Finds each target's gap, by counting the inner keys that are below it. */
    template <uint32_t BATCH>
    WG_DEVICE void find_gaps(const Key (&targets)[BATCH], uint32_t (&found)[BATCH]) const
    {
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            found[j] = NODE;
        WG_NO_UNROLL
        for (uint32_t level = 0; level < levels; ++level) {
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                found[j] = child_of(found[j], targets[j]);
        }
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            found[j] = found[j] / NODE - gaps();
    }

    /* The same for one target. Several levels then share the cost of a turn of the loop. */
    WG_DEVICE uint32_t find_gap(Key target) const
    {
        constexpr uint32_t BATCH = 4;
        uint32_t node = NODE;
        WG_NO_UNROLL
        for (uint32_t left = levels % BATCH; left > 0; --left)
            node = child_of(node, target);
        WG_NO_UNROLL
        for (uint32_t left = levels / BATCH; left > 0; --left) {
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                node = child_of(node, target);
        }
        return node / NODE - gaps();
    }

  private:
    /* A search addresses nodes in bytes, which saves a shift at each level. */
    static constexpr uint32_t NODE = sizeof(Key);

    WG_DEVICE uint32_t child_of(uint32_t node, Key target) const
    {
        const char *base = reinterpret_cast<const char *>(nodes);
        return *reinterpret_cast<const Key *>(base + node) < target ? 2 * node + NODE : 2 * node;
    }
};

} // namespace wg

#endif
