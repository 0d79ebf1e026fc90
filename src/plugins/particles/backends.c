// The one place that knows which particle backends this build has.
#include "plugins/particles/effect.h"

extern const wbi_backend wbi_spark_backend, wbi_effekseer_backend;

static const wbi_backend *const backends[] = {
#ifdef WB_SPARK
    &wbi_spark_backend,
#endif
#ifdef WB_EFFEKSEER
    &wbi_effekseer_backend,
#endif
    NULL};

const wbi_backend *wbi_backend_at(uint32_t index) {
    return index < WBI_LENGTH(backends) ? backends[index] : NULL;
}

const wb_particle_backend *wb_particle_backend_at(uint32_t index) {
    const wbi_backend *backend = wbi_backend_at(index);
    if (!backend) wbi_error_clear();
    return backend ? &backend->info : NULL;
}
