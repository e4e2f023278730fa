/* The calls of a GPU runtime that the library leaves to its caller. */
#ifndef WG_PYTHON_DEVICES_H
#define WG_PYTHON_DEVICES_H

#include "operations.h"

/* The calling thread's; 0 if there is none. */
int wg_current_device(void);
wg_error wg_set_device(int device);
wg_error wg_await_stream(wg_stream stream);
/* Never on the emulator, whose graphs call the launch again. */
bool wg_is_capturing(wg_stream stream);

/* Host memory that any device can write. The thread keeps it for good. NULL if there is none. */
uint64_t *wg_word_of_thread(void);

/* A graph of the job's launches, of which none runs now. NULL if it cannot be made, and on HIP,
 * where it is not known to be faster. */
void *wg_record_job(const wg_job *job);
wg_error wg_launch_record(void *record, wg_stream stream);
/* It may still be running. */
void wg_free_record(void *record);

#endif
