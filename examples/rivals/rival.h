/* How an adapter's table of rows joins a shipped benchmark. See docs/rivals.md. */
#ifndef WG_RIVAL_H
#define WG_RIVAL_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wg_rival {
    const char *name;
    wg_impl_table against; /* such as wg_sort_native; `rows` take the same arguments */
    wg_impl_table rows;
} wg_rival;

/* Call it before main. It copies the struct. */
void wg_add_rival(const wg_rival *rival);

/* At file scope: the table `rows` runs wherever the table `against` does. */
#define WG_RIVAL(against, rows)                                                                    \
    __attribute__((constructor)) static void add_##rows(void)                                      \
    {                                                                                              \
        const wg_rival rival = {#rows " against " #against, against, rows};                        \
        wg_add_rival(&rival);                                                                      \
    }

#ifdef __cplusplus
}
#endif
#endif
