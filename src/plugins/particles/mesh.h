// Collects the backends' triangles into vertex and index buffers, a batch per run of one draw state.
#ifndef WBI_PARTICLES_MESH_H
#define WBI_PARTICLES_MESH_H

#include "plugins/particles/effect.h"

// Triangles that stay together when a layer is sorted.
typedef struct wbi_piece {
    float depth;
    uint32_t first_index, index_count;
} wbi_piece;

typedef struct wbi_mesh {
    const wb_allocator *allocator;
    wb_status status; // Sticky: after a failure nothing is added.
    WBI_ARRAY(wb_particle_vertex) vertices;
    WBI_ARRAY(uint32_t) indices;
    WBI_ARRAY(wb_particle_batch) batches;
    WBI_ARRAY(wbi_piece) pieces;
    wbi_vec position;        // The camera's, in the world.
    wbi_vec eye;             // The same in the space of the run that is drawing.
    wbi_vec right, up, back; // The camera's axes.
    wbi_run_space space;     // Of the run that is drawing.
    int32_t sort;
    uint32_t layer_start; // In the indices.
} wbi_mesh;

// The mesh behind a wb_particle_buffers, or `own` for 0. NULL if the handle is bad.
wbi_mesh *wbi_mesh_of(wb_particle_buffers buffers, wbi_mesh *own);

// Empties the mesh, keeping its memory.
wb_status wbi_mesh_begin(wbi_mesh *mesh, const wb_particle_camera *camera);

// A layer is opened, added to by each run of its effect, and closed.
void wbi_mesh_open_layer(wbi_mesh *mesh, const wbi_layer *layer);
void wbi_mesh_add_run(wbi_mesh *mesh, const wbi_backend *backend, const wbi_effect_run *run, int32_t part,
                      wbi_run_space space);
void wbi_mesh_close_layer(wbi_mesh *mesh, const wbi_document *effect, const wbi_layer *layer);

wb_status wbi_mesh_end(wbi_mesh *mesh, wb_particle_mesh *out);
void wbi_mesh_free(wbi_mesh *mesh);

// For backends: these add a piece that sorts by `anchor`, and return its vertices to be filled. NULL: it failed,
// or has no triangles.

// Vertices row by row, left to right and bottom to top, joined into quads.
wb_particle_vertex *wbi_mesh_grid(wbi_mesh *mesh, uint32_t columns, uint32_t rows, wbi_vec anchor);
wb_particle_vertex *wbi_mesh_triangles(wbi_mesh *mesh, uint32_t vertex_count, const int32_t *corners,
                                       uint32_t corner_count, wbi_vec anchor);

// `color` is 0xRRGGBBAA.
WBI_INLINE wb_particle_vertex wbi_vertex(wbi_vec at, float u, float v, uint32_t color) {
    return (wb_particle_vertex){
        {at.x, at.y, at.z},
        {u, v},
        {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
}

#endif
