/* What a tuned value must satisfy in order to compile. Each policy's header lists its own rules, as
 * WG_RULES_OF_<kernel>(n). A field without one takes any value that fits it. */
#ifndef WG_RULES_H
#define WG_RULES_H

#include <stddef.h>
#include <stdint.h>

/* A statement. */
#define WG_CHECK_VALUE(kernel, field, value)                                                       \
    {                                                                                              \
        typedef wg_##kernel##_policy checked_policy;                                               \
        enum { CHECKED_OFFSET = offsetof(checked_policy, field) };                                 \
        WG_RULE(field, (__typeof__(((checked_policy *)0)->field))(value) == (value), "too large")  \
        WG_RULES_OF_##kernel(value)                                                                \
    }

#define WG_RULE(field, holds, otherwise)                                                           \
    _Static_assert(CHECKED_OFFSET != offsetof(checked_policy, field) || (holds),                   \
                   #field " is " otherwise);

#define WG_WITHIN(field, n, low, high)                                                             \
    WG_RULE(field, (n) >= (low) && (n) <= (high), "not from " #low " to " #high)
#define WG_AT_LEAST(field, n, low) WG_RULE(field, (n) >= (low), "below " #low)
#define WG_POWER_OF_TWO(field, n, low, high)                                                       \
    WG_WITHIN(field, n, low, high) WG_RULE(field, ((n) & ((n)-1)) == 0, "no power of two")
/* Of threads, at either width of a wave. */
#define WG_WHOLE_WAVES(field, n)                                                                   \
    WG_WITHIN(field, n, 64, 1024) WG_RULE(field, (n) % 64 == 0, "no multiple of 64")

#endif
