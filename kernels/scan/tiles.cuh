/* The steps of scanning one tile, which all strategies share.
 *
 * The tile stays in shared memory while its block waits for the prefix, because that holds more
 * than registers do. Each wave has a contiguous part of it, which it moves in rows of one 16-byte
 * pack for each lane. But a lane scans a strip of neighbouring packs, so that the wave needs only
 * one scan across its lanes. A strip has an odd number of packs, which avoids bank conflicts. */
#ifndef WG_SCAN_TILES_CUH
#define WG_SCAN_TILES_CUH

#include "common/look_back.cuh"
#include "common/native.cuh"
#include "common/pack_sums.cuh"
#include "scan/policy.h"

namespace wg
{

template <class T>
struct scan_params {
    packed_array<const T> values;
    T *result;
    bool is_exclusive;
    T identity;
    uint32_t rows; /* of each wave, and so the packs of a strip */
};

/* Shared memory starts with this, and the tile follows. */
template <class Sum>
struct alignas(PACK_BYTES) scan_header {
    Sum wave_totals[MAX_BLOCK_WAVES];
    Sum prefix;
    uint32_t tile;
};

/* The running totals of a pack's items, from `sum` on, which advances past them. */
template <class T, class Op>
WG_DEVICE full_pack<T> scan_pack(const word_pack<T> items, sum_t<T> &sum, bool is_exclusive, Op op)
{
    full_pack<T> sums;
    WG_UNROLL
    for (uint32_t j = 0; j < PACK_ITEMS<T>; ++j) {
        const sum_t<T> next = op(sum, sum_t<T>{items.item(j)});
        sums.at[j] = static_cast<T>(is_exclusive ? sum : next);
        sum = next;
    }
    return sums;
}

/* The total of the lanes below this one. `with_own` is an inclusive scan across the wave. */
template <class Sum>
WG_DEVICE Sum before_lane(Sum with_own, Sum identity)
{
    const Sum below = wave_shuffle(with_own, lane_index() - 1);
    return lane_index() > 0 ? below : identity;
}

/* One wave's part of a tile. Only that wave touches it, so no step needs a block's barrier. */
template <class T>
struct wave_part {
    word_pack<T> *staged;
    uint64_t first_pack;

    /* Places outside the input get the identity. wait_for_copies must follow. */
    WG_DEVICE void start_loading(const scan_params<T> &params) const
    {
        const uint32_t packs = params.rows * wave_width();
        if (params.values.has_packs(first_pack, packs)) {
            const T *source = params.values.at(first_pack * PACK_ITEMS<T>);
            WG_NO_UNROLL
            for (uint32_t i = lane_index(); i < packs; i += wave_width())
                start_copy(staged + i, source + i * PACK_ITEMS<T>);
            return;
        }
        full_pack<T> identities;
        fill_pack(identities, params.identity);
        WG_NO_UNROLL
        for (uint32_t i = lane_index(); i < packs; i += wave_width())
            if (params.values.has_packs(first_pack + i, 1))
                start_copy(staged + i, params.values.at((first_pack + i) * PACK_ITEMS<T>));
            else
                reinterpret_cast<full_pack<T> *>(staged)[i] = identities;
        wave_sync();
        for_partial_packs(params,
                          [&](uint64_t place, T &item) { item = *params.values.at(place); });
    }

    /* The total of the wave's strips up to this lane's. */
    template <class Op>
    WG_DEVICE sum_t<T> add_strips(const scan_params<T> &params, Op op) const
    {
        wave_sync();
        const word_pack<T> *strip = staged + lane_index() * params.rows;
        sum_t<T> sum = reduce_pack(strip[0], op);
        WG_NO_UNROLL
        for (uint32_t i = 1; i < params.rows; i += 2)
            sum = op(sum, op(reduce_pack(strip[i], op), reduce_pack(strip[i + 1], op)));
        return wave_inclusive_scan(sum, op);
    }

    /* `sum` is the total of all items before this lane's strip. */
    template <class Op>
    WG_DEVICE void scan_and_write(const scan_params<T> &params, sum_t<T> sum, Op op) const
    {
        word_pack<T> *strip = staged + lane_index() * params.rows;
        word_pack<T> next = strip[0];
        WG_NO_UNROLL
        for (uint32_t i = 0; i < params.rows; ++i) {
            const word_pack<T> items = next;
            if (i + 1 < params.rows)
                next = strip[i + 1];
            strip[i] = bit_cast<word_pack<T>>(scan_pack(items, sum, params.is_exclusive, op));
        }
        wave_sync();
        if (packed_array<T>{params.result, 0}.misalignment() == params.values.misalignment())
            write_packs(params);
        else
            write_items(params);
        wave_sync();
    }

  private:
    /* Calls visit(place, staged item) for the wave's items in the input's first and last pack,
     * unless that is whole. */
    template <class Visit>
    WG_DEVICE void for_partial_packs(const scan_params<T> &params, Visit visit) const
    {
        constexpr uint32_t WIDTH = PACK_ITEMS<T>;
        const uint64_t pack = lane_index() < WIDTH ? 0 : params.values.packs() - 1;
        const uint64_t place = pack * WIDTH + lane_index() % WIDTH;
        if (lane_index() < (pack > 0 ? 2 * WIDTH : WIDTH) &&
            pack - first_pack < params.rows * wave_width() && !params.values.has_packs(pack, 1) &&
            params.values.has_place(place))
            visit(place, reinterpret_cast<T *>(staged)[place - first_pack * WIDTH]);
    }

    WG_DEVICE void write_packs(const scan_params<T> &params) const
    {
        note_path("scan/stores of packs");
        const uint32_t packs = params.rows * wave_width();
        const packed_array<T> result = {params.result, params.values.count};
        const auto pack_at = [&](uint64_t pack) {
            return reinterpret_cast<word_pack<T> *>(result.at(pack * PACK_ITEMS<T>));
        };
        if (result.has_packs(first_pack, packs)) {
            using moved = moved_pack<word_pack<T>>;
            const moved *from = reinterpret_cast<const moved *>(staged);
            moved *to = reinterpret_cast<moved *>(pack_at(first_pack));
            uint32_t i = lane_index();
            to[i] = from[i];
            WG_NO_UNROLL
            for (i += wave_width(); i < packs; i += 2 * wave_width()) {
                const moved pair[2] = {from[i], from[i + wave_width()]};
                to[i] = pair[0];
                to[i + wave_width()] = pair[1];
            }
            return;
        }
        WG_NO_UNROLL
        for (uint32_t i = lane_index(); i < packs; i += wave_width())
            if (result.has_packs(first_pack + i, 1))
                *pack_at(first_pack + i) = staged[i];
        for_partial_packs(params, [&](uint64_t place, T item) { *result.at(place) = item; });
    }

    /* For a result that is aligned differently from the input. */
    WG_DEVICE void write_items(const scan_params<T> &params) const
    {
        note_path("scan/stores of items");
        WG_NO_UNROLL
        for (uint32_t i = lane_index(); i < params.rows * wave_width() * PACK_ITEMS<T>;
             i += wave_width()) {
            const uint64_t place = first_pack * PACK_ITEMS<T> + i;
            if (params.values.has_place(place))
                params.result[place - params.values.misalignment()] =
                    reinterpret_cast<const T *>(staged)[i];
        }
    }
};

/* This wave's part, where all waves of a block share one tile. */
template <class T>
WG_DEVICE wave_part<T> part_of_tile(const scan_params<T> &params, void *shared, uint32_t tile)
{
    const uint32_t first = (thread_index() - lane_index()) * params.rows;
    return {static_cast<word_pack<T> *>(shared) + first,
            uint64_t{tile} * block_threads() * params.rows + first};
}

template <class Sum>
struct tile_sums {
    Sum before_strip;
    Sum total; /* only in the first wave */
};

/* The whole block waits for its tile, and adds it up. */
template <class T, class Op>
WG_DEVICE tile_sums<sum_t<T>> add_tile(const scan_params<T> &params, const wave_part<T> &own,
                                       sum_t<T> *wave_totals, Op op)
{
    /* Without this copy, hipcc selects between two addresses below, and puts `params` on the
     * stack. */
    const sum_t<T> identity = params.identity;
    wait_for_copies();
    const sum_t<T> with_own = own.add_strips(params, op);
    if (lane_index() == wave_width() - 1)
        wave_totals[wave_index()] = with_own;
    const sum_t<T> in_wave = before_lane(with_own, identity);
    block_sync();
    /* The first wave has no earlier ones, and adds up all instead. */
    const uint32_t waves = wave_index() > 0 ? wave_index() : block_threads() / wave_width();
    const sum_t<T> of_waves =
        wave_reduce(lane_index() < waves ? wave_totals[lane_index()] : identity, op);
    return {wave_index() > 0 ? op(of_waves, in_wave) : in_wave, of_waves};
}

using scan_call = native_call<wg_scan_policy>;

/* A misaligned array can span one more pack. The scratch's size must not depend on the address,
 * so it always allows for that. */
template <class T>
uint64_t most_packs(const scan_params<T> &params)
{
    return divide_up(params.values.count, PACK_ITEMS<T>) + 1;
}

/* The shortest strips that let up to `most_threads` hold a tile, and the threads that they take. */
struct strip_shape {
    uint32_t rows;
    uint32_t threads;

    strip_shape(uint64_t tile_packs, uint32_t most_threads, const scan_call &call)
        : rows(static_cast<uint32_t>(divide_up(tile_packs, most_threads)) | 1),
          threads(
              static_cast<uint32_t>(round_up(divide_up(tile_packs, rows), call.limits.wave_width)))
    {
    }

    uint32_t packs() const
    {
        return rows * threads;
    }
};

} // namespace wg

#endif
