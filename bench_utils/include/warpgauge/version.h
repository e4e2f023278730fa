/* Which warpgauge this is. */
#ifndef WARPGAUGE_VERSION_H
#define WARPGAUGE_VERSION_H

/* The release. The Makefile reads it from this line. */
#define WG_VERSION "1.5.0"

#ifdef __cplusplus
extern "C" {
#endif

/* The git revision that the library was built from, or "unknown". */
extern const char wg_revision[];

#ifdef __cplusplus
}
#endif
#endif
