/* Plain passes around a sort, for keys and values of the widths that its kernels do not move. */
#ifndef WG_SORT_GATHER_CUH
#define WG_SORT_GATHER_CUH

#include "sort/params.cuh"

namespace wg
{

inline bool has_other_values(const wg_sort_args &a)
{
    return a.value_type != WG_NO_TYPE && a.value_type != WG_UINT32 && a.value_type != WG_UINT64;
}

/* An array of any width. Without items, each item is its position. */
struct column {
    void *items;
    uint32_t item_bytes;
};

inline column column_of(const void *items, wg_type type)
{
    return {const_cast<void *>(items), static_cast<uint32_t>(wg_type_size(type))};
}

template <class Call>
column take_column(wg_type type, uint64_t count, Call &call)
{
    return column_of(call.scratch.template take<char>(count * wg_type_size(type)), type);
}

/* to[i] = from[positions[i]], cut or extended to the width of `to`. */
struct gathering {
    column to;
    column from;
    column positions;
    uint64_t count;
    bool takes_high_halves = false;      /* of 128-bit items */
    const uint64_t *is_needed = nullptr; /* if given, a 0 there skips the pass */
};

wg_error launch_gather(const gathering &job, wg_stream stream);

template <class Call>
void gather(const gathering &job, Call &call)
{
    if (call.is_launching && !call.error)
        call.error = launch_gather(job, call.stream);
}

} // namespace wg

#endif
