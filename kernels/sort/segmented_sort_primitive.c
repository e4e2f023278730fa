#include "../common/primitive.h"

wg_error wg_segmented_sort(void *scratch, size_t *scratch_bytes, const wg_segmented_sort_args *args,
                           wg_stream stream)
{
    const wg_primitive segmented_sort = {wg_segmented_sort_native, args,
                                         args ? args->sort.type : WG_NO_TYPE,
                                         wg_segmented_sort_args_error(args)};
    return wg_run_primitive(segmented_sort, scratch, scratch_bytes, stream);
}
