/* The keys that a block selects from: an array, or some of its groups. They are whole aligned
 * packs, and the loose keys before and after those. */
#ifndef WG_TOPK_KEY_SOURCE_CUH
#define WG_TOPK_KEY_SOURCE_CUH

#include "topk/encoding.cuh"

namespace wg
{

/* The packs that a thread reads at a time, if it marks their keys with a bit each in one word. */
template <class Bits>
constexpr uint32_t MARKED_PACKS = min_of(32 / PACK_ITEMS<Bits>, 4);

template <class Bits>
struct key_source {
    static constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;

    const Bits *keys;
    uint32_t length;
    uint32_t front; /* the loose keys before the first pack */
    uint32_t back;  /* and those at the end */
    uint32_t packs;
    bool has_groups;
    const uint32_t *groups; /* the numbers of those that count, from `front` on */
    uint32_t group_shift;

    static WG_DEVICE key_source all_of(const Bits *array, uint32_t count)
    {
        const uint32_t lead = packed_array<const Bits>{array, count}.misalignment();
        const uint32_t loose = min_of((WIDTH - lead) % WIDTH, count);
        return {array, count,   loose, (count - loose) % WIDTH, (count - loose) / WIDTH,
                false, nullptr, 0};
    }

    WG_DEVICE uint32_t pack_in_groups(uint32_t pack) const
    {
        return groups[pack >> group_shift] << group_shift | (pack & ((1U << group_shift) - 1));
    }

    WG_DEVICE uint32_t first_key_of(uint32_t pack) const
    {
        return front + (has_groups ? pack_in_groups(pack) : pack) * WIDTH;
    }

    WG_DEVICE uint32_t loose_key(uint32_t number) const
    {
        return number < front ? number : length - 1 - (number - front);
    }

    /* A position counts the keys of the packs, and then the loose ones. */
    WG_DEVICE uint32_t index_at(uint32_t position) const
    {
        return position < packs * WIDTH ? first_key_of(position / WIDTH) + position % WIDTH
                                        : loose_key(position - packs * WIDTH);
    }

    /* Loads every block_threads()-th pack from `first` on, and calls visit(its place in the batch,
     * its keys, whether it exists). No branch lets the compiler put off a load. */
    template <uint32_t BATCH, class Visit>
    WG_DEVICE void visit_batch(uint32_t first, Visit visit) const
    {
        /* Packs that do not exist cost the most if they have many keys. */
        if constexpr (BATCH > 1 && sizeof(Bits) < 4) {
            if (packs <= block_threads())
                return visit_batch<1>(first, visit);
        }
        uint32_t numbers[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            numbers[j] = min_of(first + j * block_threads(), packs - 1);
        if (has_groups) {
            WG_UNROLL
            for (uint32_t &number : numbers)
                number = pack_in_groups(number);
        }
        word_pack<Bits> batch[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] = reinterpret_cast<const word_pack<Bits> *>(keys + front)[numbers[j]];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            visit(j, batch[j], first + j * block_threads() < packs);
    }

    /* The block calls visit(code, position) for each loose key. */
    template <class Visit>
    WG_DEVICE void for_each_loose_key(topk_encoding<Bits> encoding, Visit visit) const
    {
        WG_NO_UNROLL
        for (uint32_t i = thread_index(); i < front + back; i += block_threads())
            visit(encoding.encode(keys[loose_key(i)]), packs * WIDTH + i);
    }

    /* The same for all keys. */
    template <uint32_t BATCH = (sizeof(Bits) < 4 ? 1 : 2), class Visit>
    WG_DEVICE void for_each_key(topk_encoding<Bits> encoding, Visit visit) const
    {
        for_each_loose_key(encoding, visit);
        WG_NO_UNROLL
        for (uint32_t first = thread_index(); first < packs; first += BATCH * block_threads())
            visit_batch<BATCH>(first, [&](uint32_t j, const word_pack<Bits> &own, bool exists) {
                if (!exists)
                    return;
                const word_pack<Bits> codes = encoding.encode(own);
                WG_UNROLL
                for (uint32_t i = 0; i < WIDTH; ++i)
                    visit(codes.item(i), (first + j * block_threads()) * WIDTH + i);
            });
    }
};

} // namespace wg

#endif
