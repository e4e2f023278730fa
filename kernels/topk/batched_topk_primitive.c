#include "../common/primitive.h"

wg_error wg_batched_topk(void *scratch, size_t *scratch_bytes, const wg_batched_topk_args *args,
                         wg_stream stream)
{
    const wg_primitive batched_topk = {wg_batched_topk_native, args, args ? args->type : WG_NO_TYPE,
                                       wg_batched_topk_args_error(args)};
    return wg_run_primitive(batched_topk, scratch, scratch_bytes, stream);
}
