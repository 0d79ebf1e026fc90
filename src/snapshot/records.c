// The records that tell of chunks, columns, resources and random streams.
#include "snapshot/records.h"

#include "snapshot/rows.h"
#include "storage/chunk.h"

void wbi_recorder_cluster(const wbi_recorder *recorder, uint32_t id) {
    wbi_writer *writer = recorder->writer;
    wbi_writer_begin(writer, "cluster");
    wbi_writer_number(writer, "id", id);
    const wbi_cluster *cluster = wbi_cluster_at(&recorder->world->storage, id);
    if (!cluster) wbi_writer_flag(writer, "gone", true);
    if (cluster && cluster->state == WB_CLUSTER_INACTIVE) wbi_writer_flag(writer, "inactive", true);
    wbi_writer_end(writer);
}

static void write_kinds(const wbi_recorder *recorder, const wbi_chunk *chunk, uint64_t blocks) {
    uint32_t lengths[WBI_BLOCKS];
    wb_type kinds[WBI_BLOCKS];
    uint32_t count = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS && blocks >> block; block++) {
        wb_type kind = blocks & wbi_bit(block) ? chunk->kinds[block] : 0;
        if (count == 0 || kinds[count - 1] != kind) {
            kinds[count] = kind;
            lengths[count++] = 0;
        }
        lengths[count - 1]++;
    }
    if (count == 0) return;
    msgpack_packer *packer = &recorder->writer->packer;
    wbi_writer_key(recorder->writer, "kinds");
    msgpack_pack_array(packer, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        msgpack_pack_uint32(packer, lengths[i]);
        (void)(kinds[i] ? msgpack_pack_uint32(packer, recorder->schemas.numbers[kinds[i]] - 1)
                        : msgpack_pack_nil(packer));
    }
}

void wbi_recorder_chunk(const wbi_recorder *recorder, const wbi_chunk *chunk, uint64_t blocks, const uint64_t *rows,
                        const uint32_t *stamps, uint32_t count) {
    wbi_writer *writer = recorder->writer;
    wbi_writer_begin(writer, "chunk");
    wbi_writer_number(writer, "index", chunk->index);
    if (chunk->registered) wbi_writer_number(writer, "cluster", chunk->cluster);
    if (chunk->owner) wbi_writer_number(writer, "owner", chunk->owner);
    write_kinds(recorder, chunk, blocks);
    wbi_rows_write(writer, "rows", rows);
    bool uniform = count > 1 && memcmp(stamps, stamps + 1, (count - 1) * sizeof *stamps) == 0;
    wbi_writer_append(writer, stamps, (uniform ? 1 : count) * sizeof *stamps);
    wbi_writer_end(writer);
}

void wbi_recorder_column(const wbi_recorder *recorder, wb_type type, const wbi_column *column, const uint64_t *rows,
                         const uint64_t *removed) {
    wbi_writer *writer = recorder->writer;
    uint32_t number = recorder->schemas.numbers[type] - 1;
    wbi_writer_begin(writer, "column");
    wbi_writer_number(writer, "type", number);
    wbi_rows_write(writer, "rows", rows);
    if (column && column->disabled) {
        uint64_t disabled[WBI_BLOCKS];
        for (uint32_t block = 0; block < WBI_BLOCKS; block++) disabled[block] = column->disabled[block] & rows[block];
        wbi_rows_write(writer, "disabled", disabled);
    }
    if (removed) wbi_rows_write(writer, "removed", removed);
    if (column && column->size) {
        WBI_EACH_SPAN(row, length, rows, column->store->piece_bits) {
            wbi_values_pack(writer, &recorder->world->heap, recorder->schemas.types.items[number],
                            wbi_column_cell(column, row), length);
        }
    }
    wbi_writer_end(writer);
}

void wbi_recorder_resource(const wbi_recorder *recorder, const wbi_resource *resource) {
    wbi_writer *writer = recorder->writer;
    uint32_t number = recorder->schemas.numbers[resource->type->id] - 1;
    wbi_writer_begin(writer, "resource");
    wbi_writer_number(writer, "type", number);
    if (!resource->present) wbi_writer_flag(writer, "reset", true);
    wbi_values_pack(writer, &recorder->world->heap, recorder->schemas.types.items[number], resource->value,
                    resource->present);
    wbi_writer_end(writer);
}

void wbi_recorder_random(const wbi_recorder *recorder) {
    const wbi_random *random = &recorder->world->random;
    wbi_writer_begin(recorder->writer, "random");
    for (uint32_t i = 0; i < random->streams.count; i++) {
        const wbi_stream *stream = &random->streams.items[i];
        wbi_writer_append(recorder->writer, &stream->id, sizeof stream->id);
        wbi_writer_append(recorder->writer, &stream->position, sizeof stream->position);
    }
    wbi_writer_end(recorder->writer);
}
