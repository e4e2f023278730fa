/* Inputs that fit the device's shared memory: one cooperative launch, with a tile for each block.
 */
#ifndef WG_SCAN_RESIDENT_CUH
#define WG_SCAN_RESIDENT_CUH

#include "scan/tiles.cuh"

namespace wg
{

/* Each wave for itself, which saves a barrier. */
template <class T, class Op>
WG_DEVICE sum_t<T> prefix_of(const scan_job<T> &job, uint32_t tile, Op op)
{
    constexpr uint32_t BATCH = 5;
    const sum_t<T> identity = job.identity;
    sum_t<T> sum = identity;
    WG_NO_UNROLL
    for (uint32_t first = lane_index(); first < tile; first += BATCH * wave_width()) {
        sum_t<T> batch[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] =
                first + j * wave_width() < tile ? job.totals[first + j * wave_width()] : identity;
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            sum = op(sum, batch[j]);
    }
    return wave_reduce(sum, op);
}

template <class T, class Op>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_resident(scan_job<T> job)
{
    const Op op;
    const wave_rows<T> own = load_tile(job, block_index(), op);
    if (is_last_wave() && lane_index() == 0)
        job.totals[block_index()] = op(own.before, own.total);
    if (job.rows > 1) {
        grid_sync();
        return scan_and_write(job, own, prefix_of(job, block_index(), op), op);
    }
    /* A single row is scanned in the time that the barrier takes anyway. */
    grid_sync([&] { scan_rows<T>(own, nullptr, own.before, job.is_exclusive, op); });
    write_rows(job, own, prefix_of(job, block_index(), op), op);
}

} // namespace wg

#endif
