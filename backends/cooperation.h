/* The user's choice of whether kernels may use launches whose blocks wait for each other:
 * cooperative ones and clusters. Every algorithm also has a path of ordinary launches. */
#ifndef WG_COOPERATION_H
#define WG_COOPERATION_H

#include <stdlib.h>
#include <string.h>

#include <warpgauge/impl.h>

#define WG_COOPERATION_VARIABLE "WARPGAUGE_COOPERATIVE_LAUNCH"

/* A back end's `open` reports this. The library alone takes such a value for none. */
static inline wg_error wg_cooperation_error(void)
{
    const char *choice = getenv(WG_COOPERATION_VARIABLE);
    const bool is_valid = !choice || strcmp(choice, "0") == 0 || strcmp(choice, "1") == 0;
    return is_valid ? NULL : WG_COOPERATION_VARIABLE " must be 0 or 1";
}

static inline bool wg_is_cooperation_wanted(bool by_default)
{
    const char *choice = getenv(WG_COOPERATION_VARIABLE);
    return choice && strcmp(choice, by_default ? "0" : "1") == 0 ? !by_default : by_default;
}

#endif
