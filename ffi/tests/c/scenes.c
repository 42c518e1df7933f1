#include "check.h"

typedef struct { float x, y; } Point;
typedef struct { Point at; int32_t mood; uint8_t bag[3]; ferrecs_entity enemy; double unsaved; } Unit;

static const ferrecs_member point_members[] = {FERRECS_MEMBER(Point, x, FERRECS_F32), FERRECS_MEMBER(Point, y, FERRECS_F32)};
static const ferrecs_schema point_schema = FERRECS_SCHEMA(point_members);
static const ferrecs_constant moods[] = {{"Calm", 0}, {"Angry", 1}};
static const ferrecs_member unit_members[] = {
    FERRECS_STRUCT_MEMBER(Unit, at, &point_schema),
    FERRECS_ENUM_MEMBER(Unit, mood, FERRECS_I32, moods),
    FERRECS_ARRAY_MEMBER(Unit, bag, FERRECS_U8),
    FERRECS_MEMBER(Unit, enemy, FERRECS_ENTITY),
};
static const ferrecs_schema unit_schema = {unit_members, 4, &(Unit){.mood = 1}, "Soldier", 0};

static ferrecs_status load(const char *json, uint32_t flags, ferrecs_load_result *result) {
    return ferrecs_load_json(w, json, strlen(json), &(ferrecs_load_options){.flags = flags}, result);
}

static ferrecs_status count_event(const ferrecs_event *event, void *user) {
    CHECK(ferrecs_has_resource(w, event->id));
    ++*(int *)user;
    return FERRECS_OK;
}

static void a_scene_loads_over_its_world_and_saves_the_same(void) {
    ferrecs_id unit, boss;
    OK(ferrecs_component(w, "Unit", sizeof(Unit), _Alignof(Unit), &unit_schema, &unit));
    OK(ferrecs_tag(w, "Boss", &boss));
    ferrecs_entity den = bare(), wolf = bare();
    Unit value = {{1.5f, -2}, 1, {1, 2, 3}, den, 9};
    OK(ferrecs_add(w, wolf, unit, &value, sizeof value));
    OK(ferrecs_add(w, wolf, boss, NULL, 0));
    OK(ferrecs_add(w, wolf, ferrecs_pair(wet, den), NULL, 0));
    OK(ferrecs_set_parent(w, wolf, den));
    OK(ferrecs_set_resource(w, unit, &value, sizeof value));

    char *first, *second;
    int events = 0;
    ferrecs_load_result result;
    OK(ferrecs_to_json(w, &first));
    OK(ferrecs_save_json(w, "scene.json"));
    OK(ferrecs_observer_new(w, FERRECS_ON_ADD, unit, NULL, count_event, &events, NULL, NULL));
    OK(ferrecs_observer_new(w, FERRECS_ON_REMOVE, unit, NULL, count_event, &events, NULL, NULL));
    OK(ferrecs_load_json_file(w, "scene.json", &(ferrecs_load_options){.flags = FERRECS_LOAD_REPLACE}, &result));
    OK(ferrecs_to_json(w, &second));
    CHECK(strcmp(first, second) == 0 && strstr(first, "\"Angry\"") && !strstr(first, "unsaved") && events == 2);
    CHECK(result.entity_count == 2 && !result.warnings && living() == 2 && !ferrecs_is_alive(w, wolf));
    OK(ferrecs_get(w, result.entities[1], unit, &value, sizeof value));
    CHECK(value.at.y == -2 && value.bag[2] == 3 && value.enemy == result.entities[0] && value.unsaved == 0);
    CHECK(ferrecs_has(w, result.entities[1], boss));
    ferrecs_free(first), ferrecs_free(second);

    OK(ferrecs_entities_to_json(w, &result.entities[1], 1, &first));
    OK(load(first, 0, NULL));
    CHECK(living() == 3 && !strstr(first, "resources\": {\n"));
    ferrecs_free(first), ferrecs_free(result.entities);
    CHECK(remove("scene.json") == 0);
}

static void a_bad_scene_changes_nothing_and_says_where(void) {
    const char *old = "{\"format\": \"ferrecs.scene\", \"version\": 1, \"entities\": [{\"components\": {\"Soldier\": {}, \"Gone\": {}}}]}";
    ferrecs_load_result result;
    Unit value;
    OK(FERRECS_COMPONENT(w, Unit, &unit_schema));
    FAILS(FORMAT, load("{\"format\": \"ferrecs.scene\", \"version\": 1,\n\"entities\": [{}, 3]}", 0, &result));
    SAYS("Line 2");
    FAILS(FORMAT, load(old, 0, &result));
    FAILS(FORMAT, ferrecs_load_json(w, old, strlen(old), &(ferrecs_load_options){.max_bytes = 10}, &result));
    FAILS(IO, ferrecs_load_json_file(w, "absent.json", NULL, &result));
    OK(load(old, FERRECS_LOAD_VALIDATE_ONLY | FERRECS_LOAD_SKIP_UNKNOWN, NULL));
    CHECK(living() == 0 && !result.entities);

    OK(load(old, FERRECS_LOAD_SKIP_UNKNOWN, &result));
    OK(ferrecs_get(w, result.entities[0], FERRECS_ID(w, Unit), &value, sizeof value));
    CHECK(value.mood == 1 && strstr(result.warnings, "Gone"));
    ferrecs_free(result.entities), ferrecs_free(result.warnings);
}

static void a_type_needs_a_schema_and_may_get_it_later(void) {
    char *json;
    Heat value = {0};
    hot(5);
    FAILS(UNSUPPORTED, ferrecs_to_json(w, &json));
    SAYS("Heat has no schema");
    ferrecs_member members[] = {FERRECS_MEMBER(Heat, value, FERRECS_I32)};
    OK(FERRECS_COMPONENT(w, Heat, &(ferrecs_schema)FERRECS_SCHEMA(members)));
    OK(ferrecs_value_to_json(w, heat, &(Heat){-7}, sizeof(Heat), &json));
    OK(ferrecs_value_from_json(w, heat, json, &value, sizeof value));
    FAILS(FORMAT, ferrecs_value_from_json(w, heat, "{\"value\": 1e99}", &value, sizeof value));
    CHECK(value.value == -7);
    ferrecs_free(json);
    OK(ferrecs_lock(w));
    FAILS(LOCKED, ferrecs_to_json(w, &json));
    OK(ferrecs_unlock(w));
}

int main(void) {
    run(a_scene_loads_over_its_world_and_saves_the_same);
    run(a_bad_scene_changes_nothing_and_says_where);
    run(a_type_needs_a_schema_and_may_get_it_later);
}
