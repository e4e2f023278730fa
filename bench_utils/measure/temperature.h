/* --steady_temperature: the device idles until it has stopped cooling. */
#ifndef WG_TEMPERATURE_H
#define WG_TEMPERATURE_H

#include "session.h"

/* Returns a warning if the temperature is unknown, or has not settled in time. */
wg_error wg_await_steady_temperature(const wg_session *session);

#endif
