/* The first thing that went wrong, as an exit status and a message. */
#ifndef WG_STATUS_H
#define WG_STATUS_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define WG_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Under --variants, a row whose launch is refused is skipped with this before the cause. */
#define WG_CANNOT_LAUNCH "cannot launch: "

typedef enum wg_code {
    WG_OK = 0,
    WG_WRONG_RESULT = 1,
    WG_BAD_INPUT = 2,
    WG_ENVIRONMENT = 3,
    WG_SKIPPED = 4 /* ends a case, never a program */
} wg_code;

typedef struct wg_status {
    wg_code code;
    char message[1024];
} wg_status;

/* These keep an earlier error, and return false so that callers can return them. */
bool wg_set_error(wg_status *status, wg_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool wg_vset_error(wg_status *status, wg_code code, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
bool wg_out_of_memory(wg_status *status);

/* Puts "where: " before the message. Returns false. */
bool wg_locate_error(wg_status *status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends to a string, cutting what does not fit in `bytes`. */
void wg_append(char *text, size_t bytes, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
