// What the C and C++ test programs share. A failed check ends the program with its line.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ferrecs.h"

static inline void check_(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nThe last error was: %s\n", file, line, what, ferrecs_last_error());
    exit(EXIT_FAILURE);
}

#define CHECK(...) check_((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == FERRECS_OK)
#define FAILS(status, ...) CHECK((__VA_ARGS__) == FERRECS_ERR_##status)
#define SAYS(text) CHECK(strstr(ferrecs_last_error(), text) != NULL)

#ifndef __cplusplus

typedef struct { int32_t value; } Heat;
typedef struct { int32_t energy; } Fuel;

// Each test gets a new world that has these types.
static ferrecs_world *w;
static ferrecs_id heat, fuel, wet;

static inline void run(void (*test)(void)) {
    w = ferrecs_world_new();
    OK(ferrecs_component(w, "Heat", sizeof(Heat), _Alignof(Heat), NULL, &heat));
    OK(ferrecs_component(w, "Fuel", sizeof(Fuel), _Alignof(Fuel), NULL, &fuel));
    OK(ferrecs_component(w, "Wet", 0, 0, NULL, &wet));
    test();
    CHECK(!ferrecs_is_locked(w));
    OK(ferrecs_world_free(w));
}

static inline ferrecs_entity bare(void) {
    ferrecs_entity e;
    OK(ferrecs_spawn(w, NULL, 0, &e));
    return e;
}

static inline ferrecs_entity hot(int32_t value) {
    ferrecs_entity e;
    OK(ferrecs_spawn(w, &(ferrecs_value){heat, &value, sizeof value}, 1, &e));
    return e;
}

static inline ferrecs_status set(ferrecs_entity e, ferrecs_id id, int32_t value) { return ferrecs_set(w, e, id, &value, sizeof value); }

static inline int32_t get(ferrecs_entity e, ferrecs_id id) {
    int32_t value;
    OK(ferrecs_get(w, e, id, &value, sizeof value));
    return value;
}

static inline size_t living(void) {
    size_t count;
    OK(ferrecs_count(w, &count));
    return count;
}

static inline ferrecs_query *query_(const ferrecs_term *terms, size_t count) {
    ferrecs_query *q;
    OK(ferrecs_query_new(w, terms, count, &q));
    return q;
}

#define QUERY(...) query_((ferrecs_term[]){__VA_ARGS__}, sizeof((ferrecs_term[]){__VA_ARGS__}) / sizeof(ferrecs_term))

// The number of rows that a loop visits.
static inline size_t rows(ferrecs_query *q) {
    size_t count = 0;
    ferrecs_iter it = ferrecs_query_iter(q);
    while (ferrecs_iter_next(&it)) count += it.count;
    OK(it.status);
    return count;
}

#endif
#endif
