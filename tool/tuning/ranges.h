/* What can be tuned: the kernels of a ranges file, whose policies vary at run time, or a source
 * with %RANGE% lines, whose variants are compiled. See docs/tuning.md. */
#ifndef WG_RANGES_H
#define WG_RANGES_H

#include "suite/suite.h"
#include "tuning/builds.h"

enum { WG_MAX_PARAMETERS = 32 };

typedef struct wg_parameter {
    const char *definition; /* a field of the policy, or a macro of the source */
    const char *label;
    const char *range; /* as written */
    int64_t *values;
    size_t count;
    uint32_t item_sizes;       /* a bit for each size of element that it matters to; 0 for all */
    const char *layout;        /* of a field, for a request, as in plan/variants.h */
    const char **broken_rules; /* by value; "" where it breaks none */
    bool is_macro;             /* its values may then be negative */
} wg_parameter;

typedef struct wg_kernel {
    const char *name;       /* its policy is a wg_NAME_policy, or its source is NAME.cu */
    const char *header;     /* that declares the policy; absolute. NULL for a source */
    bool is_ours;           /* a policy of warpgauge itself */
    wg_recipe recipe;       /* of a source */
    const char *work;       /* the folder of what is compiled */
    const char *subalgos;   /* that use the policy, joined by commas; or NULL */
    wg_suite_entry entry;   /* the program, and the axes that are scored */
    wg_texts held_out_axes; /* those that differ in the cases on which a finalist is checked */
    wg_texts separate_axes; /* each of their values has its own search */
    wg_parameter parameters[WG_MAX_PARAMETERS];
    size_t count;
} wg_kernel;

typedef struct wg_kernels {
    wg_kernel *at;
    size_t count;
} wg_kernels;

/* Each name is a file, or a shipped one without its .yaml. No names mean all that are shipped. */
bool wg_read_ranges(wg_pool *pool, wg_kernels *kernels, wg_texts names, wg_status *status);

/* recipe.c: completes a source's recipe, and makes its base the kernel's benchmark. `command` is
 * that of --build, or NULL. */
bool wg_build_base(wg_pool *pool, wg_kernel *kernel, const char *command, wg_status *status);
/* Extends the key by a file, and by the files beside it that it includes. */
uint64_t wg_digest_file(wg_pool *pool, uint64_t key, const char *path);

/* policy_layout.c: finds where a policy's fields lie, and which values keep its rules. */
bool wg_lay_out_policy(wg_pool *pool, wg_kernel *kernel, wg_status *status);

/* The position of the closest value in its range. */
size_t wg_nearest_choice(const wg_parameter *parameter, int64_t value);

/* Whether text may stand in C code as a name. */
bool wg_is_identifier(const char *text);

#endif
