// snapshot.h: saving, loading, open snapshots, redefinition, and the bytes and reports that they give.
#include "boundary.h"

#include "app/redefine.h"
#include "snapshot/frames.h"
#include "snapshot/load.h"
#include "snapshot/save.h"
#include "snapshot/stillness.h"

// A caller's stream, whose failures become WB_ERROR_CALLBACK.
typedef struct stream {
    wb_write_fn write;
    wb_read_fn read;
    void *user;
} stream;

// Where stored bytes come from: a path, a stream, or else memory.
typedef struct source {
    const char *path;
    stream from;
    const void *data;
    uint64_t size;
} source;

static wb_status blame_stream(wb_status status) {
    return status == WB_OK ? WB_OK : wbi_fail(WB_ERROR_CALLBACK, "the stream failed: %s", wbi_error_cause(status));
}

static wb_status write_stream(void *user, const void *data, uint64_t size) {
    const stream *to = user;
    wbi_error_clear();
    return blame_stream(to->write(to->user, data, size));
}

static wb_status read_stream(void *user, void *data, uint64_t capacity, uint64_t *size) {
    const stream *from = user;
    wbi_error_clear();
    return blame_stream(from->read(from->user, data, capacity, size));
}

// Memory is borrowed unless `keeps` is set.
static wb_status decode(wbi_snapshot *snapshot, source *from, bool keeps) {
    wbi_bytes *bytes = &snapshot->bytes;
    if (from->path) {
        WBI_TRY(wbi_frames_read_file(bytes, from->path));
    } else if (from->from.read) {
        WBI_TRY(wbi_frames_read_stream(bytes, read_stream, &from->from));
    } else if (!keeps || from->size == 0) {
        return wbi_snapshot_decode(snapshot, from->data, (size_t)from->size);
    } else {
        WBI_TRY(wbi_bytes_expect(bytes, from->size));
        bytes->size = (size_t)from->size;
        memcpy(bytes->data, from->data, bytes->size);
    }
    wb_status status = wbi_snapshot_decode(snapshot, bytes->data, bytes->size);
    return status != WB_OK && from->path ? wbi_fail(status, "%s: %s", from->path, wbi_error_message()) : status;
}

static wb_status load_from(wb_world world, source from, const wb_load_desc *desc, wb_report *report) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_world_check_idle(w, "load"));
    wbi_snapshot *snapshot = wbi_snapshot_create(&w->allocator);
    if (!snapshot) return WB_ERROR_MEMORY;
    wbi_stillness_begin(w);
    wb_status status = decode(snapshot, &from, false);
    wbi_stillness_end(w);
    if (status == WB_OK) status = wbi_load_snapshot(w, snapshot, desc, report);
    wbi_snapshot_destroy(snapshot);
    return status;
}

static wb_status open_from(source from, const wb_allocator *given, wb_snapshot *handle) {
    wb_allocator allocator;
    WBI_TRY(wbi_allocator_read(&allocator, given));
    wbi_snapshot *snapshot = wbi_snapshot_create(&allocator);
    if (!snapshot) return WB_ERROR_MEMORY;
    wb_status status = decode(snapshot, &from, true);
    if (status == WB_OK) status = wbi_handle_create(WBI_HANDLE_SNAPSHOT, snapshot, handle);
    if (status != WB_OK) wbi_snapshot_destroy(snapshot);
    return status;
}

const void *wb_bytes_data(wb_bytes bytes, uint64_t *size) {
    if (size) *size = 0;
    WBI_RESOLVE(const wbi_bytes, b, bytes, BYTES, NULL);
    if (size) *size = b->size;
    return b->data;
}

wb_status wb_bytes_destroy(wb_bytes bytes) {
    wbi_bytes *b = wbi_handle_take(bytes, WBI_HANDLE_BYTES);
    if (!b) return WB_ERROR_HANDLE;
    wbi_bytes_destroy(b);
    return WB_OK;
}

wb_status wb_save(wb_world world, const wb_save_desc *desc, wb_bytes *bytes) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(bytes);
    wbi_bytes saved;
    WBI_TRY(wbi_save(w, desc, &saved));
    wb_status status = wbi_bytes_publish(&saved, bytes);
    wbi_bytes_free(&saved);
    return status;
}

wb_status wb_save_file(wb_world world, const wb_save_desc *desc, const char *path) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(path);
    return wbi_save_file(w, desc, path);
}

wb_status wb_save_stream(wb_world world, const wb_save_desc *desc, wb_write_fn write, void *user) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(write);
    return wbi_save_stream(w, desc, write_stream, &(stream){.write = write, .user = user});
}

wb_status wb_load(wb_world world, const void *data, uint64_t size, const wb_load_desc *desc, wb_report *report) {
    if (size) WBI_REQUIRE(data);
    return load_from(world, (source){.data = data, .size = size}, desc, report);
}

wb_status wb_load_file(wb_world world, const char *path, const wb_load_desc *desc, wb_report *report) {
    WBI_REQUIRE(path);
    return load_from(world, (source){.path = path}, desc, report);
}

wb_status wb_load_stream(wb_world world, wb_read_fn read, void *user, const wb_load_desc *desc, wb_report *report) {
    WBI_REQUIRE(read);
    return load_from(world, (source){.from = {.read = read, .user = user}}, desc, report);
}

wb_status wb_snapshot_open(const void *data, uint64_t size, const wb_allocator *allocator, wb_snapshot *snapshot) {
    if (size) WBI_REQUIRE(data);
    WBI_REQUIRE(snapshot);
    return open_from((source){.data = data, .size = size}, allocator, snapshot);
}

wb_status wb_snapshot_open_file(const char *path, const wb_allocator *allocator, wb_snapshot *snapshot) {
    WBI_REQUIRE(path);
    WBI_REQUIRE(snapshot);
    return open_from((source){.path = path}, allocator, snapshot);
}

wb_status wb_snapshot_open_stream(wb_read_fn read, void *user, const wb_allocator *allocator, wb_snapshot *snapshot) {
    WBI_REQUIRE(read);
    WBI_REQUIRE(snapshot);
    return open_from((source){.from = {.read = read, .user = user}}, allocator, snapshot);
}

wb_status wb_load_snapshot(wb_world world, wb_snapshot snapshot, const wb_load_desc *desc, wb_report *report) {
    WBI_WORLD(w, world);
    WBI_RESOLVE(wbi_snapshot, s, snapshot, SNAPSHOT, WB_ERROR_HANDLE);
    wbi_atomic_add32(&s->loads, 1);
    wb_status status = wbi_load_snapshot(w, s, desc, report);
    wbi_atomic_add32(&s->loads, UINT32_MAX);
    return status;
}

wb_status wb_snapshot_close(wb_snapshot snapshot) {
    WBI_RESOLVE(wbi_snapshot, s, snapshot, SNAPSHOT, WB_ERROR_HANDLE);
    if (wbi_atomic_load32(&s->loads))
        return wbi_fail(WB_ERROR_BUSY, "cannot destroy a snapshot while it is being loaded");
    if (!wbi_handle_take(snapshot, WBI_HANDLE_SNAPSHOT)) return WB_ERROR_HANDLE;
    wbi_snapshot_destroy(s);
    return WB_OK;
}

wb_status wb_snapshot_describe(wb_snapshot snapshot, wb_snapshot_info *info) {
    WBI_RESOLVE(const wbi_snapshot, s, snapshot, SNAPSHOT, WB_ERROR_HANDLE);
    return wbi_descriptor_write(wb_snapshot_info, info, &s->info);
}

wb_status wb_snapshot_describe_type(wb_snapshot snapshot, uint32_t index, wb_stored_type_info *info) {
    WBI_RESOLVE(const wbi_snapshot, s, snapshot, SNAPSHOT, WB_ERROR_HANDLE);
    if (index >= s->types.count)
        return wbi_fail(WB_ERROR_RANGE, "the snapshot has no type %u: it has %u types", index, s->types.count);
    const wbi_stored_type *stored = &s->types.items[index];
    wb_stored_type_info own = {sizeof own, &stored->type->desc, stored->count, stored->size};
    return wbi_descriptor_write(wb_stored_type_info, info, &own);
}

wb_status wb_redefine(wb_world world, const wb_type_desc *types, uint32_t count, const wb_migration_desc *migrations,
                      uint32_t migration_count, wb_report *report) {
    WBI_WORLD(w, world);
    if (count) WBI_REQUIRE(types);
    return wbi_app_redefine(w, types, count, migrations, migration_count, report);
}

wb_status wb_report_describe(wb_report report, wb_report_info *info) {
    WBI_RESOLVE(const wbi_report, r, report, REPORT, WB_ERROR_HANDLE);
    wb_report_info own = {sizeof own,         r->notes.count, r->notes.items, r->loaded_count,
                          r->destroyed_count, r->id_count,    r->old_ids,     r->new_ids};
    return wbi_descriptor_write(wb_report_info, info, &own);
}

wb_entity wb_report_new_id(wb_report report, wb_entity old_id) {
    WBI_RESOLVE(const wbi_report, r, report, REPORT, 0);
    return wbi_answer(wbi_report_new_id(r, old_id));
}

wb_status wb_report_destroy(wb_report report) {
    wbi_report *r = wbi_handle_take(report, WBI_HANDLE_REPORT);
    if (!r) return WB_ERROR_HANDLE;
    wbi_report_destroy(r);
    return WB_OK;
}
