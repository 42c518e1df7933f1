// Furnaces burn their fuel, overheat and melt down. samples/cpp has the same program, and prints the same.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ferrecs.h"

typedef struct { int32_t value; } Heat;
typedef struct { int32_t energy, left; } Fuel;

static void check(ferrecs_status status) {
    if (status != FERRECS_OK) {
        fprintf(stderr, "%s\n", ferrecs_last_error());
        exit(EXIT_FAILURE);
    }
}

// Changes to entities are queued, and applied when the system has seen its last chunk.
static ferrecs_status burn(const ferrecs_iter *it, void *user) {
    (void)user;
    Heat *heat = ferrecs_field(it, 0);
    Fuel *fuel = ferrecs_field(it, 1);
    for (uint32_t i = 0; i < it->count; i++) {
        heat[i].value += fuel[i].energy;
        if (--fuel[i].left == 0) check(ferrecs_remove(it->world, it->entities[i], FERRECS_ID(it->world, Fuel)));
    }
    return FERRECS_OK;
}

static ferrecs_status cool(const ferrecs_iter *it, void *user) {
    (void)user;
    Heat *heat = ferrecs_field(it, 0);
    for (uint32_t i = 0; i < it->count; i++) {
        heat[i].value -= heat[i].value / 16;
        if (heat[i].value > 500) check(ferrecs_despawn(it->world, it->entities[i]));
    }
    return FERRECS_OK;
}

static ferrecs_status count_meltdown(const ferrecs_event *event, void *user) {
    (void)event;
    ++*(int *)user;
    return FERRECS_OK;
}

int main(void) {
    ferrecs_world *world = ferrecs_world_new();
    check(FERRECS_COMPONENT(world, Heat, NULL));
    check(FERRECS_COMPONENT(world, Fuel, NULL));
    ferrecs_id heat = FERRECS_ID(world, Heat), fuel = FERRECS_ID(world, Fuel);

    for (int32_t n = 0; n < 1000; n++) {
        ferrecs_value values[] = {{heat, &(Heat){n % 100}, sizeof(Heat)}, {fuel, &(Fuel){n % 47, 1 + n % 61}, sizeof(Fuel)}};
        check(ferrecs_spawn(world, values, 2, NULL));
    }

    int meltdowns = 0;
    ferrecs_term terms[] = {FERRECS_TERM(INOUT, Heat), FERRECS_TERM(INOUT, Fuel)};
    check(ferrecs_system_new(world, "Burn", FERRECS_UPDATE, terms, 2, burn, NULL, NULL, NULL));
    check(ferrecs_system_new(world, "Cool", FERRECS_POST_UPDATE, terms, 1, cool, NULL, NULL, NULL));
    check(ferrecs_observer_new(world, FERRECS_ON_REMOVE, heat, NULL, count_meltdown, &meltdowns, NULL, NULL));
    for (int frame = 0; frame < 40; frame++) check(ferrecs_progress(world, 1.0 / 60));

    ferrecs_query *furnaces;
    int64_t total = 0;
    uint32_t burning = 0;
    check(ferrecs_query_new(world, (ferrecs_term[]){FERRECS_IN(heat), FERRECS_IN_OPTIONAL(fuel)}, 2, &furnaces));
    for (ferrecs_iter it = ferrecs_query_iter(furnaces); ferrecs_iter_next(&it);) {
        const Heat *h = ferrecs_field(&it, 0);
        for (uint32_t i = 0; i < it.count; i++) total += h[i].value;
        if (ferrecs_field(&it, 1)) burning += it.count;
    }

    printf("%d melted, %" PRIu32 " burning, %" PRId64 " heat\n", meltdowns, burning, total);
    check(ferrecs_world_free(world));
    return EXIT_SUCCESS;
}
