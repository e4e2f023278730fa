/* Figures as people read them. */
#ifndef WG_FIGURES_H
#define WG_FIGURES_H

#include "metrics.h"

typedef struct wg_figure_text {
    char text[64];
} wg_figure_text;

/* "-" if the figure is unknown. */
wg_figure_text wg_format_figure(const wg_report *report, wg_unit unit, double figure);

/* Four digits, with a prefix such as G from 10,000 on. "-" if it is unknown. */
wg_figure_text wg_format_counter(double value);

#endif
