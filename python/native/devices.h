/* The calls of a GPU runtime that the library leaves to its caller. */
#ifndef WG_PYTHON_DEVICES_H
#define WG_PYTHON_DEVICES_H

#include <warpgauge/types.h>

/* The calling thread's; 0 if there is none. */
int wg_current_device(void);
wg_error wg_set_device(int device);
wg_error wg_await_stream(wg_stream stream);
/* Never on the emulator, whose graphs call the launch again. */
bool wg_is_capturing(wg_stream stream);

#endif
