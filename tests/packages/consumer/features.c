// Prints the library's version and its particle backends, and what comes of loading the side module Physics.
#include <worldbit/worldbit.h>

#include <stdio.h>

int main(void) {
    printf("%s", wb_version());
    for (uint32_t i = 0; wb_particle_backend_at(i); i++) printf(" %s", wb_particle_backend_at(i)->name);
    wb_app app;
    if (wb_app_create(NULL, &app) != WB_OK || wb_plugin_add_standard(app) != WB_OK) return 1;
    printf(" %s\n", wb_plugin_load(app, "physics") == WB_OK ? "Physics" : wb_last_error());
    return wb_app_destroy(app) != WB_OK;
}
