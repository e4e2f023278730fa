/* Moves keys and values from device memory to the stage, and from there to their sorted places. */
#ifndef WG_SORT_SEGMENTED_PAIRS_STAGE_CUH
#define WG_SORT_SEGMENTED_PAIRS_STAGE_CUH

#include "common/cache_lines.cuh"
#include "sort/segmented/pairs/layout.cuh"

namespace wg
{

/* A source gives, for a slot, the array in which that slot's key or value is number `slot`. */
struct one_array {
    const char *array;

    WG_DEVICE const char *operator()(uint32_t /*slot*/) const
    {
        return array;
    }
};

/* Fills `own` with this lane's rows, of the type of `zero`. */
template <class Wide, class T, class Source>
WG_DEVICE void load_rows(Wide (&own)[THREAD_KEYS], T zero, const pair_rows &rows, Source source)
{
    rows.for_items([&](uint32_t row) {
        own[row] = (keys_in(source(rows.slot(row)), zero) + rows.first)[row * wave_width()];
    });
}

/* The whole block stages keys, and leaves each thread's in `own` too. A barrier must follow. */
template <class Code, class Source>
WG_DEVICE void stage_keys(const pairs_params<Code> &params, Code (&own)[THREAD_KEYS],
                          const pair_rows &rows, Source source)
{
    params.with_key_type([&](auto zero) { load_rows(own, zero, rows, source); });
    rows.store(layout_of(params).template stage<Code>(), [&](uint32_t row) { return own[row]; });
}

/* The whole block replaces the stage by `count` values. It has a barrier between its loads and its
 * stores, and ends with another. */
template <class Code, class Value, class Source>
WG_DEVICE void stage_values(const pairs_params<Code> &params, Value zero, uint32_t count,
                            Source source)
{
    const pair_rows rows(count);
    Value own[THREAD_KEYS] = {};
    load_rows(own, zero, rows, source);
    block_sync();
    rows.store(layout_of(params).template stage<Value>(), [&](uint32_t row) { return own[row]; });
    block_sync();
}

/* A tile whose items are in order, and where it goes. The whole block calls its functions. */
template <class Code>
struct sorted_tile {
    const pairs_params<Code> &params;
    uint64_t position;
    uint32_t passes_left; /* after it is written */
    uint32_t count;
    uint32_t slot_mask;

    WG_DEVICE void write_keys() const
    {
        params.with_key_type([&](auto zero) {
            write_to(keys_in(params.array_before(passes_left), zero),
                     [&](uint32_t /*place*/, uint32_t slot) {
                         return layout_of(params).template stage<Code>()[slot];
                     });
        });
    }

    /* Writes value_of(place, slot) for each place. */
    template <class Value, class Of>
    WG_DEVICE void write(Value zero, Of value_of) const
    {
        params.with_value_array(zero, passes_left, [&](auto *to) { write_to(to, value_of); });
    }

    /* It takes the stage, so the keys must have been written. */
    template <class Source>
    WG_DEVICE void write_values(Source source) const
    {
        params.with_value_type([&](auto zero) {
            stage_values(params, zero, count, source);
            write(zero, [&](uint32_t /*place*/, uint32_t slot) {
                return layout_of(params).template stage<decltype(zero)>()[slot];
            });
        });
    }

  private:
    template <class T, class Of>
    WG_DEVICE void write_to(T *array, Of item_of) const
    {
        write_by_lines(array + position, count, [&](int32_t place) {
            return static_cast<T>(
                item_of(static_cast<uint32_t>(place), item_layout::codes()[place] & slot_mask));
        });
    }
};

} // namespace wg

#endif
