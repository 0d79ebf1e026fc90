// Reads, consults and rewrites the ledger.
#include "plugins/particles/ledger.h"

#include "base/folder.h"
#include "base/text.h"

#include <xxhash.h>

// Raise the last number whenever a source would bake differently. A new release rebakes all by itself.
#define BAKER_VERSION WB_VERSION_TEXT "/1"

#define HASH(Record, member) WBI_INTS(Record, member, INT32_MIN, INT32_MAX)

static const wbi_member entry_members[] = {
    WBI_ROW(wbi_ledger_entry, output, WBI_TEXTS),
    WBI_ROW(wbi_ledger_entry, source, WBI_TEXTS),
    WBI_ROW(wbi_ledger_entry, warnings, WBI_TEXTS),
    HASH(wbi_ledger_entry, baker),
    HASH(wbi_ledger_entry, root),
    HASH(wbi_ledger_entry, source_hash),
    HASH(wbi_ledger_entry, output_hash),
    WBI_ROWS(wbi_ledger_entry, inputs, WBI_LEDGER_INPUTS),
};
static const wbi_member input_members[] = {WBI_ROW(wbi_ledger_input, path, WBI_TEXTS), HASH(wbi_ledger_input, hash)};
static const wbi_table_format tables[] = {WBI_TEXT_TABLE, WBI_TABLE("entries", wbi_ledger_entry, entry_members),
                                          WBI_TABLE("inputs", wbi_ledger_input, input_members)};
static const wbi_format format = {"bake ledger", 1, tables, WBI_LENGTH(tables)};

wb_status wbi_ledger_open(wbi_ledger *ledger, const wb_allocator *allocator, const char *path, const char *root) {
    wbi_document empty = {.format = &format, .allocator = allocator};
    *ledger = (wbi_ledger){.before = empty, .after = empty, .path = path, .root = root};
    wbi_path_kind kind;
    WBI_TRY(wbi_path_probe(path, &kind));
    if (kind != WBI_PATH_FILE) return WB_OK;
    wbi_arena arena = {0};
    const uint8_t *data;
    size_t size;
    wb_status status = wbi_file_load(&arena, allocator, path, INT32_MAX, &data, &size);
    if (status == WB_OK) status = wbi_document_unpack(&ledger->before, path, data, size);
    wbi_arena_free(&arena, allocator);
    if (status != WB_OK) {
        wbi_document_free(&ledger->before);
        ledger->before = empty;
        // A damaged one is begun anew. One that cannot be read now still knows which outputs may be deleted.
        return status == WB_ERROR_MEMORY || status == WB_ERROR_IO ? status : WB_OK;
    }
    int32_t count = wbi_document_count(&ledger->before, WBI_LEDGER_ENTRIES);
    WBI_TRY(wbi_map_expect(&ledger->by_output, allocator, count));
    for (int32_t i = 0; i < count; i++) {
        wbi_ledger_entry *entry = wbi_document_rows(&ledger->before, wbi_ledger_entry, WBI_LEDGER_ENTRIES) + i;
        wbi_map_put(&ledger->by_output, wbi_text_hash(wbi_document_text(&ledger->before, entry->output)), entry);
    }
    return WB_OK;
}

wbi_ledger_entry *wbi_ledger_take(wbi_ledger *ledger, const char *output) {
    return wbi_map_take(&ledger->by_output, wbi_text_hash(output));
}

bool wbi_ledger_owns(const wbi_ledger *ledger, const wbi_ledger_entry *entry) {
    return wbi_load64(entry->root) == wbi_text_hash(ledger->root);
}

bool wbi_ledger_adopt(const wbi_ledger *ledger, wbi_ledger_entry *entry) {
    if (wbi_ledger_owns(ledger, entry)) return false;
    wbi_store64(entry->root, wbi_text_hash(ledger->root));
    return true;
}

static bool output_matches(const wbi_ledger *ledger, const wbi_ledger_entry *entry, const char *path) {
    wbi_arena arena = {0};
    const uint8_t *data;
    size_t size;
    bool matches = wbi_file_load(&arena, ledger->before.allocator, path, INT32_MAX, &data, &size) == WB_OK &&
                   XXH3_64bits(data, size) == wbi_load64(entry->output_hash);
    wbi_arena_free(&arena, ledger->before.allocator);
    return matches;
}

bool wbi_ledger_holds(const wbi_ledger *ledger, const wbi_ledger_entry *entry, const wbi_source *source,
                      const char *output_path) {
    if (wbi_load64(entry->baker) != wbi_text_hash(BAKER_VERSION) ||
        wbi_load64(entry->source_hash) != XXH3_64bits(source->text, source->size)) {
        return false;
    }
    for (int32_t i = 0; i < entry->inputs.count; i++) {
        const wbi_ledger_input *input =
            wbi_document_rows(&ledger->before, wbi_ledger_input, WBI_LEDGER_INPUTS) + entry->inputs.first + i;
        uint64_t hash;
        wb_status status = wbi_dependency_hash(source->allocator, ledger->root,
                                               wbi_document_text(&ledger->before, input->path), &hash);
        if (status != WB_OK || hash != wbi_load64(input->hash)) return false;
    }
    return output_matches(ledger, entry, output_path);
}

static wb_status add_text(wbi_ledger *ledger, const char *text, int32_t *row) {
    return wbi_document_add_text(&ledger->after, text, strlen(text), row);
}

static wb_status add_input(wbi_ledger *ledger, const char *path, uint64_t hash) {
    wbi_ledger_input input;
    int32_t row;
    wbi_store64(input.hash, hash);
    WBI_TRY(add_text(ledger, path, &input.path));
    return wbi_document_add(&ledger->after, WBI_LEDGER_INPUTS, &input, &row);
}

// Its inputs were just added.
static wb_status add_entry(wbi_ledger *ledger, wbi_ledger_entry entry, const char *output, const char *source,
                           const char *warnings) {
    int32_t row;
    entry.inputs.first = wbi_document_count(&ledger->after, WBI_LEDGER_INPUTS) - entry.inputs.count;
    WBI_TRY(add_text(ledger, output, &entry.output));
    WBI_TRY(add_text(ledger, source, &entry.source));
    WBI_TRY(add_text(ledger, warnings, &entry.warnings));
    return wbi_document_add(&ledger->after, WBI_LEDGER_ENTRIES, &entry, &row);
}

wb_status wbi_ledger_keep(wbi_ledger *ledger, const wbi_ledger_entry *entry) {
    const wbi_document *before = &ledger->before;
    for (int32_t i = 0; i < entry->inputs.count; i++) {
        const wbi_ledger_input *input =
            wbi_document_rows(before, wbi_ledger_input, WBI_LEDGER_INPUTS) + entry->inputs.first + i;
        WBI_TRY(add_input(ledger, wbi_document_text(before, input->path), wbi_load64(input->hash)));
    }
    return add_entry(ledger, *entry, wbi_document_text(before, entry->output), wbi_document_text(before, entry->source),
                     wbi_document_text(before, entry->warnings));
}

wb_status wbi_ledger_record(wbi_ledger *ledger, const wbi_source *source, const char *output, const wbi_packed *baked) {
    wbi_ledger_entry entry = {.inputs.count = (int32_t)source->dependencies.count};
    wbi_store64(entry.baker, wbi_text_hash(BAKER_VERSION));
    wbi_store64(entry.root, wbi_text_hash(ledger->root));
    wbi_store64(entry.source_hash, XXH3_64bits(source->text, source->size));
    wbi_store64(entry.output_hash, XXH3_64bits(baked->items, baked->count));
    for (uint32_t i = 0; i < source->dependencies.count; i++) {
        WBI_TRY(add_input(ledger, source->dependencies.items[i].path, source->dependencies.items[i].hash));
    }
    return add_entry(ledger, entry, output, source->name, source->warnings.count ? source->warnings.items : "");
}

wb_status wbi_ledger_save(wbi_ledger *ledger) {
    for (uint32_t i = 0; i < ledger->by_output.capacity; i++) {
        const wbi_ledger_entry *entry = ledger->by_output.entries[i].value;
        if (entry) WBI_TRY(wbi_ledger_keep(ledger, entry));
    }
    wbi_packed packed = {0};
    wb_status status = wbi_document_pack(&ledger->after, &packed);
    if (status == WB_OK) status = wbi_file_store(ledger->after.allocator, ledger->path, packed.items, packed.count);
    wbi_array_free(ledger->after.allocator, &packed);
    return status;
}

void wbi_ledger_free(wbi_ledger *ledger) {
    wbi_map_free(&ledger->by_output, ledger->before.allocator);
    wbi_document_free(&ledger->before);
    wbi_document_free(&ledger->after);
}
