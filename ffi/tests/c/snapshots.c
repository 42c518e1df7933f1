#include "check.h"

static const ferrecs_member heat_members[] = {FERRECS_MEMBER(Heat, value, FERRECS_I32)};
static const ferrecs_schema heat_schema = FERRECS_SCHEMA(heat_members);

static ferrecs_snapshot *taken(void) {
    ferrecs_snapshot *snapshot;
    OK(ferrecs_snapshot_new(&snapshot));
    OK(ferrecs_snapshot_take(w, snapshot));
    return snapshot;
}

static void a_restore_brings_back_entities_resources_and_the_next_ids(void) {
    ferrecs_entity e = hot(1);
    ferrecs_query *q = QUERY(FERRECS_IN(heat));
    void *resource;
    OK(ferrecs_set_resource(w, heat, &(Heat){5}, sizeof(Heat)));
    OK(ferrecs_ref_resource(w, heat, sizeof(Heat), &resource));
    ferrecs_snapshot *snapshot = taken();
    ferrecs_entity next = hot(2);
    OK(ferrecs_despawn(w, e));
    OK(ferrecs_set_resource(w, heat, &(Heat){6}, sizeof(Heat)));
    OK(ferrecs_set_resource(w, wet, NULL, 0));
    OK(ferrecs_lock(w));
    FAILS(LOCKED, ferrecs_snapshot_restore(w, snapshot, 0));
    OK(ferrecs_unlock(w));

    OK(ferrecs_snapshot_restore(w, snapshot, 0));
    CHECK(get(e, heat) == 1 && rows(q) == 1 && hot(3) == next);
    CHECK(((Heat *)resource)->value == 5 && !ferrecs_has_resource(w, wet));
    OK(ferrecs_snapshot_free(snapshot));
    FAILS(HANDLE, ferrecs_snapshot_restore(w, snapshot, 0));
    FAILS(HANDLE, ferrecs_snapshot_free(snapshot));
    FAILS(HANDLE, ferrecs_snapshot_free((ferrecs_snapshot *)w));
}

static ferrecs_status add_up(const ferrecs_event *event, void *user) {
    FAILS(LOCKED, ferrecs_world_free(w));
    int32_t value = ((const Heat *)event->value)->value;
    *(int32_t *)user += event->kind == FERRECS_ON_ADD ? value : -value;
    return event->kind == FERRECS_ON_ADD ? FERRECS_OK : set(event->entity, fuel, 1);
}

static void observers_hear_of_a_restore_only_if_asked(void) {
    ferrecs_entity e = hot(100);
    ferrecs_snapshot *snapshot = taken();
    int32_t total = 0;
    OK(set(e, heat, 1));
    hot(2);
    OK(ferrecs_observer_new(w, FERRECS_ON_ADD, heat, NULL, add_up, &total, NULL, NULL));
    OK(ferrecs_observer_new(w, FERRECS_ON_REMOVE, heat, NULL, add_up, &total, NULL, NULL));
    OK(ferrecs_snapshot_restore(w, snapshot, FERRECS_RESTORE_NOTIFY));
    CHECK(total == 97 && !ferrecs_has(w, e, fuel));
    OK(ferrecs_snapshot_restore(w, snapshot, 0));
    CHECK(total == 97);
    OK(ferrecs_snapshot_free(snapshot));
}

static void bytes_carry_a_world_to_another_unless_they_are_damaged(void) {
    ferrecs_id boss;
    ferrecs_entity e = hot(7);
    ferrecs_snapshot *snapshot = taken(), *read;
    void *bytes;
    size_t size;
    FAILS(UNSUPPORTED, ferrecs_snapshot_to_bytes(snapshot, &bytes, &size));
    OK(FERRECS_COMPONENT(w, Heat, &heat_schema));
    OK(ferrecs_tag(w, "Boss", &boss));
    OK(ferrecs_add(w, e, boss, NULL, 0));
    OK(ferrecs_set_name(w, e, "wolf"));
    OK(ferrecs_snapshot_take(w, snapshot));
    OK(ferrecs_world_free(w));
    OK(ferrecs_snapshot_to_bytes(snapshot, &bytes, &size));
    OK(ferrecs_snapshot_save(snapshot, "world.frcs"));
    CHECK(remove("world.frcs") == 0);
    FAILS(FORMAT, ferrecs_snapshot_from_bytes(bytes, size - 1, &read));
    OK(ferrecs_snapshot_from_bytes(bytes, size, &read));
    ferrecs_free(bytes);

    w = ferrecs_world_new();
    OK(ferrecs_tag(w, "First", &boss));
    FAILS(FORMAT, ferrecs_snapshot_restore(w, read, 0));
    OK(ferrecs_snapshot_restore(w, read, FERRECS_RESTORE_SKIP_UNKNOWN));
    OK(ferrecs_find(w, "wolf", &e));
    OK(FERRECS_COMPONENT(w, Heat, &heat_schema));
    FAILS(UNSUPPORTED, ferrecs_snapshot_restore(w, snapshot, 0));
    OK(ferrecs_snapshot_restore(w, read, 0));
    OK(ferrecs_find(w, "wolf", &e));
    OK(ferrecs_tag(w, "Boss", &boss));
    CHECK(get(e, heat) == 7 && ferrecs_has(w, e, boss));
    OK(ferrecs_snapshot_free(snapshot));
    OK(ferrecs_snapshot_free(read));
}

int main(void) {
    run(a_restore_brings_back_entities_resources_and_the_next_ids);
    run(observers_hear_of_a_restore_only_if_asked);
    run(bytes_carry_a_world_to_another_unless_they_are_damaged);
}
