// The records that tell of chunks, columns, resources and random streams, written from a live world.
#ifndef WBI_SNAPSHOT_RECORDS_H
#define WBI_SNAPSHOT_RECORDS_H

#include "snapshot/schema.h"
#include "world/world.h"

typedef struct wbi_recorder {
    wbi_world *world;
    wbi_writer *writer;
    wbi_schemas schemas;
} wbi_recorder;

void wbi_recorder_cluster(const wbi_recorder *recorder, uint32_t id);

// Writes the kinds of these blocks, and `count` stamps, one for each of `rows`; or one if it stands for them all.
void wbi_recorder_chunk(const wbi_recorder *recorder, const wbi_chunk *chunk, uint64_t blocks, const uint64_t *rows,
                        const uint32_t *stamps, uint32_t count);

// Writes the values of present rows. `column` may be NULL if there are none, and `removed` is NULL in a snapshot.
void wbi_recorder_column(const wbi_recorder *recorder, wb_type type, const wbi_column *column, const uint64_t *rows,
                         const uint64_t *removed);

void wbi_recorder_resource(const wbi_recorder *recorder, const wbi_resource *resource);
void wbi_recorder_random(const wbi_recorder *recorder);

#endif
