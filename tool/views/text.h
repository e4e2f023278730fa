/* Users' text, and figures, as each kind of reader needs them. */
#ifndef WG_TEXT_H
#define WG_TEXT_H

#include <stdio.h>

typedef enum wg_dialect { WG_FOR_TERMINAL, WG_FOR_MARKDOWN, WG_FOR_XML } wg_dialect;

/* Nothing in it becomes markup. Control characters are written as \x1B and the like. */
void wg_write_text(FILE *file, const char *text, wg_dialect dialect);

typedef struct wg_figure_text {
    char text[64];
} wg_figure_text;

/* "-" where the figure is NaN, or the time 0. */
wg_figure_text wg_time_text(double seconds);
wg_figure_text wg_change_text(double fraction);

#endif
