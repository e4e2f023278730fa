/* The steps of a merge sort in shared memory. Each goes from one of two buffers to the other.
 * Values stay behind: each item has a slot, which is its first place in the tile. */
#ifndef WG_SORT_MERGE_BUFFERS_CUH
#define WG_SORT_MERGE_BUFFERS_CUH

#include "sort/merge/pieces.cuh"

namespace wg
{

/* The length of the runs that threads sort in registers. An odd one avoids bank conflicts, and just
 * above a power of two, it saves a level for the counts that are one. */
template <class Item>
constexpr uint32_t FIRST_RUN_ITEMS = sizeof(Item) == 16 ? 9 : 17;

template <class Item>
struct merge_buffers {
    static constexpr uint32_t SIZE = sizeof(Item);

    Item *items;
    uint16_t *slots; /* null without values */
    uint32_t room;
    uint32_t from; /* 0 or `room`: where the items are now */

    /* When the keys are written, the values take the place of both buffers of items. */
    static WG_ANYWHERE uint32_t bytes_of_place(uint32_t value_bytes)
    {
        return max_of(2 * SIZE, value_bytes) + (value_bytes > 0 ? 2 * uint32_t{sizeof *slots} : 0);
    }

    WG_DEVICE merge_buffers(const merge_pass<Item> &pass)
        : items(reinterpret_cast<Item *>(block_shared<tile_pieces>() + 1)),
          slots(pass.value_bytes > 0 ? reinterpret_cast<uint16_t *>(items) +
                                           pass.room * max_of(SIZE, pass.value_bytes / 2)
                                     : nullptr),
          room(pass.room), from(0)
    {
    }

    WG_DEVICE void finish_step()
    {
        from = room - from;
        block_sync();
    }

    /* Maps this thread's keys to items, and ranks each by comparing it with all others. */
    WG_DEVICE void sort_first_run(comparison<Item> precedes, item_mapping<Item> mapping,
                                  uint32_t count) const
    {
        constexpr uint32_t COUNT = FIRST_RUN_ITEMS<Item>;
        const uint32_t first = thread_index() * COUNT;
        if (first >= count)
            return;
        Item own[COUNT];
        /* Four ranks share a word, to save registers. */
        uint32_t ranks[(COUNT + 3) / 4] = {};
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i) {
            own[i] = i < count - first ? mapping.item_of(items[first + i]) : LAST_ITEM<Item>;
            ranks[i / 4] += i << i % 4 * 8;
            WG_UNROLL
            for (uint32_t j = 0; j < i; ++j) {
                if (precedes(own[i], own[j])) {
                    ranks[j / 4] += 1U << j % 4 * 8;
                    ranks[i / 4] -= 1U << i % 4 * 8;
                }
            }
            /* Without this, hipcc 5 makes all comparisons first, and spills their results. */
            WG_UNROLL
            for (uint32_t word = 0; word <= i / 4; ++word)
                optimization_barrier(ranks[word]);
        }
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i) {
            const uint32_t place = room + first + (ranks[i / 4] >> i % 4 * 8 & 0xFF);
            items[place] = own[i];
            if (slots)
                slots[place] = static_cast<uint16_t>(first + i);
        }
    }

    /* Writes this thread's share of the merge of [begin, middle) and [middle, end). It is number
     * `member` of the threads that merge them. */
    WG_DEVICE void merge(const merge_pass<Item> &pass, uint32_t begin, uint32_t middle,
                         uint32_t end, uint32_t member) const
    {
        const uint32_t first = begin + member * pass.thread_items;
        if (first >= end)
            return;
        /* From here on, places count bytes, which saves an instruction in each access. */
        cursors at = {0, 0, (from + middle) * SIZE, (from + end) * SIZE};
        const uint32_t count = min_of(pass.thread_items, end - first);
        pass.precedes.specialize([&](comparison<Item> precedes) {
            find_start(precedes, (from + begin) * SIZE, member, pass.thread_items, at);
            if (slots)
                merge_serially<true>(precedes, at, room - from + first, count);
            else
                merge_serially<false>(precedes, at, room - from + first, count);
        });
    }

    struct cursors {
        uint32_t left;
        uint32_t right;
        uint32_t left_end;
        uint32_t right_end;
    };

    /* The Merge Path search. Its first steps are whole shares, so that neighbouring lanes read the
     * same item or different banks. Once it is at its upper bound, it may read next to a run, to no
     * effect. */
    WG_DEVICE void find_start(comparison<Item> precedes, uint32_t begin, uint32_t member,
                              uint32_t share, cursors &at) const
    {
        const uint32_t earlier = member * share * SIZE;
        const uint32_t sum = begin + at.left_end + earlier;
        const uint32_t most = min_of(begin + earlier, at.left_end);
        at.left = max_of(sum, begin + at.right_end) - at.right_end;
        const auto try_step = [&](uint32_t step) {
            const uint32_t next = min_of(at.left + step, most);
            if (!precedes(item_at_byte(items, sum - next), item_at_byte(items - 1, next)))
                at.left = next;
        };
        const uint32_t share_bits = highest_bit(share);
        const uint32_t shares = (most - at.left) / SIZE >> share_bits;
        WG_NO_UNROLL
        for (uint32_t step = share * SIZE << highest_bit(shares | 1); step >= share * SIZE;
             step /= 2)
            try_step(step);
        for (uint32_t step = SIZE << share_bits; step >= SIZE; step /= 2)
            try_step(step);
        at.right = sum - at.left;
    }

    /* It reads one item past a run's end, and never uses that. */
    template <bool HAS_SLOTS>
    WG_DEVICE void merge_serially(comparison<Item> precedes, cursors at, uint32_t first,
                                  uint32_t count) const
    {
        Item left = item_at_byte(items, at.left);
        Item right = item_at_byte(items, at.right);
        for (uint32_t i = first; i < first + count; ++i) {
            const bool takes_right =
                (at.right < at.right_end) & ((at.left >= at.left_end) | precedes(right, left));
            const uint32_t taken = takes_right ? at.right : at.left;
            const Item next = item_at_byte(items, taken + SIZE);
            if constexpr (HAS_SLOTS)
                slots[i] = item_at_byte(slots, taken / (SIZE / 2));
            items[i] = takes_right ? right : left;
            if (takes_right) {
                at.right += SIZE;
                right = next;
            } else {
                at.left += SIZE;
                left = next;
            }
        }
    }
};

} // namespace wg

#endif
