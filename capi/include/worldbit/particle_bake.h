/// Bakes particle sources into the files that a wb_particle_stage plays.
#ifndef WORLDBIT_PARTICLE_BAKE_H
#define WORLDBIT_PARTICLE_BAKE_H

#include "base.h"

WB_BEGIN_DECLS

enum {
    WB_PARTICLE_BAKE_FORCE = 1, ///< Bake what is up to date too.
    WB_PARTICLE_BAKE_STRICT = 2 ///< A warning, such as a missing texture, fails its effect.
};

/// What became of a file.
enum {
    WB_PARTICLE_BAKED = 0,
    WB_PARTICLE_UNCHANGED = 1,
    WB_PARTICLE_FAILED = 2, ///< An output from an earlier bake is left as it was.
    WB_PARTICLE_REMOVED = 3 ///< The source is gone, so its output was deleted.
};

/// One file of a bake. Its text is valid during the callback.
typedef struct wb_particle_bake_item {
    uint32_t struct_size;
    uint32_t outcome;     ///< WB_PARTICLE_BAKED and its like.
    uint32_t done, total; ///< Files so far, this one included, and in all.
    const char *source;   ///< From the source folder, with `/`.
    const char *output;   ///< From the output folder. Empty if the file is no source.
    const char *error;    ///< `file:line: cause`, or empty.
    const char *warnings; ///< One a line, or empty.
} wb_particle_bake_item;

/// A failure stops the bake. What was baked until then stays.
typedef wb_status (*wb_particle_bake_fn)(void *user, const wb_particle_bake_item *item);

typedef struct wb_particle_bake_desc {
    uint32_t struct_size;
    uint32_t flags;               ///< WB_PARTICLE_BAKE_*.
    const char *source;           ///< A folder, searched to any depth; or one file.
    const char *output;           ///< A folder, made if need be. It repeats the layout of the sources.
    const char *root;             ///< For one file: the folder that its paths must stay in. Default: its own.
    wb_particle_bake_fn progress; ///< Optional. Called after each file, in order of name.
    void *user;
    const wb_allocator *allocator;
} wb_particle_bake_desc;

typedef struct wb_particle_bake_info {
    uint32_t struct_size;
    uint32_t baked, unchanged, failed, removed;
} wb_particle_bake_info;

/// Bakes each source that is new or changed, or whose textures or models are. If some files fail, the others are still
/// baked: the status is WB_PARTIAL_FILES, and the message is that of the first. `info` may be NULL.
WB_API wb_status wb_particle_bake(const wb_particle_bake_desc *desc, wb_particle_bake_info *info);

WB_END_DECLS

#endif
