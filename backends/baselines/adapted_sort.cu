#include "baselines/adapted_sort.cuh"

#include "baselines/indices.cuh"
#include "common/key_encoding.cuh"
#include "common/plain_segments.cuh"
#include "common/scratch.cuh"

namespace wg
{
namespace
{

bool replaces_nans(const wg_sort_args &a)
{
    return a.nans_last && wg_is_float(a.type);
}

/* Calls `run` with a zero of the unsigned type that is as wide as the keys. */
template <class Run>
wg_error with_key_bits(wg_type type, Run run)
{
    return with_arithmetic_type(wg_is_16_bit_float(type) ? WG_UINT16 : type,
                                [&](auto zero) { return run(bits_t<decltype(zero)>{0}); });
}

/* Calls `run` with a zero of the values' type, if there are values. */
template <class Run>
WG_DEVICE void with_values_of(wg_type type, Run run)
{
    if (type == WG_UINT32)
        run(uint32_t{0});
    else if (type == WG_UINT64)
        run(uint64_t{0});
    else if (type == WG_UINT8)
        run(uint8_t{0});
    else if (type == WG_UINT16)
        run(uint16_t{0});
    else if (type == WG_UINT128)
        run(uint128_t{0});
}

/* The arguments of the vendor's call, and the arrays that the passes around it use. */
template <class Args>
struct layout {
    Args plain;
    void *keys;
    void *positions;
    wg_call call;
    uint64_t bytes;

    /* Gives the vendor's call the rest of the scratch. */
    void finish(const wg_call *outer, plain_sort sort, scratch_carver carver)
    {
        call = with_args(*outer, &plain);
        call.scratch_bytes = sort.scratch_bytes(&call);
        call.scratch = carver.take<char>(call.scratch_bytes);
        bytes = carver.bytes;
    }

    wg_error launch(plain_sort sort) const
    {
        const wg_call own = with_args(call, &plain);
        return sort.launch(&own);
    }
};

layout<wg_sort_args> lay_out_flat(const wg_call *call, plain_sort sort, void *scratch)
{
    const wg_sort_args &a = args_of<wg_sort_args>(call);
    scratch_carver carver = {scratch};
    layout<wg_sort_args> l = {};
    l.plain = a;
    l.plain.argsort = a.argsort && sort.takes_argsort;
    if (replaces_nans(a))
        l.plain.keys = l.keys = carver.take<char>(a.count * wg_type_size(a.type));
    if (a.argsort && !sort.takes_argsort)
        l.plain.values = l.positions = carver.take<char>(a.count * wg_type_size(a.value_type));
    l.finish(call, sort, carver);
    return l;
}

/* Either output may be null. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
prepare_flat(wg_sort_args a, nan_replacement<Bits> replaced, Bits *keys, void *positions)
{
    /* Several loads are under way at once, as a pass needs to be as fast as a copy. */
    constexpr uint32_t BATCH = 4;
    for (uint64_t first = grid_thread_index(); first < a.count; first += BATCH * grid_threads()) {
        Bits loaded[BATCH] = {};
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (keys && first + j * grid_threads() < a.count)
                loaded[j] = static_cast<const Bits *>(a.keys)[first + j * grid_threads()];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            const uint64_t i = first + j * grid_threads();
            if (keys && i < a.count)
                keys[i] = replaced(loaded[j]);
            if (positions && i < a.count && a.value_type == WG_UINT32)
                static_cast<uint32_t *>(positions)[i] = static_cast<uint32_t>(i);
            else if (positions && i < a.count)
                static_cast<uint64_t *>(positions)[i] = i;
        }
    }
}

bool is_built_for(const wg_sort_args &a)
{
    if (replaces_nans(a))
        return false;
    if (a.value_type == WG_NO_TYPE && !wg_is_16_bit_float(a.type) && !wg_is_128_bit(a.type))
        return true;
    return (a.value_type == WG_NO_TYPE || a.value_type == WG_UINT32) && !a.descending &&
           !wg_is_unsigned(a.type);
}

layout<wg_segmented_sort_args> lay_out_segmented(const wg_call *call, plain_sort sort,
                                                 void *scratch)
{
    const wg_segmented_sort_args &a = args_of<wg_segmented_sort_args>(call);
    const uint64_t key_bytes = wg_type_size(a.sort.type);
    scratch_carver carver = {scratch};
    layout<wg_segmented_sort_args> l = {};
    wg_sort_args &plain = (l.plain = a).sort;
    plain.nans_last = plain.argsort = false;
    if (a.sort.argsort || !is_built_for(a.sort))
        plain.values = l.positions = carver.take<uint32_t>(a.sort.count);
    if (!is_built_for(a.sort)) {
        plain.type =
            key_bytes == 16 ? WG_INT128 : static_cast<wg_type>(WG_INT8 + log2_down(key_bytes));
        plain.value_type = WG_UINT32;
        plain.descending = false;
        plain.keys = l.keys = carver.take<char>(a.sort.count * key_bytes);
        if (!a.sort.argsort || a.sort.value_type != WG_UINT32)
            plain.result_values = carver.take<uint32_t>(a.sort.count);
    }
    l.finish(call, sort, carver);
    return l;
}

/* Between a key and the bits of a signed integer that ascends in the order asked for. */
template <class Bits>
struct recoding {
    nan_replacement<Bits> replaced;
    Bits flip;
    bool is_float;

    static recoding of(const wg_sort_args &a)
    {
        return {nan_replacement<Bits>::of(a.type, a.nans_last),
                static_cast<Bits>((wg_is_unsigned(a.type) ? SIGN_BIT<Bits> : 0U) ^
                                  (a.descending ? ~uint128_t{0} : 0U)),
                wg_is_float(a.type)};
    }

    /* Between sign and magnitude and two's complement, in either direction. */
    WG_DEVICE Bits fold(Bits bits) const
    {
        return is_float && bits >= SIGN_BIT<Bits> ? static_cast<Bits>(SIGN_BIT<Bits> - bits) : bits;
    }
};

/* `codes` may be null. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
prepare_segments(wg_segmented_sort_args a, recoding<Bits> recode, Bits *codes, uint32_t *positions)
{
    const plain_segments segments = {a.segments, a.sort.count};
    segments.for_each_item([&](uint64_t i, uint64_t segment) {
        if (codes)
            codes[i] = recode.fold(recode.replaced(static_cast<const Bits *>(a.sort.keys)[i])) ^
                       recode.flip;
        positions[i] = static_cast<uint32_t>(i - segments.begin(segment));
    });
}

/* The result holds sorted codes. Only the input knows the sign of a zero. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
finish_segments(wg_segmented_sort_args both, recoding<Bits> recode, const uint32_t *positions)
{
    const wg_sort_args &a = both.sort;
    const plain_segments segments = {both.segments, a.count};
    segments.for_each_item([&](uint64_t i, uint64_t segment) {
        const uint64_t origin = segments.begin(segment) + positions[i];
        Bits &result = static_cast<Bits *>(a.result)[i];
        const Bits key = recode.fold(result ^ recode.flip);
        result = recode.is_float && key == 0 ? static_cast<const Bits *>(a.keys)[origin] : key;
        if (a.result_values == positions)
            return;
        with_values_of(a.value_type, [&](auto zero) {
            using Value = decltype(zero);
            static_cast<Value *>(a.result_values)[i] =
                a.argsort ? static_cast<Value>(positions[i])
                          : static_cast<const Value *>(a.values)[origin];
        });
    });
}

} // namespace

uint64_t adapted_sort_scratch_bytes(const wg_call *call, plain_sort sort)
{
    return lay_out_flat(call, sort, nullptr).bytes;
}

wg_error launch_adapted_sort(const wg_call *call, plain_sort sort)
{
    const wg_sort_args &a = args_of<wg_sort_args>(call);
    if (a.count == 0)
        return nullptr;
    const layout<wg_sort_args> l = lay_out_flat(call, sort, call->scratch);
    const auto prepare = [&](auto zero) {
        using Bits = decltype(zero);
        return launch(prepare_flat<Bits>, striding_shape(a.count), call->stream, a,
                      nan_replacement<Bits>::of(a.type, a.nans_last), static_cast<Bits *>(l.keys),
                      l.positions);
    };
    const wg_error error = l.keys || l.positions ? with_key_bits(a.type, prepare) : nullptr;
    return error ? error : l.launch(sort);
}

uint64_t adapted_segmented_sort_scratch_bytes(const wg_call *call, plain_sort sort)
{
    return lay_out_segmented(call, sort, nullptr).bytes;
}

wg_error launch_adapted_segmented_sort(const wg_call *call, plain_sort sort)
{
    const wg_segmented_sort_args &a = args_of<wg_segmented_sort_args>(call);
    if (a.sort.count == 0)
        return nullptr;
    const layout<wg_segmented_sort_args> l = lay_out_segmented(call, sort, call->scratch);
    if (!l.positions)
        return l.launch(sort);
    return with_key_bits(a.sort.type, [&](auto zero) {
        using Bits = decltype(zero);
        const launch_shape shape = plain_shape(a.sort.count);
        const recoding<Bits> recode = recoding<Bits>::of(a.sort);
        wg_error error = launch(prepare_segments<Bits>, shape, call->stream, a, recode,
                                static_cast<Bits *>(l.keys), static_cast<uint32_t *>(l.positions));
        if (!error)
            error = l.launch(sort);
        if (!error && l.keys)
            error = launch(finish_segments<Bits>, shape, call->stream, a, recode,
                           static_cast<const uint32_t *>(l.plain.sort.result_values));
        return error;
    });
}

} // namespace wg
