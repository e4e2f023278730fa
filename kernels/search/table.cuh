/* The lookup table, for keys of 8 or 16 bits. Another strategy first answers all 2^8 or 2^16
 * possible needles. Each real needle then costs one lookup, mostly in shared memory. */
#ifndef WG_SEARCH_TABLE_CUH
#define WG_SEARCH_TABLE_CUH

#include "search/params.cuh"

namespace wg
{

template <class Bits, class Answer>
struct lookup_params {
    const Answer *table;
    uint32_t copied; /* entries in shared memory; the others come through the caches */
    const Bits *needles;
    uint64_t needle_count;
    Answer *result;
};

template <uint32_t WIDTH, class Bits, class Answer>
WG_KERNEL(MAX_BLOCK_THREADS)
look_up(lookup_params<Bits, Answer> params)
{
    constexpr uint32_t BATCH = 4;
    /* As an array, each needle would take a register of its own. */
    using needle_pack = bits_t<pack<Bits, WIDTH>>;
    const needle_pack *needles = reinterpret_cast<const needle_pack *>(params.needles);
    const uint64_t packs = params.needle_count / WIDTH;
    const uint64_t own_first = uint64_t{block_index()} * BATCH * block_threads() + thread_index();
    needle_pack batch[BATCH];
    const auto load_batch = [&](uint64_t first) {
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] =
                first + j * block_threads() < packs ? needles[first + j * block_threads()] : 0;
    };

    /* The first needles are loaded while the previous kernel is still building the table. */
    load_batch(own_first);
    wait_for_previous_kernel();
    copy_in_block(block_shared<Answer>(), params.table, params.copied);
    block_sync();

    const auto answer_of = [&](Bits needle) {
        return sizeof(Bits) == 1 || needle < params.copied ? block_shared<Answer>()[needle]
                                                           : params.table[needle];
    };
    for (uint64_t first = own_first; first < packs; first += BATCH * grid_threads()) {
        pack<Answer, WIDTH> answers[BATCH] = {};
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            WG_UNROLL
            for (uint32_t k = 0; k < WIDTH; ++k)
                if (first + j * block_threads() < packs)
                    answers[j].at[k] =
                        answer_of(static_cast<Bits>(batch[j] >> 8 * sizeof(Bits) * k));
        }
        load_batch(first + BATCH * grid_threads());
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (first + j * block_threads() < packs)
                reinterpret_cast<pack<Answer, WIDTH> *>(
                    params.result)[first + j * block_threads()] = answers[j];
    }
    const uint64_t tail = packs * WIDTH + grid_thread_index();
    if (tail < params.needle_count)
        params.result[tail] = answer_of(params.needles[tail]);
}

template <class Bits, class Answer>
void launch_lookup(lookup_params<Bits, Answer> params, search_call &call)
{
    constexpr uint32_t ENTRIES = 1U << (8 * sizeof(Bits));
    constexpr uint32_t WIDTH = 16 / max_of(sizeof(Answer), 4);
    constexpr uint32_t MIN_THREADS = 128;
    const uint32_t multiprocessors = call.limits.multiprocessors;
    const uint64_t share = divide_up(params.needle_count, multiprocessors);
    const uint32_t capacity = call.limits.shared_bytes / uint32_t{sizeof(Answer)};
    const bool is_worth_copying = share >= call.policy.table_copy_min_needles;
    params.copied = sizeof(Bits) == 1 || is_worth_copying ? min_of(ENTRIES, capacity) : 0;

    launch_shape shape = {};
    shape.shared_bytes = params.copied * uint32_t{sizeof(Answer)};
    shape.threads = static_cast<uint32_t>(
        min_of(round_up(divide_up(share, uint64_t{4} * WIDTH), MIN_THREADS), MAX_BLOCK_THREADS));
    const uint32_t blocks_each =
        sizeof(Bits) == 2 && params.copied ? 1 : call.policy.table_blocks_per_multiprocessor;
    shape.blocks = static_cast<uint32_t>(
        min_of(divide_up(params.needle_count, uint64_t{4} * WIDTH * shape.threads),
               uint64_t{multiprocessors} * blocks_each));
    shape.overlaps_previous = true;
    const bool is_aligned = is_aligned_for<pack<Bits, WIDTH>>(params.needles) &&
                            is_aligned_for<pack<Answer, WIDTH>>(params.result);
    call.note_path(params.copied ? "search/table in shared memory" : "search/table in caches");
    call.note_path(is_aligned ? "search/table, packs" : "search/table, items");
    call.launch(is_aligned ? look_up<WIDTH, Bits, Answer> : look_up<1, Bits, Answer>, shape,
                params);
}

template <class T>
bool suits_table(const search_params<T> &params, const search_call &call)
{
    return params.needle_count >= call.policy.table_min_needles;
}

/* `fill_table` searches for every possible needle. */
template <class Answer, class T, class Search>
void run_table_as(const search_params<T> &params, search_call &call, Search fill_table)
{
    call.note_path("search/table");
    search_params<T> every_key = params;
    every_key.needles = nullptr;
    every_key.needle_count = uint64_t{1} << (8 * sizeof(T));
    Answer *table = call.scratch.take<Answer>(every_key.needle_count);
    every_key.result = table;
    fill_table(every_key, call);
    launch_lookup<bits_t<T>, Answer>({table, 0, reinterpret_cast<const bits_t<T> *>(params.needles),
                                      params.needle_count, static_cast<Answer *>(params.result)},
                                     call);
}

template <class T, class Search>
void run_table(const search_params<T> &params, search_call &call, Search fill_table)
{
    if (params.mode == WG_BINARY_SEARCH)
        return run_table_as<uint8_t>(params, call, fill_table);
    return params.count <= UINT32_MAX ? run_table_as<uint32_t>(params, call, fill_table)
                                      : run_table_as<uint64_t>(params, call, fill_table);
}

} // namespace wg

#endif
