/* Checks of the files that a command is going to write. */
#ifndef WG_OUTPUTS_H
#define WG_OUTPUTS_H

#include "base/settings.h"

/* Refuses an --out or --report that cannot be written, or that would replace the history. */
bool wg_check_outputs(const wg_settings *settings, wg_status *status);

#endif
