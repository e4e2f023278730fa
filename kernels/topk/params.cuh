/* What the kernels of top-k share. They see keys as bits, and encode them so that a larger code
 * is better, whether the largest or the smallest keys are wanted. */
#ifndef WG_TOPK_PARAMS_CUH
#define WG_TOPK_PARAMS_CUH

#include "common/native.cuh"
#include "common/sums.cuh"
#include "topk/encoding.cuh"
#include "topk/policy.h"

namespace wg
{

constexpr uint32_t DIGIT_BITS = 11;
constexpr uint32_t DIGITS = 1U << DIGIT_BITS;

/* The bits that are 1 in any of some codes, and those that are 0 in any. They are kept in words,
 * whose atomics are the fastest. */
template <class Bits>
struct alignas(min_of<size_t>(2 * sizeof(code_t<Bits>), PACK_BYTES)) seen_bits {
    static constexpr uint32_t WORDS = sizeof(code_t<Bits>) / 2;

    uint32_t words[WORDS]; /* ones and zeros in turn, from the low end */

    WG_DEVICE void include(code_t<Bits> new_ones, code_t<Bits> new_zeros)
    {
        WG_UNROLL
        for (uint32_t i = 0; i < WORDS; ++i)
            atomic_or(&words[i],
                      static_cast<uint32_t>((i % 2 ? new_zeros : new_ones) >> i / 2 * 32));
    }

    WG_DEVICE code_t<Bits> ones() const
    {
        return every_other_word(0);
    }

    WG_DEVICE code_t<Bits> zeros() const
    {
        return every_other_word(1);
    }

    WG_DEVICE code_t<Bits> every_other_word(uint32_t first) const
    {
        const uint64_t high = uint64_t{words[WORDS - 2 + first]} << 32;
        if constexpr (sizeof(Bits) == 16)
            return join_halves(high | words[4 + first],
                               uint64_t{words[2 + first]} << 32 | words[first]);
        else
            return static_cast<code_t<Bits>>(high | words[first]);
    }
};

/* A winner is a key above the select's range, and a tie is one within it. */
enum key_kind : uint32_t { WINNERS, TIES, KINDS };

/* The counters in scratch. The first kernel of a call clears them. */
template <class Bits>
struct alignas(PACK_BYTES) topk_counters {
    static constexpr uint64_t MAX_PASSES = divide_up(8 * sizeof(Bits), DIGIT_BITS);

    uint64_t histograms[MAX_PASSES][DIGITS];
    seen_bits<Bits> seen[MAX_PASSES];
    uint64_t compacted[KINDS]; /* the slots that blocks have reserved */
    uint64_t finished[KINDS];
    uint64_t candidates; /* of the filter; above their room if it gave up */
    /* No candidate of the filter has a lower code. */
    std::conditional_t<sizeof(Bits) == 16, Bits, uint64_t> threshold;

    WG_DEVICE void clear_in_grid()
    {
        WG_NO_UNROLL
        for (uint64_t i = grid_thread_index(); i < sizeof *this / sizeof(uint64_t);
             i += grid_threads())
            reinterpret_cast<uint64_t *>(this)[i] = 0;
    }
};

/* Keys, and where each stands in the input. */
template <class Bits>
struct indexed_keys {
    Bits *keys;
    void *indices; /* of wg_position_type(the input's count), or null */
};

template <class Bits>
struct topk_params {
    packed_array<const Bits> keys;
    topk_encoding<Bits> encoding;
    uint64_t k;
    indexed_keys<Bits> result;
    topk_counters<Bits> *counters;

    /* The keys that passed the filter, or those that the select compacted. */
    indexed_keys<Bits> candidates;
    uint32_t candidate_room;

    WG_ANYWHERE bool has_wide_indices() const
    {
        return keys.count > UINT32_MAX;
    }

    WG_DEVICE indexed_keys<Bits> from_slot(const indexed_keys<Bits> &all, uint64_t slot) const
    {
        char *indices = static_cast<char *>(all.indices);
        return {all.keys + slot, indices ? indices + slot * (has_wide_indices() ? 8 : 4) : nullptr};
    }

    WG_DEVICE void store(indexed_keys<Bits> to, uint64_t slot, Bits key, uint64_t index) const
    {
        to.keys[slot] = key;
        if (!to.indices)
            return;
        if (has_wide_indices())
            static_cast<uint64_t *>(to.indices)[slot] = index;
        else
            static_cast<uint32_t *>(to.indices)[slot] = static_cast<uint32_t>(index);
    }

    WG_DEVICE uint64_t index_of_candidate(uint64_t slot) const
    {
        return has_wide_indices() ? static_cast<const uint64_t *>(candidates.indices)[slot]
                                  : static_cast<const uint32_t *>(candidates.indices)[slot];
    }
};

/* An array as whole aligned packs, and the few loose keys before and after them. */
template <class Bits>
struct whole_packs {
    static constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;

    uint32_t head; /* the keys before the first pack */
    uint64_t count;
    const word_pack<Bits> *packs;

    WG_DEVICE explicit whole_packs(const packed_array<const Bits> &keys)
        : head(static_cast<uint32_t>(min_of(keys.count, (WIDTH - keys.misalignment()) % WIDTH))),
          count((keys.count - head) / WIDTH),
          packs(reinterpret_cast<const word_pack<Bits> *>(keys.items + head))
    {
    }

    WG_DEVICE uint64_t first_key_of(uint64_t pack) const
    {
        return head + pack * WIDTH;
    }

    /* Where this thread's loose key stands. For most threads, that is beyond the array. */
    WG_DEVICE uint64_t own_loose_key() const
    {
        return grid_thread_index() + (grid_thread_index() < head ? 0 : count * WIDTH);
    }
};

/* This thread's first pack, if `blocks` blocks share an array. Neighbouring pieces go to different
 * blocks. In sorted input the best keys are neighbours, and would otherwise fall to one block. */
WG_DEVICE uint32_t first_own_pack(uint32_t blocks)
{
    return (wave_index() * blocks + block_index()) * wave_width() + lane_index();
}

using topk_call = native_call<wg_topk_policy>;

} // namespace wg

#endif
