// Builds, sorts and batches a mesh.
#include "plugins/particles/mesh.h"

#include "base/descriptor.h"
#include "base/handle.h"

#include <float.h>
#include <stdlib.h>

wb_status wbi_mesh_begin(wbi_mesh *mesh, const wb_particle_camera *camera) {
    wb_particle_camera view;
    WBI_TRY(wbi_descriptor_read(wb_particle_camera, &view, camera));
    wbi_vec position = wbi_vec_at(view.position), forward = wbi_vec_at(view.forward), up = wbi_vec_at(view.up);
    if (!wbi_vec_finite(position) || !isfinite(wbi_length(forward)) || !isfinite(wbi_length(up))) {
        return wbi_fail(WB_ERROR_ARGUMENT, "the camera's position, forward and up must be finite");
    }
    mesh->position = position;
    mesh->back = wbi_unit(wbi_times(forward, -1), (wbi_vec){0, 0, 1});
    mesh->right = wbi_unit(wbi_cross(wbi_unit(up, (wbi_vec){0, 1, 0}), mesh->back), wbi_across(mesh->back));
    mesh->up = wbi_cross(mesh->back, mesh->right);
    mesh->vertices.count = mesh->indices.count = mesh->batches.count = 0;
    mesh->status = WB_OK;
    return WB_OK;
}

static wb_status make_room(wbi_mesh *mesh, uint64_t vertices, uint64_t indices) {
    if (mesh->vertices.count + vertices > WB_PARTICLE_MAX_VERTICES ||
        mesh->indices.count + indices > 8 * (uint64_t)WB_PARTICLE_MAX_VERTICES) {
        return wbi_fail(WB_ERROR_FULL, "the mesh is over WB_PARTICLE_MAX_VERTICES: draw fewer particles at a time");
    }
    WBI_TRY(wbi_array_expect(mesh->allocator, &mesh->vertices, vertices));
    WBI_TRY(wbi_array_expect(mesh->allocator, &mesh->indices, indices));
    return mesh->sort == WBI_UNSORTED ? WB_OK : wbi_array_expect(mesh->allocator, &mesh->pieces, 1);
}

// The indices of a new piece, or NULL. One without triangles is left out, vertices and all.
WBI_INLINE uint32_t *add_piece(wbi_mesh *mesh, uint64_t vertices, uint64_t indices, wbi_vec anchor) {
    if (indices == 0) return NULL;
    if (mesh->status == WB_OK) mesh->status = make_room(mesh, vertices, indices);
    if (mesh->status != WB_OK) return NULL;
    if (mesh->sort != WBI_UNSORTED) {
        float nearness = wbi_within(wbi_dot(wbi_run_to_world(mesh->space, anchor), mesh->back), -FLT_MAX, FLT_MAX);
        wbi_piece piece = {mesh->sort == WBI_FAR_FIRST ? nearness : -nearness, mesh->indices.count, (uint32_t)indices};
        wbi_array_push(&mesh->pieces, piece);
    }
    mesh->vertices.count += (uint32_t)vertices;
    mesh->indices.count += (uint32_t)indices;
    return mesh->indices.items + mesh->indices.count - indices;
}

wb_particle_vertex *wbi_mesh_grid(wbi_mesh *mesh, uint32_t columns, uint32_t rows, wbi_vec anchor) {
    uint32_t first = mesh->vertices.count;
    uint32_t *index = add_piece(mesh, (uint64_t)columns * rows, (uint64_t)6 * (columns - 1) * (rows - 1), anchor);
    if (!index) return NULL;
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++, index += 6) {
            uint32_t low = first + row * columns + column, high = low + columns;
            memcpy(index, (uint32_t[6]){low, low + 1, high, high, low + 1, high + 1}, 6 * sizeof *index);
        }
    }
    return mesh->vertices.items + first;
}

wb_particle_vertex *wbi_mesh_triangles(wbi_mesh *mesh, uint32_t vertex_count, const int32_t *corners,
                                       uint32_t corner_count, wbi_vec anchor) {
    uint32_t first = mesh->vertices.count;
    uint32_t *index = add_piece(mesh, vertex_count, corner_count, anchor);
    if (!index) return NULL;
    for (uint32_t i = 0; i < corner_count; i++) index[i] = first + (uint32_t)corners[i];
    return mesh->vertices.items + first;
}

void wbi_mesh_open_layer(wbi_mesh *mesh, const wbi_layer *layer) {
    mesh->sort = layer->sort;
    mesh->layer_start = mesh->indices.count;
    mesh->pieces.count = 0;
}

void wbi_mesh_add_run(wbi_mesh *mesh, const wbi_backend *backend, const wbi_effect_run *run, int32_t part,
                      wbi_run_space space) {
    uint32_t first = mesh->vertices.count;
    mesh->space = space;
    mesh->eye = wbi_run_from_world(space, mesh->position);
    backend->draw(run, part, mesh);
    for (uint32_t i = first; i < mesh->vertices.count; i++) {
        wb_particle_vertex *vertex = &mesh->vertices.items[i];
        wbi_vec at = wbi_run_to_world(space, wbi_vec_at(vertex->position));
        wbi_vec_store(vertex->position, at);
        // A renderer is never handed a number that is not finite.
        if (!isfinite(at.x + at.y + at.z + vertex->uv[0] + vertex->uv[1])) *vertex = (wb_particle_vertex){0};
    }
}

// Equal depths keep their order.
static int by_depth(const void *a, const void *b) {
    const wbi_piece *first = a, *second = b;
    if (first->depth != second->depth) return first->depth < second->depth ? -1 : 1;
    return (first->first_index > second->first_index) - (first->first_index < second->first_index);
}

static wb_status sort_layer(wbi_mesh *mesh, uint32_t count) {
    WBI_TRY(wbi_array_expect(mesh->allocator, &mesh->indices, count));
    qsort(mesh->pieces.items, mesh->pieces.count, sizeof(wbi_piece), by_depth);
    uint32_t *indices = mesh->indices.items, *sorted = indices + mesh->indices.count, *next = sorted;
    for (uint32_t i = 0; i < mesh->pieces.count; i++) {
        const wbi_piece *piece = &mesh->pieces.items[i];
        memcpy(next, indices + piece->first_index, piece->index_count * sizeof *next);
        next += piece->index_count;
    }
    memcpy(indices + mesh->layer_start, sorted, count * sizeof *sorted);
    return WB_OK;
}

static bool same_state(const wb_particle_batch *a, const wb_particle_batch *b) {
    return a->blend == b->blend && a->filter == b->filter && a->wrap == b->wrap && a->cull == b->cull &&
           a->flags == b->flags && a->intensity == b->intensity && a->alpha_cutoff == b->alpha_cutoff &&
           strcmp(a->texture, b->texture) == 0 && strcmp(a->shader, b->shader) == 0;
}

void wbi_mesh_close_layer(wbi_mesh *mesh, const wbi_document *effect, const wbi_layer *layer) {
    uint32_t count = mesh->indices.count - mesh->layer_start;
    if (mesh->status != WB_OK || count == 0) return;
    if (layer->sort != WBI_UNSORTED) mesh->status = sort_layer(mesh, count);
    if (mesh->status == WB_OK) mesh->status = wbi_array_expect(mesh->allocator, &mesh->batches, 1);
    if (mesh->status != WB_OK) return;
    bool in_scene = wbi_document_rows(effect, wbi_playback, WBI_PLAYBACK)->draw_in_scene;
    wb_particle_batch batch = {
        .struct_size = sizeof batch,
        .first_index = mesh->layer_start,
        .index_count = count,
        .blend = layer->blend,
        .filter = layer->filter,
        .wrap = layer->wrap,
        .cull = layer->cull,
        .flags = layer->flags | (in_scene ? WB_PARTICLE_IN_SCENE : 0),
        .intensity = layer->intensity,
        .alpha_cutoff = layer->alpha_cutoff,
        .texture = wbi_document_text(effect, layer->texture),
        .shader = wbi_document_text(effect, layer->shader),
    };
    if (mesh->batches.count > 0 && same_state(&mesh->batches.items[mesh->batches.count - 1], &batch)) {
        mesh->batches.items[mesh->batches.count - 1].index_count += count;
    } else {
        wbi_array_push(&mesh->batches, batch);
    }
}

wb_status wbi_mesh_end(wbi_mesh *mesh, wb_particle_mesh *out) {
    WBI_TRY(mesh->status);
    wb_particle_mesh built = {sizeof built,         mesh->vertices.count, mesh->indices.count, mesh->batches.count,
                              mesh->vertices.items, mesh->indices.items,  mesh->batches.items};
    return wbi_descriptor_write(wb_particle_mesh, out, &built);
}

void wbi_mesh_free(wbi_mesh *mesh) {
    wbi_array_free(mesh->allocator, &mesh->vertices);
    wbi_array_free(mesh->allocator, &mesh->indices);
    wbi_array_free(mesh->allocator, &mesh->batches);
    wbi_array_free(mesh->allocator, &mesh->pieces);
}

typedef struct lone_mesh {
    wbi_mesh mesh;
    wb_allocator allocator;
} lone_mesh;

wbi_mesh *wbi_mesh_of(wb_particle_buffers buffers, wbi_mesh *own) {
    return buffers ? wbi_handle_get(buffers, WBI_HANDLE_PARTICLE_BUFFERS) : own;
}

wb_status wb_particle_buffers_create(const wb_allocator *allocator, wb_particle_buffers *buffers) {
    WBI_REQUIRE(buffers);
    wb_allocator chosen;
    WBI_TRY(wbi_allocator_read(&chosen, allocator));
    lone_mesh *made = wbi_alloc(&chosen, sizeof *made);
    if (!made) return WB_ERROR_MEMORY;
    *made = (lone_mesh){{.allocator = &made->allocator}, chosen};
    wb_status status = wbi_handle_create(WBI_HANDLE_PARTICLE_BUFFERS, made, buffers);
    if (status != WB_OK) wbi_free(&chosen, made);
    return status;
}

wb_status wb_particle_buffers_destroy(wb_particle_buffers buffers) {
    lone_mesh *self = wbi_handle_take(buffers, WBI_HANDLE_PARTICLE_BUFFERS);
    if (!self) return WB_ERROR_HANDLE;
    wb_allocator allocator = self->allocator;
    wbi_mesh_free(&self->mesh);
    wbi_free(&allocator, self);
    return WB_OK;
}
