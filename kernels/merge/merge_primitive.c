#include "../common/primitive.h"

wg_error wg_merge(void *scratch, size_t *scratch_bytes, const wg_merge_args *args, wg_stream stream)
{
    const wg_primitive merge = {wg_merge_native, args, args ? args->type : WG_NO_TYPE,
                                wg_merge_args_error(args)};
    return wg_run_primitive(merge, scratch, scratch_bytes, stream);
}
