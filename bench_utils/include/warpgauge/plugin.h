/* A plug-in is a shared object that adds implementations to a benchmark that is already built:
 * bench_sort --plugin=mine.so. See docs/rivals.md. */
#ifndef WARPGAUGE_PLUGIN_H
#define WARPGAUGE_PLUGIN_H

#include <warpgauge/impl.h>
#include <warpgauge/runtime.h>
#include <warpgauge/version.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rows, and the struct that their launches read. They join each benchmark with that `args_name`. */
typedef struct wg_plugin_table {
    const char *args_name;
    size_t args_bytes;
    wg_impl_table rows;
} wg_plugin_table;

typedef struct wg_plugin {
    /* Its WG_VERSION. This field stays first, so that any release can refuse any other's. */
    const char *version;
    const char *runtime; /* its WG_RUNTIME_NAME */
    const wg_plugin_table *tables;
    size_t table_count;
} wg_plugin;

#ifdef __cplusplus
}
#define WG_PLUGIN_ENTRY extern "C" __attribute__((visibility("default")))
#else
#define WG_PLUGIN_ENTRY __attribute__((visibility("default")))
#endif

/* The table that `rows` returns takes an `args`, such as wg_sort_args. */
#define WG_ROWS_FOR(args, rows)                                                                    \
    {                                                                                              \
        (#args), sizeof(args), (rows)                                                              \
    }

/* Once in a plug-in, at file scope and without a semicolon: a list of WG_ROWS_FOR. */
#define WG_PLUGIN(...)                                                                             \
    WG_PLUGIN_ENTRY const wg_plugin *wg_describe_plugin(void);                                     \
    const wg_plugin *wg_describe_plugin(void)                                                      \
    {                                                                                              \
        static const wg_plugin_table wg_tables[] = {__VA_ARGS__};                                  \
        static const wg_plugin wg_described = {WG_VERSION, WG_RUNTIME_NAME, wg_tables,             \
                                               sizeof wg_tables / sizeof wg_tables[0]};            \
        return &wg_described;                                                                      \
    }

#endif
