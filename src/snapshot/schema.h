// Type records: the schemas that a snapshot carries.
#ifndef WBI_SNAPSHOT_SCHEMA_H
#define WBI_SNAPSHOT_SCHEMA_H

#include "reflect/registry.h"
#include "snapshot/packing.h"
#include "snapshot/parser.h"

// The types that are being saved, in an order that does not depend on the order of their registration.
typedef struct wbi_schemas {
    wbi_packings packings;
    WBI_ARRAY(const wbi_packing *) types;
    uint32_t *numbers; // By type id: its place among `types` plus one; 0 if it is not saved.
} wbi_schemas;

// Free it whether this fails or not.
wb_status wbi_schemas_init(wbi_schemas *schemas, const wbi_registry *registry);
void wbi_schemas_free(wbi_schemas *schemas);

// Adds a type, and those that it nests.
wb_status wbi_schemas_add(wbi_schemas *schemas, const wbi_type *type);

// Settles their order, and writes their records.
void wbi_schemas_write(wbi_schemas *schemas, wbi_writer *writer);

// Registers the type of a record.
wb_status wbi_schema_read(wbi_parser *parser, const wbi_stored_record *record, wbi_registry *registry,
                          const wbi_type **type);

#endif
