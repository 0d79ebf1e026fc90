// Writing records: their frames, compression and checksum.
//
// A record is built in place at the end of one buffer, which a stream empties between records. The first failure
// sticks and makes every later call do nothing, so callers check once, at wbi_writer_finish.
#ifndef WBI_SNAPSHOT_WRITER_H
#define WBI_SNAPSHOT_WRITER_H

#include "snapshot/bytes.h"
#include "snapshot/format.h"

#include <msgpack.h>

typedef struct wbi_writer {
    wbi_bytes out;
    wb_status status;
    msgpack_packer packer; // Appends to `out`.
    bool compress;
    wb_write_fn write; // NULL keeps everything in `out`.
    void *user;
    struct wbi_writer_state *state; // NULL for a writer of bare values, which makes no records.
    size_t record, flags, keys;     // Where the open record starts, and where its flags and its count of keys are.
    size_t data;                    // Where its data starts; 0 until then.
} wbi_writer;

// A writer that collects bare values. Free every writer with wbi_writer_free.
void wbi_writer_init(wbi_writer *writer, const wb_allocator *allocator);

// Makes it a writer of records, and writes the signature.
void wbi_writer_start(wbi_writer *writer, bool compress, wb_write_fn write, void *user);

// Writes the trailer, and passes on what is left.
wb_status wbi_writer_finish(wbi_writer *writer);
void wbi_writer_free(wbi_writer *writer);

// A required record is: begin, up to 15 keys with their values, any data, end.
void wbi_writer_begin(wbi_writer *writer, const char *kind);
void wbi_writer_end(wbi_writer *writer);

// The key's value follows, through `packer`.
void wbi_writer_key(wbi_writer *writer, const char *key);
void wbi_writer_number(wbi_writer *writer, const char *key, uint64_t number);
void wbi_writer_flag(wbi_writer *writer, const char *key, bool flag);
void wbi_writer_text(wbi_writer *writer, const char *key, const char *text);
void wbi_writer_binary(wbi_writer *writer, const char *key, const void *data, size_t size);

void wbi_pack_text(wbi_writer *writer, const char *text);

// Adds `size` bytes, at most WBI_MAX_PART, to the data, for the caller to fill. NULL after a failure.
uint8_t *wbi_writer_extend(wbi_writer *writer, size_t size);

// Adds any number of bytes to the data.
void wbi_writer_append(wbi_writer *writer, const void *data, size_t size);

#endif
