#include "adapters.h"

/* The check of the offsets must stay in every build. */
#undef NDEBUG
#include <cassert>

#include <warpgauge/kernel.h>

namespace
{

constexpr uint32_t THREADS = 256;
/* Enough to fill any GPU, and few enough that a kernel with nothing to do ends at once. */
constexpr uint64_t MAX_BLOCKS = 2048;

template <class Step>
__global__ void take_steps(Step step, uint64_t count)
{
    const uint64_t stride = uint64_t{gridDim.x} * THREADS;
    uint64_t i = uint64_t{blockIdx.x} * THREADS + threadIdx.x;
    while (i < count && step(i))
        i += stride;
}

/* Calls step(i) for each i. A step returns false to say that none has anything to do. */
template <class Step>
wg_error for_each(uint64_t count, wg_stream stream, Step step)
{
    const uint64_t blocks = (count + THREADS - 1) / THREADS;
    return wg_launch(take_steps<Step>, blocks < MAX_BLOCKS ? blocks : MAX_BLOCKS, THREADS, stream,
                     step, count);
}

template <class T>
__host__ __device__ uint64_t load_as(const wg_positions &from, uint64_t i)
{
    return static_cast<uint64_t>(static_cast<const T *>(from.items)[i]);
}

__host__ __device__ uint64_t load(const wg_positions &from, uint64_t i)
{
    switch (from.type) {
    case WG_INT8:
        return load_as<int8_t>(from, i);
    case WG_INT16:
        return load_as<int16_t>(from, i);
    case WG_INT32:
        return load_as<int32_t>(from, i);
    case WG_UINT8:
        return load_as<uint8_t>(from, i);
    case WG_UINT16:
        return load_as<uint16_t>(from, i);
    case WG_UINT32:
        return load_as<uint32_t>(from, i);
    default:
        return load_as<uint64_t>(from, i);
    }
}

__device__ void store(const wg_positions &to, uint64_t i, uint64_t value)
{
    if (to.type == WG_INT32 || to.type == WG_UINT32)
        static_cast<uint32_t *>(to.items)[i] = static_cast<uint32_t>(value);
    else
        static_cast<uint64_t *>(to.items)[i] = value;
}

template <class T>
__device__ bool is_nan(T key)
{
    return key != key; // NOLINT(misc-redundant-expression)
}

template <class T>
__device__ bool precedes(T left, T right)
{
    return left < right || (is_nan(right) && !is_nan(left));
}

template <class T>
struct sorted_keys {
    const T *keys;
    uint64_t count;

    __device__ bool has_nan() const
    {
        return count > 0 && is_nan(keys[count - 1]);
    }

    __device__ uint64_t rank(T key, bool is_after_equals) const
    {
        uint64_t low = 0;
        for (uint64_t high = count; low < high;) {
            const uint64_t middle = low + (high - low) / 2;
            if (is_after_equals ? !precedes(key, keys[middle]) : precedes(keys[middle], key))
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }
};

struct multiple_step {
    wg_positions to;
    uint64_t step;

    __device__ bool operator()(uint64_t i) const
    {
        store(to, i, i * step);
        return true;
    }
};

struct row_step {
    uint8_t *keys;
    uint64_t row_length;

    __device__ bool operator()(uint64_t i) const
    {
        keys[i] = static_cast<uint8_t>(i / row_length);
        return true;
    }
};

struct position_step {
    wg_positions to, from;

    __device__ bool operator()(uint64_t i) const
    {
        store(to, i, load(from, i));
        return true;
    }
};

struct offset_step {
    wg_positions to, from;
    uint64_t length;

    __host__ __device__ bool is_valid(uint64_t i) const
    {
        const uint64_t offset = load(from, i);
        return (i > 0 ? load(from, i - 1) <= offset : offset == 0) &&
               (i + 1 < from.count || offset == length);
    }

    __device__ bool operator()(uint64_t i) const
    {
#if defined(WG_RUNTIME_HIP)
        /* AMD's assert gives the kernel a stack. */
        if (!is_valid(i))
            __builtin_trap();
#else
        assert(is_valid(i) && WG_BAD_OFFSETS);
#endif
        store(to, i, load(from, i));
        return true;
    }
};

template <class T>
struct search_step {
    wg_positions to, from;
    sorted_keys<T> haystack;
    const T *needles;
    bool is_upper;

    __device__ bool operator()(uint64_t i) const
    {
        const bool is_unsure = haystack.has_nan() || is_nan(needles[i]);
        store(to, i, is_unsure ? haystack.rank(needles[i], is_upper) : load(from, i));
        return true;
    }
};

template <class T>
struct merge_step {
    sorted_keys<T> lhs, rhs;
    T *result;

    __device__ bool operator()(uint64_t i) const
    {
        if (!lhs.has_nan() && !rhs.has_nan())
            return false;
        const bool is_right = i >= lhs.count;
        const uint64_t own = is_right ? i - lhs.count : i;
        const T key = is_right ? rhs.keys[own] : lhs.keys[own];
        result[own + (is_right ? lhs.rank(key, true) : rhs.rank(key, false))] = key;
        return true;
    }
};

template <class T>
struct change_step {
    int64_t *marks;
    const T *keys;

    __device__ bool operator()(uint64_t i) const
    {
        marks[i] = i > 0 && keys[i] != keys[i - 1];
        return true;
    }
};

struct length_step {
    int64_t *lengths;
    sorted_keys<int64_t> runs;

    __device__ bool operator()(uint64_t i) const
    {
        const auto run = static_cast<int64_t>(i);
        lengths[i] = run > runs.keys[runs.count - 1]
                         ? 0
                         : static_cast<int64_t>(runs.rank(run, true) - runs.rank(run, false));
        return true;
    }
};

template <class T>
wg_error finish_search(wg_positions to, wg_positions from, const wg_search_args &done,
                       wg_stream stream)
{
    return for_each(to.count, stream,
                    search_step<T>{to,
                                   from,
                                   {static_cast<const T *>(done.haystack), done.count},
                                   static_cast<const T *>(done.needles),
                                   done.mode == WG_UPPER_BOUND});
}

template <class T>
wg_error finish_merge(const wg_merge_args &done, wg_stream stream)
{
    return for_each(done.lhs_count + done.rhs_count, stream,
                    merge_step<T>{{static_cast<const T *>(done.lhs), done.lhs_count},
                                  {static_cast<const T *>(done.rhs), done.rhs_count},
                                  static_cast<T *>(done.result)});
}

} // namespace

wg_error wg_fill_multiples(wg_positions to, uint64_t step, wg_stream stream)
{
    return for_each(to.count, stream, multiple_step{to, step});
}

wg_error wg_number_rows(uint8_t *keys, uint64_t count, uint64_t row_length, wg_stream stream)
{
    return for_each(count, stream, row_step{keys, row_length});
}

wg_error wg_convert_positions(wg_positions to, wg_positions from, wg_stream stream)
{
    return for_each(to.count, stream, position_step{to, from});
}

wg_error wg_convert_offsets(wg_positions to, wg_positions from, uint64_t length, wg_stream stream)
{
    const offset_step step{to, from, length};
#if defined(WG_RUNTIME_EMULATOR)
    for (uint64_t i = 0; i < from.count; ++i)
        if (!step.is_valid(i))
            return WG_BAD_OFFSETS;
#endif
    return for_each(to.count, stream, step);
}

wg_error wg_finish_search(wg_positions to, const wg_search_args *done, wg_stream stream)
{
    const wg_positions from{done->result, wg_search_result_type(done), to.count};
    return done->type == WG_FLOAT    ? finish_search<float>(to, from, *done, stream)
           : done->type == WG_DOUBLE ? finish_search<double>(to, from, *done, stream)
           : to.items == from.items  ? nullptr
                                     : wg_convert_positions(to, from, stream);
}

wg_error wg_finish_merge(const wg_merge_args *done, wg_stream stream)
{
    return done->type == WG_FLOAT    ? finish_merge<float>(*done, stream)
           : done->type == WG_DOUBLE ? finish_merge<double>(*done, stream)
                                     : nullptr;
}

wg_error wg_mark_changes(int64_t *marks, const void *keys, wg_type type, uint64_t count,
                         wg_stream stream)
{
#define MARK(id, T)                                                                                \
    case id:                                                                                       \
        return for_each(count, stream, change_step<T>{marks, static_cast<const T *>(keys)});
    switch (type) {
        WG_FOR_EACH_TYPE(MARK)
    default:
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    }
#undef MARK
}

wg_error wg_measure_runs(int64_t *lengths, const int64_t *runs, uint64_t count, wg_stream stream)
{
    return for_each(count, stream, length_step{lengths, {runs, count}});
}
