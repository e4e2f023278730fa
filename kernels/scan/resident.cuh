/* The resident scan. One cooperative launch has a block for each multiprocessor, and in each round
 * the blocks take the next tiles, one each.
 *
 * A block's first wave is its messenger. It publishes the tile's total, and adds up those of the
 * whole round. The other waves write an earlier tile meanwhile, and load a later one.
 * No block waits for another's prefix, only for its total, so there is no chain of waits. */
#ifndef WG_SCAN_RESIDENT_CUH
#define WG_SCAN_RESIDENT_CUH

#include "common/copy.cuh"
#include "grid_sync.h"
#include "scan/tiles.cuh"

namespace wg
{

template <class Sum>
struct round_plan {
    tile_status<Sum> *totals; /* [round][block] */
    uint32_t rounds;
    uint32_t lag; /* the rounds between publishing a tile's total and writing its results */
    uint32_t prefetch_rounds;
    uint32_t stages;
    uint32_t stage_bytes;
};

/* Shared memory is a ring of stages, with a round's tile in each. A stage starts with a sum for
 * each wave: first its total, and then its prefix. One for each thread follows, and then the tile.
 */
template <class T>
struct round_stage {
    sum_t<T> *of_waves;
    sum_t<T> *before_strips;
    word_pack<T> *packs;

    WG_DEVICE round_stage(const round_plan<sum_t<T>> &plan, uint32_t round)
        : of_waves(reinterpret_cast<sum_t<T> *>(block_shared<char>() +
                                                round % plan.stages * plan.stage_bytes)),
          before_strips(of_waves + MAX_BLOCK_WAVES),
          packs(reinterpret_cast<word_pack<T> *>(before_strips + block_threads() - wave_width()))
    {
    }

    static uint32_t bytes(strip_shape tile)
    {
        return (MAX_BLOCK_WAVES + tile.threads) * uint32_t{sizeof(sum_t<T>)} +
               tile.packs() * PACK_BYTES;
    }
};

/* Waits for the round's totals, and adds them to `carry`. Returns the prefix of this block's tile.
 * Only the first `blocks` totals are read. */
template <class Sum, class Op>
WG_DEVICE Sum add_round(const tile_status<Sum> *totals, uint32_t blocks, Sum &carry, Sum identity,
                        Op op)
{
    constexpr uint32_t BATCH = 5;
    Sum earlier = identity;
    Sum all = identity;
    WG_NO_UNROLL
    for (uint32_t first = lane_index(); first - lane_index() < blocks;
         first += BATCH * wave_width()) {
        Sum batch[BATCH];
        for (;; let_others_run()) {
            bool is_missing = false;
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                is_missing |= totals[min_of(first + j * wave_width(), blocks - 1)].read(batch[j]) ==
                              status_flag::invalid;
            if (!wave_ballot(is_missing))
                break;
        }
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            earlier = first + j * wave_width() < block_index() ? op(earlier, batch[j]) : earlier;
            all = first + j * wave_width() < blocks ? op(all, batch[j]) : all;
        }
    }
    const Sum prefix = op(carry, wave_reduce(earlier, op));
    carry = op(carry, wave_reduce(all, op));
    return prefix;
}

/* The messenger publishes the total of a round's tile, and finds the prefixes for the one that is
 * to be written next. Its lane i serves the i-th of the other waves. */
template <class T, class Op>
WG_DEVICE void pass_totals(const round_plan<sum_t<T>> &plan, uint32_t round, sum_t<T> &carry,
                           sum_t<T> identity, Op op)
{
    const uint32_t lane = lane_index();
    const bool has_wave = lane + 1 < block_threads() / wave_width();
    if (round < plan.rounds) {
        sum_t<T> *of_waves = round_stage<T>(plan, round).of_waves;
        const sum_t<T> with_wave = wave_inclusive_scan(has_wave ? of_waves[lane] : identity, op);
        if (lane == wave_width() - 1)
            plan.totals[uint64_t{round} * grid_blocks() + block_index()].publish(
                status_flag::aggregate, with_wave);
        const sum_t<T> before_wave = before_lane(with_wave, identity);
        if (has_wave)
            of_waves[lane] = before_wave;
    }
    if (round + 1 < plan.lag)
        return;
    const uint32_t due = round + 1 - plan.lag;
    sum_t<T> *of_waves = round_stage<T>(plan, due).of_waves;
    const sum_t<T> prefix =
        add_round(plan.totals + uint64_t{due} * grid_blocks(),
                  due + 1 < plan.rounds ? grid_blocks() : block_index(), carry, identity, op);
    if (has_wave)
        of_waves[lane] = op(prefix, of_waves[lane]);
}

/* The steps of the other waves. */
template <class T, class Op>
struct round_worker {
    const scan_params<T> &params;
    const round_plan<sum_t<T>> &plan;
    uint32_t worker; /* the thread's index among them */

    WG_DEVICE wave_part<T> part_of(uint32_t round) const
    {
        const uint32_t first = (worker - lane_index()) * params.rows;
        const uint32_t tile_packs = (block_threads() - wave_width()) * params.rows;
        return {round_stage<T>(plan, round).packs + first,
                (uint64_t{round} * grid_blocks() + block_index()) * tile_packs + first};
    }

    WG_DEVICE void prefetch_round(uint32_t round) const
    {
        const uint64_t first = part_of(round).first_pack;
        const uint32_t packs = params.rows * wave_width();
        if (params.values.has_packs(first, packs))
            prefetch_share(params.values.at(first * PACK_ITEMS<T>), packs * PACK_BYTES,
                           lane_index(), wave_width());
    }

    /* Waits for a round's part and adds it up. Meanwhile, it starts to load later ones. */
    WG_DEVICE void add_up(uint32_t round) const
    {
        if (plan.prefetch_rounds > 0)
            prefetch_round(round + 1 + plan.prefetch_rounds);
        wait_for_copies();
        if (round + 1 < plan.rounds)
            part_of(round + 1).start_loading(params);
        const round_stage<T> stage(plan, round);
        const sum_t<T> with_own = part_of(round).add_strips(params, Op{});
        if (lane_index() == wave_width() - 1)
            stage.of_waves[worker / wave_width()] = with_own;
        stage.before_strips[worker] = before_lane(with_own, sum_t<T>{params.identity});
    }

    WG_DEVICE void write(uint32_t round) const
    {
        const round_stage<T> stage(plan, round);
        part_of(round).scan_and_write(
            params, Op{}(stage.of_waves[worker / wave_width()], stage.before_strips[worker]), Op{});
    }
};

template <class T, class Op>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_resident(scan_params<T> params, round_plan<sum_t<T>> plan)
{
    const bool is_messenger = wave_index() == 0;
    const round_worker<T, Op> worker = {params, plan, thread_index() - wave_width()};
    if (is_messenger) {
        WG_NO_UNROLL
        for (uint32_t round = lane_index(); round < plan.rounds; round += wave_width())
            plan.totals[uint64_t{round} * grid_blocks() + block_index()] = {};
    } else {
        worker.part_of(0).start_loading(params);
        WG_NO_UNROLL
        for (uint32_t round = 1; round <= plan.prefetch_rounds; ++round)
            worker.prefetch_round(round);
    }
    /* The barrier only says that all totals are cleared, so it passes while the tiles load. */
    grid_sync([&] {
        if (!is_messenger)
            worker.add_up(0);
    });
    const sum_t<T> identity = params.identity;
    sum_t<T> carry = identity;
    WG_NO_UNROLL
    for (uint32_t round = 0;; ++round) {
        if (!is_messenger && round >= plan.lag)
            worker.write(round - plan.lag);
        if (round + 1 == plan.rounds + plan.lag)
            return;
        if (is_messenger)
            pass_totals<T>(plan, round, carry, identity, Op{});
        else if (round + 1 < plan.rounds)
            worker.add_up(round + 1);
        block_sync();
    }
}

/* Returns false, and does nothing, if the input is too large or the device cannot do it. */
template <class Op, class T>
bool run_resident(scan_params<T> params, scan_call &call)
{
    const wg_scan_policy &policy = call.policy;
    if (params.values.count * sizeof(T) > policy.resident_max_bytes)
        return false;
    const uint32_t width = call.limits.wave_width;
    const uint32_t most_workers = max_of(policy.resident_max_threads - width, width);
    const uint64_t share = max_of(divide_up(most_packs(params), call.limits.multiprocessors),
                                  policy.resident_min_threads);
    round_plan<sum_t<T>> plan = {};
    plan.rounds =
        static_cast<uint32_t>(divide_up(share, max_of(policy.round_bytes / PACK_BYTES, width)));
    const strip_shape tile(divide_up(share, plan.rounds), most_workers, call);
    const uint64_t tiles = divide_up(most_packs(params), tile.packs());
    plan.rounds = static_cast<uint32_t>(divide_up(tiles, call.limits.multiprocessors));
    plan.lag = min_of(policy.spare_rounds + 1, plan.rounds);
    plan.prefetch_rounds = plan.rounds >= policy.prefetch_min_rounds ? policy.prefetch_rounds : 0;
    /* Besides the tiles that wait, one is being added up and one is being loaded. */
    plan.stages = min_of(plan.lag + 2, plan.rounds);
    plan.stage_bytes = round_stage<T>::bytes(tile);
    launch_shape shape = {static_cast<uint32_t>(divide_up(tiles, plan.rounds)),
                          tile.threads + width, plan.stages * plan.stage_bytes};
    shape.is_cooperative = true;
    if (shape.shared_bytes > call.limits.shared_bytes ||
        !can_cooperate(scan_resident<T, Op>, shape.threads))
        return false;
    params.rows = tile.rows;
    plan.totals = call.scratch.take<tile_status<sum_t<T>>>(uint64_t{plan.rounds} * shape.blocks);
    call.note_path("scan/resident");
    call.note_path(plan.rounds > 1 ? "scan/resident, several rounds" : "scan/resident, one round");
    call.launch(scan_resident<T, Op>, shape, params, plan);
    return true;
}

} // namespace wg

#endif
