#include "../common/primitive.h"

wg_error wg_scan(void *scratch, size_t *scratch_bytes, const wg_scan_args *args, wg_stream stream)
{
    const wg_primitive scan = {wg_scan_native, args, args ? args->type : WG_NO_TYPE,
                               wg_scan_args_error(args)};
    return wg_run_primitive(scan, scratch, scratch_bytes, stream);
}

static wg_error scan_in_mode(wg_scan_mode mode, void *scratch, size_t *scratch_bytes,
                             const wg_scan_args *args, wg_stream stream)
{
    if (!args)
        return wg_scan_args_error(args);
    if (args->mode != 0 && args->mode != mode)
        return WG_OTHER_MODE;
    wg_scan_args in_mode = *args;
    in_mode.mode = mode;
    return wg_scan(scratch, scratch_bytes, &in_mode, stream);
}

wg_error wg_exclusive_sum(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream)
{
    return scan_in_mode(WG_EXCLUSIVE_SUM, scratch, scratch_bytes, args, stream);
}

wg_error wg_inclusive_sum(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream)
{
    return scan_in_mode(WG_INCLUSIVE_SUM, scratch, scratch_bytes, args, stream);
}

wg_error wg_exclusive_max(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream)
{
    return scan_in_mode(WG_EXCLUSIVE_MAX, scratch, scratch_bytes, args, stream);
}

wg_error wg_inclusive_max(void *scratch, size_t *scratch_bytes, const wg_scan_args *args,
                          wg_stream stream)
{
    return scan_in_mode(WG_INCLUSIVE_MAX, scratch, scratch_bytes, args, stream);
}
