/* Counting sort, for keys of 8 or 16 bits without values. The first kernel counts how often each
 * code occurs in each chunk of the input. The second adds up those counts, and writes that many
 * copies of each key. No key is moved.
 *
 * Codes form groups of 256 by their high byte, so 8-bit keys have one group. A block of the
 * second kernel writes a piece of one group, and so needs only that group's 256 counts.
 *
 * The -0 and +0 of 16-bit floats are counted apart. If both occur, a third kernel writes them again
 * in the order of the input. */
#include "sort/counting/fill.cuh"
#include "sort/counting/zeros.cuh"

namespace wg
{

template <class Bits>
void counting_sort(const sort_params<Bits> &params, sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    call.note_path("sort/counting");
    const code_counts counted = count_values(params, call);
    const uint32_t blocks = policy.fill_blocks_per_multiprocessor * call.limits.multiprocessors;
    const uint32_t piece_bits = log2_up(min_of(max_of(params.count / blocks, policy.min_fill_keys),
                                               policy.max_fill_bytes / sizeof(Bits)));
    /* Each group may end in a short piece. */
    const uint64_t pieces = min_of(divide_up(params.count, uint64_t{1} << piece_bits) +
                                       (sizeof(Bits) == 1 ? 0 : BYTE_VALUES - 1),
                                   params.count);
    call.launch(fill_pieces<Bits>,
                {static_cast<uint32_t>(pieces), policy.fill_threads,
                 uint32_t{sizeof(fill_header)} + sum_rows_bytes(policy.fill_threads), true},
                params, counted, piece_bits);
    if constexpr (sizeof(Bits) == 2)
        if (params.encoding.is_float())
            call.launch(order_zeros,
                        {counted.chunks, policy.count_threads,
                         3 * MAX_BLOCK_WAVES * sizeof(uint64_t), true},
                        params, counted);
}

template void counting_sort(const sort_params<uint8_t> &, sort_call &);
template void counting_sort(const sort_params<uint16_t> &, sort_call &);

} // namespace wg
