// The physics module beside the same scenes in a cpSpace of plain Chipmunk, and what it adds to a frame while unused.

#include "worldbit.hpp"

#include <chipmunk/chipmunk.h>
#include <worldbit/plugins/physics.h>

#include <algorithm>
#include <cstdio>
#include <unistd.h>

namespace bench::worldbit {
namespace {

constexpr double DELTA = 1.0 / 60;
constexpr int SETTLING_STEPS = 60, STEPS_PER_SAMPLE = 5, SAMPLES = 8;

/// A box or a disc whose middle is at x, y.
struct Piece {
    float x, y, width, height;
    bool moves, round;
};
using Scene = std::vector<Piece>;

/// 1,000 boxes and discs, ten deep in a bin.
Scene pile() {
    Scene scene = {{55, -1, 120, 2}, {-2, 20, 2, 40}, {112, 20, 2, 40}};
    for (int i = 0; i < 1000; i++) {
        const int column = i % 100, row = i / 100;
        scene.push_back({1.1F * column + 0.3F * (row % 2), 0.6F + 1.05F * row, 1, 1, true, i % 3 == 0});
    }
    return scene;
}

/// 100 bodies on 2,000 static tiles.
Scene level() {
    Scene scene;
    for (int i = 0; i < 2000; i++) scene.push_back({1.0F * i, -0.5F, 1, 1});
    for (int i = 0; i < 100; i++) scene.push_back({10.3F + 19.0F * i, 1, 1, 1, true, i % 3 == 0});
    return scene;
}

class Module {
  public:
    explicit Module(const Scene &scene, bool loaded = true) {
        must(wb_app_create(nullptr, &app));
        must(wb_plugin_add_standard(app));
        if (!loaded) return;
        must(wb_plugin_load(app, "physics"));
        const wb_world world = wb_app_world(app);
        local = wb_type_find(world, "LocalTransform");
        const wb_type types[] = {local, wb_type_find(world, "Shape"), wb_type_find(world, "Body")};
        for (const Piece &piece : scene) {
            const wb_local_transform where = {{piece.x, piece.y}, {0, 0, 0, 1}, {1, 1, 1}};
            wb_shape shape = wb_shape_default();
            shape.kind = piece.round ? WB_SHAPE_KIND_CIRCLE : WB_SHAPE_KIND_BOX;
            shape.radius = piece.round ? piece.width / 2 : 0;
            shape.size[0] = piece.width;
            shape.size[1] = piece.height;
            const void *values[] = {&where, &shape, nullptr};
            must(wb_spawn(world, nullptr, types, values, piece.moves ? 3 : 2, &pieces.emplace_back()));
        }
    }
    Module(const Module &) = delete;
    ~Module() {
        wb_app_destroy(app);
    }

    void step() const {
        must(wb_app_step(app, 1));
    }
    double height(size_t piece) const {
        return static_cast<const wb_local_transform *>(wb_get(wb_app_world(app), pieces[piece], local))->position[1];
    }

  private:
    wb_app app = 0;
    wb_type local = 0;
    std::vector<wb_entity> pieces;
};

/// A build of Chipmunk with assertions announces itself, which would end up in the report.
cpSpace *new_space_quietly() {
    std::fflush(stdout);
    const int kept = dup(STDOUT_FILENO);
    FILE *sink = std::tmpfile();
    if (kept < 0 || !sink) throw std::runtime_error("cannot set standard output aside");
    dup2(fileno(sink), STDOUT_FILENO);
    cpSpace *space = cpSpaceNew();
    std::fflush(stdout);
    dup2(kept, STDOUT_FILENO);
    close(kept);
    std::fclose(sink);
    return space;
}

/// With the module's defaults.
class Space {
  public:
    explicit Space(const Scene &scene) {
        cpSpaceSetGravity(space, cpv(0, -9.81));
        cpSpaceSetCollisionSlop(space, 0.01);
        for (const Piece &piece : scene) {
            cpBody *body = cpSpaceAddBody(space, piece.moves ? cpBodyNew(0, 0) : cpBodyNewStatic());
            cpBodySetPosition(body, cpv(piece.x, piece.y));
            cpShape *shape = piece.round ? cpCircleShapeNew(body, piece.width / 2, cpvzero)
                                         : cpBoxShapeNew(body, piece.width, piece.height, 0);
            shapes.push_back(cpSpaceAddShape(space, shape));
            cpShapeSetFriction(shape, std::sqrt(0.6));
            if (piece.moves) cpShapeSetMass(shape, 1);
        }
    }
    Space(const Space &) = delete;
    ~Space() {
        cpSpaceFree(space);
        for (cpShape *shape : shapes) {
            cpBodyFree(cpShapeGetBody(shape));
            cpShapeFree(shape);
        }
    }

    void step() const {
        cpSpaceStep(space, DELTA);
    }
    double height(size_t piece) const {
        return cpBodyGetPosition(cpShapeGetBody(shapes[piece])).y;
    }

  private:
    cpSpace *space = new_space_quietly();
    std::vector<cpShape *> shapes;
};

/// The two solve in different orders, so their piles differ. The checksum counts the bodies that the floor holds up.
template <class Engine, Scene (*build)()> Outcome simulate(uint32_t) {
    const Scene scene = build();
    const Engine engine(scene);
    for (int i = 0; i < SETTLING_STEPS; i++) engine.step();
    Outcome outcome = {sample(SAMPLES, size_t{1000} * STEPS_PER_SAMPLE, [&] {
        for (int i = 0; i < STEPS_PER_SAMPLE; i++) engine.step();
    })};
    for (size_t i = 0; i < scene.size(); i++)
        outcome.checksum += engine.height(i) > 0.4 && engine.height(i) < scene[i].y;
    return outcome;
}

Outcome idle(uint32_t) {
    constexpr size_t FRAMES = 1000;
    const auto frame_time = [](const Module &module) {
        const std::vector<double> samples = sample(PASSES, FRAMES, [&] {
            for (size_t i = 0; i < FRAMES; i++) module.step();
        });
        return *std::min_element(samples.begin(), samples.end());
    };
    return {{frame_time(Module({})) - frame_time(Module({}, false))}};
}

} // namespace
} // namespace bench::worldbit

void bench::enter_physics(Entries &entries) {
    using namespace worldbit;
    entries.push_back({"physics-pile", WORLDBIT, simulate<Module, pile>});
    entries.push_back({"physics-pile", PLAIN, simulate<Space, pile>});
    entries.push_back({"physics-level", WORLDBIT, simulate<Module, level>});
    entries.push_back({"physics-level", PLAIN, simulate<Space, level>});
    entries.push_back({"physics-idle", WORLDBIT, idle});
}
