// Every function against bad handles, null pointers, dead ids and unknown types: an error, and no change.
#include "observer.hpp"

using namespace wbtest;

namespace {

// Arguments that suit any call, so that a test can spoil one sort at a time.
class Misuse : public testing::Test {
  protected:
    Misuse() {
        EXPECT_OK(wb_commands_create(world, &commands));
        EXPECT_OK(wb_reader_create(world, DAMAGED, &reader));
    }

    ~Misuse() override {
        EXPECT_OK(wb_commands_apply(commands));
        EXPECT_EQ(matches(all), Ids{entity});
        EXPECT_EQ(listed<wb_type>(wb_entity_types, world, entity), std::vector<wb_type>{HEALTH});
        EXPECT_EQ(world.get<Health>(entity).points, 7);
    }

    // Numbers that are not a live handle of the sort of `good`.
    std::vector<uint64_t> bad_handles(uint64_t good, uint64_t stale) const {
        return {0, 1, stale, UINT64_MAX, good | uint64_t{1} << 60, good == all ? commands : all};
    }

    World world;
    wb_entity entity = world.spawn({Health{7}});
    wb_query all = query(world, {});
    Loop loop{all};
    wb_observer observer = observe(world, observer_desc(WB_ON_ADD, ENEMY));
    wb_commands commands = 0;
    wb_reader reader = 0;

    uint64_t out = 0;
    uint32_t count = 0;
    const void *values = nullptr;
    const wb_notice *notices = nullptr;
    const wb_batch *const *batches = nullptr;
    wb_world_info world_info = sized<wb_world_info>();
    wb_entity_info entity_info = sized<wb_entity_info>();
    wb_chunk_info chunk_info = sized<wb_chunk_info>();
    wb_field_info field_info = sized<wb_field_info>();
    wb_query_desc no_terms = sized<wb_query_desc>();
    wb_observer_desc watcher = observer_desc(WB_ON_ADD, ENEMY);
    wb_type_desc event = named_type("Jumped", WB_CATEGORY_EVENT);
    wb_run_desc run{sizeof run, [](void *, const wb_batch *, wb_commands) -> wb_status { return WB_OK; }};
};

void expect_all(wb_status expected, std::initializer_list<wb_status> statuses) {
    for (const wb_status &status : statuses) {
        EXPECT_STREQ(wb_status_name(status), wb_status_name(expected)) << "call " << &status - statuses.begin();
    }
}

} // namespace

TEST_F(Misuse, ABadWorld) {
    const wb_entity e = entity;
    for (const wb_world w : bad_handles(world, World())) {
        // clang-format off
        expect_all(WB_ERROR_HANDLE, {
            wb_world_initialize(w, 0), wb_world_destroy(w), wb_world_describe(w, &world_info), wb_world_clear(w),
            wb_world_trim(w), wb_world_validate(w), wb_world_freeze(w), wb_world_thaw(w),
            status_of(wb_resource_get(w, SCORE)), status_of(wb_resource_mut(w, SCORE)),
            wb_resource_set(w, SCORE, nullptr), wb_random(w, 0, &out, 1), wb_random_by_entity(w, 0, 0, &e, 1, &out),
            wb_register_all(w, &event, 1, nullptr), status_of(wb_type_find(w, "Health")),
            wb_type_list(w, nullptr, 0, &count), status_of(wb_type_describe(w, HEALTH)),
            wb_field_find(w, HEALTH, "points", &field_info), wb_type_set_hooks(w, HEALTH, nullptr)});
        expect_all(WB_ERROR_HANDLE, {
            wb_value_copy(w, NAME, &out, nullptr), wb_value_release(w, NAME, &out), wb_string_assign(w, &out, "a", 1),
            status_of(wb_string_text(w, 0, nullptr)), wb_list_assign(w, &out, WB_I32, nullptr, 1),
            wb_list_insert(w, &out, WB_I32, 0, nullptr, 1), wb_list_remove(w, &out, 0, 0), wb_list_swap_remove(w, &out, 0),
            status_of(wb_list_items(w, 0, WB_I32, &count)), status_of(wb_list_mut(w, &out, WB_I32, &count))});
        expect_all(WB_ERROR_HANDLE, {
            wb_spawn(w, nullptr, nullptr, nullptr, 0, &out), wb_spawn_many(w, nullptr, nullptr, nullptr, nullptr, 0, &out, 1),
            wb_clone(w, e, nullptr, &out), wb_destroy(w, e), wb_unload(w, e), status_of(wb_entity_status(w, e)),
            wb_entity_describe(w, e, &entity_info), wb_entity_types(w, e, nullptr, 0, &count),
            wb_add(w, e, ENEMY, nullptr), wb_set(w, e, HEALTH, nullptr), wb_remove(w, e, HEALTH),
            status_of(wb_has(w, e, HEALTH)), status_of(wb_get(w, e, HEALTH)), status_of(wb_mut(w, e, HEALTH)),
            wb_set_enabled(w, e, HEALTH, 0), status_of(wb_is_enabled(w, e, HEALTH)),
            wb_field_get(w, e, HEALTH, "points", WB_U64, &out), wb_field_set(w, e, HEALTH, "points", WB_U64, &out),
            wb_add_many(w, &e, 1, ENEMY, nullptr, 0), wb_set_many(w, &e, 1, HEALTH, nullptr, 0),
            wb_remove_many(w, &e, 1, HEALTH), wb_destroy_many(w, &e, 1), wb_unload_many(w, &e, 1),
            wb_get_many(w, &e, 1, HEALTH, &out), wb_attach(w, e, 0, &out, nullptr), status_of(wb_attached(w, e, 0))});
        expect_all(WB_ERROR_HANDLE, {
            wb_cluster_register(w, 1), status_of(wb_cluster_state(w, 0)), wb_cluster_set_active(w, 0, 0),
            wb_cluster_clear(w, 0), wb_cluster_unload(w, 0), wb_cluster_free(w, 0), wb_cluster_list(w, nullptr, 0, &count),
            wb_cluster_chunks(w, 0, nullptr, 0, &count), wb_cluster_loaded_chunks(w, 0, nullptr, 0, &count),
            wb_chunk_find_free(w, 0, &count), wb_chunk_register(w, 1, 0, 0), wb_chunk_describe(w, 0, &chunk_info),
            wb_chunk_set_cluster(w, 0, 0), wb_chunk_set_owner(w, 0, 0), wb_chunk_clear(w, 0), wb_chunk_unload(w, 0),
            wb_chunk_free(w, 0)});
        expect_all(WB_ERROR_HANDLE, {
            wb_link(w, e, LIKES, e), wb_unlink(w, e, LIKES, e), wb_link_many(w, &e, 1, LIKES, &e, 1),
            status_of(wb_target(w, e, LIKES)), wb_targets(w, e, LIKES, nullptr, 0, &count),
            wb_sources(w, LIKES, e, nullptr, 0, &count), wb_query_create(w, &no_terms, &out),
            wb_observer_create(w, &watcher, &out), wb_trigger(w, e, DAMAGED, nullptr), wb_commands_create(w, &out),
            wb_event_send(w, DAMAGED, nullptr, 1), wb_reader_create(w, DAMAGED, &out)});
        // clang-format on
    }
}

TEST_F(Misuse, ABadQueryOrLoop) {
    const wb_query destroyed = query(world, {});
    const wb_loop closed = Loop(all);
    EXPECT_OK(wb_query_destroy(destroyed));
    for (const wb_query q : bad_handles(all, destroyed)) {
        expect_all(WB_ERROR_HANDLE,
                   {wb_query_destroy(q), wb_query_count(q, &out), wb_query_entities(q, nullptr, 0, &count),
                    status_of(wb_query_matches(q, entity)), wb_query_add(q, ENEMY, nullptr),
                    wb_query_set(q, HEALTH, nullptr), wb_query_remove(q, HEALTH), wb_query_destroy_entities(q),
                    wb_query_unload(q), wb_query_run(q, &run), wb_loop_open(q, 0, &out)});
    }
    for (const wb_loop l : bad_handles(loop, closed)) {
        expect_all(WB_ERROR_HANDLE, {status_of(wb_loop_next(l)), wb_loop_close(l), wb_loop_collect(l, &batches, &count),
                                     status_of(wb_loop_matches(l, entity))});
    }
}

TEST_F(Misuse, ABadObserverReaderOrBuffer) {
    const wb_observer gone = observe(world, watcher);
    EXPECT_OK(wb_observer_destroy(gone));
    for (const uint64_t h : bad_handles(observer, gone)) {
        expect_all(WB_ERROR_HANDLE,
                   {wb_observer_destroy(h), wb_observer_set_enabled(h, 0), status_of(wb_observer_is_enabled(h)),
                    wb_observer_drain(h, &notices, &count), wb_reader_destroy(h),
                    wb_reader_read(h, &values, &count, nullptr), status_of(wb_reader_pending(h))});
        expect_all(WB_ERROR_HANDLE,
                   {wb_commands_destroy(h), wb_commands_spawn(h, nullptr, nullptr, nullptr, 0, &out),
                    wb_commands_destroy_entity(h, 1), wb_commands_add(h, 1, ENEMY, nullptr),
                    wb_commands_set(h, 1, HEALTH, nullptr), wb_commands_remove(h, 1, HEALTH),
                    wb_commands_set_enabled(h, 1, HEALTH, 0), wb_commands_link(h, 1, LIKES, 1),
                    wb_commands_unlink(h, 1, LIKES, 1), wb_commands_trigger(h, 1, DAMAGED, nullptr),
                    wb_commands_send(h, DAMAGED, nullptr), wb_commands_record(h, nullptr, 0, nullptr, 0),
                    wb_commands_apply(h), wb_commands_spawned(h, nullptr, 0, &count), wb_commands_clear(h)});
    }
}

TEST_F(Misuse, ANullPointer) {
    const wb_world w = world;
    const wb_entity e = entity;
    const std::nullptr_t null = nullptr;
    // clang-format off
    expect_all(WB_ERROR_ARGUMENT, {
        wb_guest_create(null), wb_world_create(null, null), wb_world_describe(w, null), wb_random(w, 0, null, 1),
        wb_random_by_entity(w, 0, 0, null, 1, &out), wb_random_by_entity(w, 0, 0, &e, 1, null),
        wb_register_all(w, null, 1, null), status_of(wb_type_find(w, null)), wb_type_list(w, null, 1, &count),
        wb_type_list(w, null, 0, null), wb_field_find(w, HEALTH, null, &field_info),
        wb_field_find(w, HEALTH, "points", null), wb_value_copy(w, NAME, null, null), wb_value_release(w, NAME, null),
        wb_string_assign(w, null, "a", 1), wb_list_assign(w, null, WB_I32, null, 1),
        wb_list_insert(w, null, WB_I32, 0, null, 1), wb_list_remove(w, null, 0, 0), wb_list_swap_remove(w, null, 0),
        status_of(wb_list_mut(w, null, WB_I32, &count))});
    expect_all(WB_ERROR_ARGUMENT, {
        wb_spawn(w, null, null, null, 1, &out), wb_spawn_many(w, null, null, null, null, 1, &out, 1),
        wb_entity_describe(w, e, null), wb_entity_types(w, e, null, 1, &count), wb_entity_types(w, e, null, 0, null),
        wb_field_get(w, e, HEALTH, null, WB_U64, &out), wb_field_get(w, e, HEALTH, "points", WB_U64, null),
        wb_field_set(w, e, HEALTH, null, WB_U64, &out), wb_field_set(w, e, HEALTH, "points", WB_U64, null),
        wb_add_many(w, null, 1, ENEMY, null, 0), wb_set_many(w, null, 1, HEALTH, null, 0),
        wb_remove_many(w, null, 1, HEALTH), wb_destroy_many(w, null, 1), wb_unload_many(w, null, 1),
        wb_get_many(w, null, 1, HEALTH, &out), wb_get_many(w, &e, 1, HEALTH, null),
        wb_link_many(w, null, 1, LIKES, &e, 1), wb_link_many(w, &e, 1, LIKES, null, 1),
        wb_targets(w, e, LIKES, null, 1, &count), wb_sources(w, LIKES, e, null, 0, null)});
    expect_all(WB_ERROR_ARGUMENT, {
        wb_cluster_list(w, null, 1, &count), wb_cluster_chunks(w, 0, null, 1, &count),
        wb_cluster_loaded_chunks(w, 0, null, 0, null), wb_chunk_find_free(w, 0, null), wb_chunk_describe(w, 0, null),
        wb_query_create(w, &no_terms, null), wb_query_count(all, null), wb_query_entities(all, null, 1, &count),
        wb_query_run(all, null), wb_loop_open(all, 0, null), wb_loop_collect(loop, null, &count),
        wb_loop_collect(loop, &batches, null), wb_observer_create(w, null, &out),
        wb_observer_create(w, &watcher, null), wb_observer_drain(observer, null, &count),
        wb_observer_drain(observer, &notices, null), wb_commands_create(w, null),
        wb_commands_spawn(commands, null, null, null, 1, &out), wb_commands_record(commands, null, 1, null, 0),
        wb_commands_spawned(commands, null, 1, &count), wb_reader_create(w, DAMAGED, null),
        wb_reader_read(reader, null, &count, null), wb_reader_read(reader, &values, null, null)});
    // clang-format on
}

TEST_F(Misuse, ADescriptorWithoutItsSizeOrItsArrays) {
    const wb_place unsized_place{};
    const wb_hooks_desc unsized_hooks{};
    const wb_term unsized_term{0, HEALTH};
    const wb_command unsized_command{0, WB_COMMAND_SPAWN};
    const wb_query_desc queries[] = {{},
                                     {sizeof(wb_query_desc), nullptr, 1},
                                     {sizeof(wb_query_desc), &unsized_term, 1},
                                     {sizeof(wb_query_desc), nullptr, 0, 0, nullptr, 1},
                                     {sizeof(wb_query_desc), nullptr, 0, 0, nullptr, 0, nullptr, 1}};
    for (const wb_query_desc &desc : queries)
        EXPECT_FAILS(wb_query_create(world, &desc, &out), WB_ERROR_DESCRIPTOR, "");
    const auto no_callback = sized<wb_run_desc>();
    world_info.struct_size = event.struct_size = watcher.struct_size = run.struct_size = 0;
    expect_all(WB_ERROR_DESCRIPTOR,
               {wb_spawn(world, &unsized_place, nullptr, nullptr, 0, &out), wb_world_describe(world, &world_info),
                wb_type_set_hooks(world, HEALTH, &unsized_hooks), wb_register_all(world, &event, 1, nullptr),
                wb_observer_create(world, &watcher, &out), wb_query_run(all, &run), wb_query_run(all, &no_callback),
                wb_commands_record(commands, &unsized_command, 1, nullptr, 0)});
}

TEST_F(Misuse, ADeadId) {
    const wb_world w = world;
    const wb_entity e = world.spawn({HEALTH});
    world.destroy(e);
    const wb_entity successor = world.spawn({HEALTH});
    // clang-format off
    expect_all(WB_ERROR_DEAD, {
        wb_clone(w, e, nullptr, &out), wb_destroy(w, e), wb_unload(w, e), wb_entity_describe(w, e, &entity_info),
        wb_entity_types(w, e, nullptr, 0, &count), wb_add(w, e, ENEMY, nullptr), wb_set(w, e, HEALTH, nullptr),
        wb_remove(w, e, HEALTH), status_of(wb_has(w, e, HEALTH)), status_of(wb_get(w, e, HEALTH)),
        status_of(wb_mut(w, e, HEALTH)), wb_set_enabled(w, e, HEALTH, 0), status_of(wb_is_enabled(w, e, HEALTH)),
        wb_field_get(w, e, HEALTH, "points", WB_U64, &out), wb_field_set(w, e, HEALTH, "points", WB_U64, &out),
        wb_attach(w, e, 0, &out, nullptr), status_of(wb_attached(w, e, 0)), wb_link(w, e, LIKES, entity),
        wb_link(w, entity, LIKES, e), wb_unlink(w, e, LIKES, 0), status_of(wb_target(w, e, LIKES)),
        wb_targets(w, e, LIKES, nullptr, 0, &count), wb_trigger(w, e, DAMAGED, nullptr)});
    // clang-format on
    EXPECT_EQ(wb_is_enabled(w, successor, HEALTH), 1U);
    world.destroy(successor);
}

TEST_F(Misuse, AnUnknownTypeOrOneOfTheWrongCategory) {
    const wb_world w = world;
    const wb_entity e = entity;
    for (const wb_type t : {0U, WB_FIRST_USER_TYPE - 1U, FIRST_FREE_TYPE + 0U, UINT32_MAX, MOOD + 0U, WB_F32 + 0U}) {
        // clang-format off
        expect_all(WB_ERROR_TYPE, {
            wb_spawn(w, nullptr, &t, nullptr, 1, &out), wb_add(w, e, t, nullptr), wb_set(w, e, t, nullptr),
            wb_remove(w, e, t), status_of(wb_has(w, e, t)), status_of(wb_get(w, e, t)), status_of(wb_mut(w, e, t)),
            wb_set_enabled(w, e, t, 0), status_of(wb_is_enabled(w, e, t)), wb_field_get(w, e, t, "x", WB_U64, &out),
            wb_set_many(w, &e, 1, t, nullptr, 0), wb_remove_many(w, &e, 1, t), wb_get_many(w, &e, 1, t, &out),
            wb_link(w, e, t, e), wb_unlink(w, e, t, e), status_of(wb_target(w, e, t)),
            wb_sources(w, t, e, nullptr, 0, &count), wb_trigger(w, e, t, nullptr), wb_event_send(w, t, nullptr, 1),
            wb_reader_create(w, t, &out), status_of(wb_resource_mut(w, t)), wb_resource_set(w, t, nullptr),
            wb_type_set_hooks(w, t, nullptr), wb_query_add(all, t, nullptr), wb_query_remove(all, t),
            wb_commands_set(commands, e, t, nullptr), wb_commands_link(commands, e, t, e)});
        // clang-format on
    }
    EXPECT_FAILS(wb_field_get(w, e, HEALTH, "points", POSITION, &out), WB_ERROR_TYPE, "");
    EXPECT_FAILS(wb_value_copy(w, 999, &out, nullptr), WB_ERROR_TYPE, "999");
}
