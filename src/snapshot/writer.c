// Writing records: their frames, compression and checksum.
#include "snapshot/writer.h"

#include "snapshot/checksum.h"

#include <lz4.h>

// Before a record's data stand its size and the head of a bin 32. Both have a fixed width, and are filled in last.
enum { DATA_HEAD_SIZE = 10, FLUSH_SIZE = 1 << 18 };

struct wbi_writer_state {
    wbi_running_checksum checksum;
    wbi_bytes packed;
};

static uint8_t *extend(wbi_writer *writer, size_t size) {
    if (writer->status == WB_OK) writer->status = wbi_bytes_expect(&writer->out, size);
    if (writer->status != WB_OK) return NULL;
    writer->out.size += size;
    return writer->out.data + writer->out.size - size;
}

static int put(void *writer, const char *data, size_t size) {
    uint8_t *to = size ? extend(writer, size) : NULL;
    if (to) memcpy(to, data, size);
    return 0;
}

static void store_big_endian(uint8_t *to, size_t number) {
    for (uint32_t i = 0; i < 4; i++) to[i] = (uint8_t)(number >> (24 - 8 * i));
}

void wbi_writer_init(wbi_writer *writer, const wb_allocator *allocator) {
    *writer = (wbi_writer){.out.allocator = *allocator};
    msgpack_packer_init(&writer->packer, writer, put);
}

void wbi_writer_start(wbi_writer *writer, bool compress, wb_write_fn write, void *user) {
    writer->compress = compress;
    writer->write = write;
    writer->user = user;
    struct wbi_writer_state *state = writer->state = wbi_alloc_zero(&writer->out.allocator, sizeof *state);
    if (!state) writer->status = WB_ERROR_MEMORY;
    msgpack_pack_array(&writer->packer, 2);
    wbi_pack_text(writer, "Worldbit");
    msgpack_pack_uint32(&writer->packer, WB_SNAPSHOT_FORMAT);
    if (!state || writer->status != WB_OK) return;
    state->packed.allocator = writer->out.allocator;
    wbi_checksum_begin(&state->checksum);
    wbi_checksum_add(&state->checksum, writer->out.data, writer->out.size);
}

static void flush(wbi_writer *writer) {
    if (writer->status != WB_OK || !writer->write) return;
    writer->status = writer->write(writer->user, writer->out.data, writer->out.size);
    writer->out.size = 0;
}

wb_status wbi_writer_finish(wbi_writer *writer) {
    WBI_TRY(writer->status);
    uint64_t checksum = wbi_checksum_end(&writer->state->checksum);
    put(writer, WBI_TRAILER, WBI_TRAILER_SIZE - sizeof checksum);
    put(writer, (const char *)&checksum, sizeof checksum);
    flush(writer);
    return writer->status;
}

void wbi_writer_free(wbi_writer *writer) {
    if (writer->state) wbi_bytes_free(&writer->state->packed);
    wbi_free(&writer->out.allocator, writer->state);
    wbi_bytes_free(&writer->out);
}

void wbi_pack_text(wbi_writer *writer, const char *text) {
    size_t length = strlen(text);
    msgpack_pack_str(&writer->packer, length);
    msgpack_pack_str_body(&writer->packer, text, length);
}

void wbi_writer_begin(wbi_writer *writer, const char *kind) {
    writer->record = writer->out.size;
    writer->data = 0;
    msgpack_pack_array(&writer->packer, 6);
    msgpack_pack_fix_uint32(&writer->packer, 0);
    wbi_pack_text(writer, kind);
    writer->flags = writer->out.size;
    msgpack_pack_uint8(&writer->packer, WBI_RECORD_REQUIRED);
    writer->keys = writer->out.size;
    msgpack_pack_map(&writer->packer, 0);
}

void wbi_writer_key(wbi_writer *writer, const char *key) {
    wbi_pack_text(writer, key);
    if (writer->status == WB_OK) writer->out.data[writer->keys]++;
}

void wbi_writer_number(wbi_writer *writer, const char *key, uint64_t number) {
    wbi_writer_key(writer, key);
    msgpack_pack_uint64(&writer->packer, number);
}

void wbi_writer_flag(wbi_writer *writer, const char *key, bool flag) {
    wbi_writer_key(writer, key);
    (void)(flag ? msgpack_pack_true(&writer->packer) : msgpack_pack_false(&writer->packer));
}

void wbi_writer_text(wbi_writer *writer, const char *key, const char *text) {
    wbi_writer_key(writer, key);
    wbi_pack_text(writer, text);
}

void wbi_writer_binary(wbi_writer *writer, const char *key, const void *data, size_t size) {
    wbi_writer_key(writer, key);
    msgpack_pack_bin(&writer->packer, size);
    msgpack_pack_bin_body(&writer->packer, data, size);
}

static void begin_data(wbi_writer *writer) {
    put(writer, "\xCE\0\0\0\0\xC6\0\0\0\0", DATA_HEAD_SIZE);
    writer->data = writer->out.size;
}

// Leaves the data as it is unless LZ4 makes it smaller.
static void compress_data(wbi_writer *writer, size_t size) {
    wbi_bytes *packed = &writer->state->packed;
    writer->status = wbi_bytes_expect(packed, size);
    if (writer->status != WB_OK) return;
    char *data = (char *)writer->out.data + writer->data;
    int packed_size = LZ4_compress_default(data, (char *)packed->data, (int)size, (int)size - 1);
    if (packed_size <= 0) return;
    memcpy(data, packed->data, (size_t)packed_size);
    writer->out.size = writer->data + (size_t)packed_size;
    writer->out.data[writer->flags] |= WBI_RECORD_LZ4;
}

void wbi_writer_end(wbi_writer *writer) {
    if (writer->status != WB_OK) return;
    if (!writer->data) begin_data(writer);
    size_t size = writer->out.size - writer->data;
    if (writer->compress && size > 1 && writer->status == WB_OK) compress_data(writer, size);
    size_t record_size = writer->out.size - writer->record;
    if (record_size - WBI_FRAME_SIZE > WBI_MAX_RECORD)
        writer->status = wbi_fail(WB_ERROR_FULL, "the description of a type is over 32 MB: shorten its names");
    if (writer->status != WB_OK) return;
    uint8_t *out = writer->out.data;
    store_big_endian(out + writer->record + 2, record_size - WBI_FRAME_SIZE);
    store_big_endian(out + writer->data - 9, size);
    store_big_endian(out + writer->data - 4, writer->out.size - writer->data);
    wbi_checksum_add(&writer->state->checksum, out + writer->record, record_size);
    if (writer->out.size >= FLUSH_SIZE) flush(writer);
}

uint8_t *wbi_writer_extend(wbi_writer *writer, size_t size) {
    if (writer->status != WB_OK) return NULL;
    if (writer->state && writer->data && writer->out.size - writer->data + size > WBI_MAX_PART) {
        writer->out.data[writer->flags] |= WBI_RECORD_CONTINUED;
        wbi_writer_end(writer);
        wbi_writer_begin(writer, "more");
    }
    if (writer->state && !writer->data) begin_data(writer);
    return extend(writer, size);
}

void wbi_writer_append(wbi_writer *writer, const void *data, size_t size) {
    for (size_t done = 0, step; done < size; done += step) {
        step = WBI_MIN(size - done, WBI_MAX_PART);
        uint8_t *to = wbi_writer_extend(writer, step);
        if (!to) return;
        memcpy(to, (const uint8_t *)data + done, step);
    }
}
