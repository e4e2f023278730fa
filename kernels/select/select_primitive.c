#include "../common/primitive.h"

static wg_error select_in_mode(wg_select_mode mode, void *scratch, size_t *scratch_bytes,
                               const wg_select_args *args, wg_stream stream)
{
    if (!args)
        return wg_select_args_error(args);
    if (args->mode != 0 && args->mode != mode)
        return WG_OTHER_MODE;
    wg_select_args in_mode = *args;
    in_mode.mode = mode;
    const wg_primitive selection = {wg_select_native, &in_mode, in_mode.type,
                                    wg_select_args_error(&in_mode)};
    return wg_run_primitive(selection, scratch, scratch_bytes, stream);
}

wg_error wg_select_less(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                        wg_stream stream)
{
    return select_in_mode(WG_SELECT_LESS, scratch, scratch_bytes, args, stream);
}

wg_error wg_select_flagged(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                           wg_stream stream)
{
    return select_in_mode(WG_SELECT_FLAGGED, scratch, scratch_bytes, args, stream);
}

wg_error wg_unique(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                   wg_stream stream)
{
    return select_in_mode(WG_SELECT_UNIQUE, scratch, scratch_bytes, args, stream);
}

wg_error wg_unique_by_key(void *scratch, size_t *scratch_bytes, const wg_select_args *args,
                          wg_stream stream)
{
    return select_in_mode(WG_SELECT_UNIQUE_BY_KEY, scratch, scratch_bytes, args, stream);
}
