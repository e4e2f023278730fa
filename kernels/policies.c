/* The policies that this build ships: each header's defaults, overridden by the tuned header. */
#include <warpgauge/types.h>

/* mk/tuned.mk writes this. It includes every policy header, and lists their kernels. */
#include "policy_list.h"

#define MEMBER(kernel, unused) wg_##kernel##_policy kernel;

typedef struct policies_of_type {
    WG_FOR_EACH_POLICY(MEMBER, 0)
} policies_of_type;

#define FIELD_DEFAULT(type, name, value, rule, range) .name = (value),
#define KERNEL_DEFAULTS(kernel, item_bytes)                                                        \
    .kernel = {WG_FIELDS_OF_##kernel(FIELD_DEFAULT, item_bytes)},
#define DEFAULTS(id, T) [id] = {WG_FOR_EACH_POLICY(KERNEL_DEFAULTS, sizeof(T))},

/* A tuned value is a second initializer of its field, and the later one wins. */
#pragma GCC diagnostic ignored "-Woverride-init"

static const policies_of_type policies[] = {WG_FOR_EACH_TYPE(DEFAULTS) DEFAULTS(WG_HALF, uint16_t)
                                                DEFAULTS(WG_BFLOAT16, uint16_t)
                                                    WG_FOR_EACH_128_BIT_TYPE(DEFAULTS)
#define WG_TUNED(kernel, type, field, value) [type].kernel.field = (value),
#include WG_TUNED_HEADER
#undef WG_TUNED
};

#define ACCESSOR(kernel, unused)                                                                   \
    const wg_##kernel##_policy *wg_##kernel##_policy_for(uint32_t type)                            \
    {                                                                                              \
        return &policies[type].kernel;                                                             \
    }

WG_FOR_EACH_POLICY(ACCESSOR, 0)

/* Never called. It fails to compile if a tuned value breaks its field's rule. */
__attribute__((unused)) static void check_tuned_values(void)
{
#define WG_TUNED(kernel, type, field, value) WG_CHECK_VALUE(kernel, field, value)
#include WG_TUNED_HEADER
}
