#include "../common/primitive.h"

wg_error wg_search(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                   wg_stream stream)
{
    const wg_primitive search = {wg_search_native, args, args ? args->type : WG_NO_TYPE,
                                 wg_search_args_error(args)};
    return wg_run_primitive(search, scratch, scratch_bytes, stream);
}

static wg_error search_in_mode(wg_search_mode mode, void *scratch, size_t *scratch_bytes,
                               const wg_search_args *args, wg_stream stream)
{
    if (!args)
        return wg_search_args_error(args);
    if (args->mode != 0 && args->mode != mode)
        return WG_OTHER_MODE;
    wg_search_args in_mode = *args;
    in_mode.mode = mode;
    return wg_search(scratch, scratch_bytes, &in_mode, stream);
}

wg_error wg_lower_bound(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                        wg_stream stream)
{
    return search_in_mode(WG_LOWER_BOUND, scratch, scratch_bytes, args, stream);
}

wg_error wg_upper_bound(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                        wg_stream stream)
{
    return search_in_mode(WG_UPPER_BOUND, scratch, scratch_bytes, args, stream);
}

wg_error wg_binary_search(void *scratch, size_t *scratch_bytes, const wg_search_args *args,
                          wg_stream stream)
{
    return search_in_mode(WG_BINARY_SEARCH, scratch, scratch_bytes, args, stream);
}
