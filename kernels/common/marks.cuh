/* Tests that mark items for compaction. Each takes a strip, and gives a bit for each
 * of its items. Items of 8 and 16 bits are tested a 32-bit word at a time. */
#ifndef WG_MARKS_CUH
#define WG_MARKS_CUH

#include "common/strips.cuh"

namespace wg
{

/* The top bit of each item in a word. */
template <class T>
constexpr uint32_t TOP_BITS = sizeof(T) == 1 ? 0x80808080 : 0x80008000;

/* test(j) gives the answers for word j in its items' top bits. A multiplication gathers them. */
template <class T, class Test>
WG_DEVICE uint32_t marks_of_words(Test test)
{
    constexpr uint32_t WORD_ITEMS = 4 / sizeof(T);
    constexpr uint32_t GATHER = sizeof(T) == 1 ? 0x204081 : 0x8001;
    uint32_t marks = 0;
    WG_UNROLL
    for (uint32_t j = 0; j < STRIP_ITEMS / WORD_ITEMS; ++j)
        marks |= (test(j) & TOP_BITS<T>)*GATHER >> (32 - WORD_ITEMS) << j * WORD_ITEMS;
    return marks;
}

template <class Test>
WG_DEVICE uint32_t marks_of_items(Test test)
{
    uint32_t marks = 0;
    WG_UNROLL
    for (uint32_t j = 0; j < STRIP_ITEMS; ++j)
        marks |= test(j) ? 1U << j : 0;
    return marks;
}

/* Sets the top bit of each item that is not 0: any lower bit carries into it. */
template <class T>
WG_DEVICE uint32_t nonzero_items(uint32_t word)
{
    return ((word & ~TOP_BITS<T>)+~TOP_BITS<T>) | word;
}

WG_DEVICE uint32_t mark_flags(const item_strip<uint8_t> &flags)
{
    return marks_of_words<uint8_t>(
        [&](uint32_t j) { return nonzero_items<uint8_t>(flags.word(j)); });
}

/* The items that differ from the one before, which for the first is `before`. */
template <class T>
WG_DEVICE uint32_t mark_heads(const item_strip<T> &items, T before)
{
    if constexpr (sizeof(T) <= 2) {
        constexpr uint32_t BITS = 8 * sizeof(T);
        return marks_of_words<T>([&](uint32_t j) {
            const uint32_t lagging =
                items.word(j) << BITS | (j > 0 ? items.word(j - 1) >> (32 - BITS) : before);
            return nonzero_items<T>(items.word(j) ^ lagging);
        });
    } else {
        return marks_of_items(
            [&](uint32_t j) { return !(items.item(j) == (j > 0 ? items.item(j - 1) : before)); });
    }
}

/* The items that differ from the next, which for the last is `after`. T is an integer. */
template <class T>
WG_DEVICE uint32_t mark_tails(const item_strip<T> &items, T after)
{
    const bool ends_run = items.item(STRIP_ITEMS - 1) != after;
    return mark_heads(items, items.item(0)) >> 1 | (ends_run ? 1U << (STRIP_ITEMS - 1) : 0);
}

/* The items below `limit`. T is a float or unsigned. For signed integers, `flip` is the sign bit,
 * which puts them in unsigned order. */
template <class T>
WG_DEVICE uint32_t mark_less(const item_strip<T> &items, T limit, bits_t<T> flip)
{
    if constexpr (std::is_floating_point_v<T>) {
        return marks_of_items([&](uint32_t j) { return items.item(j) < limit; });
    } else if constexpr (sizeof(T) >= 4) {
        return marks_of_items([&](uint32_t j) { return (items.item(j) ^ flip) < (limit ^ flip); });
    } else {
        const uint32_t limits = in_each_key<T>(limit) ^ in_each_key<T>(flip);
        return marks_of_words<T>([&](uint32_t j) {
            /* If the top bits are equal, the lower ones decide: they borrow if they are less. */
            const uint32_t word = items.word(j) ^ in_each_key<T>(flip);
            const uint32_t borrows = ~((items.word(j) | TOP_BITS<T>)-(limits & ~TOP_BITS<T>));
            return (~word & limits) | (~(word ^ limits) & borrows);
        });
    }
}

} // namespace wg

#endif
