// The outside of stored bytes: signature, frames and checksum.
#include "snapshot/frames.h"

#include "base/file.h"
#include "snapshot/checksum.h"

enum { READ_STEP = 1 << 16, CHECKSUM_SIZE = 8 };

static wb_status truncated(size_t size) {
    return wbi_fail(WB_ERROR_CORRUPT, "the snapshot is truncated: it stops after %zu bytes; use another copy", size);
}

static wb_status damaged(const char *how, size_t at) {
    return wbi_fail(WB_ERROR_CORRUPT, "the snapshot is damaged: %s at byte %zu; use another copy", how, at);
}

// Says what became of a file that does not start as it should, where that can be told.
static const char *guess_at(const uint8_t *data, size_t size) {
    if (size >= 2 && memcmp(data, "\x1F\x8B", 2) == 0) return ": it is gzip data, so unpack it first";
    if (size >= 4 && memcmp(data, "PK\3\4", 4) == 0) return ": it is a zip archive, so unpack it first";
    if (size >= 8 && memcmp(data, "version ", 8) == 0) return ": it looks like a Git LFS pointer, so fetch the file";
    bool marked = size >= 2 && (data[0] == 0xEF || data[0] == 0xFF || data[0] == 0xFE || data[0] == 0xC2);
    return marked ? ": it looks as if it was saved as text, so copy it again as binary" : "";
}

static wb_status check_signature(const uint8_t *data, size_t size) {
    if (size == 0) return wbi_fail(WB_ERROR_CORRUPT, "the snapshot is empty");
    if (memcmp(data, WBI_SIGNATURE, WBI_MIN(size, WBI_SIGNATURE_SIZE - 1)) != 0)
        return wbi_fail(WB_ERROR_CORRUPT, "this is not a Worldbit snapshot%s", guess_at(data, size));
    if (size < WBI_SIGNATURE_SIZE) return truncated(size);
    uint32_t version = data[WBI_SIGNATURE_SIZE - 1];
    if (version == 0 || version > INT8_MAX) return damaged("there is no version", WBI_SIGNATURE_SIZE - 1);
    if (version <= WB_SNAPSHOT_FORMAT) return WB_OK;
    return wbi_fail(WB_ERROR_VERSION,
                    "the snapshot is in format %u, which is newer than this library's format %d: update Worldbit",
                    version, WB_SNAPSHOT_FORMAT);
}

static wb_status check_frame(const uint8_t *data, size_t size, size_t at) {
    if (size - at < WBI_FRAME_SIZE) return truncated(size);
    if (memcmp(data + at, WBI_FRAME, 2) != 0) return damaged("no record starts", at);
    if (wbi_frame_span(data + at) - WBI_FRAME_SIZE > WBI_MAX_RECORD) return damaged("a record claims over 32 MB", at);
    return WB_OK;
}

static bool is_trailer(const uint8_t *record) {
    return wbi_frame_span(record) == WBI_TRAILER_SIZE &&
           memcmp(record, WBI_TRAILER, WBI_TRAILER_SIZE - CHECKSUM_SIZE) == 0;
}

wb_status wbi_frames_check(const uint8_t *data, size_t size) {
    WBI_TRY(check_signature(data, size));
    size_t at = WBI_SIGNATURE_SIZE;
    for (;; at += wbi_frame_span(data + at)) {
        WBI_TRY(check_frame(data, size, at));
        if (wbi_frame_span(data + at) > size - at) return truncated(size);
        if (is_trailer(data + at)) break;
    }
    if (size - at != WBI_TRAILER_SIZE) return damaged("other bytes follow its end", at + WBI_TRAILER_SIZE);
    if (wbi_checksum(0, data, at) == wbi_load64(data + size - CHECKSUM_SIZE)) return WB_OK;
    return wbi_fail(WB_ERROR_CORRUPT, "the snapshot is damaged: its checksum is wrong; use another copy");
}

// Reads until there are `size` bytes in all, or the stream ends.
static wb_status fill(wbi_bytes *bytes, uint64_t size, wb_read_fn read, void *user) {
    while (bytes->size < size) {
        if (bytes->size == bytes->capacity) WBI_TRY(wbi_bytes_expect(bytes, READ_STEP));
        uint64_t wanted = WBI_MIN(size, bytes->capacity) - bytes->size;
        uint64_t count = 0;
        WBI_TRY(read(user, bytes->data + bytes->size, wanted, &count));
        if (count > wanted) {
            return wbi_fail(WB_ERROR_ARGUMENT, "the stream claims to have put %" PRIu64 " bytes where %" PRIu64 " fit",
                            count, wanted);
        }
        if (count == 0) break;
        bytes->size += (size_t)count;
    }
    return WB_OK;
}

wb_status wbi_frames_read_stream(wbi_bytes *bytes, wb_read_fn read, void *user) {
    WBI_TRY(fill(bytes, WBI_SIGNATURE_SIZE, read, user));
    WBI_TRY(check_signature(bytes->data, bytes->size));
    for (;;) {
        size_t at = bytes->size;
        WBI_TRY(fill(bytes, at + WBI_FRAME_SIZE, read, user));
        WBI_TRY(check_frame(bytes->data, bytes->size, at));
        uint64_t end = (uint64_t)at + wbi_frame_span(bytes->data + at);
        WBI_TRY(fill(bytes, end, read, user));
        if (bytes->size < end) return truncated(bytes->size);
        if (is_trailer(bytes->data + at)) return WB_OK;
    }
}

static wb_status read_regular_file(wbi_bytes *bytes, wbi_file *file) {
    WBI_TRY(wbi_bytes_expect(bytes, WBI_SIGNATURE_SIZE));
    WBI_TRY(fill(bytes, WBI_SIGNATURE_SIZE, wbi_file_read, file));
    if (check_signature(bytes->data, bytes->size) != WB_OK) return WB_OK; // The rest would not change the verdict.
    WBI_TRY(wbi_bytes_expect(bytes, file->size));
    return fill(bytes, file->size, wbi_file_read, file);
}

wb_status wbi_frames_read_file(wbi_bytes *bytes, const char *path) {
    wbi_file file;
    WBI_TRY(wbi_file_open(&file, &bytes->allocator, path));
    wb_status status =
        file.size ? read_regular_file(bytes, &file) : wbi_frames_read_stream(bytes, wbi_file_read, &file);
    wbi_file_close(&file);
    bool is_content = status == WB_ERROR_CORRUPT || status == WB_ERROR_VERSION;
    return is_content ? wbi_fail(status, "%s: %s", path, wbi_error_message()) : status;
}
