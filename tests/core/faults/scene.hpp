// A small app for one call to work on. Its end checks that all memory came back.
#pragma once

#include "allocator.hpp"
#include "api.hpp"

#include <deque>
#include <map>

namespace faults {

// Throws the last error unless the status is WB_OK.
void must(wb_status status);

// A file of the folder that all scenes read: level.wb, knight.wb, note.txt, sources/ and baked/.
std::string input_path(const std::string &name);

// The bytes of each file below a folder, by path. The ledger of a bake is left out.
using Files = std::map<std::string, std::string>;
Files files_in(const std::string &folder);

class Scene {
  public:
    Scene();
    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;
    ~Scene();

    wb_world world() const {
        return wb_app_world(app);
    }
    wb_type type(const char *name) const;
    wb_entity spawn(std::initializer_list<const char *> types, uint32_t cluster = 1) const;
    void add(wb_entity entity, std::initializer_list<const char *> types) const;

    // A snapshot of the world, or of the hero and his child.
    std::string saved(uint32_t scope = WB_SNAPSHOT_WORLD) const;

    // Memory that lasts as long as the scene: zeros, or a copy.
    void *room(size_t size);
    const char *text(const std::string &bytes);

    // A path in a folder of the scene's own, which starts empty.
    const char *output_path(const std::string &name = "");
    Files output_files() const;

    // The handle that will be at this address, if any, is destroyed with the scene.
    void own(const std::string &type, const void *handle);
    void call_at_end(const Function &function, const void *handle);

    // What a refused call must leave as it was.
    std::string state() const;

    // Destroys all that the scene made, and the app last.
    void end();

    wbtest::Allocator memory;
    wb_app app = 0;
    // The child is in cluster 0 and the others in 1, and cluster 2 is empty. The hero has one component of each sort
    // and a child, and likes his rival.
    wb_entity hero = 0, rival = 0, child = 0, dead = 0, unloaded = 0;
    int releases = 0;   // How often a descriptor's `release` ran.
    std::string remark; // What a call has to add to the state.

  private:
    std::deque<std::vector<Word>> rooms_;
    std::vector<std::pair<const Function *, const void *>> owned_;
    std::string output_;
};

} // namespace faults
