/* Simple access to segments, for generators, checkers and stand-ins. It shares no code with the
 * native kernels' offsets.cuh. */
#ifndef WG_PLAIN_SEGMENTS_CUH
#define WG_PLAIN_SEGMENTS_CUH

#include <warpgauge/impl.h>

#include "common/wave_ranges.cuh"

namespace wg
{

struct plain_segments {
    wg_segments segments;
    uint64_t items;

    WG_DEVICE uint64_t begin(uint64_t segment) const
    {
        return items > UINT32_MAX ? static_cast<const uint64_t *>(segments.offsets)[segment]
                                  : static_cast<const uint32_t *>(segments.offsets)[segment];
    }

    WG_DEVICE uint64_t length(uint64_t segment) const
    {
        return begin(segment + 1) - begin(segment);
    }

    /* The segment that an item belongs to. */
    WG_DEVICE uint64_t holding(uint64_t item) const
    {
        uint64_t low = 0;
        for (uint64_t high = segments.count; high - low > 1;) {
            const uint64_t middle = low + (high - low) / 2;
            if (begin(middle) <= item)
                low = middle;
            else
                high = middle;
        }
        return low;
    }

    /* Calls visit(item, its segment) once for each item. The launch must have a plain_shape. */
    template <class Visit>
    WG_DEVICE void for_each_item(Visit visit) const
    {
        const wave_range own = own_wave_range(items);
        uint64_t segment = holding(own.begin);
        for (uint64_t i = own.begin + lane_index(); i < own.end; i += wave_width()) {
            while (begin(segment + 1) <= i)
                ++segment;
            visit(i, segment);
        }
    }
};

} // namespace wg

#endif
