/* write_ranges BENCHMARK
 *
 * A step of the build, not part of the library. It prints the ranges of that benchmark's kernels,
 * as their policy headers declare them, in the format that `warpgauge tune` reads. docs/tuning.md
 * explains the keys. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "policy_list.h"

typedef struct parameter {
    const char *field; /* NULL ends a list */
    const char *label; /* NULL if it is fixed */
    const char *values;
    const char *item_bytes; /* or NULL */
} parameter;

typedef struct kernel {
    const char *name; /* NULL ends a list */
    const char *header;
    const parameter *parameters;

    /* WG_TUNING_OF_NAME sets these. Only the benchmark is required. */
    const char *benchmark;
    const char *subalgos;
    const char *axes;
    const char *guards;
    /* Parameters come in the order of their fields, after those whose labels stand here. Tuning
     * stores name variants in that order, so it must not change. */
    const char *const *first_labels;
} kernel;

#define FIRST_LABELS(...) .first_labels = ((const char *const[]){__VA_ARGS__, NULL})

#define PARAMETER(type, name, value, rule, range) {#name, RANGE_##range},
#define RANGE_FIXED NULL, NULL, NULL
#define RANGE_TUNE(label, values) #label, values, NULL
#define RANGE_TUNE_FOR(label, values, item_bytes) #label, values, item_bytes
#define KERNEL(name, header)                                                                       \
    {#name, header, (const parameter[]){WG_FIELDS_OF_##name(PARAMETER, 0){0}}, WG_TUNING_OF_##name},

static const kernel kernels[] = {WG_FOR_EACH_TUNED_POLICY(KERNEL){0}};

static void print_parameter(const parameter *p)
{
    printf("      - {definition: %s, label: %s, ", p->field, p->label);
    /* YAML needs quotes around low:high:step. */
    printf(strchr(p->values, ':') ? "range: \"%s\"" : "range: [%s]", p->values);
    if (p->item_bytes)
        printf(", item_bytes: [%s]", p->item_bytes);
    puts("}");
}

static bool comes_first(const kernel *k, const parameter *p)
{
    for (const char *const *label = k->first_labels; label && *label; ++label)
        if (strcmp(*label, p->label) == 0)
            return true;
    return false;
}

static void print_kernel(const kernel *k)
{
    printf("  - name: %s\n    header: %s\n", k->name, k->header);
    if (k->subalgos)
        printf("    subalgos: [%s]\n", k->subalgos);
    if (k->axes)
        printf("    axes: {%s}\n", k->axes);
    if (k->guards)
        printf("    guards: {%s}\n", k->guards);
    puts("    parameters:");
    for (int pass = 0; pass < 2; ++pass)
        for (const parameter *p = k->parameters; p->field; ++p)
            if (p->label && comes_first(k, p) == (pass == 0))
                print_parameter(p);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: write_ranges BENCHMARK\n", stderr);
        return EXIT_FAILURE;
    }
    const char *benchmark = argv[1];
    printf("# make writes %s.yaml from the policy headers. Edit those, or a copy of this.\n"
           "warpgauge_tuning: 1\nbenchmark: %s\nkernels:\n",
           benchmark, benchmark);
    for (const kernel *k = kernels; k->name; ++k)
        if (strcmp(k->benchmark, benchmark) == 0)
            print_kernel(k);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
