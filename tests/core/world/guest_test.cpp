// Guests, and the host objects attached to entities: each release runs exactly once.
#include "observer.hpp"

using namespace wbtest;

namespace {

wb_guest new_guest() {
    wb_guest guest = 0;
    EXPECT_OK(wb_guest_create(&guest));
    return guest;
}

// A user pointer whose callback and release are lambdas.
struct Script {
    std::function<void()> on_notice = [] {};
    std::function<void()> on_release = [] {};
    int released = 0;

    static wb_status notice(void *user, const wb_notice *) {
        static_cast<Script *>(user)->on_notice();
        return WB_OK;
    }
    static void release(void *user) {
        static_cast<Script *>(user)->released++;
        static_cast<Script *>(user)->on_release();
    }
    wb_observer_desc watching(wb_type type, wb_guest guest) {
        wb_observer_desc desc = observer_desc(WB_ON_ADD, type, notice, this);
        desc.release = release;
        desc.guest = guest;
        return desc;
    }
};

wb_world_config owned_by(wb_guest guest) {
    wb_world_config settings = config();
    settings.guest = guest;
    return settings;
}

} // namespace

TEST(Attachment, IsOnePerGuestAndReleasedWhenReplacedOrDetached) {
    int first = 0, second = 0, scripted = 0;
    const World world;
    const wb_guest guest = new_guest();
    const wb_entity entity = world.spawn();
    EXPECT_OK(wb_attach(world, entity, 0, &first, count_release));
    EXPECT_OK(wb_attach(world, entity, guest, &scripted, count_release));
    EXPECT_OK(wb_attach(world, entity, 0, &second, count_release));
    EXPECT_EQ(first, 1);
    EXPECT_EQ(wb_attached(world, entity, 0), &second);
    EXPECT_OK(wb_attach(world, entity, 0, nullptr, nullptr));
    EXPECT_EQ(second, 1);
    EXPECT_EQ(wb_attached(world, entity, 0), nullptr);
    EXPECT_EQ(wb_last_status(), WB_OK);
    EXPECT_EQ(wb_attached(world, entity, guest), &scripted);
    EXPECT_OK(wb_guest_destroy(guest));
    EXPECT_EQ(scripted, 1);
}

TEST(Attachment, IsReleasedOnceByWhateverRouteTheEntityGoes) {
    const std::function<wb_status(const World &, wb_entity)> routes[] = {
        [](const World &world, wb_entity entity) { return wb_destroy(world, entity); },
        [](const World &world, wb_entity entity) { return wb_destroy(world, wb_target(world, entity, WB_CHILD_OF)); },
        [](const World &world, wb_entity entity) { return wb_destroy_many(world, &entity, 1); },
        [](const World &world, wb_entity entity) { return wb_unload(world, entity); },
        [](const World &world, wb_entity) { return wb_query_destroy_entities(query(world, {})); },
        [](const World &world, wb_entity) { return wb_query_unload(query(world, {})); },
        [](const World &world, wb_entity) { return wb_world_clear(world); },
        [](const World &world, wb_entity) { return wb_cluster_unload(world, 0); },
        [](const World &world, wb_entity) { return wb_cluster_free(world, 0); },
        [](const World &world, wb_entity) { return wb_chunk_free(world, 0); },
        [](const World &world, wb_entity) { return wb_world_destroy(world); }};
    for (const auto &route : routes) {
        SCOPED_TRACE(&route - routes);
        int released = 0;
        {
            const World world;
            const wb_entity entity = world.spawn();
            world.link(entity, WB_CHILD_OF, world.spawn());
            EXPECT_OK(wb_attach(world, entity, 0, &released, count_release));
            EXPECT_OK(route(world, entity));
            EXPECT_EQ(released, 1);
        }
        EXPECT_EQ(released, 1);
    }
}

TEST(Attachment, PassesNeitherToACloneNorToTheSlotsNextEntity) {
    int released = 0;
    const World world;
    const wb_entity original = world.spawn();
    EXPECT_OK(wb_attach(world, original, 0, &released, count_release));
    wb_entity copy = 0;
    EXPECT_OK(wb_clone(world, original, nullptr, &copy));
    EXPECT_EQ(wb_attached(world, copy, 0), nullptr);
    world.destroy(original);
    EXPECT_EQ(wb_attached(world, world.spawn(), 0), nullptr);
}

TEST(Attachment, IsStillThereForRemoveObservers) {
    int sprite = 0;
    const World world;
    const wb_entity entity = world.spawn({ENEMY});
    EXPECT_OK(wb_attach(world, entity, 0, &sprite, count_release));
    void *seen = nullptr;
    observe(world, WB_ON_REMOVE, ENEMY, [&](const wb_notice &) { seen = wb_attached(world, entity, 0); });
    world.destroy(entity);
    EXPECT_EQ(seen, &sprite);
}

TEST(Attachment, IsNotReleasedByACallThatFails) {
    int released = 0;
    const World world;
    EXPECT_FAILS(wb_attach(world, entity_at(3, 1), 0, &released, count_release), WB_ERROR_DEAD, "");
    EXPECT_FAILS(wb_attach(world, world.spawn(), 12345, &released, count_release), WB_ERROR_HANDLE, "guest");
    EXPECT_OK(wb_world_destroy(world));
    EXPECT_EQ(released, 0);
}

TEST(Attachment, AReleaseMayChangeTheWorld) {
    Script sprite;
    const World world;
    const Ids entities = world.spawn_many(3, {POSITION});
    sprite.on_release = [&] {
        world.destroy(entities[2]);
        world.spawn_many(10000, {VELOCITY});
    };
    EXPECT_OK(wb_attach(world, entities[0], 0, &sprite, Script::release));
    EXPECT_OK(wb_destroy_many(world, entities.data(), 2));
    EXPECT_FALSE(world.alive(entities[2]));
    EXPECT_EQ(world.info().entity_count, 10000U);
}

TEST(Attachment, AReleaseCannotPullTheWorldFromUnderItsCaller) {
    Script sprite;
    const World world;
    const Ids entities = world.spawn_many(2);
    wb_status status = WB_OK;
    sprite.on_release = [&] { status = wb_world_destroy(world); };
    EXPECT_OK(wb_attach(world, entities[0], 0, &sprite, Script::release));
    EXPECT_OK(wb_destroy_many(world, entities.data(), 2));
    EXPECT_EQ(status, WB_ERROR_BUSY);
}

TEST(Attachment, AReleaseDuringTheWorldsEndFindsItGone) {
    Script sprite;
    const World world;
    EXPECT_OK(wb_attach(world, world.spawn(), 0, &sprite, Script::release));
    sprite.on_release = [&] {
        EXPECT_LT(wb_spawn(world, nullptr, nullptr, nullptr, 0, nullptr), 0);
        EXPECT_LT(wb_world_destroy(world), 0);
    };
    EXPECT_OK(wb_world_destroy(world));
    EXPECT_EQ(sprite.released, 1);
}

TEST(Guest, TakesItsObserversHooksAndWorldsAlongNewestFirst) {
    Script observer, hooks, other;
    std::string order;
    observer.on_notice = hooks.on_notice = [] { ADD_FAILURE() << "a removed callback ran"; };
    observer.on_release = [&] { order += "observer "; };
    hooks.on_release = [&] { order += "hooks "; };
    const wb_guest guest = new_guest();
    const World world;
    const World own(owned_by(guest));
    const wb_observer watching = observe(world, observer.watching(ENEMY, guest));
    const wb_hooks_desc desc{sizeof desc, 0, Script::notice, nullptr, nullptr, &hooks, Script::release, guest};
    EXPECT_OK(wb_type_set_hooks(world, ENEMY, &desc));
    observe(world, other.watching(ENEMY, 0));

    EXPECT_OK(wb_guest_destroy(guest));
    EXPECT_EQ(order, "hooks observer ");
    EXPECT_EQ(other.released, 0);
    EXPECT_EQ(wb_world_state(own), WB_WORLD_NOT_CREATED);
    EXPECT_FAILS(wb_observer_destroy(watching), WB_ERROR_HANDLE, "observer");
    EXPECT_FAILS(wb_guest_destroy(guest), WB_ERROR_HANDLE, "guest");
    world.spawn({ENEMY});
}

TEST(Guest, ForgetsWhatWentBeforeIt) {
    Script script;
    const wb_guest guest = new_guest();
    {
        const World world(owned_by(guest));
        observe(world, script.watching(ENEMY, guest));
        EXPECT_OK(wb_attach(world, world.spawn(), guest, &script, Script::release));
    }
    EXPECT_OK(wb_guest_destroy(guest));
    EXPECT_EQ(script.released, 2);
}

TEST(Guest, ClosedFromItsOwnCallbackReleasesThatWhenItReturns) {
    Script script;
    const World world;
    const wb_guest guest = new_guest();
    script.on_notice = [&] {
        EXPECT_OK(wb_guest_destroy(guest));
        EXPECT_EQ(script.released, 0);
    };
    observe(world, script.watching(ENEMY, guest));
    world.spawn_many(3, {ENEMY});
    EXPECT_EQ(script.released, 1);
}

TEST(Guest, LeavesAWorldThatIsInTheMiddleOfACall) {
    const wb_guest guest = new_guest();
    const World world(owned_by(guest));
    observe(world, WB_ON_ADD, ENEMY,
            [&](const wb_notice &) { EXPECT_EQ(wb_guest_destroy(guest), WB_PARTIAL_CALLBACK); });
    EXPECT_TRUE(world.alive(world.spawn({ENEMY})));
}

TEST(Guest, AReleaseMayDestroyTheGuestsOtherObjects) {
    Script older, newer;
    const World world;
    const wb_guest guest = new_guest();
    const wb_observer first = observe(world, older.watching(ENEMY, guest));
    observe(world, newer.watching(ENEMY, guest));
    newer.on_release = [&] { EXPECT_OK(wb_observer_destroy(first)); };
    EXPECT_OK(wb_guest_destroy(guest));
    EXPECT_EQ(older.released, 1);
    EXPECT_EQ(newer.released, 1);
}

TEST(Guest, OnceClosedOwnsNothingNewAndTheHostNeverCloses) {
    Script script;
    const World world;
    const wb_guest guest = new_guest();
    EXPECT_OK(wb_guest_destroy(guest));
    const wb_observer_desc desc = script.watching(ENEMY, guest);
    const wb_world_config settings = owned_by(guest);
    uint64_t handle = 0;
    EXPECT_FAILS(wb_observer_create(world, &desc, &handle), WB_ERROR_HANDLE, "guest");
    EXPECT_FAILS(wb_world_create(&settings, &handle), WB_ERROR_HANDLE, "guest");
    EXPECT_FAILS(wb_guest_destroy(0), WB_ERROR_HANDLE, "guest");
    EXPECT_EQ(script.released, 0);
}
