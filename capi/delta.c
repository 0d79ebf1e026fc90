// checkpoint.h: making and applying deltas.
#include "boundary.h"

#include "snapshot/checkpoint.h"
#include "snapshot/delta.h"

wb_status wb_delta_create(wb_world world, wb_checkpoint base, uint32_t flags, wb_bytes *delta) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(delta);
    const wbi_checkpoint *checkpoint = wbi_checkpoint_get(w, base);
    if (!checkpoint) return wbi_error_status();
    wbi_bytes made;
    WBI_TRY(wbi_delta_create(&checkpoint->image, flags, &made));
    wb_status status = wbi_bytes_publish(&made, delta);
    wbi_bytes_free(&made);
    return status;
}

wb_status wb_delta_apply(wb_world world, const void *data, uint64_t size, uint32_t flags) {
    WBI_WORLD(w, world);
    if (size) WBI_REQUIRE(data);
    return wbi_delta_apply(w, data, (size_t)size, flags);
}
