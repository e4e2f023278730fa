/* One wave's part of a compaction: consecutive items of one or two arrays, in shared memory.
 *
 * The wave marks the items that it keeps, moves them to the front of each array, and writes them
 * out in words. It goes through the part in rows, with a strip (strips.cuh) for each lane. Only
 * this wave touches the arrays, so no step needs a block's barrier. */
#ifndef WG_MARKED_PART_CUH
#define WG_MARKED_PART_CUH

#include "common/copy.cuh"
#include "common/shifted_packs.cuh"
#include "common/strips.cuh"
#include "common/sums.cuh"

namespace wg
{

/* An input array, and where its marked items go. */
struct column {
    const char *items;
    char *result;
    uint32_t item_bytes; /* 0 if there is no such array */
    uint32_t item_shift; /* its logarithm */
    uint32_t swizzle;    /* its swizzle_shift */
    uint32_t pack_mask; /* rounds bytes down to whole packs, of which an unaligned array has none */
    uint32_t staged_at; /* its offset within a part */
};

inline column column_of(const void *items, void *result, wg_type type)
{
    column array = {};
    array.items = static_cast<const char *>(items);
    array.result = static_cast<char *>(result);
    array.item_bytes = static_cast<uint32_t>(wg_type_size(type));
    array.item_shift = log2_down(array.item_bytes);
    array.swizzle = swizzle_shift(array.item_bytes);
    array.pack_mask = bytes_into_pack(items) == 0 ? ~(PACK_BYTES - 1) : 0;
    return array;
}

/* A part starts with a pack for the item beside it, and room for a summary of the part. The
 * strip_marks follow, and then the arrays, each at a whole line. */
constexpr uint32_t SUMMARY_AT = PACK_BYTES;
constexpr uint32_t STRIP_MARKS_AT = 64;

struct strip_marks {
    uint32_t bits;

    WG_DEVICE uint32_t marks() const
    {
        return bits % (1U << STRIP_ITEMS);
    }

    /* The marked items in the part's earlier strips. */
    WG_DEVICE uint32_t rank() const
    {
        return bits >> STRIP_ITEMS;
    }
};

/* A rank has 16 bits. */
constexpr uint32_t MAX_PART_ITEMS = 1 << 16;
constexpr uint32_t NO_ITEM = 2 * MAX_PART_ITEMS;

/* The sum of the lower lanes' counts, of at most STRIP_ITEMS each. A ballot for each bit is quicker
 * than a scan, in which each shuffle waits for the one before. */
WG_DEVICE uint32_t count_in_lower_lanes(uint32_t count)
{
    uint32_t sum = 0;
    WG_UNROLL
    for (uint32_t bit = 1; bit <= STRIP_ITEMS; bit *= 2)
        sum += bit * rank_in(wave_ballot((count & bit) != 0));
    return sum;
}

/* The wave sets each word to[i] = word_at(i). Its stores start at cache lines. */
template <class Word>
WG_DEVICE void write_words(uint32_t *to, uint32_t count, Word word_at)
{
    constexpr uint32_t BATCH = 4;
    const uint32_t lead = items_into_line(to);
    WG_NO_UNROLL
    for (uint32_t row = 0; row < lead + count; row += BATCH * wave_width()) {
        const uint32_t first = row + lane_index() - lead;
        uint32_t *at = to + static_cast<int32_t>(first);
        uint32_t words[BATCH] = {};
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (first + j * wave_width() < count)
                words[j] = word_at(first + j * wave_width());
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (first + j * wave_width() < count)
                at[size_t{j} * wave_width()] = words[j];
    }
}

/* The packs that a lane asks for at once. */
constexpr uint32_t LOAD_BATCH = 4;

struct marked_part {
    uint32_t address; /* in shared memory */
    uint32_t items;
    uint64_t first;
    uint32_t left; /* the items from `first` on, or at least a strip more than the part has */
    hinted_loads loads;

    WG_DEVICE uint32_t staged(const column &array) const
    {
        return address + array.staged_at;
    }

    WG_DEVICE const char *source(const column &array) const
    {
        return array.items + (first << array.item_shift);
    }

    WG_DEVICE strip_marks &marks_of_strip(uint32_t item) const
    {
        return shared_at<strip_marks>(address + STRIP_MARKS_AT +
                                      item / STRIP_ITEMS * uint32_t{sizeof(strip_marks)});
    }

    /* Loads from byte `begin` on through registers: an unaligned array, or the last bytes of any.
     * A shifted pack reaches into its neighbours, so those at the array's ends go byte by byte. */
    WG_DEVICE void load_rest(const column &array, uint32_t begin) const
    {
        const uint32_t bytes = items << array.item_shift;
        const uint32_t packs_begin = first == 0 && begin == 0 ? min_of(bytes, PACK_BYTES) : begin;
        const uint32_t readable = min_of(left << array.item_shift, bytes + PACK_BYTES);
        const uint32_t packs_end =
            max_of(max_of(readable / PACK_BYTES, 1) * PACK_BYTES - PACK_BYTES, packs_begin);
        WG_NO_UNROLL
        for (uint32_t at = packs_begin + lane_index() * PACK_BYTES; at < packs_end;
             at += wave_width() * PACK_BYTES)
            shared_at<pack_words>(swizzled(staged(array) + at, array.swizzle)) =
                load_shifted(source(array) + at);
        const uint32_t skipped = packs_end - packs_begin;
        WG_NO_UNROLL
        for (uint32_t loose = begin + lane_index(); loose + skipped < bytes;
             loose += wave_width()) {
            const uint32_t at = loose < packs_begin ? loose : loose + skipped;
            shared_at<char>(swizzled(staged(array) + at, array.swizzle)) = source(array)[at];
        }
    }

    /* The part is there after wait_for_copies and wave_sync. */
    WG_DEVICE void start_loading(const column &array) const
    {
        const uint32_t row_bytes = wave_width() * PACK_BYTES;
        const uint32_t bytes = items << array.item_shift;
        const uint32_t copied = bytes & array.pack_mask;
        const uint32_t batched = copied / (LOAD_BATCH * row_bytes) * (LOAD_BATCH * row_bytes);
        const uint32_t own = lane_index() * PACK_BYTES;
        const auto start_copy_at = [&](uint32_t at, uint32_t beyond) {
            loads.start_copy(swizzled(staged(array) + at + beyond, array.swizzle),
                             source(array) + at + beyond);
        };
        WG_NO_UNROLL
        for (uint32_t row = 0; row < batched; row += LOAD_BATCH * row_bytes) {
            WG_UNROLL
            for (uint32_t j = 0; j < LOAD_BATCH; ++j)
                start_copy_at(row + own, j * row_bytes);
        }
        if (batched == bytes)
            return;
        WG_NO_UNROLL
        for (uint32_t at = batched + own; at < copied; at += row_bytes)
            start_copy_at(at, 0);
        if (copied < bytes)
            load_rest(array, copied);
    }

    /* The same, but it may leave out the packs that have no marked item. */
    WG_DEVICE void start_loading_marked(const column &array) const
    {
        const uint32_t row_bytes = wave_width() * PACK_BYTES;
        const uint32_t bytes = items << array.item_shift;
        const uint32_t copied = bytes & array.pack_mask;
        const uint32_t of_pack = (1U << (PACK_BYTES >> array.item_shift)) - 1;
        WG_NO_UNROLL
        for (uint32_t row = 0; row < copied; row += LOAD_BATCH * row_bytes) {
            const uint32_t at = row + lane_index() * PACK_BYTES;
            uint32_t marks[LOAD_BATCH];
            WG_UNROLL
            for (uint32_t j = 0; j < LOAD_BATCH; ++j) {
                const uint32_t item = (at + j * row_bytes) >> array.item_shift;
                marks[j] = at + j * row_bytes < copied
                               ? marks_of_strip(item).bits >> item % STRIP_ITEMS
                               : 0;
            }
            WG_UNROLL
            for (uint32_t j = 0; j < LOAD_BATCH; ++j)
                if (marks[j] & of_pack)
                    loads.start_copy(swizzled(staged(array) + at + j * row_bytes, array.swizzle),
                                     source(array) + at + size_t{j} * row_bytes);
        }
        if (copied < bytes)
            load_rest(array, copied);
    }

    /* These two start to load the pack before the part or after it, for mark_heads or mark_tails.
     */
    WG_DEVICE void start_loading_before(const column &array) const
    {
        if (first > 0 && items > 0)
            start_loading_beside(source(array) - PACK_BYTES, array.pack_mask != 0, PACK_BYTES);
    }

    WG_DEVICE void start_loading_after(const column &array) const
    {
        if (items < left)
            start_loading_beside(source(array) + (items << array.item_shift),
                                 array.pack_mask != 0 && items + STRIP_ITEMS <= left,
                                 array.item_bytes);
    }

    WG_DEVICE void start_loading_beside(const char *from, bool is_pack, uint32_t bytes) const
    {
        if (is_pack && lane_index() == 0)
            start_copy(&shared_at<char>(address), from);
        if (!is_pack && lane_index() < bytes)
            shared_at<char>(address + lane_index()) = from[lane_index()];
    }

    template <class T>
    WG_DEVICE uint32_t address_of(const column &array, uint32_t item) const
    {
        return staged(array) + item * uint32_t{sizeof(T)};
    }

    /* These two give the item beside the strip that starts with `item`. */
    template <class T>
    WG_DEVICE T before_strip(const column &array, uint32_t item) const
    {
        constexpr uint32_t BYTES = sizeof(T);
        return shared_at<T>(item == 0
                                ? address + PACK_BYTES - BYTES
                                : swizzled(address_of<T>(array, item - 1), swizzle_shift(BYTES)));
    }

    template <class T>
    WG_DEVICE T after_strip(const column &array, uint32_t item) const
    {
        const uint32_t next = item + STRIP_ITEMS;
        return shared_at<T>(next >= items
                                ? address
                                : swizzled(address_of<T>(array, next), swizzle_shift(sizeof(T))));
    }

    WG_DEVICE void prefetch_all(const column &array) const
    {
        prefetch_share(source(array), items << array.item_shift, lane_index(), wave_width());
    }

    /* Calls visit(strip, its first item, is_own) for each row. A lane past the part's end gets the
     * row's first strip, since other lanes may still be writing to earlier rows. */
    template <class T, class Visit>
    WG_DEVICE void for_each_row(const column &array, Visit visit) const
    {
        WG_NO_UNROLL
        for (uint32_t row = 0; row < items; row += wave_width() * STRIP_ITEMS) {
            const bool is_own = row + lane_index() * STRIP_ITEMS < items;
            const uint32_t item = row + (is_own ? lane_index() * STRIP_ITEMS : 0);
            visit(item_strip<T>(address_of<T>(array, item)), item, is_own);
        }
    }

    /* test(strip, its first item) gives a strip's marks. The item `always` is marked whatever the
     * test says. Returns the number of marks. */
    template <class T, class Test>
    WG_DEVICE uint32_t mark(const column &array, uint32_t always, Test test) const
    {
        uint32_t total = 0;
        for_each_row<T>(array, [&](const item_strip<T> &strip, uint32_t item, bool is_own) {
            const uint32_t valid = is_own ? (1U << min_of(items - item, STRIP_ITEMS)) - 1 : 0;
            const uint32_t marks =
                (test(strip, item) | 1U << min_of(always - item, STRIP_ITEMS)) & valid;
            const uint32_t rank = total + count_in_lower_lanes(count_ones(marks));
            if (is_own)
                marks_of_strip(item) = {marks | rank << STRIP_ITEMS};
            total += wave_total(count_ones(marks));
        });
        return total;
    }

    /* Calls visit(strip, its marks, is_own, the address of its first marked item's slot) for each
     * row. Slots are not swizzled. None is in a later row than its item, and the wave has read the
     * whole row. */
    template <class T, class Visit>
    WG_DEVICE void rewrite(const column &array, Visit visit) const
    {
        for_each_row<T>(array, [&](const item_strip<T> &strip, uint32_t item, bool is_own) {
            const strip_marks own = is_own ? marks_of_strip(item) : strip_marks{0};
            wave_sync();
            visit(strip, own.marks(), is_own, address_of<T>(array, own.rank()));
        });
    }

    /* Moves the `marked` items to the front. If that is all of them, they stay swizzled. */
    template <class T>
    WG_DEVICE void compact_as(const column &array, uint32_t marked) const
    {
        if (marked == 0 || marked == items)
            return;
        rewrite<T>(array,
                   [](const item_strip<T> &strip, uint32_t marks, bool /*is_own*/, uint32_t to) {
                       WG_UNROLL
                       for (uint32_t j = 0; j < STRIP_ITEMS; ++j) {
                           if (marks >> j & 1) {
                               shared_at<T>(to) = strip.item(j);
                               to += sizeof(T);
                           }
                       }
                   });
    }

    WG_DEVICE void compact(const column &array, uint32_t marked) const
    {
        with_item_bits(array.item_bytes,
                       [&](auto zero) { compact_as<decltype(zero)>(array, marked); });
    }

    /* The address of the first item after compaction. */
    WG_DEVICE uint32_t front(const column &array, uint32_t marked) const
    {
        return marked == items ? swizzled(staged(array), array.swizzle) : staged(array);
    }

    /* Writes the compacted items to the result, from `place` on. */
    WG_DEVICE void write(const column &array, uint64_t place, uint32_t marked) const
    {
        constexpr uint32_t WORD_BYTES = sizeof(uint32_t);
        char *to = array.result + (place << array.item_shift);
        const uint32_t from = staged(array);
        const uint32_t bytes = marked << array.item_shift;
        if (array.item_bytes >= WORD_BYTES) {
            const uint32_t swizzle = marked == items ? array.swizzle : NO_SWIZZLE;
            write_words(reinterpret_cast<uint32_t *>(to), bytes / WORD_BYTES, [&](uint32_t i) {
                return shared_at<uint32_t>(swizzled(from + i * WORD_BYTES, swizzle));
            });
            return;
        }
        const uint32_t head = min_of((PACK_BYTES - bytes_into_pack(to)) % WORD_BYTES, bytes);
        const uint32_t words = (bytes - head) / WORD_BYTES;
        const uint32_t loose =
            lane_index() < head ? lane_index() : lane_index() + words * WORD_BYTES;
        if (loose < bytes)
            to[loose] = shared_at<char>(from + loose);
        write_words(reinterpret_cast<uint32_t *>(to + head), words, [&](uint32_t i) {
            const uint64_t high = shared_at<uint32_t>(from + (i + 1) * WORD_BYTES);
            return static_cast<uint32_t>(
                (high << 32 | shared_at<uint32_t>(from + i * WORD_BYTES)) >> 8 * head);
        });
    }
};

} // namespace wg

#endif
