/* The native transform. Each thread loads one pack of every input, and stores one of the result, or
 * two in a fill. Stores are always aligned. An input that is aligned differently is read as pairs
 * of packs (common/shifted_packs.cuh), and the few items at the arrays' ends are taken one at a
 * time. */
#include <warpgauge/transform.h>

#include "common/native.cuh"
#include "common/pack_sums.cuh"
#include "common/shifted_packs.cuh"
#include "transform/policy.h"

namespace wg
{
namespace
{

using transform_call = native_call<wg_transform_policy>;

constexpr uint32_t MAX_INPUTS = 3;

template <class T>
struct transform_params {
    const T *inputs[MAX_INPUTS]; /* these and the result start after the head */
    T *result;
    uint64_t packs;
    uint32_t head; /* the items before the packs */
    uint32_t tail;
    T scalar;
};

template <wg_transform_mode MODE>
struct formula {
    static constexpr uint32_t INPUTS = MODE == WG_TRANSFORM_FILL    ? 0
                                       : MODE <= WG_TRANSFORM_MUL   ? 1
                                       : MODE <= WG_TRANSFORM_TRIAD ? 2
                                                                    : 3;
    /* With one pack for each thread, a fill's blocks would end sooner than new ones can start. */
    static constexpr uint32_t THREAD_PACKS = INPUTS == 0 ? 2 : 1;

    /* input(k) gives the item of the k-th input. */
    template <class T, class Input>
    static WG_DEVICE T of_item(T scalar, Input input)
    {
        const auto x = [&](uint32_t k) { return sum_t<T>{input(k)}; };
        if constexpr (MODE == WG_TRANSFORM_FILL)
            return scalar;
        else if constexpr (MODE == WG_TRANSFORM_COPY)
            return input(0);
        else if constexpr (MODE == WG_TRANSFORM_MUL)
            return static_cast<T>(scalar * x(0));
        else if constexpr (MODE == WG_TRANSFORM_ADD)
            return static_cast<T>(x(0) + x(1));
        else if constexpr (MODE == WG_TRANSFORM_TRIAD)
            return static_cast<T>(x(0) + scalar * x(1));
        else
            return static_cast<T>(x(0) + x(1) + scalar * x(2));
    }

    template <class T>
    static WG_DEVICE pack_words of_pack(T scalar, const word_pack<T> (&inputs)[MAX_INPUTS])
    {
        if constexpr (MODE == WG_TRANSFORM_COPY) {
            return inputs[0].words;
        } else if constexpr (sizeof(T) == 1 && MODE != WG_TRANSFORM_FILL) {
            /* Every formula of bytes fits 16 bits, so a word computes two at once. */
            constexpr uint32_t EVEN_BYTES = 0x00FF00FF;
            pack_words results = {};
            WG_UNROLL
            for (uint32_t j = 0; j < PACK_ITEMS<T> / 2; ++j) {
                const uint32_t shift = j % 2 * 8;
                const uint32_t both = of_item(uint32_t{scalar}, [&](uint32_t k) {
                    return inputs[k].words.at[j / 2] >> shift & EVEN_BYTES;
                });
                results.at[j / 2] |= (both & EVEN_BYTES) << shift;
            }
            return results;
        } else {
            full_pack<T> results;
            WG_UNROLL
            for (uint32_t j = 0; j < PACK_ITEMS<T>; ++j)
                results.at[j] = of_item(scalar, [&](uint32_t k) { return inputs[k].item(j); });
            return bit_cast<pack_words>(results);
        }
    }
};

/* Shifted inputs have a kernel of their own, since a small input waits for every instruction to
 * arrive from memory. The threads after the last pack's take the head and the tail. */
template <class Formula, bool IS_SHIFTED, class T>
WG_KERNEL(MAX_BLOCK_THREADS)
transform_packs(transform_params<T> params)
{
    WG_UNROLL
    for (uint32_t j = 0; j < Formula::THREAD_PACKS; ++j) {
        const uint64_t own =
            (uint64_t{block_index()} * Formula::THREAD_PACKS + j) * block_threads() +
            thread_index();
        if (own < params.packs) {
            word_pack<T> packs[MAX_INPUTS] = {};
            WG_UNROLL
            for (uint32_t k = 0; k != Formula::INPUTS; ++k) {
                const T *at = params.inputs[k] + own * PACK_ITEMS<T>;
                packs[k].words =
                    IS_SHIFTED ? load_shifted(at) : *reinterpret_cast<const pack_words *>(at);
            }
            reinterpret_cast<pack_words *>(params.result)[own] =
                Formula::of_pack(params.scalar, packs);
        }
        /* This wraps around for the threads that have a pack. */
        if (const uint64_t item = own - params.packs; item < params.head + params.tail) {
            const auto i = static_cast<int64_t>(
                               item + (item < params.head ? 0 : params.packs * PACK_ITEMS<T>)) -
                           params.head;
            params.result[i] =
                Formula::of_item(params.scalar, [&](uint32_t k) { return params.inputs[k][i]; });
        }
    }
}

/* The items from `first` on, `count` of them. */
template <class Formula, class T>
void transform_range(const wg_transform_args &a, uint64_t first, uint64_t count,
                     transform_call &call)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    const void *inputs[MAX_INPUTS] = {a.a, a.b, a.c};
    bool is_shifted = false;
    for (uint32_t k = 0; k != Formula::INPUTS; ++k)
        is_shifted |= bytes_into_pack(inputs[k]) != bytes_into_pack(a.result);
    /* A shifted pack reaches into its neighbours, which must lie within the input. */
    const uint32_t margin = is_shifted ? WIDTH : 0;
    const uint32_t to_aligned = (WIDTH - bytes_into_pack(a.result) / uint32_t{sizeof(T)}) % WIDTH;

    transform_params<T> params = {};
    params.head = static_cast<uint32_t>(min_of(count, to_aligned + margin));
    const uint64_t rest = count - params.head;
    params.packs = (rest - min_of(rest, margin)) / WIDTH;
    params.tail = static_cast<uint32_t>(rest - params.packs * WIDTH);
    for (uint32_t k = 0; k != Formula::INPUTS; ++k)
        params.inputs[k] = static_cast<const T *>(inputs[k]) + first + params.head;
    params.result = static_cast<T *>(a.result) + first + params.head;
    params.scalar = value_of<T>(a.scalar, a.scalar_high);
    const wg_transform_policy &policy = call.policy;
    const uint32_t threads =
        count * sizeof(T) <= policy.small_max_bytes ? policy.small_threads : policy.threads;
    const uint64_t blocks = divide_up(params.packs + params.head + params.tail,
                                      uint64_t{threads} * Formula::THREAD_PACKS);
    call.note_path(is_shifted ? "transform/shifted" : "transform/aligned");
    call.launch(is_shifted ? transform_packs<Formula, (Formula::INPUTS > 0), T>
                           : transform_packs<Formula, false, T>,
                {static_cast<uint32_t>(blocks), threads}, params);
}

template <wg_transform_mode MODE, class T>
void transform_as(const wg_transform_args &a, transform_call &call)
{
    /* A launch on AMD has fewer than 2^32 threads. */
    constexpr uint64_t MAX_LAUNCH_ITEMS = (uint64_t{1} << 31) * PACK_ITEMS<T>;
    for (uint64_t first = 0; first < a.count; first += MAX_LAUNCH_ITEMS)
        transform_range<formula<MODE>, T>(a, first, min_of(a.count - first, MAX_LAUNCH_ITEMS),
                                          call);
}

template <class T>
void transform(const wg_transform_args &a, transform_call &call)
{
    /* There is no scratch to add up, and the buffers may be null. */
    if (!call.is_launching)
        return;
    switch (a.mode) {
    case WG_TRANSFORM_FILL:
        return transform_as<WG_TRANSFORM_FILL, bits_t<T>>(a, call);
    case WG_TRANSFORM_COPY:
        return transform_as<WG_TRANSFORM_COPY, bits_t<T>>(a, call);
    case WG_TRANSFORM_MUL:
        return transform_as<WG_TRANSFORM_MUL, T>(a, call);
    case WG_TRANSFORM_ADD:
        return transform_as<WG_TRANSFORM_ADD, T>(a, call);
    case WG_TRANSFORM_TRIAD:
        return transform_as<WG_TRANSFORM_TRIAD, T>(a, call);
    default:
        return transform_as<WG_TRANSFORM_NSTREAM, T>(a, call);
    }
}

} // namespace
} // namespace wg

const wg_impl *wg_transform_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(transform, id, wg::transform<wg::summand_t<T>>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
