/* Files that mk/tool.mk turns into strings, each named after its file. */
#ifndef WG_EMBEDDED_H
#define WG_EMBEDDED_H

extern const char wg_schema_sql[];
extern const char wg_tuning_schema_sql[];
extern const char wg_shard_sh[];
extern const char wg_tuning_shard_sh[];
extern const char wg_page_html[];
extern const char wg_page_css[];
extern const char wg_charts_js[];
extern const char wg_landscape_js[];
extern const char wg_page_js[];

#endif
