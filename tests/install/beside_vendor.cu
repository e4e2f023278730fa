/* A user's program that instantiates the templates of our vendor sort, and calls both copies. */
#include <algorithm>

#include <warpgauge/algorithms.h>
#include <warpgauge/kernel.h>

#if defined(WG_RUNTIME_CUDA)
#include <cub/device/device_radix_sort.cuh>
#elif defined(WG_RUNTIME_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#endif

/* With null scratch, it only sets `bytes`. */
static bool sort(void *scratch, size_t &bytes, const wg_sort_args &a, wg_stream stream)
{
    const int32_t *keys = static_cast<const int32_t *>(a.keys);
    int32_t *result = static_cast<int32_t *>(a.result);
    const uint32_t count = static_cast<uint32_t>(a.count);
#if defined(WG_RUNTIME_CUDA)
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, result, count, 0, 32,
                                          static_cast<cudaStream_t>(stream)) == cudaSuccess;
#elif defined(WG_RUNTIME_HIP)
    return rocprim::radix_sort_keys(scratch, bytes, keys, result, count, 0, 32,
                                    static_cast<hipStream_t>(stream)) == hipSuccess;
#else
    static_cast<void>(stream);
    bytes = 1;
    if (scratch)
        std::stable_sort(result, std::copy_n(keys, count, result));
    return true;
#endif
}

static uint64_t scratch_bytes(const wg_call *call)
{
    size_t bytes = 0;
    sort(nullptr, bytes, *static_cast<const wg_sort_args *>(call->args), call->stream);
    return bytes;
}

static wg_error launch(const wg_call *call)
{
    size_t bytes = call->scratch_bytes;
    return sort(call->scratch, bytes, *static_cast<const wg_sort_args *>(call->args), call->stream)
               ? nullptr
               : "the sort failed";
}

static void setup(wg_case *c, void *args)
{
    wg_sort_args &a = *static_cast<wg_sort_args *>(args);
    a.type = wg_axis_type(c, "input_type");
    a.count = wg_axis_count(c, "elements");
    a.keys = wg_input(c, "keys", a.type, a.count, {});
    a.result = wg_output(c, "result", a.type, a.count);
}

int main(int argc, char **argv)
{
    const wg_axis axes[] = {
        {.name = "input_type", .kind = WG_AXIS_TYPE, .defaults = "int32_t"}, WG_ELEMENTS_AXIS, {}};
    static const wg_impl rows[] = {
        {.name = "own_copy", .type = WG_INT32, .scratch_bytes = scratch_bytes, .launch = launch},
        {}};
    const wg_impl_table impls[] = {wg_sort_vendor, [] { return &rows[0]; }, nullptr};
    const wg_benchmark benchmark = {"beside", axes,    impls,        sizeof(wg_sort_args),
                                    setup,    nullptr, wg_sort_check};
    return wg_main(&benchmark, argc, argv);
}
