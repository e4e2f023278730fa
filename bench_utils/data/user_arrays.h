/* The files of --input, in host memory. */
#ifndef WG_USER_ARRAYS_H
#define WG_USER_ARRAYS_H

#include "base/pool.h"
#include "npy.h"

typedef struct wg_user_array {
    const char *name; /* of the input that it replaces */
    const char *path;
    wg_shape shape;
    void *items;
    /* Indices, or the count if there is no such item. 16-bit floats are not looked at. */
    uint64_t first_unsorted; /* below the item before it, or NaN */
    uint64_t first_not_finite;
    uint64_t digest; /* of the name, the shape and the items */
} wg_user_array;

typedef struct wg_user_arrays {
    wg_user_array *at;
    uint32_t count;
} wg_user_arrays;

/* Fills in the rest from `name` and `path`. */
bool wg_load_user_array(wg_pool *pool, wg_user_array *file, wg_status *status);

/* Exact for integers of up to 64 bits. */
long double wg_user_item(const wg_user_array *file, uint64_t index);

#endif
