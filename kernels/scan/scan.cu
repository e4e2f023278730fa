/* The native scan: the fewer the items, the fewer the steps that must follow one another. */
#include <limits>

#include <warpgauge/algorithms.h>

#include "block/native.cuh"
#include "scan/policy.h"
#include "scan/tiles.cuh"

namespace wg
{
namespace
{

using scan_call = native_call<wg_scan_policy>;

/* Measured on an H100. */
constexpr wg_scan_policy default_policy()
{
    wg_scan_policy policy = {};
    policy.threads = 256;
    policy.max_rows = 8;
    policy.tiles_per_multiprocessor = 2;
    policy.reread_max_bytes = 128 << 10;
    policy.two_pass_max_bytes = 16 << 20;
    return policy;
}

WG_KERNEL(PLAIN_THREADS) clear_words(uint64_t *words, uint64_t count)
{
    allow_next_kernel();
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        words[i] = 0;
}

template <class Sum>
bulletin_board<Sum> cleared_board(uint64_t tiles, scan_call &call)
{
    bulletin_board<Sum> board = {};
    uint64_t *first_word = call.scratch.take<uint64_t>(1);
    board.next_tile = reinterpret_cast<uint32_t *>(first_word);
    board.tiles = call.scratch.take<bulletin<Sum>>(tiles);
    board.groups = call.scratch.take<bulletin<Sum>>(tiles / MIN_WAVE_WIDTH + 1);
    const uint64_t words = call.scratch.bytes / sizeof(uint64_t);
    call.launch(clear_words, plain_shape(words), first_word, words);
    return board;
}

template <class T, class Op>
void scan_with(const wg_scan_args &a, T identity, scan_call &call)
{
    const wg_scan_policy &policy = call.policy;
    scan_job<T> job = {};
    job.values = {static_cast<const T *>(a.values), a.count};
    job.result = static_cast<T *>(a.result);
    job.is_exclusive = a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_EXCLUSIVE_MAX;
    job.identity = identity;

    const uint32_t header_bytes = sizeof(scan_header<sum_t<T>>);
    const uint32_t row_bytes = policy.threads * PACK_BYTES;
    const uint32_t room = (call.limits.shared_bytes - header_bytes) / row_bytes;
    const uint64_t bytes = a.count * sizeof(T);
    const uint64_t wanted_tiles =
        uint64_t{policy.tiles_per_multiprocessor} * call.limits.multiprocessors;
    job.rows = static_cast<uint32_t>(
        min_of(divide_up(bytes, wanted_tiles * row_bytes), min_of(policy.max_rows, room)));
    const uint64_t tile_packs = uint64_t{job.rows} * policy.threads;
    const uint64_t most_tiles = divide_up(job.values.most_packs(), tile_packs);
    launch_shape shape = {static_cast<uint32_t>(divide_up(job.values.packs(), tile_packs)),
                          policy.threads, header_bytes + job.rows * row_bytes};

    if (bytes <= policy.reread_max_bytes && most_tiles * job.rows <= room) {
        job.pass = scan_pass::reread;
        shape.shared_bytes = header_bytes + shape.blocks * job.rows * row_bytes;
    } else if (bytes <= policy.two_pass_max_bytes) {
        job.pass = scan_pass::write_totals;
        job.totals = call.scratch.take<sum_t<T>>(most_tiles);
        call.launch(scan_tiles<T, Op>, shape, job);
        job.pass = scan_pass::read_totals;
    } else {
        job.pass = scan_pass::look_back;
        job.board = cleared_board<sum_t<T>>(most_tiles, call);
    }
    shape.overlaps_previous = job.pass != scan_pass::reread;
    call.launch(scan_tiles<T, Op>, shape, job);
}

template <class T>
void scan(const wg_scan_args &a, scan_call &call)
{
    using limits = std::numeric_limits<T>;
    using Summand = std::conditional_t<limits::is_integer, bits_t<T>, T>;
    if (a.count == 0)
        return;
    if (a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_INCLUSIVE_SUM)
        scan_with<Summand, add>(a, 0, call);
    else if constexpr (limits::is_integer)
        scan_with<T, larger>(a, limits::min(), call);
    else
        scan_with<T, larger>(a, -limits::infinity(), call);
}

} // namespace
} // namespace wg

const wg_impl *wg_scan_native(void)
{
    static constexpr wg_scan_policy policy = wg::default_policy();
#define ROW(id, T) wg::native_row<wg::scan<T>>(id, policy),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
