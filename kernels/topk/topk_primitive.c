#include "../common/primitive.h"

wg_error wg_topk(void *scratch, size_t *scratch_bytes, const wg_topk_args *args, wg_stream stream)
{
    const wg_primitive topk = {wg_topk_native, args, args ? args->type : WG_NO_TYPE,
                               wg_topk_args_error(args)};
    return wg_run_primitive(topk, scratch, scratch_bytes, stream);
}
