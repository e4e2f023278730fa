#include "../common/primitive.h"

wg_error wg_sort(void *scratch, size_t *scratch_bytes, const wg_sort_args *args, wg_stream stream)
{
    const wg_primitive sort = {wg_sort_native, args, args ? args->type : WG_NO_TYPE,
                               wg_sort_args_error(args)};
    return wg_run_primitive(sort, scratch, scratch_bytes, stream);
}

wg_error wg_merge_sort(void *scratch, size_t *scratch_bytes, const wg_sort_args *args,
                       wg_stream stream)
{
    const wg_primitive sort = {wg_merge_sort_native, args, args ? args->type : WG_NO_TYPE,
                               wg_sort_args_error(args)};
    return wg_run_primitive(sort, scratch, scratch_bytes, stream);
}
