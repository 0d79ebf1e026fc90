// The baker's record, in the output folder, of what each output was made from. Losing it only costs a full bake.
#ifndef WBI_PARTICLES_LEDGER_H
#define WBI_PARTICLES_LEDGER_H

#include "base/map.h"
#include "plugins/particles/source.h"

enum { WBI_LEDGER_ENTRIES = 1, WBI_LEDGER_INPUTS };

// Hashes are split in two, and names are rows of texts.
typedef struct wbi_ledger_entry {
    int32_t output, source, warnings;
    int32_t baker[2], root[2], source_hash[2], output_hash[2];
    wbi_slice inputs;
} wbi_ledger_entry;

typedef struct wbi_ledger_input {
    int32_t path, hash[2];
} wbi_ledger_input;

typedef struct wbi_ledger {
    wbi_document before, after;
    wbi_map by_output; // The entries of `before` that are not yet settled.
    const char *path;
    const char *root;
} wbi_ledger;

// Reads the ledger at `path`, if a sound one is there, for a bake of the sources under `root`.
wb_status wbi_ledger_open(wbi_ledger *ledger, const wb_allocator *allocator, const char *path, const char *root);

// Settles an output's earlier entry and returns it, or NULL.
wbi_ledger_entry *wbi_ledger_take(wbi_ledger *ledger, const char *output);

// Whether this baker made the file at `output_path` from the source and its dependencies as they now are.
bool wbi_ledger_holds(const wbi_ledger *ledger, const wbi_ledger_entry *entry, const wbi_source *source,
                      const char *output_path);

// Whether an entry was made from a source under this bake's root.
bool wbi_ledger_owns(const wbi_ledger *ledger, const wbi_ledger_entry *entry);

// Makes an entry this root's, as it must be when the sources have moved. False if it was already.
bool wbi_ledger_adopt(const wbi_ledger *ledger, wbi_ledger_entry *entry);

wb_status wbi_ledger_keep(wbi_ledger *ledger, const wbi_ledger_entry *entry);
wb_status wbi_ledger_record(wbi_ledger *ledger, const wbi_source *source, const char *output, const wbi_packed *baked);

// Keeps the entries that were not settled, and writes the ledger.
wb_status wbi_ledger_save(wbi_ledger *ledger);
void wbi_ledger_free(wbi_ledger *ledger);

#endif
