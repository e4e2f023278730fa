/* One block selects the best k keys of a source, usually in two reads.
 *
 * 1. The keys are dealt into columns, up to eight for each thread. At least k keys reach the k-th
 *    best of the columns' maxima, and seldom many more. That is the floor.
 * 2. The keys that reach the floor are listed in shared memory.
 * 3. A radix select on the list keeps the best k.
 *
 * If the list overflows, the keys above the floor are listed instead, as most may equal it. If that
 * overflows too, the radix select reads the source itself. */
#ifndef WG_TOPK_BLOCK_SELECT_CUH
#define WG_TOPK_BLOCK_SELECT_CUH

#include "topk/code_range.cuh"
#include "topk/key_source.cuh"
#include "topk/maximum.cuh"
#include "topk/reaching.cuh"

namespace wg
{

template <class Bits>
constexpr uint32_t THREAD_COLUMNS = sizeof(Bits) == 16 ? 4 : 8;

/* Raises a bound that is no lower than any code it was given. No atomic takes 128 bits, so those
 * keep the maximum of each half. */
template <class Code>
WG_DEVICE void raise_ceiling(Code &ceiling, Code code)
{
    if constexpr (sizeof(Code) == 16) {
        uint64_t *halves = reinterpret_cast<uint64_t *>(&ceiling);
        atomic_max(halves, low_half(code));
        atomic_max(halves + 1, high_half(code));
    } else {
        atomic_max(&ceiling, code);
    }
}

/* The floors at which a select tries to list its keys, in this order. */
enum floor_kind : uint32_t { GIVEN_FLOOR, COLUMN_FLOOR, ABOVE_FLOOR, FLOOR_KINDS };

/* The counters of one select. They start at 0, and none is used twice, which saves barriers. */
template <class Bits>
struct select_counters {
    code_t<Bits> best_loose_code[FLOOR_KINDS];
    uint32_t listed[FLOOR_KINDS]; /* may exceed the list's capacity */
    uint32_t kept;
    uint32_t ties;
};

/* Shared memory starts with this. The histogram and the list follow. */
template <class Bits>
struct alignas(PACK_BYTES) block_select_header {
    range_header<Bits> ranges;
    code_t<Bits> wave_highs[MAX_BLOCK_WAVES];
    code_t<Bits> wave_negated_lows[MAX_BLOCK_WAVES];
    select_counters<Bits> counters[2];
};

/* At least k keys of a source reach `floor`, and none in its packs is above `ceiling`. */
template <class Bits>
struct code_bounds {
    code_t<Bits> floor = 0;
    code_t<Bits> ceiling = topk_encoding<Bits>::ALL_BITS;
    /* So common that a list of the keys that reach it would overflow. */
    bool is_floor_common = false;
};

template <class Bits>
struct block_select {
    static constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;
    static constexpr uint32_t BATCH = MARKED_PACKS<Bits>;
    static constexpr uint32_t ENTRY_BATCH = 3;

    topk_encoding<Bits> encoding;
    uint32_t k;
    uint32_t capacity; /* of the list; 0 if k is too large for one */
    block_select_header<Bits> &header = *block_shared<block_select_header<Bits>>();
    range_narrower<Bits> narrower = {header.ranges, reinterpret_cast<uint32_t *>(&header + 1)};
    code_t<Bits> *codes =
        reinterpret_cast<code_t<Bits> *>(narrower.histogram + narrower.bins + THREAD_BINS);
    uint32_t *indices = reinterpret_cast<uint32_t *>(codes + capacity);

    static uint32_t bytes_for(uint32_t threads, uint32_t entries)
    {
        return uint32_t{sizeof(block_select_header<Bits>)} + 4 * (bins_for(threads) + THREAD_BINS) +
               entries * uint32_t{sizeof(code_t<Bits>) + 4};
    }

    /* Prepares for two selects. Ends with a barrier. */
    WG_DEVICE void clear() const
    {
        narrower.clear();
        if (thread_index() < 2)
            header.counters[thread_index()] = {};
        block_sync();
    }

    /* A column without keys gets the code 0. */
    WG_DEVICE void find_column_maxima(code_t<Bits> (&columns)[THREAD_COLUMNS<Bits>],
                                      const key_source<Bits> &source) const
    {
        word_pack<Bits> halves = {};
        const auto include = [&](uint32_t j, const word_pack<Bits> &keys, bool exists) {
            const word_pack<Bits> own = encoding.encode(keys);
            WG_UNROLL
            for (uint32_t i = 0; i < (sizeof(Bits) == 2 ? 4 : WIDTH); ++i) {
                code_t<Bits> &column = columns[(j * WIDTH + i) % THREAD_COLUMNS<Bits>];
                if (exists && sizeof(Bits) == 2)
                    halves.words.at[i] = larger_halves(halves.words.at[i], own.words.at[i]);
                else if (exists)
                    column = max_of(column, own.item(i));
            }
        };
        WG_NO_UNROLL
        for (uint32_t first = thread_index(); first < source.packs;
             first += BATCH * block_threads())
            source.template visit_batch<BATCH>(first, include);
        if constexpr (sizeof(Bits) == 2) {
            WG_UNROLL
            for (uint32_t i = 0; i < WIDTH; ++i)
                columns[i] = halves.item(i);
        }
    }

    WG_DEVICE code_bounds<Bits> bounds_from_columns(const key_source<Bits> &source) const
    {
        code_t<Bits> columns[THREAD_COLUMNS<Bits>] = {};
        find_column_maxima(columns, source);
        /* Negation makes the lowest code above 0 the largest. */
        code_t<Bits> high = 0;
        code_t<Bits> negated_low = 0;
        WG_UNROLL
        for (const code_t<Bits> code : columns) {
            high = max_of(high, code);
            negated_low = max_of(negated_low, 0 - code);
        }
        /* For a small k, one column for each thread is nearly as good, and faster. */
        const bool has_one_column = min_of(source.packs, block_threads()) >= 2 * k;
        if (has_one_column) {
            columns[0] = high;
            negated_low = 0 - high;
        }

        high = largest_in_wave(high);
        negated_low = largest_in_wave(negated_low);
        if (lane_index() == 0) {
            header.wave_highs[wave_index()] = high;
            header.wave_negated_lows[wave_index()] = negated_low;
        }
        block_sync();
        const uint32_t wave = lane_index() & (block_threads() / wave_width() - 1);
        high = largest_in_wave(header.wave_highs[wave]);
        if (k == 1 || high == 0)
            return {high, high};
        /* No floor would shorten the list by much. */
        if (source.length <= min_of(capacity, 4 * k))
            return {0, high};
        /* The range starts just below the columns, and those without keys count as lying there. */
        const code_t<Bits> low = ~largest_in_wave(header.wave_negated_lows[wave]);
        code_range<Bits> range = {low, high - low, code_range<Bits>::UNCOUNTED, k};
        /* A few more keys in the list cost less than another pass. */
        narrower.narrow(range, k / 4 + 4, [&](auto visit) {
            WG_UNROLL
            for (uint32_t j = 0; j < THREAD_COLUMNS<Bits>; ++j)
                if (j == 0 || !has_one_column)
                    visit(max_of(columns[j], low), j);
        });
        return {range.low == low ? 0 : range.low, high};
    }

    /* Lists the positions of the keys that reach `floor`. A wave stops when the list is full. Ends
     * with a barrier. */
    WG_DEVICE void list_reaching(const key_source<Bits> &source, code_t<Bits> floor,
                                 uint32_t &listed, code_t<Bits> &best_loose_code) const
    {
        const topk_encoding<Bits> for_floor = encoding.for_comparing_with(floor);
        WG_NO_UNROLL
        for (uint32_t first = thread_index(); first - lane_index() < source.packs;
             first += BATCH * block_threads()) {
            uint32_t reaching = 0;
            source.template visit_batch<BATCH>(first, [&](uint32_t j, const word_pack<Bits> &keys,
                                                          bool exists) {
                reaching += keys_reaching(floor, keys, for_floor) * (exists ? 1U << j * WIDTH : 0);
            });
            const uint32_t count = count_ones(reaching);
            const uint32_t of_wave = wave_total(count);
            if (of_wave == 0)
                continue;
            const uint32_t up_to_own = wave_inclusive_sum(count);
            const uint32_t before =
                wave_shuffle(lane_index() == 0 ? atomic_add(&listed, of_wave) : 0, 0);
            uint32_t place = before + up_to_own;
            if (before + of_wave > capacity)
                break;
            WG_NO_UNROLL
            while (reaching != 0) {
                const uint32_t bit = highest_bit(reaching);
                reaching ^= 1U << bit;
                indices[--place] =
                    first * WIDTH + bit + bit / WIDTH * WIDTH * (block_threads() - 1);
            }
        }
        source.for_each_loose_key(encoding, [&](code_t<Bits> code, uint32_t position) {
            if (code < floor)
                return;
            raise_ceiling(best_loose_code, code);
            if (const uint32_t place = atomic_add(&listed, 1U); place < capacity)
                indices[place] = position;
        });
        block_sync();
    }

    /* Turns the list's positions into indices, and loads their codes. From here on each thread
     * keeps to its own entries, so no barrier need follow. */
    WG_DEVICE void load_entries(const key_source<Bits> &source, uint32_t listed) const
    {
        WG_NO_UNROLL
        for (uint32_t first = thread_index(); first < listed;
             first += ENTRY_BATCH * block_threads()) {
            Bits keys[ENTRY_BATCH] = {};
            WG_UNROLL
            for (uint32_t j = 0; j < ENTRY_BATCH; ++j)
                if (const uint32_t i = first + j * block_threads(); i < listed)
                    keys[j] = source.keys[indices[i] = source.index_at(indices[i])];
            WG_UNROLL
            for (uint32_t j = 0; j < ENTRY_BATCH; ++j)
                if (const uint32_t i = first + j * block_threads(); i < listed)
                    codes[i] = encoding.encode(keys[j]);
        }
    }

    /* Returns the range that the listed keys lie in. If it is uncounted, the list is of no use. */
    WG_DEVICE code_range<Bits> fill_list(const key_source<Bits> &source, code_bounds<Bits> &bounds,
                                         select_counters<Bits> &counters) const
    {
        constexpr uint32_t UNCOUNTED = code_range<Bits>::UNCOUNTED;
        WG_NO_UNROLL
        for (uint32_t kind = source.has_groups ? GIVEN_FLOOR : COLUMN_FLOOR;
             kind < FLOOR_KINDS && capacity > 0; ++kind) {
            if (bounds.is_floor_common && kind == GIVEN_FLOOR)
                note_path("batched top-k/common floor");
            if (kind == COLUMN_FLOOR) {
                if (source.has_groups)
                    note_path("batched top-k/floor raised");
                const code_bounds<Bits> found = bounds_from_columns(source);
                bounds = {max_of(bounds.floor, found.floor), found.ceiling};
            }
            if (kind == ABOVE_FLOOR && bounds.floor == bounds.ceiling)
                break;
            const code_t<Bits> low = bounds.floor + (kind == ABOVE_FLOOR || bounds.is_floor_common);
            list_reaching(source, low, counters.listed[kind], counters.best_loose_code[kind]);
            bounds.ceiling = max_of(bounds.ceiling, counters.best_loose_code[kind]);
            const uint32_t listed = counters.listed[kind];
            if (listed < k) {
                note_path("batched top-k/ties at the floor");
                return {bounds.floor, 0, UNCOUNTED, k - listed};
            }
            if (listed <= capacity)
                return {low, bounds.ceiling - low, listed, k};
        }
        note_path("batched top-k/select without a list");
        return {bounds.floor, bounds.ceiling - bounds.floor, UNCOUNTED, k};
    }

    /* Whether a key is kept, once the range is narrowed. Ties are kept in the order in which they
     * ask, and a thread stops asking when one is turned down. */
    struct judge {
        code_range<Bits> range;
        bool takes_all;
        uint32_t &ties;
        bool wants_ties = true;

        WG_DEVICE bool keeps(code_t<Bits> code)
        {
            if (!takes_all && code == range.low)
                return wants_ties = wants_ties && atomic_add(&ties, 1U) < range.needed;
            return code >= range.low;
        }
    };

    /* A wave reserves the slots for a batch of entries with one atomic. */
    template <class Keep>
    WG_DEVICE void take_from_list(uint32_t listed, judge verdict, uint32_t &kept, Keep keep) const
    {
        WG_NO_UNROLL
        for (uint32_t first = thread_index(); first - lane_index() < listed;
             first += ENTRY_BATCH * block_threads()) {
            uint64_t keepers[ENTRY_BATCH];
            bool is_kept[ENTRY_BATCH];
            uint32_t of_wave = 0;
            WG_UNROLL
            for (uint32_t j = 0; j < ENTRY_BATCH; ++j) {
                const uint32_t i = first + j * block_threads();
                is_kept[j] = i < listed && verdict.keeps(codes[i]);
                keepers[j] = wave_ballot(is_kept[j]);
                of_wave += count_ones(keepers[j]);
            }
            uint32_t slot = wave_shuffle(lane_index() == 0 ? atomic_add(&kept, of_wave) : 0, 0);
            WG_UNROLL
            for (uint32_t j = 0; j < ENTRY_BATCH; ++j) {
                const uint32_t i = first + j * block_threads();
                if (is_kept[j])
                    keep(slot + rank_in(keepers[j]), codes[i], indices[i]);
                slot += count_ones(keepers[j]);
            }
        }
    }

    /* Calls keep(slot, code, index) for the best k keys of a source that has more, and for up to
     * `slack` of the next best. Returns their number, and raises the floor to one that all of them
     * reach and no other key exceeds. A source of groups needs valid bounds. */
    template <class Keep>
    WG_DEVICE uint32_t select(const key_source<Bits> &source, code_bounds<Bits> &bounds,
                              uint32_t slack, select_counters<Bits> &counters, Keep keep) const
    {
        code_range<Bits> range = fill_list(source, bounds, counters);
        const uint32_t listed = range.keys;
        if (listed == range.UNCOUNTED) {
            narrower.narrow(range, slack,
                            [&](auto visit) { source.for_each_key(encoding, visit); });
            judge verdict = {range, range.fits(slack), counters.ties};
            source.for_each_key(encoding, [&](code_t<Bits> code, uint32_t position) {
                if (verdict.keeps(code))
                    keep(atomic_add(&counters.kept, 1U), code, source.index_at(position));
            });
        } else if (range.fits(slack)) {
            /* A caller that allows slack wants only the indices. */
            WG_NO_UNROLL
            for (uint32_t i = thread_index(); i < listed; i += block_threads()) {
                const uint32_t index = source.index_at(indices[i]);
                keep(i, slack > 0 ? 0 : encoding.encode(source.keys[index]), index);
            }
        } else {
            load_entries(source, listed);
            narrower.narrow(range, slack, [&](auto visit) {
                WG_NO_UNROLL
                for (uint32_t i = thread_index(); i < listed; i += block_threads())
                    visit(codes[i], i);
            });
            take_from_list(listed, {range, range.fits(slack), counters.ties}, counters.kept, keep);
        }
        bounds.floor = range.low;
        bounds.is_floor_common = !range.fits(slack) && range.keys > k && range.low < bounds.ceiling;
        return range.fits(slack) ? k + (range.keys - range.needed) : k;
    }
};

} // namespace wg

#endif
