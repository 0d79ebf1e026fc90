// Opens the library at run time, finds the physics module beside it, saves, loads and bakes.
//
// Windows does not pass arguments as UTF-8, so the paths are lines of standard input: the library, the snapshot, the
// folder of effects and the folder to bake them into.
#include <worldbit/loader.h>

#include <stdlib.h>

enum { LONGEST_PATH = 1024 };

static wb_library wb;

static void must(wb_status status) {
    if (status == WB_OK) return;
    fprintf(stderr, "%s\n", wb.module ? wb.last_error() : wb.error);
    exit(EXIT_FAILURE);
}

static const char *read_path(char *path) {
    if (!fgets(path, LONGEST_PATH, stdin)) exit(EXIT_FAILURE);
    path[strcspn(path, "\n")] = '\0';
    return path;
}

int main(void) {
    char path[LONGEST_PATH];
    must(wb_library_open(&wb, read_path(path)));
    wb_app app;
    must(wb.app_create(NULL, &app));
    must(wb.plugin_add_standard(app));
    must(wb.plugin_load(app, "physics"));
    must(wb.app_update(app, 1.0 / 60));
    must(wb.save_file(wb.app_world(app), NULL, read_path(path)));
    must(wb.save_file(wb.app_world(app), NULL, path));
    must(wb.load_file(wb.app_world(app), path, NULL, NULL));

    char output[LONGEST_PATH];
    wb_particle_bake_desc bake = {.struct_size = sizeof bake};
    bake.source = read_path(path);
    bake.output = read_path(output);
    must(wb.particle_bake(&bake, NULL));
    must(wb.app_destroy(app));
    wb_library_close(&wb);
    return EXIT_SUCCESS;
}
