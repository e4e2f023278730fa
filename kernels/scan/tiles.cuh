/* Scans one tile of the input. A tile waits in shared memory, which holds more than registers do.
 */
#ifndef WG_SCAN_TILES_CUH
#define WG_SCAN_TILES_CUH

#include "block/copy.cuh"
#include "block/packed.cuh"
#include "scan/look_back.cuh"

namespace wg
{

/* Narrow items widen to a register; sums wrap when they narrow again. */
template <class T>
using sum_t = std::conditional_t<sizeof(T) >= 4, T,
                                 std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>;

/* Where a tile learns its prefix. */
enum class scan_pass : uint32_t {
    reread,       /* from all earlier items */
    write_totals, /* nowhere: it only writes its total, for the next launch */
    read_totals,
    look_back
};

template <class T>
struct scan_job {
    packed_array<const T> values;
    T *result;
    bool is_exclusive;
    T identity;
    uint32_t rows;
    scan_pass pass;
    sum_t<T> *totals;
    bulletin_board<sum_t<T>> board;
};

template <class Sum>
struct alignas(PACK_BYTES) scan_header {
    Sum wave_totals[MAX_BLOCK_WAVES];
    Sum wave_shares_of_prefix[MAX_BLOCK_WAVES];
    Sum prefix;
    uint32_t tile;
};

template <class T, class Op>
WG_DEVICE sum_t<T> reduce_pack(const word_pack<T> items, Op op)
{
    const uint32_t *words = items.words.at;
    if constexpr (sizeof(T) <= 2 && std::is_same_v<Op, add>) {
        /* Carries spoil only the bits above an item, so the lowest items of words add up unmasked.
         */
        uint32_t sum = 0;
        WG_UNROLL
        for (uint32_t shift = 0; shift < 32; shift += 8 * sizeof(T))
            sum += (words[0] >> shift) + (words[1] >> shift) + (words[2] >> shift) +
                   (words[3] >> shift);
        return sum;
    }
    sum_t<T> sum = items.item(0);
    WG_UNROLL
    for (uint32_t j = 1; j < PACK_ITEMS<T>; ++j)
        sum = op(sum, sum_t<T>{items.item(j)});
    return sum;
}

template <class T, class Op>
WG_DEVICE sum_t<T> reduce_packs(const word_pack<T> *packs, uint32_t first, uint32_t end,
                                uint32_t stride, sum_t<T> sum, Op op)
{
    for (uint32_t i = first; i < end; i += stride)
        sum = op(sum, reduce_pack(packs[i], op));
    return sum;
}

/* A wave scans its rows of the tile, from `carry` on, and writes them out. */
template <class T, class Op>
WG_DEVICE void scan_rows(const scan_job<T> &job, word_pack<T> *packs, uint64_t first_pack,
                         sum_t<T> carry, Op op)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    const uint32_t pack_count = job.rows * wave_width();
    const packed_array<T> result = {job.result, job.values.count};
    const bool is_whole =
        result.skew() == job.values.skew() && result.has_packs(first_pack, pack_count);
    full_pack<T> *whole =
        is_whole ? reinterpret_cast<full_pack<T> *>(result.at(first_pack * WIDTH)) : nullptr;
    for (uint32_t i = lane_index(); i < pack_count; i += wave_width()) {
        const word_pack<T> items = packs[i];
        const sum_t<T> with_own = wave_inclusive_scan(reduce_pack(items, op), op);
        const sum_t<T> below = wave_shuffle(with_own, lane_index() - 1);
        sum_t<T> sum = lane_index() > 0 ? op(carry, below) : carry;
        carry = op(carry, last_lane_value(with_own));

        full_pack<T> sums;
        WG_UNROLL
        for (uint32_t j = 0; j < WIDTH; ++j) {
            const sum_t<T> next = op(sum, sum_t<T>{items.item(j)});
            sums.at[j] = static_cast<T>(job.is_exclusive ? sum : next);
            sum = next;
        }
        if (is_whole)
            whole[i] = sums;
        else
            reinterpret_cast<full_pack<T> *>(packs)[i] = sums;
    }
}

/* For waves whose results are ragged or aligned otherwise than their values. */
template <class T>
WG_DEVICE void write_remaining(const scan_job<T> &job, const T *tile, uint64_t first_pack)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    const uint32_t pack_count = job.rows * wave_width();
    const packed_array<T> result = {job.result, job.values.count};
    if (result.skew() == job.values.skew() && result.has_packs(first_pack, pack_count))
        return;
    WG_NO_UNROLL
    for (uint32_t i = lane_index(); i < pack_count * WIDTH; i += wave_width())
        if (job.values.has_place(first_pack * WIDTH + i))
            job.result[first_pack * WIDTH + i - job.values.skew()] = tile[i];
}

template <class T>
WG_DEVICE uint32_t take_ticket(const scan_job<T> &job, uint32_t &shared_ticket)
{
    /* The ticket is seldom far from the block's index, and whoever gets that tile gains. */
    const uint32_t tile_packs = job.rows * block_threads();
    const uint64_t likely = uint64_t{block_index()} * tile_packs;
#ifndef WG_NO_GUESS
    if (job.values.has_packs(likely, tile_packs))
        prefetch_share(job.values.at(likely * PACK_ITEMS<T>), tile_packs * PACK_BYTES,
                       thread_index(), block_threads());
#endif
    wait_for_previous_kernel();
    if (thread_index() == 0)
        shared_ticket = atomic_add(job.board.next_tile, 1U);
    block_sync();
    return shared_ticket;
}

template <class T, class Op>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_tiles(scan_job<T> job)
{
    using Sum = sum_t<T>;
    const Op op;
    const Sum identity = job.identity;
    scan_header<Sum> &header = *block_shared<scan_header<Sum>>();
    word_pack<T> *staged = reinterpret_cast<word_pack<T> *>(&header + 1);
    if (job.pass == scan_pass::write_totals)
        allow_next_kernel();

    /* Load the tile, and what precedes it if that is to be reread. */
    const uint32_t tile =
        job.pass == scan_pass::look_back ? take_ticket(job, header.tile) : block_index();
    const uint32_t tile_packs = job.rows * block_threads();
    const uint64_t first_pack = uint64_t{tile} * tile_packs;
    const uint32_t reread = job.pass == scan_pass::reread ? tile * tile_packs : 0;
    stage_packs(reinterpret_cast<T *>(staged), job.values, first_pack - reread, reread + tile_packs,
                job.identity);
    Sum share = identity;
    if (job.pass == scan_pass::read_totals) {
        wait_for_previous_kernel();
        for (uint32_t earlier = thread_index(); earlier < tile; earlier += block_threads())
            share = op(share, job.totals[earlier]);
    }
    wait_for_copies();
    block_sync();

    /* Each wave totals its rows, and its share of the prefix. */
    const uint32_t own_packs = job.rows * wave_width();
    const uint32_t own_first = wave_index() * own_packs;
    word_pack<T> *own = staged + reread + own_first;
    const Sum own_total =
        wave_reduce(reduce_packs(own, lane_index(), own_packs, wave_width(), identity, op), op);
    if (job.pass != scan_pass::look_back)
        share = wave_reduce(
            reduce_packs(staged, thread_index(), reread, block_threads(), share, op), op);
    if (lane_index() == 0) {
        header.wave_totals[wave_index()] = own_total;
        header.wave_shares_of_prefix[wave_index()] = share;
    }
    block_sync();

    const bool has_wave = lane_index() < block_threads() / wave_width();
    const Sum wave_total = has_wave ? header.wave_totals[lane_index()] : identity;
    const Sum wave_share = has_wave ? header.wave_shares_of_prefix[lane_index()] : identity;
    Sum carry =
        wave_reduce(lane_index() < wave_index() ? op(wave_share, wave_total) : wave_share, op);
    if (job.pass == scan_pass::write_totals) {
        if (thread_index() == block_threads() - 1)
            job.totals[tile] = op(carry, own_total);
        return;
    }
    if (job.pass == scan_pass::look_back) {
        if (wave_index() == 0) {
            const Sum prefix =
                look_back(job.board, tile, wave_reduce(wave_total, op), identity, op);
            if (lane_index() == 0)
                header.prefix = prefix;
        }
        block_sync();
        carry = op(header.prefix, carry);
    }

    scan_rows(job, own, first_pack + own_first, carry, op);
    block_sync();
    write_remaining(job, reinterpret_cast<const T *>(own), first_pack + own_first);
}

} // namespace wg

#endif
