#include "../common/primitive.h"

wg_error wg_reduce(void *scratch, size_t *scratch_bytes, const wg_reduce_args *args,
                   wg_stream stream)
{
    const wg_primitive reduce = {wg_reduce_native, args, args ? args->type : WG_NO_TYPE,
                                 wg_reduce_args_error(args)};
    return wg_run_primitive(reduce, scratch, scratch_bytes, stream);
}
