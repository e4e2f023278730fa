/* Operators that a vendor's library does not know, as a user would write them. */
#ifndef WG_BASELINES_OPERATORS_CUH
#define WG_BASELINES_OPERATORS_CUH

#include "common/lowest.cuh"
#include "common/pack_sums.cuh"

namespace wg
{

template <class T>
struct custom_max {
    WG_ANYWHERE T operator()(T a, T b) const
    {
        return a < b ? b : a;
    }

    static T identity()
    {
        return lowest_of<T>();
    }
};

template <class T>
struct is_below {
    T limit;

    WG_ANYWHERE bool operator()(T key) const
    {
        return key < limit;
    }
};

} // namespace wg

#endif
