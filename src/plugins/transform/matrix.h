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
    const float scale[3] = {local->scale[0], local->scale[1], local->scale[2]};
    m[0] = (1 - s * (y * y + z * z)) * scale[0];
    m[1] = s * (x * y + z * w) * scale[0];
    m[2] = s * (x * z - y * w) * scale[0];
    m[4] = s * (x * y - z * w) * scale[1];
    m[5] = (1 - s * (x * x + z * z)) * scale[1];
    m[6] = s * (y * z + x * w) * scale[1];
    m[8] = s * (x * z + y * w) * scale[2];
    m[9] = s * (y * z - x * w) * scale[2];
    m[10] = (1 - s * (x * x + y * y)) * scale[2];
    m[3] = m[7] = m[11] = 0;
    for (int axis = 0; axis < 3; axis++) m[12 + axis] = local->position[axis];
    m[15] = 1;
}

// The world matrix of `local` under `outer`, which is NULL for the world itself and may be `m`.
WBI_INLINE void wbi_matrix_place(const float *outer, const wb_local_transform *local, float *m) {
    if (!outer) {
        wbi_matrix_compose(local, m);
        return;
    }
    float a[16];
    float b[16];
    for (int i = 0; i < 16; i++) a[i] = outer[i];
    wbi_matrix_compose(local, b);
    for (int column = 0; column < 12; column += 4) {
        for (int row = 0; row < 4; row++)
            m[column + row] = a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2];
    }
    for (int row = 0; row < 4; row++)
        m[12 + row] = a[row] * b[12] + a[4 + row] * b[13] + a[8 + row] * b[14] + a[12 + row];
}

#endif
