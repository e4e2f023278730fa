/* The two classical tests that comparisons use. */
#ifndef WG_DISTRIBUTIONS_H
#define WG_DISTRIBUTIONS_H

#include <stddef.h>
#include <stdint.h>

/* The value that Student's t exceeds with probability `tail`, which is below one half. */
double wg_student_quantile(double tail, uint32_t degrees);

enum { WG_MAX_U_TEST_VALUES = 40 };

/* The exact two-sided p of Mann and Whitney's U test, ties allowed. `values` has one side's
 * `first_count`, then the other's; at most WG_MAX_U_TEST_VALUES in all. */
double wg_u_test(const double *values, size_t first_count, size_t count);

#endif
