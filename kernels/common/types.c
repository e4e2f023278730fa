#include <warpgauge/types.h>

#define TYPE_ROW(id, type) [id] = {#type, sizeof(type)},

static const struct {
    const char *name;
    uint64_t size;
} types[] = {[WG_NO_TYPE] = {"none", 0},       [WG_HALF] = {"half", 2},
             [WG_BFLOAT16] = {"bfloat16", 2},  [WG_INT128] = {"int128_t", 16},
             [WG_UINT128] = {"uint128_t", 16}, WG_FOR_EACH_TYPE(TYPE_ROW)};

static bool is_known(wg_type type)
{
    return (size_t)type < sizeof types / sizeof *types;
}

uint64_t wg_type_size(wg_type type)
{
    return is_known(type) ? types[type].size : 0;
}

const char *wg_type_name(wg_type type)
{
    return is_known(type) ? types[type].name : "unknown";
}

wg_type wg_position_type(uint64_t count)
{
    return count <= UINT32_MAX ? WG_UINT32 : WG_UINT64;
}
