/* A fingerprint of text. It tells files apart; it is no defence against forgery. */
#ifndef WG_FINGERPRINT_H
#define WG_FINGERPRINT_H

#include <stdint.h>
#include <string.h>

/* FNV-1a. Databases hold these and generated data follows from them, so it cannot change. */
static inline uint64_t wg_extend_fingerprint(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static inline uint64_t wg_fingerprint(const char *text)
{
    return wg_extend_fingerprint(UINT64_C(0xCBF29CE484222325), text, strlen(text));
}

#endif
