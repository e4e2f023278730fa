#include "cuts.h"

keys random_offsets(uint64_t count, uint64_t most)
{
    const keys offsets = new_keys(WG_UINT32, most + 3);
    const uint64_t equal_length = random_below(3) ? 0 : 1 + random_size(12);
    const uint32_t max_bits = random_from(2, 15);
    uint64_t segments = 0;
    for (uint64_t end = 0; end < count && segments < most;) {
        end += equal_length ? equal_length : random_size(random_from(0, max_bits));
        set_bits(offsets, ++segments, end < count ? end : count);
    }
    /* The rest, which may be nothing. */
    if (segments == 0 || bits_at(offsets, segments) < count || random_below(2))
        set_bits(offsets, ++segments, count);
    return part_of(offsets, 0, segments + 1);
}

keys segment_of(keys array, keys offsets, uint64_t segment)
{
    const uint64_t begin = bits_at(offsets, segment);
    return part_of(array, begin, bits_at(offsets, segment + 1) - begin);
}
