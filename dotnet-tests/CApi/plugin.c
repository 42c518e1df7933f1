// The C half of the tests in this folder. Each function gives the first status that is not FERRECS_OK.

#include "ferrecs.h"

#define TRY(...) do { ferrecs_status status_ = (__VA_ARGS__); if (status_ != FERRECS_OK) return status_; } while (0)

typedef struct { int32_t Value; } Warmth;
typedef struct { int32_t Energy; ferrecs_entity Supplier; } Coal;

// Warms each entity that has coal, takes the coal, and spawns an ember. `between` is called while the loop is open.
ferrecs_status burn(ferrecs_world *w, void (*between)(void)) {
    ferrecs_query *q;
    TRY(ferrecs_query_new(w, (ferrecs_term[]){FERRECS_TERM(INOUT, Warmth), FERRECS_TERM(IN, Coal)}, 2, &q));
    ferrecs_iter it = ferrecs_query_iter(q);
    while (ferrecs_iter_next(&it)) {
        Warmth *warmth = ferrecs_field(&it, 0);
        const Coal *coal = ferrecs_field(&it, 1);
        if (between) between();
        for (uint32_t i = 0; i < it.count; i++) {
            ferrecs_remove(w, it.entities[i], FERRECS_ID(w, Coal));
            ferrecs_spawn(w, &(ferrecs_value){FERRECS_ID(w, Warmth), &(Warmth){-1}, sizeof(Warmth)}, 1, NULL);
            warmth[i].Value += coal[i].Energy;
        }
    }
    if (it.status == FERRECS_OK) ferrecs_query_free(q);
    return it.status;
}

// Writes in place, so that no row moves.
ferrecs_status double_warmth(ferrecs_world *w) {
    ferrecs_query *q;
    TRY(ferrecs_query_new(w, (ferrecs_term[]){FERRECS_TERM(INOUT, Warmth), FERRECS_TERM(FILTER, Coal)}, 2, &q));
    for (ferrecs_iter it = ferrecs_query_iter(q); ferrecs_iter_next(&it);) {
        for (uint32_t i = 0; i < it.count; i++) ((Warmth *)ferrecs_field(&it, 0))[i].Value *= 2;
    }
    return ferrecs_query_free(q);
}

ferrecs_status add_warmth(ferrecs_world *w, ferrecs_entity e, int32_t value) {
    ferrecs_id id;
    TRY(ferrecs_component(w, "Warmth", sizeof(Warmth), _Alignof(Warmth), NULL, &id));
    return ferrecs_add(w, e, id, &value, sizeof value);
}

ferrecs_status label(ferrecs_world *w, ferrecs_entity e, ferrecs_entity parent) {
    ferrecs_id tag;
    TRY(ferrecs_tag(w, "Lit", &tag));
    TRY(ferrecs_add(w, e, tag, NULL, 0));
    TRY(ferrecs_set_name(w, e, "hearth"));
    TRY(ferrecs_set_enabled(w, e, FERRECS_ID(w, Warmth), false));
    return ferrecs_set_parent(w, e, parent);
}

static ferrecs_status idle(const ferrecs_iter *it, void *user) { return it && user; }
static ferrecs_status deaf(const ferrecs_event *event, void *user) { return event && user; }
static ferrecs_status empty(ferrecs_world *w, void *user) { return w && user; }

// Makes the nth of the calls that only a world's owner may, or gives -1 after the last.
ferrecs_status call_as_owner(ferrecs_world *w, int32_t n) {
    ferrecs_id id = FERRECS_ID(w, Warmth);
    ferrecs_phase phase;
    ferrecs_query *q;
    char *json;
    switch (n) {
        case 0: return ferrecs_world_free(w);
        case 1: return ferrecs_progress(w, 1);
        case 2: return ferrecs_system_new(w, "Idle", FERRECS_UPDATE, NULL, 0, idle, NULL, NULL, NULL);
        case 3: return ferrecs_observer_new(w, FERRECS_ON_ADD, id, NULL, deaf, NULL, NULL, NULL);
        case 4: return ferrecs_import(w, "Empty", empty, NULL, NULL);
        case 5: return ferrecs_phase_new(w, "Late", FERRECS_UPDATE, &phase);
        case 6: return ferrecs_set_resource(w, id, &(Warmth){1}, sizeof(Warmth));
        case 7: return ferrecs_share(w, id);
        case 8: return ferrecs_configure_relation(w, id, 0);
        case 9: return ferrecs_query_new(w, (ferrecs_term[]){FERRECS_CHANGED(id)}, 1, &q);
        case 10: return ferrecs_to_json(w, &json);
        case 11: return ferrecs_load_json(w, "{}", 2, NULL, NULL);
        case 12: return ferrecs_snapshot_take(w, NULL);
        case 13: return ferrecs_snapshot_restore(w, NULL, 0);
        case 14: return ferrecs_explorer_start(w, NULL, 0, NULL, 0, NULL);
        default: return -1;
    }
}

static ferrecs_status describe(ferrecs_world *w) {
    static const ferrecs_member warmth[] = {FERRECS_MEMBER(Warmth, Value, FERRECS_I32)};
    static const ferrecs_member coal[] = {FERRECS_MEMBER(Coal, Energy, FERRECS_I32), FERRECS_MEMBER(Coal, Supplier, FERRECS_ENTITY)};
    TRY(FERRECS_COMPONENT(w, Warmth, &(ferrecs_schema)FERRECS_SCHEMA(warmth)));
    return FERRECS_COMPONENT(w, Coal, &(ferrecs_schema)FERRECS_SCHEMA(coal));
}

// Builds a scene in a world of C's own.
ferrecs_status build_scene(ferrecs_world *w) {
    ferrecs_entity mine, hearth;
    TRY(describe(w));
    TRY(ferrecs_spawn(w, NULL, 0, &mine));
    TRY(ferrecs_spawn(w, &(ferrecs_value){FERRECS_ID(w, Coal), &(Coal){3, mine}, sizeof(Coal)}, 1, &hearth));
    TRY(add_warmth(w, hearth, 20));
    TRY(ferrecs_set(w, hearth, ferrecs_pair(FERRECS_ID(w, Warmth), mine), &(Warmth){5}, sizeof(Warmth)));
    TRY(ferrecs_set_resource(w, FERRECS_ID(w, Warmth), &(Warmth){-4}, sizeof(Warmth)));
    return label(w, hearth, mine);
}

ferrecs_status load_over(ferrecs_world *w, const char *path) {
    return ferrecs_load_json_file(w, path, &(ferrecs_load_options){.flags = FERRECS_LOAD_REPLACE | FERRECS_LOAD_STRICT}, NULL);
}
