#include "check.h"

static char trace[256];
static ferrecs_system *self_system;
static ferrecs_observer *self_observer;
static int destroyed;

// Compares the trace, and starts a new one.
static bool traced(const char *expected) {
    bool same = strcmp(trace, expected) == 0;
    if (!same) fprintf(stderr, "The trace is \"%s\"\n", trace);
    trace[0] = 0;
    return same;
}

static ferrecs_status note_run(const ferrecs_iter *it, void *user) {
    CHECK(ferrecs_is_locked(it->world));
    strcat(trace, user);
    return FERRECS_OK;
}

static ferrecs_status note_event(const ferrecs_event *event, void *user) {
    sprintf(trace + strlen(trace), "%s%d ", (char *)user, (int)*(const int32_t *)event->value);
    return FERRECS_OK;
}

static void destroy(void *user) {
    ferrecs_is_locked(w); // A destructor may call in.
    free(user);
    destroyed++;
}

static ferrecs_system *noting(const char *name, ferrecs_phase phase) {
    ferrecs_system *system;
    OK(ferrecs_system_new(w, name, phase, NULL, 0, note_run, (void *)name, NULL, &system));
    return system;
}

static void systems_run_by_phase_and_order(void) {
    ferrecs_phase late, manual;
    OK(ferrecs_phase_new(w, "Late", FERRECS_UPDATE, &late));
    OK(ferrecs_phase_new(w, "Manual", FERRECS_NO_PHASE, &manual));
    ferrecs_system *render = noting("r", FERRECS_RENDER), *a = noting("a", FERRECS_UPDATE), *b = noting("b", FERRECS_UPDATE);
    noting("l", late), noting("m", manual), noting("s", FERRECS_START), noting("f", FERRECS_FIXED_UPDATE);
    OK(ferrecs_system_order(b, a));
    FAILS(CYCLE, ferrecs_system_order(a, b));
    FAILS(ARGUMENT, ferrecs_system_order(a, render));
    OK(ferrecs_set_fixed_step(w, 0.5, 8));
    OK(ferrecs_system_every(render, 2));
    OK(ferrecs_progress(w, 1.25));
    CHECK(traced("sffbal"));
    OK(ferrecs_system_enable(b, false));
    OK(ferrecs_progress(w, 1));
    OK(ferrecs_run_phase(w, manual, 1));
    OK(ferrecs_system_run(render, 1));
    CHECK(traced("ffalrmr"));

    ferrecs_time time;
    ferrecs_stats stats;
    OK(ferrecs_get_time(w, &time));
    OK(ferrecs_system_stats(a, &stats));
    CHECK(time.frame == 2 && time.total == 2.25 && time.fixed_alpha == 0.5 && stats.runs == 2);
    FAILS(ARGUMENT, ferrecs_progress(w, -1));
    OK(ferrecs_quit(w));
    CHECK(ferrecs_progress(w, 1) == FERRECS_QUIT && traced(""));
}

static ferrecs_status fuel_and_fail(const ferrecs_iter *it, void *user) {
    (void)user;
    OK(set(it->entities[0], fuel, (int32_t)it->delta));
    return ferrecs_despawn(it->world, 0);
}

static void a_failing_system_ends_the_frame_and_keeps_its_changes(void) {
    ferrecs_entity e = hot(0);
    ferrecs_term term = FERRECS_IN(heat);
    OK(ferrecs_system_new(w, "Faulty", FERRECS_UPDATE, &term, 1, fuel_and_fail, NULL, NULL, NULL));
    noting("r", FERRECS_RENDER);
    FAILS(DEAD, ferrecs_progress(w, 3));
    SAYS("\"Faulty\" returned the status 6: the entity is zero");
    CHECK(get(e, fuel) == 3 && traced(""));
    OK(ferrecs_despawn(w, e));
    OK(ferrecs_progress(w, 1));
    CHECK(traced("r"));
}

static ferrecs_status reenter(const ferrecs_iter *it, void *user) {
    FAILS(LOCKED, ferrecs_progress(w, 1));
    FAILS(LOCKED, ferrecs_system_run(self_system, 1));
    FAILS(LOCKED, ferrecs_world_free(w));
    FAILS(ARGUMENT, ferrecs_unlock(w));
    CHECK(!ferrecs_iter_next((ferrecs_iter *)it) && ferrecs_is_locked(w));
    OK(ferrecs_system_free(self_system));
    FAILS(HANDLE, ferrecs_system_free(self_system));
    CHECK(destroyed == 0);
    return note_run(it, strcpy(user, "x"));
}

static void a_system_may_free_itself_but_not_its_world(void) {
    hot(1);
    OK(set(hot(2), fuel, 1));
    ferrecs_term term = FERRECS_IN(heat);
    destroyed = 0;
    OK(ferrecs_system_new(w, "Once", FERRECS_UPDATE, &term, 1, reenter, malloc(2), destroy, &self_system));
    OK(ferrecs_progress(w, 1));
    CHECK(traced("x") && destroyed == 1);
}

static void user_data_is_destroyed_once_whatever_happens(void) {
    ferrecs_world *other = ferrecs_world_new();
    destroyed = 0;
    OK(ferrecs_system_new(other, "A", FERRECS_UPDATE, NULL, 0, note_run, malloc(1), destroy, NULL));
    OK(ferrecs_observer_new(other, FERRECS_ON_ADD, FERRECS_DISABLED, NULL, note_event, malloc(1), destroy, NULL));
    FAILS(NAME_TAKEN, ferrecs_system_new(other, "A", FERRECS_UPDATE, NULL, 0, note_run, malloc(1), destroy, NULL));
    FAILS(ARGUMENT, ferrecs_system_new(w, "B", 99, NULL, 0, note_run, malloc(1), destroy, NULL));
    FAILS(ARGUMENT, ferrecs_system_new(w, NULL, FERRECS_UPDATE, NULL, 0, note_run, malloc(1), destroy, NULL));
    FAILS(ARGUMENT, ferrecs_observer_new(w, FERRECS_ON_ADD, heat, NULL, NULL, malloc(1), destroy, NULL));
    FAILS(UNKNOWN, ferrecs_observer_new(other, FERRECS_ON_ADD, heat, NULL, note_event, malloc(1), destroy, NULL));
    CHECK(destroyed == 5);
    OK(ferrecs_world_free(other));
    CHECK(destroyed == 7);
}

static void observers_hear_of_each_event_with_its_value(void) {
    ferrecs_observer *on_set;
    ferrecs_query *soaked = QUERY(FERRECS_FILTER(wet));
    OK(ferrecs_observer_new(w, FERRECS_ON_ADD, heat, NULL, note_event, "+", NULL, NULL));
    OK(ferrecs_observer_new(w, FERRECS_ON_SET, heat, NULL, note_event, "=", NULL, &on_set));
    OK(ferrecs_observer_new(w, FERRECS_ON_REMOVE, heat, NULL, note_event, "-", NULL, NULL));
    OK(ferrecs_observer_new(w, FERRECS_ON_EMIT, fuel, soaked, note_event, "!", NULL, NULL));
    OK(ferrecs_query_free(soaked));
    ferrecs_entity e = hot(1);
    OK(set(e, heat, 2));
    OK(ferrecs_observer_enable(on_set, false));
    OK(set(e, heat, 3));
    OK(ferrecs_emit(w, e, fuel, &(Fuel){8}, sizeof(Fuel)));
    OK(ferrecs_add(w, e, wet, NULL, 0));
    OK(ferrecs_emit(w, e, fuel, &(Fuel){9}, sizeof(Fuel)));
    OK(ferrecs_despawn(w, e));
    CHECK(traced("+1 =1 =2 !9 -3 "));
}

static ferrecs_status react_once(const ferrecs_event *event, void *user) {
    FAILS(LOCKED, ferrecs_world_free(w));
    OK(set(event->entity, fuel, 5));
    OK(ferrecs_observer_free(self_observer));
    CHECK(!ferrecs_has(w, event->entity, fuel));
    *(char *)user = 0;
    return 1234;
}

static void a_failing_observer_stops_nothing(void) {
    OK(ferrecs_observer_new(w, FERRECS_ON_ADD, heat, NULL, react_once, malloc(1), destroy, &self_observer));
    OK(ferrecs_observer_new(w, FERRECS_ON_ADD, heat, NULL, note_event, "h", NULL, NULL));
    OK(ferrecs_observer_new(w, FERRECS_ON_ADD, fuel, NULL, note_event, "f", NULL, NULL));
    CHECK(set(bare(), heat, 1) == 1234 && traced("h1 f5 "));
    OK(set(bare(), heat, 2));
    CHECK(traced("h2 "));
}

static ferrecs_status feed_itself(const ferrecs_event *event, void *user) {
    (void)user;
    return set(event->entity, heat, 0);
}

static void observers_that_never_settle_are_stopped(void) {
    OK(ferrecs_observer_new(w, FERRECS_ON_SET, heat, NULL, feed_itself, NULL, NULL, NULL));
    FAILS(CYCLE, set(bare(), heat, 1));
}

static ferrecs_status set_up(ferrecs_world *world, void *user) {
    noting("m", FERRECS_UPDATE);
    FAILS(CYCLE, ferrecs_import(world, "Physics", set_up, user, NULL));
    FAILS(LOCKED, ferrecs_world_free(world));
    return *(ferrecs_status *)user;
}

static void a_module_is_imported_once_and_switched_as_one(void) {
    ferrecs_module *physics, *again;
    FAILS(CALLBACK, ferrecs_import(w, "Physics", set_up, &(ferrecs_status){FERRECS_ERR_CALLBACK}, &physics));
    OK(ferrecs_import(w, "Physics", set_up, &(ferrecs_status){FERRECS_OK}, &physics));
    OK(ferrecs_import(w, "Physics", set_up, NULL, &again));
    noting("a", FERRECS_UPDATE);
    OK(ferrecs_progress(w, 1));
    OK(ferrecs_module_enable(again, false));
    OK(ferrecs_progress(w, 1));
    CHECK(physics == again && traced("maa"));
}

int main(void) {
    run(systems_run_by_phase_and_order);
    run(a_failing_system_ends_the_frame_and_keeps_its_changes);
    run(a_system_may_free_itself_but_not_its_world);
    run(user_data_is_destroyed_once_whatever_happens);
    run(observers_hear_of_each_event_with_its_value);
    run(a_failing_observer_stops_nothing);
    run(observers_that_never_settle_are_stopped);
    run(a_module_is_imported_once_and_switched_as_one);
}
