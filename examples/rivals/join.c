/* Adds the rivals' tables to a shipped benchmark. mk/rivals.mk sends its call of wg_main here. */
#include <stdio.h>

#include <warpgauge/bench.h>

#include "rival.h"

enum { MAX_RIVALS = 32, MAX_SUBALGOS = 16, MAX_TABLES = MAX_RIVALS + 16, BAD_USAGE = 2 };

typedef struct table_list {
    wg_impl_table at[MAX_TABLES + 1];
} table_list;

static wg_rival rivals[MAX_RIVALS];
static bool has_joined[MAX_RIVALS];
static size_t rival_count; /* those beyond the limit too */

int wg_main_with_rivals(const wg_benchmark *benchmark, int argc, char **argv);
int wg_main_with_subalgos_and_rivals(const wg_benchmark *benchmark, const wg_subalgo *subalgos,
                                     int argc, char **argv);

void wg_add_rival(const wg_rival *rival)
{
    if (rival_count < MAX_RIVALS)
        rivals[rival_count] = *rival;
    ++rival_count;
}

/* The rivals come last, so that `speedup` still refers to the vendor. False if they do not fit. */
static bool join(wg_benchmark *benchmark, table_list *tables)
{
    size_t own_count = 0;
    while (benchmark->impls[own_count])
        ++own_count;
    if (rival_count > MAX_RIVALS || own_count + rival_count > MAX_TABLES)
        return false;
    size_t count = own_count;
    for (size_t own = 0; own < own_count; ++own) {
        tables->at[own] = benchmark->impls[own];
        for (size_t i = 0; i < rival_count; ++i) {
            if (rivals[i].against != benchmark->impls[own])
                continue;
            tables->at[count++] = rivals[i].rows;
            has_joined[i] = true;
        }
    }
    benchmark->impls = tables->at;
    return true;
}

int wg_main_with_subalgos_and_rivals(const wg_benchmark *benchmark, const wg_subalgo *subalgos,
                                     int argc, char **argv)
{
    table_list tables[MAX_SUBALGOS + 1] = {0};
    wg_subalgo joined_subalgos[MAX_SUBALGOS + 1] = {0};
    wg_benchmark joined = *benchmark;
    bool fits = join(&joined, &tables[MAX_SUBALGOS]);
    for (size_t i = 0; fits && subalgos && subalgos[i].name; ++i) {
        joined_subalgos[i] = subalgos[i];
        fits = i < MAX_SUBALGOS && join(&joined_subalgos[i].benchmark, &tables[i]);
    }
    if (!fits) {
        fprintf(stderr, "%s: above the limit of %d rivals, %d tables or %d subalgos\n", argv[0],
                MAX_RIVALS, MAX_TABLES, MAX_SUBALGOS);
        return BAD_USAGE;
    }
    for (size_t i = 0; i < rival_count; ++i) {
        if (has_joined[i])
            continue;
        fprintf(stderr, "%s: the rival %s is for another benchmark\n", argv[0], rivals[i].name);
        return BAD_USAGE;
    }
    return wg_main_with_subalgos(&joined, joined_subalgos, argc, argv);
}

int wg_main_with_rivals(const wg_benchmark *benchmark, int argc, char **argv)
{
    return wg_main_with_subalgos_and_rivals(benchmark, NULL, argc, argv);
}
