// The constants of the stored format, which docs/snapshot-format.md describes. None of them may ever change.
#ifndef WBI_SNAPSHOT_FORMAT_H
#define WBI_SNAPSHOT_FORMAT_H

#include "base/error.h"

#include <worldbit/snapshot.h>

// ["Worldbit", version] without the version's byte.
#define WBI_SIGNATURE "\x92\xA8Worldbit"
// How every record starts: an array of six, and the marker of its 32-bit size.
#define WBI_FRAME "\x96\xCE"
// [17, "end", 1, {}, 8, checksum] without the checksum's eight bytes.
#define WBI_TRAILER WBI_FRAME "\0\0\0\x11\xA3\x65\x6E\x64\x01\x80\x08\xC4\x08"

enum {
    WBI_SIGNATURE_SIZE = 11,
    WBI_FRAME_SIZE = 6,
    WBI_TRAILER_SIZE = 23,
    WBI_MAX_RECORD = 1 << 25, // Bytes after a frame.
    WBI_MAX_PART = 1 << 20    // Bytes of data in one record, uncompressed.
};

enum { WBI_RECORD_REQUIRED = 1, WBI_RECORD_LZ4 = 2, WBI_RECORD_CONTINUED = 4 };

// By WB_SNAPSHOT_*.
#define WBI_SCOPE_NAMES {"world", "ids", "cluster", "chunk", "entities"}

// For data whose checksum is right. The first argument is a string literal.
#define WBI_INCONSISTENT(...) wbi_fail(WB_ERROR_CORRUPT, "the snapshot is inconsistent: " __VA_ARGS__)

WBI_INLINE bool wbi_scope_is_whole(uint32_t scope) {
    return scope == WB_SNAPSHOT_WORLD || scope == WB_SNAPSHOT_IDS;
}

#endif
