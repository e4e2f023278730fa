/* The checkers' own sum of some values, of any type. */
#ifndef WG_REDUCE_TALLY_CUH
#define WG_REDUCE_TALLY_CUH

#include "check/findings.cuh"
#include "check/tolerance.cuh"

namespace wg
{

struct typed_items {
    const void *items;
    uint64_t item_bytes;
    bool is_float;

    typed_items(const void *array, wg_type type)
        : items(array), item_bytes(wg_type_size(type)),
          is_float(type == WG_FLOAT || type == WG_DOUBLE)
    {
    }

    WG_DEVICE uint128_t bits(uint64_t i) const
    {
        return wide_bits_at(items, item_bytes, i);
    }

    WG_DEVICE double real(uint64_t i) const
    {
        return item_bytes == sizeof(float) ? static_cast<const float *>(items)[i]
                                           : static_cast<const double *>(items)[i];
    }
};

struct tally {
    uint128_t bits; /* the sum of integers */
    uint64_t length;
    double real;      /* the sum of floats */
    double excess;    /* Kahan summation: what rounding has added to that */
    double magnitude; /* the sum of their sizes */

    WG_ANYWHERE void add(const tally &more)
    {
        length += more.length;
        bits += more.bits;
        const double step = more.real - (excess + more.excess);
        const double sum = real + step;
        excess = (sum - real) - step;
        real = sum;
        magnitude += more.magnitude;
    }

    WG_DEVICE void add(const typed_items &values, uint64_t i)
    {
        const double value = values.is_float ? values.real(i) : 0;
        add({values.bits(i), 1, value, 0, fabs(value)});
    }

    /* A reduction may add in any order, so its partial sums can reach the whole magnitude. */
    WG_DEVICE bool matches(const typed_items &sums, uint64_t i) const
    {
        if (!sums.is_float)
            return (bits - sums.bits(i)) << (128 - 8 * sums.item_bytes) == 0;
        return fabs(sums.real(i) - real) <= (sums.item_bytes == sizeof(float)
                                                 ? sum_tolerance<float>(length, magnitude)
                                                 : sum_tolerance<double>(length, magnitude));
    }
};

} // namespace wg

#endif
