// The arithmetic of world transforms. It uses no maths library, so it gives the same bits on every platform.
#ifndef WBI_PLUGINS_TRANSFORM_MATRIX_H
#define WBI_PLUGINS_TRANSFORM_MATRIX_H

#include "base/memory.h"

#include <worldbit/worldbit.h>

WBI_INLINE void wbi_matrix_compose(const wb_local_transform *local, float *m) {
    const float x = local->rotation[0];
    const float y = local->rotation[1];
    const float z = local->rotation[2];
    const float w = local->rotation[3];
    const float norm = x * x + y * y + z * z + w * w;
    const float s = norm > 0 ? 2 / norm : 0;
    const float *scale = local->scale;
    const float matrix[16] = {
        (1 - s * (y * y + z * z)) * scale[0],
        s * (x * y + z * w) * scale[0],
        s * (x * z - y * w) * scale[0],
        0,
        s * (x * y - z * w) * scale[1],
        (1 - s * (x * x + z * z)) * scale[1],
        s * (y * z + x * w) * scale[1],
        0,
        s * (x * z + y * w) * scale[2],
        s * (y * z - x * w) * scale[2],
        (1 - s * (x * x + y * y)) * scale[2],
        0,
        local->position[0],
        local->position[1],
        local->position[2],
        1,
    };
    memcpy(m, matrix, sizeof matrix);
}

// The world matrix of `local` under `outer`, which is NULL for the world itself and may be `m`.
WBI_INLINE void wbi_matrix_place(const float *outer, const wb_local_transform *local, float *m) {
    float inner[16];
    wbi_matrix_compose(local, outer ? inner : m);
    if (!outer) return;
    float product[16];
    for (size_t column = 0; column < 16; column += 4) {
        for (size_t row = 0; row < 4; row++) {
            product[column + row] =
                outer[row] * inner[column] + outer[4 + row] * inner[column + 1] + outer[8 + row] * inner[column + 2];
        }
    }
    for (size_t row = 0; row < 4; row++) product[12 + row] += outer[12 + row];
    memcpy(m, product, sizeof product);
}

#endif
