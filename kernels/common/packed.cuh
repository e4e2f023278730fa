/* Moves arrays of any alignment in packs: aligned vectors of 16 bytes. The partial packs at an
 * array's ends move item by item, so nothing outside the array is ever touched.
 *
 * To stage is to copy from device memory into shared memory, and to unstage is the reverse. */
#ifndef WG_PACKED_CUH
#define WG_PACKED_CUH

#include "common/basics.cuh"

namespace wg
{

constexpr uint32_t PACK_BYTES = 16;

template <class T>
constexpr uint32_t PACK_ITEMS = PACK_BYTES / sizeof(T);
template <class T>
using full_pack = pack<std::remove_const_t<T>, PACK_ITEMS<T>>;

template <class T>
WG_DEVICE void fill_pack(full_pack<T> &to, T value)
{
    WG_UNROLL
    for (uint32_t j = 0; j < PACK_ITEMS<T>; ++j)
        to.at[j] = value;
}

/* An array seen as packs. A place is a position counted from the aligned address at or before
 * the array's start, so item i is at place misalignment() + i. */
template <class T>
struct packed_array {
    T *items;
    uint64_t count;

    WG_ANYWHERE uint32_t misalignment() const
    {
        return reinterpret_cast<uintptr_t>(items) % PACK_BYTES / sizeof(T);
    }

    WG_ANYWHERE uint64_t packs() const
    {
        return divide_up(misalignment() + count, PACK_ITEMS<T>);
    }

    WG_DEVICE bool has_place(uint64_t place) const
    {
        return place - misalignment() < count;
    }

    WG_DEVICE bool has_packs(uint64_t first, uint32_t pack_count) const
    {
        return first * PACK_ITEMS<T> >= misalignment() &&
               (first + pack_count) * PACK_ITEMS<T> <= misalignment() + count;
    }

    WG_DEVICE T *at(uint64_t place) const
    {
        return items + (place - misalignment());
    }
};

/* The whole block starts to copy packs to shared memory, with `filler` in places outside the array.
 * wait_for_copies and a barrier must follow. */
template <class T>
WG_DEVICE void stage_packs(T *shared, const packed_array<const T> &from, uint64_t first,
                           uint32_t pack_count, T filler)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    if (from.has_packs(first, pack_count)) {
        const T *source = from.at(first * WIDTH);
        for (uint32_t i = thread_index() * WIDTH; i < pack_count * WIDTH;
             i += block_threads() * WIDTH)
            start_copy(shared + i, source + i);
        return;
    }
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < pack_count; i += block_threads()) {
        full_pack<T> fillers;
        fill_pack(fillers, filler);
        const uint64_t place = (first + i) * WIDTH;
        if (from.has_packs(first + i, 1))
            start_copy(shared + i * WIDTH, from.at(place));
        else if (first + i >= from.packs())
            reinterpret_cast<full_pack<T> *>(shared)[i] = fillers;
    }
    /* The array's first and last pack may be partial. One thread copies each of their items. */
    const bool is_last = thread_index() >= WIDTH;
    const uint64_t partial = is_last ? from.packs() - 1 : 0;
    if (thread_index() < (from.packs() > 1 ? 2 : from.packs()) * WIDTH &&
        partial - first < pack_count && !from.has_packs(partial, 1)) {
        const uint64_t place = partial * WIDTH + thread_index() % WIDTH;
        shared[place - first * WIDTH] = from.has_place(place) ? *from.at(place) : filler;
    }
}

/* Like stage_packs, for `count` items from item `first` on. Returns the address of the first one
 * in shared memory, and advances `shared` past them. */
template <class T>
WG_DEVICE T *stage_items(char *&shared, const packed_array<const T> &from, uint64_t first,
                         uint32_t count)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    const uint64_t place = first + from.misalignment();
    const uint32_t lead = static_cast<uint32_t>(place % WIDTH);
    const uint32_t pack_count = (lead + count + WIDTH - 1) / WIDTH;
    T *packs = reinterpret_cast<T *>(shared);
    stage_packs(packs, from, place / WIDTH, pack_count, T{});
    shared += pack_count * PACK_BYTES;
    return packs + lead;
}

/* Reserves shared memory for items that will be written to `to`. It has the same alignment as
 * `to`, so that they can move in packs. */
template <class T>
WG_DEVICE T *reserve_items(char *&shared, T *to, uint32_t count)
{
    const uint32_t lead = packed_array<T>{to, count}.misalignment();
    T *packs = reinterpret_cast<T *>(shared);
    shared += (lead + count + PACK_ITEMS<T> - 1) / PACK_ITEMS<T> * PACK_BYTES;
    return packs + lead;
}

/* The whole block fills `to`. whole_pack(i) gives the pack that starts at item i, and item(i)
 * gives a single item for the partial packs at the ends. */
template <class T, class Item, class Pack>
WG_DEVICE void write_items(T *to, uint32_t count, Item item, Pack whole_pack)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    const uint32_t head =
        min_of((WIDTH - packed_array<T>{to, count}.misalignment()) % WIDTH, count);
    const uint32_t tail = count - (count - head) % WIDTH;
    for (uint32_t i = head + thread_index() * WIDTH; i < tail; i += block_threads() * WIDTH)
        *reinterpret_cast<decltype(whole_pack(i)) *>(to + i) = whole_pack(i);
    if (thread_index() < head)
        to[thread_index()] = item(thread_index());
    if (tail + thread_index() < count)
        to[tail + thread_index()] = item(tail + thread_index());
}

/* The whole block copies out of shared memory. `shared` must be aligned like `to`, as
 * reserve_items arranges. */
template <class T>
WG_DEVICE void unstage_items(T *to, const T *shared, uint32_t count)
{
    write_items(
        to, count, [&](uint32_t i) { return shared[i]; },
        [&](uint32_t i) { return *reinterpret_cast<const full_pack<T> *>(shared + i); });
}

template <class T>
WG_DEVICE void fill_items(T *to, T value, uint32_t count)
{
    full_pack<T> values;
    fill_pack(values, value);
    write_items(
        to, count, [&](uint32_t /*i*/) { return value; }, [&](uint32_t /*i*/) { return values; });
}

/* A word with `value` in the place of each of its 8- or 16-bit keys. */
template <class Bits>
WG_ANYWHERE constexpr uint32_t in_each_key(uint32_t value)
{
    return value * (sizeof(Bits) == 1 ? 0x01010101U : 0x00010001U);
}

/* A pack held as four 32-bit words. It is loaded in one access, and an item of 8 or 16 bits is
 * then extracted with one shift. */
template <class T>
struct word_pack {
    pack<uint32_t, 4> words;

    WG_DEVICE T item(uint32_t j) const
    {
        if constexpr (sizeof(T) == 16)
            return bit_cast<T>(words);
        else if constexpr (sizeof(T) == 8)
            return bit_cast<T>(uint64_t{words.at[2 * j + 1]} << 32 | words.at[2 * j]);
        else
            return bit_cast<T>(
                static_cast<bits_t<T>>(words.at[j * sizeof(T) / 4] >> j * sizeof(T) % 4 * 8));
    }
};

} // namespace wg

#endif
