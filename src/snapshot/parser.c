// Reading records, and the values under their keys.
#include "snapshot/parser.h"

#include "base/packed.h"
#include "base/text.h"
#include "snapshot/frames.h"

#include <lz4.h>

// One byte of LZ4 gives at most 255.
enum { LZ4_MAX_RATIO = 255, ZONE_SIZE = 4096 };

// One record as it is stored.
typedef struct part {
    msgpack_object kind, keys;
    uint32_t flags, size;
    msgpack_object_bin stored;
} part;

static bool is_number(const msgpack_object *object, uint64_t largest) {
    return object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= largest;
}

static wb_status read_part(wbi_parser *parser, const uint8_t **at, part *read) {
    if (*at == parser->end) return WBI_INCONSISTENT("its last record is said to continue");
    size_t span = wbi_frame_span(*at);
    if (!wbi_is_one_packed_object(*at, span)) return WBI_INCONSISTENT("a record does not hold what it declares");
    msgpack_object whole;
    if (msgpack_unpack((const char *)*at, span, NULL, &parser->zone, &whole) != MSGPACK_UNPACK_SUCCESS)
        return WBI_INCONSISTENT("a record is not MessagePack, or nests too deeply");
    *at += span;
    const msgpack_object *items = whole.via.array.ptr;
    if (items[1].type != MSGPACK_OBJECT_STR || !is_number(&items[2], UINT32_MAX) ||
        items[3].type != MSGPACK_OBJECT_MAP || items[5].type != MSGPACK_OBJECT_BIN)
        return WBI_INCONSISTENT("a record has the wrong shape");
    *read = (part){items[1], items[3], (uint32_t)items[2].via.u64, (uint32_t)items[4].via.u64, items[5].via.bin};
    if (read->flags & ~(uint32_t)(WBI_RECORD_REQUIRED | WBI_RECORD_LZ4 | WBI_RECORD_CONTINUED))
        return wbi_fail(WB_ERROR_VERSION, "the snapshot is encoded in a newer way: update Worldbit");
    bool possible = read->flags & WBI_RECORD_LZ4 ? read->size <= (uint64_t)read->stored.size * LZ4_MAX_RATIO
                                                 : read->size == read->stored.size;
    if (possible && is_number(&items[4], WBI_MAX_PART)) return WB_OK;
    return WBI_INCONSISTENT("a record claims a size that its %u bytes of data cannot have", read->stored.size);
}

static wb_status unpack_part(wbi_parser *parser, const part *one, uint8_t *to) {
    if (!(one->flags & WBI_RECORD_LZ4)) {
        if (one->size) memcpy(to, one->stored.ptr, one->size);
        return WB_OK;
    }
    parser->met_lz4 = true;
    if (LZ4_decompress_safe(one->stored.ptr, (char *)to, (int)one->stored.size, (int)one->size) == (int)one->size)
        return WB_OK;
    return WBI_INCONSISTENT("a record does not decompress to the %u bytes that it claims", one->size);
}

// Gathers the data of a record and of those that continue it.
static wb_status join_parts(wbi_parser *parser, part one, wbi_stored_record *record) {
    uint64_t size = one.size;
    const uint8_t *ahead = parser->next;
    for (part later = one; later.flags & WBI_RECORD_CONTINUED; size += later.size) {
        WBI_TRY(read_part(parser, &ahead, &later));
        if (!wbi_text_is(&later.kind, "more")) return WBI_INCONSISTENT("a record is said to continue, but does not");
    }
    uint8_t *to = wbi_arena_alloc(parser->arena, parser->allocator, size);
    if (!to) return WB_ERROR_MEMORY;
    record->data = to;
    record->size = (size_t)size;
    for (;;) {
        WBI_TRY(unpack_part(parser, &one, to));
        if (!(one.flags & WBI_RECORD_CONTINUED)) return WB_OK;
        to += one.size;
        WBI_TRY(read_part(parser, &parser->next, &one));
    }
}

wb_status wbi_parser_open(wbi_parser *parser, const wb_allocator *allocator, wbi_arena *arena, const uint8_t *data,
                          size_t size) {
    WBI_TRY(wbi_frames_check(data, size));
    *parser = (wbi_parser){allocator, arena, data + WBI_SIGNATURE_SIZE, data + size - WBI_TRAILER_SIZE};
    if (msgpack_zone_init(&parser->zone, ZONE_SIZE)) return WB_OK;
    return wbi_fail(WB_ERROR_MEMORY, "out of memory while reading a snapshot");
}

void wbi_parser_close(wbi_parser *parser) {
    msgpack_zone_destroy(&parser->zone);
}

wb_status wbi_parser_next(wbi_parser *parser, wbi_stored_record *record) {
    msgpack_zone_clear(&parser->zone);
    part first;
    WBI_TRY(read_part(parser, &parser->next, &first));
    if (wbi_text_is(&first.kind, "more")) return WBI_INCONSISTENT("a record continues nothing");
    *record = (wbi_stored_record){first.kind, first.keys, first.flags & WBI_RECORD_REQUIRED,
                                  (const uint8_t *)(first.size ? first.stored.ptr : ""), first.size};
    return first.flags & (WBI_RECORD_LZ4 | WBI_RECORD_CONTINUED) ? join_parts(parser, first, record) : WB_OK;
}

bool wbi_text_is(const msgpack_object *object, const char *text) {
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(text) &&
           memcmp(object->via.str.ptr, text, object->via.str.size) == 0;
}

wb_status wbi_text_read(wbi_parser *parser, const msgpack_object *object, const char **text) {
    if (object->type != MSGPACK_OBJECT_STR) return WBI_INCONSISTENT("a name is not a string");
    msgpack_object_str from = object->via.str;
    if (from.size && (memchr(from.ptr, 0, from.size) || wbi_utf8_prefix(from.ptr, from.size) != from.size))
        return WBI_INCONSISTENT("a name is not UTF-8, or holds a zero byte");
    char *copy = wbi_arena_copy(parser->arena, parser->allocator, NULL, (uint64_t)from.size + 1);
    if (!copy) return WB_ERROR_MEMORY;
    if (from.size) memcpy(copy, from.ptr, from.size);
    *text = copy;
    return WB_OK;
}

const msgpack_object *wbi_key_find(const msgpack_object *map, const char *key) {
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        if (wbi_text_is(&map->via.map.ptr[i].key, key)) return &map->via.map.ptr[i].val;
    }
    return NULL;
}

wb_status wbi_key_number(const msgpack_object *map, const char *key, uint64_t largest, uint64_t *number) {
    const msgpack_object *value = wbi_key_find(map, key);
    *number = 0;
    if (!value) return WB_OK;
    if (!is_number(value, largest)) return WBI_INCONSISTENT("`%s` is not a number from 0 to %" PRIu64, key, largest);
    *number = value->via.u64;
    return WB_OK;
}

wb_status wbi_key_number32(const msgpack_object *map, const char *key, uint32_t largest, uint32_t *number) {
    uint64_t wide;
    wb_status status = wbi_key_number(map, key, largest, &wide);
    *number = (uint32_t)wide;
    return status;
}

wb_status wbi_key_flag(const msgpack_object *map, const char *key, bool *flag) {
    const msgpack_object *value = wbi_key_find(map, key);
    if (value && value->type != MSGPACK_OBJECT_BOOLEAN) return WBI_INCONSISTENT("`%s` is not true or false", key);
    *flag = value && value->via.boolean;
    return WB_OK;
}

wb_status wbi_key_text(wbi_parser *parser, const msgpack_object *map, const char *key, const char **text) {
    const msgpack_object *value = wbi_key_find(map, key);
    *text = NULL;
    return value ? wbi_text_read(parser, value, text) : WB_OK;
}

wb_status wbi_key_array(const msgpack_object *map, const char *key, uint32_t longest, msgpack_object_array *array) {
    const msgpack_object *value = wbi_key_find(map, key);
    if (value && (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size > longest))
        return WBI_INCONSISTENT("`%s` is not an array of at most %u items", key, longest);
    *array = value ? value->via.array : (msgpack_object_array){0};
    return WB_OK;
}

wb_status wbi_key_binary(const msgpack_object *map, const char *key, msgpack_object_bin *binary) {
    const msgpack_object *value = wbi_key_find(map, key);
    if (value && value->type != MSGPACK_OBJECT_BIN) return WBI_INCONSISTENT("`%s` is not binary", key);
    *binary = value ? value->via.bin : (msgpack_object_bin){0};
    return WB_OK;
}

wb_status wbi_key_choice(const msgpack_object *map, const char *key, const char *const *names, uint32_t count,
                         uint32_t *choice) {
    const msgpack_object *value = wbi_key_find(map, key);
    if (!value || value->type != MSGPACK_OBJECT_STR) return WBI_INCONSISTENT("`%s` is missing, or not a string", key);
    for (*choice = 0; *choice < count; ++*choice) {
        if (wbi_text_is(value, names[*choice])) return WB_OK;
    }
    return wbi_fail(WB_ERROR_VERSION, "the snapshot has the %s '%.*s', which needs a newer library: update Worldbit",
                    key, (int)WBI_MIN(value->via.str.size, 40), value->via.str.ptr);
}
