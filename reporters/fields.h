/* A report's keys and values. Every machine-readable format is written from these objects. */
#ifndef WG_FIELDS_H
#define WG_FIELDS_H

#include <jansson.h>

#include <warpgauge/report.h>

/* Twelve digits outlast any timer, and keep 0.1 from printing as 0.10000000000000001. */
#define WG_JSON_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

json_t *wg_context_fields(const wg_context *context);
json_t *wg_row_fields(const wg_report *report, const wg_row *row);

/* The keys of a breakdown that are no metrics. Only JSON has them. */
json_t *wg_breakdown_fields(const wg_report *report, const wg_breakdown *breakdown);

/* Scripts count on the order of the first keys of CSV and txt, which is therefore fixed. This array
 * has the keys that follow those: the roles, and each metric that is not among them. */
json_t *wg_later_keys(const char *const *first_keys);

/* Whether a row or a line of CSV may have this key, so that no counter can. */
bool wg_is_report_key(const char *name);

/* "higher" or "lower"; NULL for WG_NO_DIRECTION. */
const char *wg_direction_name(wg_direction direction);

/* The names of the marks, joined by commas. The caller frees it with json_decref. */
json_t *wg_mark_list(uint32_t marks);

/* Writes a string bare if it is one harmless word, and anything else as JSON. */
void wg_write_value(FILE *file, const json_t *value);

/* Puts a comma before all but the first. Text is quoted, and safe in a spreadsheet. */
void wg_write_csv_cell(FILE *file, const json_t *value, bool is_first);

/* Null where the number is not finite. */
json_t *wg_number_or_null(double number);

#endif
