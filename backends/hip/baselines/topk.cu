/* The best top-k that the installed rocPRIM has: topk, or else nth_element, or else a whole sort.
 * Its partial_sort is nth_element and a merge sort, where we follow that with the radix sort. */
#include <warpgauge/topk.h>

#if __has_include(                                                                                 \
    <rocprim/device/device_topk.hpp>) || __has_include(<rocprim/device/device_nth_element.hpp>)

#include "rocprim.cuh"

#include "baselines/float_codes.cuh"
#include "baselines/indices.cuh"
#include "baselines/select_then_sort.cuh"

#if __has_include(<rocprim/device/device_topk.hpp>)
#include <rocprim/device/device_topk.hpp>

namespace wg
{
namespace
{

constexpr const char *LABEL = "rocprim::topk";

template <bool LARGEST, class Keys, class T>
hipError_t select(const wg_topk_args &a, Keys keys, T *result, void *scratch, size_t &bytes,
                  hipStream_t stream)
{
    using config = rocprim::default_config;
    return with_narrowest_count(a.count, [&](auto count) {
        using Index = decltype(count);
        const Index k = static_cast<Index>(a.k);
        return a.with_indices
                   ? rocprim::topk_pairs<config, LARGEST>(
                         scratch, bytes, keys, result, rocprim::counting_iterator<Index>(0),
                         static_cast<Index *>(a.result_indices), count, k, {}, stream)
                   : rocprim::topk<config, LARGEST>(scratch, bytes, keys, result, count, k, {},
                                                    stream);
    });
}

template <class T>
hipError_t select_unsorted(const wg_topk_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    if constexpr (!std::is_integral_v<T>) {
        if (a.nans_last) {
            /* rocPRIM wants a result of the keys' own type, so the codes are decoded afterwards. */
            using Bits = bits_t<T>;
            const auto encode = float_to_code<Bits>::of(a.type, a.smallest, true);
            Bits *codes = static_cast<Bits *>(a.result);
            const hipError_t code = select<true>(
                a, rocprim::make_transform_iterator(static_cast<const Bits *>(a.keys), encode),
                codes, scratch, bytes, stream);
            return code || !scratch ? code
                                    : rocprim::transform(codes, codes, a.k,
                                                         code_to_float<Bits>{encode.flip}, stream);
        }
    }
    const T *keys = static_cast<const T *>(a.keys);
    T *result = static_cast<T *>(a.result);
    return a.smallest ? select<false>(a, keys, result, scratch, bytes, stream)
                      : select<true>(a, keys, result, scratch, bytes, stream);
}

} // namespace
} // namespace wg

#else

namespace wg
{
namespace
{

constexpr const char *LABEL = "rocprim::nth_element";

/* nth_element works in place and by comparisons, so the keys are copied anyway. They become codes
 * on the way, of which the largest are wanted, so that one kernel serves all types of a width. */
template <class Bits>
struct key_codes {
    float_to_code<Bits> of_float;
    bool is_float;

    static key_codes of(const wg_topk_args &a)
    {
        key_codes codes = {float_to_code<Bits>::of(a.type, a.smallest, a.nans_last),
                           a.type >= WG_FLOAT};
        if (a.type >= WG_UINT8 && a.type <= WG_UINT64)
            codes.of_float.flip ^= SIGN_BIT<Bits>;
        return codes;
    }

    WG_DEVICE Bits encode(Bits key) const
    {
        return is_float ? of_float(key) : static_cast<Bits>(key ^ of_float.flip);
    }

    WG_DEVICE Bits decode(Bits code) const
    {
        return is_float ? code_to_float<Bits>{of_float.flip}(code)
                        : static_cast<Bits>(code ^ of_float.flip);
    }
};

/* With void for Index, a code alone. */
template <class Bits, class Index>
struct entry_fields {
    Bits code;
    Index index;
};

template <class Bits>
struct entry_fields<Bits, void> {
    Bits code;
};

/* rocPRIM makes padding from a 0, and finds ties with ==. */
template <class Bits, class Index>
struct entry : entry_fields<Bits, Index> {
    entry() = default;

    WG_ANYWHERE explicit entry(int /*zero*/) : entry_fields<Bits, Index>{}
    {
    }

    WG_ANYWHERE bool operator==(const entry &other) const
    {
        return this->code == other.code;
    }
};

struct is_better {
    template <class Entry>
    WG_ANYWHERE bool operator()(const Entry &a, const Entry &b) const
    {
        return a.code > b.code;
    }
};

template <class Bits, class Index>
struct make_entry {
    const Bits *keys;
    key_codes<Bits> codes;

    WG_DEVICE entry<Bits, Index> operator()(size_t i) const
    {
        entry<Bits, Index> made(0);
        made.code = codes.encode(keys[i]);
        if constexpr (!std::is_void_v<Index>)
            made.index = static_cast<Index>(i);
        return made;
    }
};

template <class Bits, class Index>
WG_KERNEL(PLAIN_THREADS)
take_entries(wg_topk_args a, const entry<Bits, Index> *entries, key_codes<Bits> codes)
{
    for (uint64_t i = grid_thread_index(); i < a.k; i += grid_threads()) {
        static_cast<Bits *>(a.result)[i] = codes.decode(entries[i].code);
        if constexpr (!std::is_void_v<Index>)
            static_cast<Index *>(a.result_indices)[i] = entries[i].index;
    }
}

template <class Bits, class Index>
hipError_t select(const wg_topk_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    scratch_carver carver = {scratch};
    auto *entries = carver.take<entry<Bits, Index>>(a.count);
    size_t own_bytes = 0;
    hipError_t code =
        rocprim::nth_element(nullptr, own_bytes, entries, a.k - 1, a.count, is_better{}, stream);
    void *own_scratch = carver.take<char>(own_bytes);
    if (code || !scratch) {
        bytes = carver.bytes;
        return code;
    }
    const key_codes<Bits> codes = key_codes<Bits>::of(a);
    code = rocprim::transform(rocprim::counting_iterator<size_t>(0), entries, a.count,
                              make_entry<Bits, Index>{static_cast<const Bits *>(a.keys), codes},
                              stream);
    code = code ? code
                : rocprim::nth_element(own_scratch, own_bytes, entries, a.k - 1, a.count,
                                       is_better{}, stream);
    if (code)
        return code;
    return launch(take_entries<Bits, Index>, striding_shape(a.k), stream, a, entries, codes)
               ? hipErrorLaunchFailure
               : hipSuccess;
}

template <class T>
hipError_t select_unsorted(const wg_topk_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    if (!a.with_indices)
        return select<bits_t<T>, void>(a, scratch, bytes, stream);
    return with_narrowest_count(a.count, [&](auto count) {
        return select<bits_t<T>, decltype(count)>(a, scratch, bytes, stream);
    });
}

} // namespace
} // namespace wg

#endif

template <class T>
using with_sort = wg::select_then_sort<wg::two_phase_scratch_bytes<wg::select_unsorted<T>>,
                                       wg::launch_two_phase<wg::select_unsorted<T>>>;

const wg_impl *wg_topk_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<wg_topk_args_error, id, with_sort<T>::launch, with_sort<T>::scratch_bytes>(     \
        wg::LABEL),
    /* A selection sees only a sign and a magnitude, so one 16-bit float serves both. */
    static const wg_impl rows[] = {
        ROW(WG_HALF, rocprim::half) ROW(WG_BFLOAT16, rocprim::half) WG_FOR_EACH_TYPE(ROW)
            wg::on_request(*wg_topk_sort_then_take(), "sort_then_take"),
        /* For the 128-bit integers. */
        *wg_topk_sort_then_take(),
        {}};
    return rows;
}

#else

const wg_impl *wg_topk_vendor(void)
{
    return wg_topk_sort_then_take();
}

#endif
