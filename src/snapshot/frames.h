// The outside of stored bytes: signature, frames and checksum. Nothing inside a record is read before these are right.
#ifndef WBI_SNAPSHOT_FRAMES_H
#define WBI_SNAPSHOT_FRAMES_H

#include "snapshot/bytes.h"
#include "snapshot/format.h"

// Checks that the bytes are exactly one whole, undamaged snapshot or delta, in a format that this library reads.
wb_status wbi_frames_check(const uint8_t *data, size_t size);

// The size of the record at a frame, the frame included.
WBI_INLINE size_t wbi_frame_span(const uint8_t *frame) {
    return WBI_FRAME_SIZE + ((size_t)frame[2] << 24 | (size_t)frame[3] << 16 | (size_t)frame[4] << 8 | frame[5]);
}

// Both collect bytes for wbi_frames_check. Memory follows the bytes that arrive, never the sizes that they claim.
wb_status wbi_frames_read_stream(wbi_bytes *bytes, wb_read_fn read, void *user);
wb_status wbi_frames_read_file(wbi_bytes *bytes, const char *path);

#endif
