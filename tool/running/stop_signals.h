/* SIGINT, SIGTERM and SIGHUP, for a coordinator that has to end its workers first. */
#ifndef WG_STOP_SIGNALS_H
#define WG_STOP_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* The last that was caught, or 0. */
extern volatile sig_atomic_t wg_stop_signal;

void wg_catch_stop_signals(bool catches);

#endif
