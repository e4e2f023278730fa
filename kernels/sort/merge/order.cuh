/* The order in which the merge sort puts keys. It works on items: signed integers of at least 32
 * bits, which stand for the keys one to one. So one kernel serves both directions and all types of
 * a width, and the sort itself only ever asks which of two items precedes the other. */
#ifndef WG_SORT_MERGE_ORDER_CUH
#define WG_SORT_MERGE_ORDER_CUH

#include <warpgauge/sort.h>

#include "sort/params.cuh"

namespace wg
{

template <class Item>
constexpr Item LAST_ITEM = static_cast<Item>(SIGN_BIT<bits_t<Item>> - 1);

template <class Item>
struct comparison {
    uint32_t is_of_floats; /* AMD's compiler would keep a bool on the stack */

    WG_DEVICE bool operator()(Item a, Item b) const
    {
        /* The items -1 and 0 stand for a float's two zeros, which tie. */
        return (a < b) & (sizeof(Item) == 16 || !is_of_floats || (~a | b) != 0);
    }

    /* Calls `run` with a copy whose kind the compiler knows, which saves instructions in a loop. */
    template <class Run>
    WG_DEVICE void specialize(Run run) const
    {
        if (sizeof(Item) < 16 && is_of_floats)
            run(comparison{1});
        else
            run(comparison{0});
    }
};

/* Between an item and its key, which is extended by its sign. All zeros change nothing. */
template <class Item>
struct item_mapping {
    Item flip;
    Item magnitude_mask; /* a float's bits below its sign, or 0 */
    Item infinity;       /* a greater magnitude is replaced */

    static item_mapping of(const wg_sort_args &a)
    {
        const Item largest = LAST_ITEM<Item> >> 8 * (sizeof(Item) - wg_type_size(a.type));
        const Item infinity =
            static_cast<Item>(nan_replacement<bits_t<Item>>::of(a.type, a.nans_last).infinity);
        return {(wg_is_unsigned(a.type) ? ~largest : 0) ^ (a.descending ? -1 : 0),
                wg_is_float(a.type) ? largest : 0, infinity};
    }

    WG_DEVICE Item item_of(Item key) const
    {
        if constexpr (sizeof(Item) < 16)
            key = (key & magnitude_mask) > infinity ? magnitude_mask : key;
        return fold(key) ^ flip;
    }

    WG_DEVICE Item key_of(Item item) const
    {
        return fold(item ^ flip);
    }

    WG_DEVICE Item fold(Item bits) const
    {
        if constexpr (sizeof(Item) == 16)
            return bits;
        else
            return bits ^ (magnitude_mask & bits >> (8 * sizeof(Item) - 1));
    }
};

/* Calls `run` with a zero of the type in which device memory holds keys and items. */
template <class Item, class Run>
WG_DEVICE void with_stored_type(uint32_t key_bytes, Run run)
{
    if constexpr (sizeof(Item) == 4) {
        if (key_bytes == 1)
            return run(int8_t{0});
        if (key_bytes == 2)
            return run(int16_t{0});
    }
    run(Item{0});
}

} // namespace wg

#endif
