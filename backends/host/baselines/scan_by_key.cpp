/* The serial scan, on one run of equal keys after another. */
#include <cstring>

#include <warpgauge/scan.h>

#include "baselines/row.cuh"
#include "baselines/vendor_step.cuh"
#include "items.h"

namespace
{

wg_error scan_by_key(const wg_call *call)
{
    const wg_scan_by_key_args &a = wg::args_of<wg_scan_by_key_args>(call);
    const auto key = [&](uint64_t i) { return wg::item_at(a.keys, a.key_type, i); };
    wg_error error = nullptr;
    for (uint64_t begin = 0, end = 0; !error && begin < a.count; begin = end) {
        while (end < a.count && memcmp(key(begin), key(end), wg_type_size(a.key_type)) == 0)
            ++end;
        const wg_scan_args run = {a.is_inclusive ? WG_INCLUSIVE_SUM : WG_EXCLUSIVE_SUM, a.type,
                                  wg::item_at(a.values, a.type, begin), end - begin,
                                  wg::item_at(a.result, a.type, begin)};
        error = wg::launch_vendor(wg_scan_vendor, run, {}, call->stream);
    }
    return error;
}

} // namespace

const wg_impl *wg_scan_by_key_vendor(void)
{
    static const wg_impl rows[] = {
        wg::vendor_row<wg_scan_by_key_args_error, WG_NO_TYPE, scan_by_key>("serial scan"), {}};
    return rows;
}
