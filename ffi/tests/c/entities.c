#include "check.h"

static void components_are_added_overwritten_and_removed(void) {
    ferrecs_entity e = hot(1), neighbour = hot(2);
    OK(ferrecs_add(w, e, fuel, &(Fuel){3}, sizeof(Fuel)));
    FAILS(DUPLICATE, ferrecs_add(w, e, fuel, &(Fuel){4}, sizeof(Fuel)));
    SAYS("already has Fuel");
    OK(set(e, heat, 5));
    OK(ferrecs_add(w, e, wet, NULL, 0));
    CHECK(get(e, heat) == 5 && get(e, fuel) == 3 && get(neighbour, heat) == 2 && ferrecs_has(w, e, wet));

    void *place;
    OK(ferrecs_ref(w, e, fuel, sizeof(Fuel), &place));
    ((Fuel *)place)->energy = 9;
    CHECK(get(e, fuel) == 9);

    OK(ferrecs_remove(w, e, fuel));
    FAILS(MISSING, ferrecs_remove(w, e, fuel));
    CHECK(!ferrecs_has(w, e, fuel) && get(e, heat) == 5);
    OK(ferrecs_despawn(w, e));
    CHECK(!ferrecs_is_alive(w, e) && living() == 1);
}

static void a_value_may_come_from_a_column_that_the_call_moves(void) {
    ferrecs_entity first = hot(7), last = 0;
    for (int n = 0; n < 10000; n++) {
        void *place;
        OK(ferrecs_ref(w, first, heat, sizeof(Heat), &place));
        if (n % 2) OK(ferrecs_spawn(w, &(ferrecs_value){heat, place, sizeof(Heat)}, 1, &last));
        else OK(ferrecs_add(w, last = bare(), heat, place, sizeof(Heat)));
        CHECK(get(last, heat) == 7);
    }
}

static void a_spawn_may_store_the_variable_that_takes_its_result(void) {
    ferrecs_entity first = bare(), latest = first, previous;
    OK(FERRECS_COMPONENT(w, ferrecs_entity, NULL));
    OK(ferrecs_spawn(w, &(ferrecs_value){FERRECS_ID(w, ferrecs_entity), &latest, sizeof latest}, 1, &latest));
    OK(ferrecs_get(w, latest, FERRECS_ID(w, ferrecs_entity), &previous, sizeof previous));
    CHECK(previous == first);
}

static void many_entities_spawn_in_one_call(void) {
    ferrecs_entity spawned[100];
    OK(ferrecs_spawn_many(w, (ferrecs_value[]){{heat, &(Heat){4}, sizeof(Heat)}, {wet, NULL, 0}}, 2, 100, spawned));
    CHECK(living() == 100 && get(spawned[99], heat) == 4 && ferrecs_has(w, spawned[0], wet));
    FAILS(DUPLICATE, ferrecs_spawn(w, (ferrecs_value[]){{wet, NULL, 0}, {wet, NULL, 0}}, 2, NULL));
    FAILS(LIMIT, ferrecs_spawn_many(w, NULL, 0, SIZE_MAX, NULL));
    CHECK(living() == 100);
}

static void columns_and_resources_are_aligned(void) {
    typedef struct { _Alignas(128) char bytes[128]; } Wide;
    OK(FERRECS_COMPONENT(w, Wide, NULL));
    Wide wide = {{42}};
    void *stored, *resource;
    ferrecs_entity e = hot(0);
    OK(ferrecs_add(w, e, FERRECS_ID(w, Wide), &wide, sizeof wide));
    OK(ferrecs_ref(w, e, FERRECS_ID(w, Wide), sizeof wide, &stored));
    OK(ferrecs_set_resource(w, FERRECS_ID(w, Wide), &wide, sizeof wide));
    OK(ferrecs_ref_resource(w, FERRECS_ID(w, Wide), sizeof wide, &resource));
    CHECK((uintptr_t)stored % 128 == 0 && (uintptr_t)resource % 128 == 0 && *(char *)resource == 42);
}

static void a_relation_goes_with_its_target(void) {
    ferrecs_entity e = bare(), a = bare(), b = bare(), targets[1];
    size_t count;
    OK(set(e, ferrecs_pair(fuel, a), 1));
    OK(set(e, ferrecs_pair(fuel, b), 2));
    OK(ferrecs_targets(w, e, fuel, targets, 1, &count));
    CHECK(count == 2 && targets[0] == a && !ferrecs_has(w, e, fuel));
    OK(ferrecs_despawn(w, a));
    CHECK(!ferrecs_has(w, e, ferrecs_pair(fuel, a)) && get(e, ferrecs_pair(fuel, b)) == 2);
    FAILS(DEAD, set(e, ferrecs_pair(fuel, a), 1));
    FAILS(DEAD, set(e, ferrecs_pair(fuel, 0), 1));
    FAILS(ARGUMENT, set(e, ferrecs_pair(fuel, FERRECS_ANY_TARGET), 1));
    OK(ferrecs_remove(w, e, ferrecs_pair(fuel, FERRECS_ANY_TARGET)));
    CHECK(!ferrecs_has(w, e, ferrecs_pair(fuel, FERRECS_ANY_TARGET)));
}

static void relations_can_be_exclusive_and_fatal(void) {
    OK(ferrecs_configure_relation(w, wet, FERRECS_RELATION_EXCLUSIVE | FERRECS_RELATION_DESPAWN));
    ferrecs_entity e = bare(), a = bare(), b = bare();
    OK(ferrecs_add(w, e, ferrecs_pair(wet, a), NULL, 0));
    OK(ferrecs_add(w, e, ferrecs_pair(wet, b), NULL, 0));
    OK(ferrecs_despawn(w, a));
    CHECK(ferrecs_is_alive(w, e));
    OK(ferrecs_despawn(w, b));
    CHECK(!ferrecs_is_alive(w, e));
    FAILS(IN_USE, ferrecs_configure_relation(w, wet, 0));
}

static void tags_and_names_keep_their_text(void) {
    ferrecs_entity e = hot(0), found;
    ferrecs_id enemy, again, other, listed[4];
    size_t count;
    char *text;
    OK(ferrecs_tag(w, "Ennemi \xc3\xa9", &enemy));
    OK(ferrecs_tag(w, "Friend", &other));
    OK(ferrecs_tag(w, "Ennemi \xc3\xa9", &again));
    OK(ferrecs_add(w, e, enemy, NULL, 0));
    CHECK(ferrecs_has(w, e, again) && !ferrecs_has(w, e, other));
    OK(ferrecs_components(w, e, listed, 4, &count));
    CHECK(count == 2 && ferrecs_id_equal(listed[0], heat) && ferrecs_id_equal(listed[1], enemy));
    OK(ferrecs_id_name(w, listed[1], &text));
    CHECK(strcmp(text, "Ennemi \xc3\xa9") == 0);
    ferrecs_free(text);

    OK(ferrecs_set_name(w, e, "wolf \xf0\x9f\x90\xba"));
    FAILS(NAME_TAKEN, ferrecs_set_name(w, bare(), "wolf \xf0\x9f\x90\xba"));
    OK(ferrecs_get_name(w, e, &text));
    OK(ferrecs_find(w, text, &found));
    CHECK(found == e);
    ferrecs_free(text);
    OK(ferrecs_set_name(w, e, NULL));
    OK(ferrecs_get_name(w, e, &text));
    CHECK(text == NULL);
}

static void a_parent_takes_its_descendants_along(void) {
    ferrecs_entity root = hot(1), child = bare(), second = bare(), grandchild = bare(), list[4], found;
    size_t count;
    OK(ferrecs_set_parent(w, child, root));
    OK(ferrecs_set_parent(w, second, root));
    OK(ferrecs_set_parent(w, grandchild, child));
    FAILS(CYCLE, ferrecs_set_parent(w, root, grandchild));
    OK(ferrecs_children(w, root, NULL, 0, &count));
    CHECK(count == 2);
    OK(ferrecs_descendants(w, root, list, 4, &count));
    CHECK(count == 3 && list[0] == child && list[1] == grandchild && list[2] == second);

    OK(ferrecs_duplicate(w, root, FERRECS_DUPLICATE_DESCENDANTS, &found));
    CHECK(living() == 8 && get(found, heat) == 1);
    OK(ferrecs_set_parent(w, second, 0));
    OK(ferrecs_get_parent(w, second, &found));
    OK(ferrecs_despawn(w, root));
    CHECK(found == 0 && living() == 5 && !ferrecs_is_alive(w, grandchild));
}

static void instances_copy_their_base_but_read_what_it_shares(void) {
    OK(ferrecs_share(w, fuel));
    ferrecs_entity base = hot(40), e = bare(), found;
    void *place;
    FAILS(ARGUMENT, ferrecs_set_base(w, e, base));
    OK(ferrecs_add(w, base, FERRECS_ABSTRACT, NULL, 0));
    OK(set(base, fuel, 7));
    OK(ferrecs_set_base(w, e, base));
    OK(set(base, fuel, 8));
    OK(set(base, heat, 41));
    OK(ferrecs_get_base(w, e, &found));
    CHECK(found == base && get(e, heat) == 40 && get(e, fuel) == 8 && !ferrecs_has(w, e, fuel));
    CHECK(ferrecs_has(w, e, FERRECS_IS_A(base)) && !ferrecs_has(w, base, FERRECS_IS_A(e)));
    FAILS(MISSING, ferrecs_ref(w, e, fuel, sizeof(Fuel), &place));
    FAILS(IN_USE, ferrecs_remove(w, base, FERRECS_ABSTRACT));
    FAILS(ARGUMENT, ferrecs_remove(w, e, FERRECS_IS_A(base)));
}

static void an_instances_entity_fields_point_at_its_own_parts(void) {
    typedef struct { int32_t count; ferrecs_entity guns[2]; } Mounts;
    static const ferrecs_member members[] = {FERRECS_MEMBER(Mounts, count, FERRECS_I32), FERRECS_ARRAY_MEMBER(Mounts, guns, FERRECS_ENTITY)};
    static const ferrecs_schema schema = FERRECS_SCHEMA(members);
    ferrecs_id mounts;
    ferrecs_entity tank = bare(), gun = bare(), outsider = bare(), e = bare(), own;
    Mounts value = {2, {outsider, gun}};
    void *place;
    OK(ferrecs_component(w, "Mounts", sizeof(Mounts), _Alignof(Mounts), &schema, &mounts));
    OK(ferrecs_add(w, tank, mounts, &value, sizeof value));
    OK(ferrecs_add(w, tank, FERRECS_ABSTRACT, NULL, 0));
    OK(ferrecs_set_name(w, gun, "gun"));
    OK(ferrecs_set_parent(w, gun, tank));
    OK(ferrecs_set_base(w, e, tank));
    OK(ferrecs_lookup(w, e, "gun", &own));
    OK(ferrecs_ref(w, e, mounts, sizeof(Mounts), &place));
    CHECK(own != 0 && own != gun && ((Mounts *)place)->guns[0] == outsider && ((Mounts *)place)->guns[1] == own);
}

static void a_component_can_be_switched_off(void) {
    ferrecs_entity e = hot(1);
    OK(ferrecs_set_enabled(w, e, heat, false));
    CHECK(ferrecs_has(w, e, heat) && !ferrecs_is_enabled(w, e, heat));
    OK(ferrecs_set_enabled(w, e, heat, true));
    CHECK(ferrecs_is_enabled(w, e, heat));
    FAILS(MISSING, ferrecs_set_enabled(w, e, fuel, false));
}

static void a_resource_stays_in_place_until_it_is_removed(void) {
    void *place;
    FAILS(MISSING, ferrecs_ref_resource(w, heat, sizeof(Heat), &place));
    SAYS("no resource Heat");
    OK(ferrecs_set_resource(w, heat, &(Heat){1}, sizeof(Heat)));
    OK(ferrecs_ref_resource(w, heat, sizeof(Heat), &place));
    OK(ferrecs_set_resource(w, wet, NULL, 0));
    OK(ferrecs_set_resource(w, heat, &(Heat){2}, sizeof(Heat)));
    OK(ferrecs_set_resource(w, heat, place, sizeof(Heat)));
    CHECK(((Heat *)place)->value == 2);
    OK(ferrecs_remove_resource(w, heat));
    CHECK(!ferrecs_has_resource(w, heat) && ferrecs_has_resource(w, wet));
}

static void the_last_unlock_applies_the_queue_and_gives_its_first_failure(void) {
    ferrecs_entity e = hot(1), doomed = hot(2);
    OK(ferrecs_lock(w));
    OK(ferrecs_lock(w));
    OK(ferrecs_remove(w, e, wet));
    OK(set(e, fuel, 3));
    OK(ferrecs_despawn(w, doomed));
    OK(ferrecs_despawn(w, doomed));
    OK(set(doomed, fuel, 3));
    CHECK(get(hot(5), heat) == 5);
    FAILS(LOCKED, ferrecs_world_collect(w));
    OK(ferrecs_unlock(w));
    CHECK(!ferrecs_has(w, e, fuel) && ferrecs_is_alive(w, doomed));
    FAILS(MISSING, ferrecs_unlock(w));
    SAYS("has no Wet");
    CHECK(get(e, fuel) == 3 && !ferrecs_is_alive(w, doomed));
    FAILS(ARGUMENT, ferrecs_unlock(w));
    OK(ferrecs_world_collect(w));
}

int main(void) {
    CHECK(strcmp(ferrecs_version(), FERRECS_VERSION) == 0);
    run(components_are_added_overwritten_and_removed);
    run(a_value_may_come_from_a_column_that_the_call_moves);
    run(a_spawn_may_store_the_variable_that_takes_its_result);
    run(many_entities_spawn_in_one_call);
    run(columns_and_resources_are_aligned);
    run(a_relation_goes_with_its_target);
    run(relations_can_be_exclusive_and_fatal);
    run(tags_and_names_keep_their_text);
    run(a_parent_takes_its_descendants_along);
    run(instances_copy_their_base_but_read_what_it_shares);
    run(an_instances_entity_fields_point_at_its_own_parts);
    run(a_component_can_be_switched_off);
    run(a_resource_stays_in_place_until_it_is_removed);
    run(the_last_unlock_applies_the_queue_and_gives_its_first_failure);
}
