#include <pthread.h>

#include "check.h"

static void null_pointers_are_refused(void) {
    ferrecs_entity e = hot(1);
    ferrecs_query *q;
    size_t count;
    FAILS(HANDLE, ferrecs_spawn(NULL, NULL, 0, NULL));
    FAILS(HANDLE, ferrecs_world_free(NULL));
    FAILS(HANDLE, ferrecs_query_iter(NULL).status);
    FAILS(HANDLE, ferrecs_system_enable(NULL, true));
    FAILS(HANDLE, ferrecs_observer_free(NULL));
    FAILS(HANDLE, ferrecs_module_enable(NULL, true));
    FAILS(ARGUMENT, ferrecs_spawn(w, NULL, 1, NULL));
    FAILS(ARGUMENT, ferrecs_set(w, e, heat, NULL, sizeof(Heat)));
    FAILS(ARGUMENT, ferrecs_get(w, e, heat, NULL, sizeof(Heat)));
    FAILS(ARGUMENT, ferrecs_ref(w, e, heat, sizeof(Heat), NULL));
    FAILS(ARGUMENT, ferrecs_set_resource(w, heat, NULL, sizeof(Heat)));
    FAILS(ARGUMENT, ferrecs_children(w, e, NULL, 1, &count));
    FAILS(ARGUMENT, ferrecs_component(w, NULL, 4, 4, NULL, NULL));
    FAILS(ARGUMENT, ferrecs_query_new(w, NULL, 1, &q));
    FAILS(ARGUMENT, ferrecs_iter_end(NULL));
    SAYS("`iter` is null");
    CHECK(!ferrecs_iter_next(NULL) && !ferrecs_field(NULL, 0) && !ferrecs_field_target(NULL, 0) && !ferrecs_has(NULL, e, heat));
    ferrecs_free(NULL);
}

static void handles_of_a_freed_world_stay_dead_when_its_slot_is_reused(void) {
    ferrecs_world *gone = ferrecs_world_new();
    ferrecs_query *q;
    ferrecs_entity e;
    OK(ferrecs_query_new(gone, NULL, 0, &q));
    OK(ferrecs_spawn(gone, NULL, 0, &e));
    ferrecs_iter it = ferrecs_query_iter(q);
    OK(ferrecs_world_free(gone));

    ferrecs_world *worlds[254];
    for (int n = 0; n < 254; n++) OK(ferrecs_spawn(worlds[n] = ferrecs_world_new(), NULL, 0, NULL));
    CHECK(ferrecs_world_new() == NULL);
    SAYS("at most 255 worlds");
    FAILS(HANDLE, ferrecs_world_free(gone));
    FAILS(HANDLE, ferrecs_query_free(q));
    CHECK(!ferrecs_iter_next(&it));
    FAILS(HANDLE, it.status);
    for (int n = 0; n < 254; n++) {
        FAILS(DEAD, ferrecs_despawn(worlds[n], e));
        OK(ferrecs_world_free(worlds[n]));
    }
}

static void a_handle_of_another_kind_is_refused(void) {
    ferrecs_query *q = QUERY(FERRECS_IN(heat));
    FAILS(HANDLE, ferrecs_world_free((ferrecs_world *)q));
    FAILS(HANDLE, ferrecs_system_free((ferrecs_system *)q));
    FAILS(HANDLE, ferrecs_query_free((ferrecs_query *)w));
    FAILS(HANDLE, ferrecs_query_free((ferrecs_query *)&q));
    OK(ferrecs_query_free(q));
    QUERY(FERRECS_IN(heat));
    FAILS(HANDLE, ferrecs_query_free(q));
}

static void only_ids_that_the_world_gave_are_accepted(void) {
    ferrecs_entity e = bare();
    for (uint64_t type = 0; type < 70000; type++) {
        bool known = type == FERRECS_TYPE_DISABLED || type == FERRECS_TYPE_ABSTRACT || type == heat.type || type == fuel.type || type == wet.type;
        CHECK(ferrecs_remove(w, e, (ferrecs_id){type, 0}) == (known ? FERRECS_ERR_MISSING : FERRECS_ERR_UNKNOWN));
    }
    for (int bit = 1; bit < 48; bit++) FAILS(UNKNOWN, set(e, (ferrecs_id){heat.type, 1ull << bit}, 1));
    FAILS(UNKNOWN, ferrecs_add(w, e, (ferrecs_id){FERRECS_TYPE_TAG, (1ull << 46) + 1}, NULL, 0));
    FAILS(UNKNOWN, set(e, FERRECS_ID(w, int32_t), 1));
}

static void wrong_sizes_are_refused(void) {
    ferrecs_entity e = hot(1);
    ferrecs_id id;
    ferrecs_query *q;
    int64_t wide = 0;
    FAILS(SIZE, ferrecs_set(w, e, heat, &wide, sizeof wide));
    SAYS("Heat has 4 bytes, not 8");
    FAILS(SIZE, ferrecs_set(w, e, heat, NULL, 0));
    FAILS(SIZE, ferrecs_set(w, e, heat, &wide, SIZE_MAX));
    FAILS(SIZE, ferrecs_get(w, e, heat, &wide, 1));
    FAILS(SIZE, ferrecs_emit(w, e, heat, &wide, sizeof wide));
    FAILS(SIZE, ferrecs_set_resource(w, heat, &wide, sizeof wide));
    FAILS(SIZE, ferrecs_component(w, "Heat", 8, 4, NULL, &id));
    FAILS(SIZE, ferrecs_component_find(w, "Heat", 8, &id));
    FAILS(SIZE, ferrecs_query_new(w, &(ferrecs_term){.name = "Heat", .size = 8, .access = FERRECS_ACCESS_IN}, 1, &q));
    FAILS(ARGUMENT, ferrecs_component(w, "Odd", 6, 4, NULL, &id));
    FAILS(ARGUMENT, ferrecs_component(w, "Odd", 6, 3, NULL, &id));
    FAILS(ARGUMENT, ferrecs_component(w, "Huge", SIZE_MAX, 1, NULL, &id));
    CHECK(get(e, heat) == 1 && id.type == 0 && q == NULL && !ferrecs_has_resource(w, heat));
}

static void bad_texts_flags_and_terms_are_refused(void) {
    ferrecs_id id;
    ferrecs_query *q;
    ferrecs_term terms[FERRECS_MAX_FIELDS + 1];
    for (int n = 0; n <= FERRECS_MAX_FIELDS; n++) terms[n] = FERRECS_IN(heat);
    FAILS(ARGUMENT, ferrecs_set_name(w, bare(), "\xff"));
    FAILS(ARGUMENT, ferrecs_tag(w, " ", &id));
    FAILS(ARGUMENT, ferrecs_duplicate(w, bare(), 2, NULL));
    FAILS(ARGUMENT, ferrecs_query_new(w, &(ferrecs_term){.id = heat}, 1, &q));
    FAILS(ARGUMENT, ferrecs_query_new(w, terms, FERRECS_MAX_FIELDS + 1, &q));
    OK(ferrecs_query_new(w, terms, FERRECS_MAX_FIELDS, &q));
}

static void a_schema_that_does_not_fit_is_refused(void) {
    typedef struct { double x; } Point;
    ferrecs_member members[] = {FERRECS_MEMBER(Point, x, FERRECS_F32)};
    ferrecs_schema schema = FERRECS_SCHEMA(members);
    FAILS(SIZE, FERRECS_COMPONENT(w, Point, &schema));
    members[0].kind = FERRECS_F64, members[0].offset = 1;
    FAILS(ARGUMENT, FERRECS_COMPONENT(w, Point, &schema));
    members[0].kind = FERRECS_STRUCT, members[0].offset = 0, members[0].schema = &schema;
    FAILS(ARGUMENT, FERRECS_COMPONENT(w, Point, &schema));
    CHECK(FERRECS_ID(w, Point).type == 0);
}

static void *churn(void *unused) {
    for (int n = 0; n < 2000; n++) {
        ferrecs_entity e = hot(n);
        OK(set(e, fuel, n));
        CHECK(get(e, heat) == n);
        if (n % 2) OK(ferrecs_despawn(w, e));
    }
    return unused;
}

static void threads_take_turns(void) {
    pthread_t threads[4];
    for (int n = 0; n < 4; n++) CHECK(pthread_create(&threads[n], NULL, churn, NULL) == 0);
    for (int n = 0; n < 4; n++) CHECK(pthread_join(threads[n], NULL) == 0);
    CHECK(rows(QUERY(FERRECS_IN(heat), FERRECS_IN(fuel))) == 4000);
}

int main(void) {
    run(null_pointers_are_refused);
    run(handles_of_a_freed_world_stay_dead_when_its_slot_is_reused);
    run(a_handle_of_another_kind_is_refused);
    run(only_ids_that_the_world_gave_are_accepted);
    run(wrong_sizes_are_refused);
    run(bad_texts_flags_and_terms_are_refused);
    run(a_schema_that_does_not_fit_is_refused);
    run(threads_take_turns);
}
