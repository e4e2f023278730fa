/* Rank sort, for a few thousand keys. A key's place is the number of keys that precede it, and it
 * is found by comparing the key with all others. That is quadratic work. But the whole device
 * shares it in one short kernel, whatever the keys are, where other sorts would use one block. */
#ifndef WG_SORT_RANK_SORT_CUH
#define WG_SORT_RANK_SORT_CUH

#include "sort/params.cuh"

namespace wg
{

constexpr uint32_t RANK_PACK = 4;

struct rank_plan {
    uint32_t block_keys;  /* that a block ranks */
    uint32_t packs;       /* of RANK_PACK codes; the last is padded with the largest code */
    uint32_t strip_packs; /* that a thread compares its key with */
};

/* 1 if a < b, else 0. Narrow codes leave room for a sign, which takes fewer instructions. */
template <class Bits>
WG_DEVICE uint32_t count_if_below(code_t<Bits> a, code_t<Bits> b)
{
    if constexpr (sizeof(Bits) < sizeof(code_t<Bits>))
        return (a - b) >> 31;
    else
        return a < b;
}

/* How many codes of the packs from `begin` to `end` precede the key at `index`. Of equal keys, the
 * earlier precedes. */
template <class Bits>
WG_DEVICE uint32_t count_preceding(const code_t<Bits> *codes, uint32_t index, uint32_t begin,
                                   uint32_t end)
{
    using Code = code_t<Bits>;
    const Code own = codes[index];
    const uint32_t own_pack = index / RANK_PACK;
    uint32_t preceding = 0;
    const auto count_in = [&](uint32_t first, uint32_t last, auto is_earlier) {
        for (uint32_t i = first; i < last; ++i) {
            const auto others = reinterpret_cast<const pack<Code, RANK_PACK> *>(codes)[i];
            WG_UNROLL
            for (uint32_t j = 0; j < RANK_PACK; ++j)
                preceding += is_earlier(j) ? 1 - count_if_below<Bits>(own, others.at[j])
                                           : count_if_below<Bits>(others.at[j], own);
        }
    };
    count_in(begin, min_of(own_pack, end), [](uint32_t) { return true; });
    count_in(max_of(own_pack + 1, begin), end, [](uint32_t) { return false; });
    if (own_pack >= begin && own_pack < end)
        count_in(own_pack, own_pack + 1, [&](uint32_t j) { return j < index % RANK_PACK; });
    return preceding;
}

/* Shared memory holds all codes, and then the ranks of the block's own keys. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
sort_by_ranks(sort_params<Bits> params, rank_plan plan)
{
    using Code = code_t<Bits>;
    constexpr uint32_t BATCH = 4;
    const uint32_t count = static_cast<uint32_t>(params.count);
    const uint32_t padded = plan.packs * RANK_PACK;
    Code *codes = block_shared<Code>();
    uint32_t *ranks = reinterpret_cast<uint32_t *>(codes + padded);
    const uint32_t own = thread_index() % plan.block_keys;
    const uint32_t strip = thread_index() / plan.block_keys;
    const uint32_t index = block_index() * plan.block_keys + own;
    const bool writes = strip == 0 && index < count;

    Bits key = 0;
    uint128_t value = 0;
    if (writes) {
        ranks[own] = 0;
        key = params.input.keys[index];
        value = load_value(params.input.values, params.value_bytes, index);
    }
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < padded; first += BATCH * block_threads()) {
        Bits batch[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] = params.input.keys[min_of(first + j * block_threads(), count - 1)];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (const uint32_t i = first + j * block_threads(); i < padded)
                codes[i] = i < count ? params.code_of(batch[j]) : key_encoding<Bits>::ALL_BITS;
    }
    block_sync();

    const uint32_t begin = strip * plan.strip_packs;
    if (index < count && begin < plan.packs)
        atomic_add(&ranks[own],
                   count_preceding<Bits>(codes, index, begin,
                                         min_of(begin + plan.strip_packs, plan.packs)));
    block_sync();
    if (!writes)
        return;
    params.result.keys[ranks[own]] = key;
    store_value(params.result.values, params.value_bytes, ranks[own], value);
}

/* Does nothing and returns false if there are too many keys. */
template <class Bits>
bool rank_sort(const sort_params<Bits> &params, sort_call &call)
{
    constexpr uint32_t MIN_STRIP_PACKS = 4;
    const uint64_t share = divide_up(params.count, call.limits.multiprocessors);
    const uint64_t packs = divide_up(params.count, RANK_PACK);
    const uint64_t bytes = packs * RANK_PACK * sizeof(code_t<Bits>) + share * sizeof(uint32_t);
    if (share > MAX_BLOCK_THREADS || bytes > call.limits.shared_bytes ||
        share * params.count > call.policy.max_rank_comparisons)
        return false;
    const uint64_t strips = min_of(MAX_BLOCK_THREADS / share, divide_up(packs, MIN_STRIP_PACKS));
    const rank_plan plan = {static_cast<uint32_t>(share), static_cast<uint32_t>(packs),
                            static_cast<uint32_t>(divide_up(packs, strips))};
    const launch_shape shape = {
        static_cast<uint32_t>(divide_up(params.count, share)),
        static_cast<uint32_t>(round_up(strips * share, call.limits.wave_width)),
        static_cast<uint32_t>(bytes)};
    call.note_path("sort/ranks");
    call.launch(sort_by_ranks<Bits>, shape, params, plan);
    return true;
}

} // namespace wg

#endif
