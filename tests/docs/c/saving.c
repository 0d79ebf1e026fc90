// Runs the C samples of the pages on snapshots and rollback.
#include "setup.h"

typedef struct {
    float x;
} Length;

#include "snapshots/hooks.h"

static void files(void) {
    new_world();
    const wb_entity entity = spawn();
#include "snapshots/snapshots.inc"
    new_world();
    wb_load_file(world, "slot1.wb", NULL, NULL);
    EXPECT(wb_has(world, entity, velocity));
}

static void zones(void) {
    new_world();
    wb_entity entity;
    wb_cluster_register(world, 7);
    wb_spawn(world, &(wb_place){.struct_size = sizeof(wb_place), .cluster = 7}, &position, NULL, 1, &entity);
#include "snapshots/streaming-zones.inc"
    EXPECT(wb_has(world, entity, position));
}

static void as_new(void) {
    new_world();
    const wb_entity saved_root = spawn();
    wb_snapshot prefab;
    wb_save_file(world, NULL, "prefab.wb");
    wb_snapshot_open_file("prefab.wb", NULL, &prefab);
#include "snapshots/loading-as-new.inc"
    EXPECT(root != saved_root && wb_has(world, root, position) && count_with(position) == 2);
}

static wb_type new_world_with_lengths(uint32_t version) {
    const wb_field_desc fields[] = {WB_FIELD(Length, x, WB_F32)};
    wb_type type;
    wb_register_all(new_world(), &(wb_type_desc){WB_DATA(Length, WB_CATEGORY_COMPONENT, fields), .version = version}, 1,
                    &type);
    return type;
}

static void migration(void) {
    wb_type length_type = new_world_with_lengths(1);
    const wb_entity rope = spawn();
    wb_set(world, rope, length_type, &(Length){2});
    wb_save_file(world, NULL, "slot1.wb");
    length_type = new_world_with_lengths(2);
#include "snapshots/hooks.inc"
    EXPECT(((const Length *)wb_get(world, rope, length_type))->x == 200);
}

static void step(wb_world stepped) {
    wb_spawn(stepped, NULL, &position, NULL, 1, NULL);
}

static void checkpoints(void) {
    new_world();
    spawn();
#include "rollback/checkpoints.inc"
    EXPECT(count_with(position) == 1);
}

static char packet[4096];
static uint64_t packet_size;

static void send_to_clients(const void *data, uint64_t size) {
    EXPECT(size <= sizeof packet);
    memcpy(packet, data, packet_size = size);
}

static void deltas(void) {
    const wb_world client = new_world(), server = new_world();
    wb_checkpoint sent, confirmed;
    wb_checkpoint_create(server, NULL, &sent);
    wb_checkpoint_create(client, NULL, &confirmed);
    spawn();
    step(client);
#include "rollback/deltas.inc"
    wb_difference difference = {.struct_size = sizeof difference};
    wb_world_compare(server, client, NULL, &difference);
    EXPECT(difference.what == WB_DIFFERS_NOWHERE);
}

int main(void) {
    files();
    zones();
    as_new();
    migration();
    checkpoints();
    deltas();
}
