#include "../common/primitive.h"

wg_error wg_transform(void *scratch, size_t *scratch_bytes, const wg_transform_args *args,
                      wg_stream stream)
{
    const wg_primitive transform = {wg_transform_native, args, args ? args->type : WG_NO_TYPE,
                                    wg_transform_args_error(args)};
    return wg_run_primitive(transform, scratch, scratch_bytes, stream);
}
