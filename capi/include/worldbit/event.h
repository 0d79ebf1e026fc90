/// Event channels: one per event type, read at its own pace by each reader.
///
/// An event is kept until every reader has read it, and not at all if there is no reader. A channel keeps at most its
/// type's `event_capacity`: beyond that the oldest go, and a reader that missed them is told how many.
#ifndef WORLDBIT_EVENT_H
#define WORLDBIT_EVENT_H

#include "base.h"

WB_BEGIN_DECLS

typedef uint64_t wb_reader;

/// Sends copies of `count` tightly packed events, all or none; defaults if `values` is NULL. It fires no observer.
WB_API wb_status wb_event_send(wb_world world, wb_type event, const void *values, uint32_t count);

/// Creates a reader that sees events sent from now on. It lives until it or its world is destroyed.
WB_API wb_status wb_reader_create(wb_world world, wb_type event, wb_reader *reader);

/// Destroys a reader. The events that only it had not read are dropped.
WB_API wb_status wb_reader_destroy(wb_reader reader);

/// Takes the unread events, oldest first and tightly packed. They are valid until this reader's next read, whatever is
/// sent meanwhile. `missed`, which may be NULL, gets the number dropped since the last read.
WB_API wb_status wb_reader_read(wb_reader reader, const void **values, uint32_t *count, uint64_t *missed);

/// How many events the next read would return.
WB_API uint32_t wb_reader_pending(wb_reader reader);

WB_END_DECLS

#endif
