/* Merges the sorted pieces of long segments. Each pass merges pairs of sorted parts, and so doubles
 * their length. A block produces one tile of the output at a time, by Merge Path. */
#ifndef WG_SORT_SEGMENTED_MERGE_PASSES_CUH
#define WG_SORT_SEGMENTED_MERGE_PASSES_CUH

#include "common/copy.cuh"
#include "common/merge_path.cuh"
#include "sort/segmented/staging.cuh"
#include "sort/segmented/tile_merge.cuh"

namespace wg
{

/* Up to a tile of a pass's output, and the keys that it is made of. */
struct merge_job {
    const char *lhs;
    const char *rhs;
    char *to;
    uint32_t lhs_count;
    uint32_t count;
    uint32_t passes_left; /* with this one */
};

/* A wave plans the job whose output starts at `position`. Its halves find the two splits. */
template <class Params>
WG_DEVICE merge_job plan_job(const Params &params, segment_extent segment, uint64_t position,
                             uint32_t pass)
{
    const uint64_t part = uint64_t{1} << (params.piece_bits + pass);
    const uint64_t rank = (position - segment.begin) & (2 * part - 1);
    const uint64_t length = min_of(segment.end - (position - rank), 2 * part);
    const uint64_t left = min_of(part, length);
    const uint32_t count = static_cast<uint32_t>(min_of(length - rank, tile_keys()));
    const uint32_t passes_left = params.passes_of(segment) - pass;
    const char *lhs = params.key_at(params.array_before(passes_left), position - rank);
    const char *rhs = params.key_at(lhs, left);
    const uint32_t team_lanes = wave_width() / 2;
    uint64_t split = 0;
    params.with_key_type([&](auto zero) {
        split =
            find_split(merge_sides<decltype(zero)>{{keys_in(lhs, zero), left},
                                                   {keys_in(rhs, zero), length - left}},
                       rank + (lane_index() < team_lanes ? 0 : count), trailing_zeros(team_lanes),
                       [&](auto a, auto b) { return params.order_of(a) < params.order_of(b); });
    });
    const uint64_t first = wave_shuffle(split, 0);
    return {params.key_at(lhs, first),
            params.key_at(rhs, rank - first),
            params.key_at(params.array_before(passes_left - 1), position),
            static_cast<uint32_t>(wave_shuffle(split, team_lanes) - first),
            count,
            passes_left};
}

/* Jobs are counted from their segment's start, so at most two start in a tile of the array: one of
 * the segment at the tile's first key, and the first job of the segment at the next tile's. A wave
 * plans one of these, which is empty if there is no such job. */
template <class Params>
WG_DEVICE merge_job plan_job_in(const Params &params, uint64_t tile, bool is_second, uint32_t pass)
{
    if ((tile + is_second) << tile_bits() >= params.count)
        return {};
    const segment_extent segment = params.long_segments[tile + is_second];
    const uint64_t tile_first = tile << tile_bits();
    const uint64_t into_tile =
        (segment.begin - tile_first) & (is_second ? ~uint64_t{0} : tile_keys() - 1);
    const bool exists = into_tile < tile_keys() && (into_tile > 0 || !is_second) &&
                        tile_first + into_tile < segment.end && pass < params.passes_of(segment);
    return exists ? plan_job(params, segment, tile_first + into_tile, pass) : merge_job{};
}

/* The whole block asks for the keys of the next job, if there is one. */
template <class Code>
WG_DEVICE void prefetch_job(const range_params<Code> &params, const merge_job *next)
{
    if (next) {
        prefetch_share(next->lhs, next->lhs_count * params.key_bytes(), thread_index(),
                       block_threads());
        prefetch_share(next->rhs, (next->count - next->lhs_count) * params.key_bytes(),
                       thread_index(), block_threads());
    }
}

/* A job of keys alone. Ends with a barrier. */
template <class Code>
WG_DEVICE void merge_keys(const segmented_params<Code> &params, const merge_job &job,
                          const merge_job *next)
{
    note_path("segmented sort/merge pass");
    staged_tile<Code> tile = {params};
    const uint32_t lhs_count = job.lhs_count;
    const char *lhs = job.lhs;
    const char *rhs = job.rhs - size_t{lhs_count} * params.key_bytes();
    tile.load(job.count, [&](uint32_t i) { return i < lhs_count ? lhs : rhs; });
    prefetch_job(params, next);
    merge_parts(shared_layout<Code>::codes(), 0, job.lhs_count, job.count);
    tile.store(job.to, job.count);
    block_sync();
}

/* The blocks take the array's tiles in turn. Each wave plans a job, so that the searches' cache
 * misses overlap, and the whole block then calls run_job(job, the next job or null) for one after
 * another. That ends with a barrier. `jobs` is shared memory. */
template <class Params, class Run>
WG_DEVICE void run_merge_pass(const Params &params, uint32_t pass, merge_job *jobs, Run run_job)
{
    const uint32_t batch_tiles = max_of(block_threads() / wave_width() / 2, 1);
    WG_NO_UNROLL
    for (uint64_t tile = block_index(); tile << tile_bits() < params.count;
         tile += batch_tiles * grid_blocks()) {
        WG_NO_UNROLL
        for (uint32_t i = own_wave(); i < 2 * batch_tiles; i += block_threads() / wave_width()) {
            const merge_job job = plan_job_in(
                params, tile + (i & (batch_tiles - 1)) * grid_blocks(), i >= batch_tiles, pass);
            if (lane_index() == 0)
                jobs[i] = job;
        }
        block_sync();
        uint32_t waiting = static_cast<uint32_t>(
            wave_ballot(lane_index() < 2 * batch_tiles && jobs[lane_index()].count > 0));
        WG_NO_UNROLL
        while (waiting) {
            const uint32_t i = trailing_zeros(waiting);
            waiting &= waiting - 1;
            run_job(jobs[i], waiting ? &jobs[trailing_zeros(waiting)] : nullptr);
        }
        block_sync();
    }
}

} // namespace wg

#endif
