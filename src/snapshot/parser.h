// Reading records, and the values under their keys, from bytes whose frames and checksum are right.
#ifndef WBI_SNAPSHOT_PARSER_H
#define WBI_SNAPSHOT_PARSER_H

#include "base/arena.h"
#include "snapshot/format.h"

#include <msgpack.h>

typedef struct wbi_stored_record {
    msgpack_object kind, keys; // Valid until the next record is read.
    bool required;
    const uint8_t *data; // Joined and decompressed. It lies in the stored bytes, or in the parser's arena.
    size_t size;
} wbi_stored_record;

typedef struct wbi_parser {
    const wb_allocator *allocator;
    wbi_arena *arena;
    const uint8_t *next, *end; // `end` is the trailer.
    bool met_lz4;
    msgpack_zone zone;
} wbi_parser;

wb_status wbi_parser_open(wbi_parser *parser, const wb_allocator *allocator, wbi_arena *arena, const uint8_t *data,
                          size_t size);
void wbi_parser_close(wbi_parser *parser);

// There is one while `next` is before `end`.
wb_status wbi_parser_next(wbi_parser *parser, wbi_stored_record *record);

bool wbi_text_is(const msgpack_object *object, const char *text);

// A zero-terminated copy, in the parser's arena, of a string.
wb_status wbi_text_read(wbi_parser *parser, const msgpack_object *object, const char **text);

// The value under a key; NULL if there is none, or if `map` is no map.
const msgpack_object *wbi_key_find(const msgpack_object *map, const char *key);

// These read a key of a map. An absent key gives 0, false, NULL or nothing; a value of another sort is an error.
wb_status wbi_key_number(const msgpack_object *map, const char *key, uint64_t largest, uint64_t *number);
wb_status wbi_key_number32(const msgpack_object *map, const char *key, uint32_t largest, uint32_t *number);
wb_status wbi_key_flag(const msgpack_object *map, const char *key, bool *flag);
wb_status wbi_key_text(wbi_parser *parser, const msgpack_object *map, const char *key, const char **text);
wb_status wbi_key_array(const msgpack_object *map, const char *key, uint32_t longest, msgpack_object_array *array);
wb_status wbi_key_binary(const msgpack_object *map, const char *key, msgpack_object_bin *binary);

// The place of a key's string among `names`. Any other string needs a newer library.
wb_status wbi_key_choice(const msgpack_object *map, const char *key, const char *const *names, uint32_t count,
                         uint32_t *choice);

#endif
