/* --check_streams: fails a row with work on another stream that its own does not enclose. The timer
 * would miss that work. */
#ifndef WG_STRAY_WORK_H
#define WG_STRAY_WORK_H

#include "sampler.h"

/* Untimed. Errors go to the case. */
bool wg_check_streams(wg_sampler *sampler);

#endif
