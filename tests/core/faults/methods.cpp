// Valid arguments for each reflected method of the library's plugins, which are found by their descriptors.
#include "calls.hpp"
#include "world.hpp"

namespace faults {

void add_plugins(Scene &scene, bool with_physics) {
    must(wb_plugin_add_standard(scene.app));
    for (const wb_entity entity : {scene.hero, scene.rival, scene.child}) scene.add(entity, {"wb.LocalTransform"});
    if (!with_physics) return;
    must(wb_plugin_load(scene.app, "physics"));
    scene.add(scene.hero, {"wb.Body", "wb.Shape"});
    scene.add(scene.rival, {"wb.Shape"});
}

static wb_status make_object(void *, wb_app, void *, void *const *args) {
    static_cast<wb_object *>(args[2])->pointer = args[2];
    return WB_OK;
}

static wb_status pass_bytes_on(void *, wb_app, void *, void *const *args) {
    *static_cast<wb_argument *>(args[2]) = *static_cast<const wb_argument *>(args[1]);
    return WB_OK;
}

static Word object_asset(Scene &scene) {
    use(scene, "Assets.add_loader");
    return use(scene, "Assets.load");
}

static Word playing_system(Scene &scene) {
    const Word system = use(scene, "Particles.play");
    must(wb_particle_system_update(system, 0.03F));
    return system;
}

static wb_entity new_template(Scene &scene) {
    const wb_entity root = scene.spawn({"Position", "Name"}, 0);
    must(wb_link(scene.world(), scene.spawn({"Bag"}, 0), WB_CHILD_OF, root));
    return root;
}

static const char *loaded_scene(Scene &scene) {
    use(scene, "SceneManager.load_additive");
    return "sample";
}

static const char *new_index(Scene &scene) {
    use(scene, "Spatial.add_index");
    return "sample";
}

static Word ended(Scene &scene, const char *method, const char *parameter, Word id) {
    use(scene, method, {{parameter, id}});
    return id;
}

// For each sort of id that is no type of the headers, by the name of its parameters.
static const Choice stale_ids[] = {
    {"asset", IS(ended(s, "Assets.release", "asset", use(s, "Assets.load", {{"path", word(+"level.wb")}})))},
    {"timer", IS(ended(s, "Timers.cancel", "timer", use(s, "Timers.delay")))},
};

// What a resource needs before any of its methods is of use.
static const Choice preludes[] = {
    {"Assets", IS(use(s, "Assets.add_root"))},
    {"Input", IS(use(s, "Input.bind"), use(s, "Input.press"), wb_app_update(s.app, 0))},
    {"Prefabs", IS(use(s, "Assets.add_root"), use(s, "Prefabs.define"), use(s, "Prefabs.spawn"))},
    {"SceneManager", IS(use(s, "Assets.add_root"), use(s, "SceneManager.add_file"))},
    {"Assets.remove_loader", IS(use(s, "Assets.add_text_loader"))},
    {"Assets.wait_all", IS(use(s, "Assets.load_in_background"))},
    {"Assets.invalidate", IS(use(s, "Assets.load"))},
    {"Particles.draw", IS(playing_system(s))},
    {"Particles.batch", IS(use(s, "Particles.draw"))},
    {"Physics.contacts", IS(wb_app_step(s.app, 1))},
    {"Timers.cancel_entity", IS(use(s, "Timers.delay"))},
    {"Timers.of_entity", IS(use(s, "Timers.delay"))},
    {"Tween.cancel_entity", IS(use(s, "Tween.to"))},
    {"Tween.of_entity", IS(use(s, "Tween.to"))},
};

// A key is `Resource.method.parameter`, `Resource.parameter` or `parameter`. A row is asked once for each item of a
// buffer. Without a row an optional argument is its default, an entity is the hero, and a number is 1.
static const Choice valid_method_arguments[] = {
    {"Assets.folder", IS(s.text(input_path("")))},
    {"Assets.path", IS("note.txt")},
    {"Assets.extension", IS(".txt")},
    {"Assets.index", IS(0)},
    {"Assets.asset", IS(use(s, "Assets.load"))},
    {"Assets.wait.asset", IS(use(s, "Assets.load_in_background"))},
    {"Assets.get_object.asset", IS(object_asset(s))},
    {"Assets.add_loader.loader", IS(&make_object)},
    {"Assets.add_bytes_loader.loader", IS(&pass_bytes_on)},
    {"Particles.source", IS(s.text(input_path("sources/puff.spark")))},
    {"Particles.output", IS(s.output_path())},
    {"Particles.path", IS(s.text(input_path("baked/puff.wbspk")))},
    {"Particles.system", IS(playing_system(s))},
    {"Particles.index", IS(0)},
    {"Prefabs.root", IS(new_template(s))},
    {"Prefabs.member", IS(use(s, "Prefabs.find"))},
    {"Prefabs.name", IS("sample")},
    {"Prefabs.path", IS("knight.wb")},
    {"Prefabs.parent", IS(s.rival)},
    {"SceneManager.path", IS("level.wb")},
    {"SceneManager.scene", IS(loaded_scene(s))},
    {"SceneManager.load.scene", IS("sample")},
    {"SceneManager.load_additive.scene", IS("sample")},
    {"SceneManager.switch_to.scene", IS("sample")},
    {"Spatial.index", IS(new_index(s))},
    {"Timers.timer", IS(use(s, "Timers.delay"))},
    {"Timers.entity", IS(s.hero)},
    {"Timers.follow", IS(true)},
    {"Transform.parent", IS(s.rival)},
    {"Tween.tween", IS(use(s, "Tween.to"))},
    {"Tween.tweens", IS(use(s, "Tween.to"))},
    {"Tween.field", IS("x")},
    {"component", IS(s.type("Position"))},
    {"event", IS(s.type("Damaged"))},
};

// Builds the arguments of one call.
class Arguments {
  public:
    Arguments(Scene &scene, const std::string &method, const std::map<std::string, Word> &given)
        : scene_(scene), method_(method), given_(given) {}

    void make(const wb_method_param_desc &param, wb_argument &argument) {
        path_ = method_ + "." + param.name;
        const std::string resource = method_.substr(0, method_.find('.') + 1);
        choice_ = choose(valid_method_arguments, {path_, resource + param.name, param.name});
        argument = {sizeof argument, param.type ? param.type : WB_OPAQUE};
        if (param.flags & WB_ARG_RESULT) {
            const uint32_t size = param.type ? wb_type_describe(scene_.world(), param.type)->size : sizeof(wb_object);
            argument.data = scene_.room(size);
            if (!param.type) static_cast<wb_object *>(argument.data)->struct_size = size;
        } else if (param.flags & (WB_ARG_OVERRIDES | WB_ARG_FUNCTION)) {
            make_opaque(param, argument);
        } else if (param.flags & WB_ARG_BUFFER) {
            make_buffer(param, argument);
        } else {
            make_value(param, argument);
        }
        const bool is_borrowed =
            param.flags & WB_ARG_RESULT && (param.flags & WB_ARG_BUFFER || param.type == WB_STRING);
        const bool may_be_absent = param.flags & (WB_ARG_RESULT | WB_ARG_OPTIONAL);
        slots.push_back({path_ + ".struct_size", "wb_argument.struct_size", "uint32_t", &argument.struct_size});
        if (!is_borrowed) {
            slots.push_back(
                {path_ + ".type", may_be_absent ? "optional.type" : "required.type", "argument type", &argument.type});
        }
        if (!is_borrowed && argument.data) slots.push_back({path_, "argument.data", "void *", &argument.data});
    }

    std::vector<Slot> slots;

  private:
    Word value_of(const wb_method_param_desc &param) const {
        if (given_.count(param.name)) return given_.at(param.name);
        if (choice_) return choice_->make(scene_);
        if (param.type == WB_STRING) return word(param.flags & WB_ARG_OPTIONAL ? param.default_text : "sample");
        if (param.type == WB_ENTITY) return scene_.hero;
        return param.type == WB_F32 ? word(1.0F) : param.type == WB_F64 ? word(1.0) : 1;
    }

    void note_item(const wb_method_param_desc &param, void *at) {
        const Choice *stale = given_.empty() ? choose(stale_ids, {param.name}) : nullptr;
        const bool is_system = std::strcmp(param.name, "system") == 0;
        const char *type = param.flags & WB_ARG_TYPE ? "wb_type"
                           : param.type == WB_ENTITY ? "wb_entity"
                           : param.type == WB_F32    ? "float"
                           : param.type == WB_F64    ? "double"
                           : is_system               ? "wb_particle_system"
                           : stale                   ? "id"
                                                     : nullptr;
        const std::string member = std::string(param.flags & WB_ARG_OPTIONAL ? "optional " : "") + param.name;
        if (type) slots.push_back({path_, member, type, at, stale ? stale->make(scene_) : 0});
    }

    void make_value(const wb_method_param_desc &param, wb_argument &argument) {
        if (param.type == WB_STRING) {
            argument.data = as<void *>(value_of(param));
            return;
        }
        const wb_type_desc *desc = wb_type_describe(scene_.world(), param.type);
        argument.data = scene_.room(desc->size);
        if (desc->field_count || (param.flags & WB_ARG_OPTIONAL && !choice_ && !given_.count(param.name))) {
            const void *model = param.default_value ? param.default_value : desc->default_value;
            std::memcpy(argument.data, model, desc->size);
        } else {
            *static_cast<Word *>(argument.data) = value_of(param);
        }
        note_item(param, argument.data);
    }

    void make_buffer(const wb_method_param_desc &param, wb_argument &argument) {
        const wb_type_desc *item = wb_type_describe(scene_.world(), param.type);
        if (param.flags & WB_ARG_OPTIONAL || item->field_count) return;
        if (param.type == WB_U8) {
            const std::string snapshot = scene_.saved(WB_SNAPSHOT_ENTITIES);
            argument.data = const_cast<char *>(scene_.text(snapshot));
            argument.count = snapshot.size();
            return;
        }
        argument.count = uint64_t{2} * param.width;
        char *items = static_cast<char *>(argument.data = scene_.room(argument.count * item->size));
        for (size_t i = 0; i < argument.count; i++) {
            // The entities are of two clusters, so that a call which takes them in runs has two.
            const bool is_second = i == 1 && param.type == WB_ENTITY && !choice_;
            const Word value = is_second ? scene_.spawn({"Position", "wb.LocalTransform"}, 2) : value_of(param);
            std::memcpy(items + i * item->size, &value, item->size);
        }
        note_item(param, items + (argument.count - 1) * item->size);
    }

    void make_opaque(const wb_method_param_desc &param, wb_argument &argument) {
        const bool is_function = param.flags & WB_ARG_FUNCTION;
        std::vector<Slot> inner;
        fill(scene_, {path_, "", is_function ? "const wb_callback *" : "const wb_override *", &argument.data}, inner);
        slots.insert(slots.end(), inner.begin() + 1, inner.end());
        argument.count = 1;
        if (is_function) static_cast<wb_callback *>(argument.data)->call = as<wb_method_fn>(value_of(param));
    }

    Scene &scene_;
    const std::string &method_;
    const std::map<std::string, Word> &given_;
    std::string path_;
    const Choice *choice_ = nullptr;
};

// `last` gets the place of the last argument's value.
static Call prepare(Scene &scene, const std::string &method, const std::map<std::string, Word> &given, void **last) {
    const size_t dot = method.find('.');
    const wb_type type = scene.type(("wb." + method.substr(0, dot)).c_str());
    const wb_resource_desc *resource = wb_app_resource_describe(scene.app, type);
    for (uint32_t m = 0; m < resource->method_count; m++) {
        const wb_method_desc &desc = resource->methods[m];
        if (method.compare(dot + 1, std::string::npos, desc.name) != 0) continue;
        if (const Choice *prelude = choose(preludes, {method})) prelude->make(scene);
        auto *args = static_cast<wb_argument *>(scene.room(desc.param_count * sizeof(wb_argument)));
        Arguments builder(scene, method, given);
        for (uint32_t i = 0; i < desc.param_count; i++) builder.make(desc.params[i], args[i]);
        if (last && desc.param_count && desc.params[desc.param_count - 1].flags & WB_ARG_RESULT)
            *last = args[desc.param_count - 1].data;
        return {[app = scene.app, type, name = scene.text(desc.name), args, count = desc.param_count] {
                    return wb_method_call(app, type, name, args, count);
                },
                builder.slots};
    }
    throw std::runtime_error("there is no method " + method);
}

Call prepare_method(Scene &scene, const std::string &method, const std::map<std::string, Word> &given) {
    return prepare(scene, method, given, nullptr);
}

Word use(Scene &scene, const char *method, const std::map<std::string, Word> &given) {
    void *result = nullptr;
    must(prepare(scene, method, given, &result).run());
    return result ? *static_cast<const Word *>(result) : 0;
}

std::vector<Recipe> method_recipes() {
    Scene sample;
    add_plugins(sample, true);
    std::vector<Recipe> recipes;
    for (const wb_type type : wbtest::listed<wb_type>(wb_type_list, sample.world())) {
        const wb_resource_desc *resource = wb_app_resource_describe(sample.app, type);
        for (uint32_t m = 0; resource && m < resource->method_count; m++) {
            const std::string owner = wb_type_describe(sample.world(), type)->name + std::strlen("wb.");
            const std::string name = owner + "." + resource->methods[m].name;
            recipes.push_back({name, [owner, name](Scene &scene) {
                                   add_plugins(scene, owner == "Physics");
                                   if (const Choice *prelude = choose(preludes, {owner})) prelude->make(scene);
                                   return prepare_method(scene, name);
                               }});
        }
    }
    return recipes;
}

} // namespace faults
