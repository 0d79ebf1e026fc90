// Packs, unpacks and checks documents. The map is: format, version, each table by name, and last a checksum whose
// eight bytes end the file and cover all before them.
#include "plugins/particles/document.h"

#include "base/packed.h"

#include "base/text.h"

#include <math.h>
#include <msgpack.h>
#include <xxhash.h>

static uint8_t *record_at(const wbi_document *document, uint32_t table, uint32_t row) {
    return (uint8_t *)document->tables[table].items + (size_t)row * document->format->tables[table].size;
}

wb_status wbi_document_add(wbi_document *document, uint32_t table, const void *record, int32_t *row) {
    const wbi_table_format *format = &document->format->tables[table];
    uint32_t count = document->tables[table].count;
    if (count == WBI_MAX_ROWS) return wbi_fail(WB_ERROR_FULL, "there are more than %d %s", WBI_MAX_ROWS, format->name);
    if (count == document->tables[table].capacity) {
        WBI_TRY(wbi_grow(document->allocator, (void *)&document->tables[table].items, &document->tables[table].capacity,
                         count + 1, format->size));
    }
    memcpy(record_at(document, table, count), record, format->size);
    *row = (int32_t)document->tables[table].count++;
    return WB_OK;
}

wb_status wbi_document_add_text(wbi_document *document, const char *text, size_t length, int32_t *row) {
    char *copy = wbi_arena_copy(&document->text_memory, document->allocator, NULL, length + 1);
    if (!copy) return WB_ERROR_MEMORY;
    if (length) memcpy(copy, text, length);
    return wbi_document_add(document, WBI_TEXTS, (const void *)&copy, row);
}

const char *wbi_document_text(const wbi_document *document, int32_t row) {
    return row == WBI_NO_ROW ? "" : wbi_document_rows(document, const char *, WBI_TEXTS)[row];
}

void wbi_document_free(wbi_document *document) {
    for (uint32_t i = 0; i < WBI_MAX_TABLES; i++) wbi_array_free(document->allocator, &document->tables[i]);
    wbi_arena_free(&document->text_memory, document->allocator);
}

// Packing

typedef struct writer {
    const wb_allocator *allocator;
    wbi_packed *out;
    wb_status status;
} writer;

static int write_bytes(void *user, const char *bytes, size_t size) {
    writer *self = user;
    if (self->status == WB_OK) self->status = wbi_array_expect(self->allocator, self->out, size);
    if (self->status != WB_OK) return -1;
    memcpy(self->out->items + self->out->count, bytes, size);
    self->out->count += (uint32_t)size;
    return 0;
}

static void pack_text(msgpack_packer *packer, const char *text) {
    msgpack_pack_str(packer, strlen(text));
    msgpack_pack_str_body(packer, text, strlen(text));
}

static int32_t int_at(const uint8_t *record, const wbi_member *member, uint32_t index) {
    int32_t number;
    memcpy(&number, record + member->offset + 4 * (size_t)index, 4);
    return number;
}

static float float_at(const uint8_t *record, const wbi_member *member, uint32_t index) {
    float number;
    memcpy(&number, record + member->offset + 4 * (size_t)index, 4);
    return number == 0 ? 0 : number; // One spelling for zero.
}

static bool is_zero(const uint8_t *record, const wbi_member *member) {
    for (uint32_t i = 0; i < member->count; i++) {
        if (member->kind == WBI_MEMBER_FLOAT ? float_at(record, member, i) != 0 : int_at(record, member, i) != 0) {
            return false;
        }
    }
    return true;
}

static void pack_member(msgpack_packer *packer, const uint8_t *record, const wbi_member *member) {
    if (member->count > 1) msgpack_pack_array(packer, member->count);
    for (uint32_t i = 0; i < member->count; i++) {
        if (member->kind == WBI_MEMBER_FLOAT) {
            msgpack_pack_float(packer, float_at(record, member, i));
        } else {
            msgpack_pack_int32(packer, int_at(record, member, i));
        }
    }
}

static void pack_record(msgpack_packer *packer, const uint8_t *record, const wbi_table_format *format) {
    if (format->member_count == 1) {
        pack_member(packer, record, format->members);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < format->member_count; i++) kept += !is_zero(record, &format->members[i]);
    msgpack_pack_map(packer, kept);
    for (uint32_t i = 0; i < format->member_count; i++) {
        if (is_zero(record, &format->members[i])) continue;
        pack_text(packer, format->members[i].name);
        pack_member(packer, record, &format->members[i]);
    }
}

static void checksum(const void *data, size_t size, XXH64_canonical_t *sum) {
    XXH64_canonicalFromHash(sum, XXH3_64bits(data, size));
}

wb_status wbi_document_pack(const wbi_document *document, wbi_packed *out) {
    const wbi_format *format = document->format;
    writer sink = {document->allocator, out, WB_OK};
    msgpack_packer packer;
    msgpack_packer_init(&packer, &sink, write_bytes);
    uint32_t start = out->count;
    msgpack_pack_map(&packer, format->table_count + 3);
    pack_text(&packer, "format");
    pack_text(&packer, format->name);
    pack_text(&packer, "version");
    msgpack_pack_uint32(&packer, format->version);
    for (uint32_t table = 0; table < format->table_count; table++) {
        pack_text(&packer, format->tables[table].name);
        msgpack_pack_array(&packer, document->tables[table].count);
        for (uint32_t row = 0; row < document->tables[table].count; row++) {
            if (table == WBI_TEXTS) {
                pack_text(&packer, wbi_document_text(document, (int32_t)row));
            } else {
                pack_record(&packer, record_at(document, table, row), &format->tables[table]);
            }
        }
    }
    XXH64_canonical_t sum;
    pack_text(&packer, "checksum");
    msgpack_pack_bin(&packer, sizeof sum);
    WBI_TRY(sink.status);
    checksum(out->items + start, out->count - start, &sum);
    msgpack_pack_bin_body(&packer, &sum, sizeof sum);
    return sink.status;
}

// Unpacking

static wb_status damaged(const char *name, const char *what, const char *part) {
    return wbi_fail(WB_ERROR_CORRUPT, "%s is damaged (%s %s): bake it again", name, what, part);
}

static bool says(const msgpack_object *object, const char *text) {
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(text) &&
           memcmp(object->via.str.ptr, text, object->via.str.size) == 0;
}

static bool unpack_number(const msgpack_object *object, bool is_float, uint8_t *to) {
    if (is_float) {
        if (object->type != MSGPACK_OBJECT_FLOAT32) return false;
        float number = (float)object->via.f64;
        memcpy(to, &number, 4);
        return true;
    }
    bool fits = (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT32_MAX) ||
                (object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER && object->via.i64 >= INT32_MIN);
    int32_t number = fits ? (int32_t)object->via.i64 : 0;
    memcpy(to, &number, 4);
    return fits;
}

static bool unpack_member(const msgpack_object *object, const wbi_member *member, uint8_t *record) {
    if (member->count > 1) {
        if (object->type != MSGPACK_OBJECT_ARRAY || object->via.array.size != member->count) return false;
        object = object->via.array.ptr;
    }
    for (size_t i = 0; i < member->count; i++) {
        if (!unpack_number(object + i, member->kind == WBI_MEMBER_FLOAT, record + member->offset + 4 * i)) return false;
    }
    return true;
}

static bool unpack_record(const msgpack_object *object, const wbi_table_format *format, uint8_t *record) {
    if (format->member_count == 1) return unpack_member(object, format->members, record);
    if (object->type != MSGPACK_OBJECT_MAP) return false;
    for (uint32_t i = 0; i < object->via.map.size; i++) {
        const msgpack_object_kv *entry = &object->via.map.ptr[i];
        uint32_t at = 0;
        while (at < format->member_count && !says(&entry->key, format->members[at].name)) at++;
        if (at == format->member_count || !unpack_member(&entry->val, &format->members[at], record)) return false;
    }
    return true;
}

static wb_status unpack_table(wbi_document *document, uint32_t table, const char *name, const msgpack_object_kv *kv) {
    const wbi_table_format *format = &document->format->tables[table];
    if (!says(&kv->key, format->name) || kv->val.type != MSGPACK_OBJECT_ARRAY ||
        kv->val.via.array.size > WBI_MAX_ROWS) {
        return damaged(name, "no", format->name);
    }
    for (uint32_t i = 0; i < kv->val.via.array.size; i++) {
        const msgpack_object *item = &kv->val.via.array.ptr[i];
        uint8_t record[512] = {0};
        int32_t row;
        if (table != WBI_TEXTS) {
            if (!unpack_record(item, format, record)) return damaged(name, "unreadable", format->name);
            WBI_TRY(wbi_document_add(document, table, record, &row));
            continue;
        }
        const msgpack_object_str *text = &item->via.str;
        if (item->type != MSGPACK_OBJECT_STR || wbi_utf8_prefix(text->ptr, text->size) != text->size) {
            return damaged(name, "unreadable", format->name);
        }
        WBI_TRY(wbi_document_add_text(document, text->ptr, text->size, &row));
    }
    return WB_OK;
}

static bool is_valid(const wbi_document *document, const uint8_t *record, const wbi_member *member) {
    if (member->kind == WBI_MEMBER_ROWS) {
        int64_t first = int_at(record, member, 0), count = int_at(record, member, 1);
        return first >= 0 && count >= 0 && first + count <= wbi_document_count(document, member->high);
    }
    int32_t high = member->kind == WBI_MEMBER_ROW ? wbi_document_count(document, member->high) - 1 : member->high;
    for (uint32_t i = 0; i < member->count; i++) {
        int32_t number = int_at(record, member, i);
        bool valid = member->kind == WBI_MEMBER_FLOAT ? isfinite(float_at(record, member, i)) != 0
                                                      : number >= member->low && number <= high;
        if (!valid) return false;
    }
    return true;
}

static wb_status check_members(const wbi_document *document, const char *name) {
    for (uint32_t table = 1; table < document->format->table_count; table++) {
        const wbi_table_format *format = &document->format->tables[table];
        for (uint32_t row = 0; row < document->tables[table].count; row++) {
            for (uint32_t i = 0; i < format->member_count; i++) {
                if (is_valid(document, record_at(document, table, row), &format->members[i])) continue;
                return wbi_fail(WB_ERROR_CORRUPT, "%s is damaged (`%s` of its %s is out of range): bake it again", name,
                                format->members[i].name, format->name);
            }
        }
    }
    return WB_OK;
}

static wb_status unpack_tables(wbi_document *document, const char *name, const msgpack_object *root) {
    const wbi_format *format = document->format;
    const msgpack_object_kv *entries = root->via.map.ptr;
    if (root->type != MSGPACK_OBJECT_MAP || root->via.map.size < 2 || !says(&entries[0].key, "format") ||
        !says(&entries[0].val, format->name)) {
        return wbi_fail(WB_ERROR_CORRUPT, "%s is not a %s file: bake its source again", name, format->name);
    }
    if (!says(&entries[1].key, "version") || entries[1].val.type != MSGPACK_OBJECT_POSITIVE_INTEGER) {
        return damaged(name, "no", "version");
    }
    if (entries[1].val.via.u64 != format->version) {
        return wbi_fail(WB_ERROR_VERSION,
                        "%s has format version %" PRIu64
                        " and this library reads %u: bake it again, or update Worldbit",
                        name, entries[1].val.via.u64, format->version);
    }
    if (root->via.map.size != format->table_count + 3) return damaged(name, "wrong number of", "tables");
    for (uint32_t table = 0; table < format->table_count; table++) {
        WBI_TRY(unpack_table(document, table, name, &entries[table + 2]));
    }
    return check_members(document, name);
}

wb_status wbi_document_unpack(wbi_document *document, const char *name, const void *data, uint64_t size) {
    XXH64_canonical_t sum;
    if (size <= sizeof sum || size > INT32_MAX) return damaged(name, "impossible", "size");
    checksum(data, (size_t)size - sizeof sum, &sum);
    if (memcmp(&sum, (const uint8_t *)data + size - sizeof sum, sizeof sum) != 0) {
        return wbi_fail(WB_ERROR_CORRUPT, "%s is cut short, changed or not a %s file: bake its source again", name,
                        document->format->name);
    }
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    bool whole = wbi_is_one_packed_object(data, size) &&
                 msgpack_unpack_next(&unpacked, data, (size_t)size, NULL) == MSGPACK_UNPACK_SUCCESS;
    wb_status status = whole ? unpack_tables(document, name, &unpacked.data) : damaged(name, "bad", "MessagePack");
    msgpack_unpacked_destroy(&unpacked);
    return status;
}
