// event.h: event channels.
#include "boundary.h"

wb_status wb_event_send(wb_world world, wb_type event, const void *values, uint32_t count) {
    WBI_WORLD(w, world);
    return wbi_event_send(w, event, values, count);
}

wb_status wb_reader_create(wb_world world, wb_type event, wb_reader *reader) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(reader);
    wbi_reader *created;
    WBI_TRY(wbi_reader_create(w, event, &created));
    *reader = created->handle;
    return WB_OK;
}

wb_status wb_reader_destroy(wb_reader reader) {
    WBI_RESOLVE(wbi_reader, r, reader, READER, WB_ERROR_HANDLE);
    WBI_TRY(wbi_world_check(r->world, WBI_FROZEN, "destroy a reader"));
    wbi_reader_destroy(r);
    return WB_OK;
}

wb_status wb_reader_read(wb_reader reader, const void **values, uint32_t *count, uint64_t *missed) {
    WBI_RESOLVE(wbi_reader, r, reader, READER, WB_ERROR_HANDLE);
    WBI_REQUIRE(values);
    WBI_REQUIRE(count);
    uint64_t unwanted;
    WBI_TRY(wbi_reader_read(r, missed ? missed : &unwanted));
    *values = r->taken.bytes;
    *count = r->taken.count;
    return WB_OK;
}

uint32_t wb_reader_pending(wb_reader reader) {
    WBI_RESOLVE(wbi_reader, r, reader, READER, 0);
    return (uint32_t)wbi_answer(wbi_reader_pending(r));
}
