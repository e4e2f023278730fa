#include "temperature.h"

#include <math.h>
#include <time.h>

/* NVML gives whole degrees, so a steady reading can still flicker by one. */
static const double STEADY_DEGREES = 1;
static const double STEADY_SECONDS = 3;
static const double MAX_SECONDS = 60;
static const struct timespec PAUSE = {.tv_nsec = 20000000};

wg_error wg_await_steady_temperature(const wg_session *session)
{
    const wg_backend *backend = session->backend;
    const double start = backend->wall_seconds();
    double steady_since = start;
    /* So wide that the first reading starts a stretch. */
    double lowest = -HUGE_VAL;
    double highest = HUGE_VAL;
    while (!*session->stop_signal) {
        double degrees = 0;
        if (!backend->read_temperature || !backend->read_temperature(&degrees))
            return "this device's temperature cannot be read, so nothing waits for it";
        const double now = backend->wall_seconds();
        lowest = fmin(lowest, degrees);
        highest = fmax(highest, degrees);
        if (highest - lowest > STEADY_DEGREES) {
            lowest = highest = degrees;
            steady_since = now;
        }
        if (now - steady_since >= STEADY_SECONDS)
            break;
        if (now - start >= MAX_SECONDS)
            return "the temperature still changed after 60 s, and the case was timed all the same";
        nanosleep(&PAUSE, NULL);
    }
    return NULL;
}
