// Finding the first place where two worlds differ.
#ifndef WBI_SNAPSHOT_COMPARE_H
#define WBI_SNAPSHOT_COMPARE_H

#include "snapshot/scope.h"

// The scope is of `a`. Both worlds have been through wbi_world_prepare_reading.
void wbi_world_compare(const wbi_world *a, const wbi_world *b, const wbi_scope *scope, wb_difference *difference);

#endif
