// How the examples handle a failure: they print its message and stop.
#ifndef MUST_H
#define MUST_H

#include <worldbit/worldbit.h>

#include <stdio.h>
#include <stdlib.h>

static inline void must(wb_status status) {
    if (status == WB_OK) return;
    fprintf(stderr, "%s: %s\n", wb_status_name(status), wb_last_error());
    exit(EXIT_FAILURE);
}

#endif
