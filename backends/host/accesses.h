#ifndef WG_ACCESSES_H
#define WG_ACCESSES_H

#include "device.h"
#include "plain_accesses.h"

#endif
