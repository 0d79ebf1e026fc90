// Tables of plain records, stored as one MessagePack map. A format lists the tables and what each member may hold, so
// that one writer, one reader and one check serve both baked formats and the baker's ledger.
#ifndef WBI_PARTICLES_DOCUMENT_H
#define WBI_PARTICLES_DOCUMENT_H

#include "base/arena.h"

#define WBI_LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

// Table 0 of every document holds its texts.
enum { WBI_TEXTS = 0, WBI_MAX_TABLES = 16, WBI_MAX_ROWS = 1 << 22, WBI_NO_ROW = -1 };

// Consecutive rows of a table.
typedef struct wbi_slice {
    int32_t first, count;
} wbi_slice;

typedef enum wbi_member_kind { WBI_MEMBER_FLOAT, WBI_MEMBER_INT, WBI_MEMBER_ROW, WBI_MEMBER_ROWS } wbi_member_kind;

// One or more 4-byte numbers of a record.
typedef struct wbi_member {
    const char *name;
    uint32_t offset, count;
    wbi_member_kind kind;
    int32_t low, high; // A row's or rows' table is in `high`.
} wbi_member;

#define WBI_MEMBER(Record, member) #member, offsetof(Record, member), sizeof(((Record *)0)->member) / (size_t)4
// clang-format off
#define WBI_FLOATS(Record, member) {WBI_MEMBER(Record, member), WBI_MEMBER_FLOAT, 0, 0}
#define WBI_INTS(Record, member, low, high) {WBI_MEMBER(Record, member), WBI_MEMBER_INT, low, high}
#define WBI_FLAG(Record, member) WBI_INTS(Record, member, 0, 1)
#define WBI_ROW(Record, member, table) {WBI_MEMBER(Record, member), WBI_MEMBER_ROW, 0, table}
#define WBI_ROW_OR_NONE(Record, member, table) {WBI_MEMBER(Record, member), WBI_MEMBER_ROW, WBI_NO_ROW, table}
#define WBI_ROWS(Record, member, table) {WBI_MEMBER(Record, member), WBI_MEMBER_ROWS, 0, table}
#define WBI_TABLE(name, Record, members) {name, sizeof(Record), members, WBI_LENGTH(members)}
#define WBI_TEXT_TABLE {"texts", sizeof(const char *), NULL, 0}
// clang-format on

// A record is stored as a map without its zero members; a record of one member is stored as that member.
typedef struct wbi_table_format {
    const char *name;
    uint32_t size;
    const wbi_member *members;
    uint32_t member_count;
} wbi_table_format;

typedef struct wbi_format {
    const char *name;
    uint32_t version;
    const wbi_table_format *tables;
    uint32_t table_count;
} wbi_format;

typedef WBI_ARRAY(uint8_t) wbi_packed;

typedef struct wbi_document {
    const wbi_format *format;
    const wb_allocator *allocator;
    wbi_arena text_memory;
    WBI_ARRAY(void) tables[WBI_MAX_TABLES];
} wbi_document;

#define wbi_document_rows(document, Record, table) ((Record *)(document)->tables[table].items)
#define wbi_document_count(document, table) ((int32_t)(document)->tables[table].count)

// Appends a copy of `record`, and gives its row.
wb_status wbi_document_add(wbi_document *document, uint32_t table, const void *record, int32_t *row);
wb_status wbi_document_add_text(wbi_document *document, const char *text, size_t length, int32_t *row);

// WBI_NO_ROW gives the empty text.
const char *wbi_document_text(const wbi_document *document, int32_t row);

// Appends the document to `out`.
wb_status wbi_document_pack(const wbi_document *document, wbi_packed *out);

// Fills an empty document that has its format and allocator. Afterwards every float is finite, every integer in its
// range and every row there. Messages start with `name`.
wb_status wbi_document_unpack(wbi_document *document, const char *name, const void *data, uint64_t size);

void wbi_document_free(wbi_document *document);

#endif
