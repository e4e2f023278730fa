/* A result file's text as JSON. */
#ifndef WG_DOCUMENT_H
#define WG_DOCUMENT_H

#include "base/json.h"

/* A new reference, or NULL. */
json_t *wg_read_document(const char *path, wg_status *status);

#endif
