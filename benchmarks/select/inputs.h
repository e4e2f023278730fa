/* What the selection's `setup` has to work out on the device. While it only adds up sizes, these
 * read and write no buffer. */
#ifndef WG_SELECT_INPUTS_H
#define WG_SELECT_INPUTS_H

#include <warpgauge/select.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets a limit that about `percent` of the keys are below: that quantile of an even sample. */
void wg_set_limit_for_share(wg_case *c, wg_select_args *args, uint64_t percent);

/* Turns draws from 0 to 99 into flags: 1 for those below `percent`, else 0. */
void wg_flag_share(wg_case *c, uint8_t *draws, uint64_t count, uint64_t percent);

/* How many keys are selected, as the checker counts them; while sizing, all. */
uint64_t wg_count_selected(wg_case *c, const wg_select_args *args);

#ifdef __cplusplus
}
#endif
#endif
