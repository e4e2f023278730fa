#include <cub/device/device_scan.cuh>
#include <type_traits>

#include "vendor.cuh"

namespace
{

/* Neither equality nor a wrapping sum depends on the sign, so unsigned kernels serve both. */
template <class T>
using summed_t = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::common_type<T>>::type;

template <class T>
cudaError_t scan(const wg_scan_by_key_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const auto by = [&](auto key) {
        return cub::DeviceScan::ExclusiveSumByKey(
            scratch, bytes, static_cast<const decltype(key) *>(a.keys),
            static_cast<const T *>(a.values), static_cast<T *>(a.result),
            static_cast<uint32_t>(a.count), cuda::std::equal_to<>{}, stream);
    };
    const uint64_t key_bytes = wg_type_size(a.key_type);
    return key_bytes == 1   ? by(uint8_t{})
           : key_bytes == 2 ? by(uint16_t{})
           : key_bytes == 4 ? by(uint32_t{})
                            : by(uint64_t{});
}

/* A wider count would double this file's compile time. */
template <class T>
wg_error launch(const wg_call *call)
{
    return static_cast<const wg_scan_by_key_args *>(call->args)->count > UINT32_MAX
               ? WG_UNSUPPORTED("this baseline is built for fewer than 2^32 elements")
               : wg::cub_launch<wg_scan_by_key_args, scan<T>>(call);
}

} // namespace

const wg_impl *wg_scan_by_key_vendor(void)
{
#define ROW(id, T)                                                                                 \
    {"vendor",                                                                                     \
     "cub::DeviceScan::ExclusiveSumByKey",                                                         \
     id,                                                                                           \
     nullptr,                                                                                      \
     wg::cub_scratch_bytes<wg_scan_by_key_args, scan<summed_t<T>>>,                                \
     launch<summed_t<T>>,                                                                          \
     false},
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
