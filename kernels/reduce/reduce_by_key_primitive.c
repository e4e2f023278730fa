#include "../common/primitive.h"

wg_error wg_reduce_by_key(void *scratch, size_t *scratch_bytes, const wg_reduce_by_key_args *args,
                          wg_stream stream)
{
    const wg_primitive reduce_by_key = {wg_reduce_by_key_native, args,
                                        args ? args->type : WG_NO_TYPE,
                                        wg_reduce_by_key_args_error(args)};
    return wg_run_primitive(reduce_by_key, scratch, scratch_bytes, stream);
}
