/* One wave's part of a compaction: consecutive items of one or two arrays, in shared memory.
 *
 * The wave marks the items of the first array that it keeps, moves the marked items of each array
 * to the front, and writes them out in packs. The marks are a bitmap, which lets each array go
 * through the wave in packs of its own width. Only this wave touches the part, so no step needs a
 * block's barrier. */
#ifndef WG_MARKED_PART_CUH
#define WG_MARKED_PART_CUH

#include "common/cache_lines.cuh"
#include "common/copy.cuh"
#include "common/marks.cuh"
#include "common/shifted_packs.cuh"
#include "common/sums.cuh"

namespace wg
{

/* An input array, and where its marked items go. */
struct column {
    const char *items;
    char *result;
    uint32_t item_bytes; /* 0 if there is no such array */
    uint32_t staged_at;  /* its offset in a part's shared memory */
};

inline column column_of(const void *items, void *result, wg_type type)
{
    return {static_cast<const char *>(items), static_cast<char *>(result),
            static_cast<uint32_t>(wg_type_size(type)), 0};
}

constexpr uint32_t WORD_MARKS = 32;

struct alignas(8) mark_word {
    uint32_t marks;
    uint32_t before; /* the marks in the part's earlier words */
};

/* The marks of a few neighbouring items, and how many marked items precede them in the part. */
struct lane_marks {
    uint32_t marks;
    uint32_t rank;
};

/* The wave copies out of shared memory, in stores that start at cache lines. */
WG_DEVICE void write_bytes(char *to, const char *shared, uint32_t bytes)
{
    const uint32_t head = min_of((PACK_BYTES - bytes_into_pack(to)) % PACK_BYTES, bytes);
    const uint32_t body = (bytes - head) / PACK_BYTES * PACK_BYTES;
    const uint32_t lead = items_into_line(to + head);
    WG_NO_UNROLL
    for (uint32_t at = lane_index() * PACK_BYTES; at < lead + body; at += wave_width() * PACK_BYTES)
        if (at >= lead)
            *reinterpret_cast<pack_words *>(to + (head + at - lead)) =
                load_shifted(shared + (head + at - lead));
    const uint32_t loose = lane_index() < head ? lane_index() : lane_index() + body;
    if (loose < bytes)
        to[loose] = shared[loose];
}

struct marked_part {
    char *shared; /* starts with the mark_words */
    uint64_t first;
    uint32_t items;
    uint64_t count; /* of the whole arrays */

    WG_DEVICE mark_word *mark_words() const
    {
        return reinterpret_cast<mark_word *>(shared);
    }

    WG_DEVICE char *staged(const column &array) const
    {
        return shared + array.staged_at;
    }

    /* The last part is filled up with zeros to this many items. */
    WG_DEVICE uint32_t padded_items() const
    {
        return (items + WORD_MARKS - 1) / WORD_MARKS * WORD_MARKS;
    }

    /* Of `width` items from `item` on, which lie in one word. */
    WG_DEVICE lane_marks marks_at(uint32_t item, uint32_t width) const
    {
        const mark_word word = mark_words()[item / WORD_MARKS];
        const uint32_t bit = item % WORD_MARKS;
        return {word.marks >> bit & ((1U << width) - 1),
                word.before + count_ones(word.marks & ((1U << bit) - 1))};
    }

    /* Starts to load the packs for whose first item is_wanted(item) holds. finish_loading must
     * follow. */
    template <class Test>
    WG_DEVICE void start_loading(const column &array, Test is_wanted) const
    {
        const uint32_t item_shift = highest_bit(array.item_bytes);
        const uint64_t offset = first * array.item_bytes;
        const bool is_aligned = bytes_into_pack(array.items) == 0;
        const uint32_t copied = is_aligned ? items * array.item_bytes / PACK_BYTES * PACK_BYTES : 0;
        uint32_t at = lane_index() * PACK_BYTES;
        const char *from = array.items + offset;
        WG_NO_UNROLL
        for (; at < copied; at += wave_width() * PACK_BYTES)
            if (is_wanted(at >> item_shift))
                start_copy(staged(array) + at, from + at);
        WG_NO_UNROLL
        for (; at < padded_items() * array.item_bytes; at += wave_width() * PACK_BYTES)
            if (is_wanted(at >> item_shift))
                *reinterpret_cast<pack_words *>(staged(array) + at) =
                    load_within(array.items, count * array.item_bytes, offset + at);
    }

    WG_DEVICE void start_loading(const column &array) const
    {
        start_loading(array, [](uint32_t /*item*/) { return true; });
    }

    /* Leaves out the packs that have no marked item. */
    WG_DEVICE void start_loading_marked(const column &array) const
    {
        const uint32_t width = PACK_BYTES >> highest_bit(array.item_bytes);
        start_loading(array, [&](uint32_t item) { return marks_at(item, width).marks != 0; });
    }

    WG_DEVICE void prefetch_all(const column &array) const
    {
        prefetch_share(array.items + first * array.item_bytes, items * array.item_bytes,
                       lane_index(), wave_width());
    }

    /* For mark_heads. The first array has room for it. */
    WG_DEVICE void load_item_before(const column &array) const
    {
        if (lane_index() < array.item_bytes)
            (staged(array) - array.item_bytes)[lane_index()] =
                first > 0 ? array.items[(first - 1) * array.item_bytes + lane_index()] : char{0};
    }

    static WG_DEVICE void finish_loading()
    {
        wait_for_copies();
        wave_sync();
    }

    /* test(strip) is one of marks.cuh. count_marks must follow. */
    template <class T, class Test>
    WG_DEVICE void mark(const column &array, Test test) const
    {
        constexpr uint32_t WIDTH = item_strip<T>::ITEMS;
        /* Two lanes join their marks if that is needed to fill a byte. */
        constexpr uint32_t JOINED = max_of(WIDTH, 8);
        using Marks = std::conditional_t<JOINED == 8, uint8_t, uint16_t>;
        const T *slots = reinterpret_cast<const T *>(staged(array));
        const uint32_t first_item = lane_index() * WIDTH;
        Marks *to = reinterpret_cast<Marks *>(mark_words() + first_item / WORD_MARKS) +
                    first_item % WORD_MARKS / JOINED;
        WG_NO_UNROLL
        for (uint32_t row = 0; row < items; row += wave_width() * WIDTH) {
            const uint32_t item = min_of(row + first_item, padded_items() - WIDTH);
            uint32_t marks = test(reinterpret_cast<const item_strip<T> *>(slots + item));
            if constexpr (WIDTH < JOINED)
                marks |= wave_shuffle(marks, lane_index() + 1) << WIDTH;
            if (row + first_item < items && first_item % JOINED == 0)
                *to = static_cast<Marks>(marks);
            to += wave_width() * WIDTH / WORD_MARKS * sizeof(mark_word) / sizeof(Marks);
        }
    }

    /* Clears the marks of the padding, and returns how many are left. */
    WG_DEVICE uint32_t count_marks(bool marks_first_item) const
    {
        wave_sync();
        uint32_t total = 0;
        WG_NO_UNROLL
        for (uint32_t row = 0; row < items; row += wave_width() * WORD_MARKS) {
            const uint32_t item = row + lane_index() * WORD_MARKS;
            uint32_t marks = 0;
            if (item < items)
                marks = mark_words()[item / WORD_MARKS].marks &
                        ~0U >> (WORD_MARKS - min_of(items - item, WORD_MARKS));
            marks |= marks_first_item && first + item == 0 ? 1 : 0;
            const uint32_t with_own = total + wave_inclusive_sum(count_ones(marks));
            if (item < items)
                mark_words()[item / WORD_MARKS] = {marks, with_own - count_ones(marks)};
            total = last_lane_value(with_own);
        }
        wave_sync();
        return total;
    }

    /* Calls visit(strip, its marks) for this lane's strip of each row. It may write to the slots of
     * the marks' ranks: none is later than its item's own, and the wave has read the whole row. A
     * strip past the end, or an unmarked one unless `reads_all`, is all zeros. */
    template <class T, class Visit>
    WG_DEVICE void for_each_row(const T *slots, bool reads_all, Visit visit) const
    {
        constexpr uint32_t WIDTH = item_strip<T>::ITEMS;
        WG_NO_UNROLL
        for (uint32_t row = 0; row < items; row += wave_width() * WIDTH) {
            const uint32_t item = row + lane_index() * WIDTH;
            lane_marks own = marks_at(min_of(item, items - 1) / WIDTH * WIDTH, WIDTH);
            own.marks = item < items ? own.marks : 0;
            item_strip<T> strip = {};
            if (reads_all ? item < items : own.marks != 0)
                strip = *reinterpret_cast<const item_strip<T> *>(slots + item);
            wave_sync();
            visit(strip, own);
        }
        wave_sync();
    }

    /* Moves the `marked` items to the front. */
    WG_DEVICE void compact(const column &array, uint32_t marked) const
    {
        if (marked == 0 || marked == items)
            return;
        with_item_bits(array.item_bytes, [&](auto zero) {
            using T = decltype(zero);
            T *slots = reinterpret_cast<T *>(staged(array));
            for_each_row(slots, false, [&](const item_strip<T> &strip, lane_marks own) {
                T *to = slots + own.rank;
                WG_UNROLL
                for (uint32_t j = 0; j < item_strip<T>::ITEMS; ++j) {
                    if (own.marks >> j & 1)
                        *to++ = strip.item(j);
                }
            });
        });
    }

    /* Writes `written` items, from slot `slot` on, to the result's place `place`. */
    WG_DEVICE void write(const column &array, uint64_t place, uint32_t slot, uint32_t written) const
    {
        write_bytes(array.result + place * array.item_bytes,
                    staged(array) + size_t{slot} * array.item_bytes, written * array.item_bytes);
    }
};

} // namespace wg

#endif
