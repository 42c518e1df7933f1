#include "check.h"

static void fields_come_in_the_order_of_their_terms(void) {
    ferrecs_entity fed = hot(1), hungry = hot(10), soaked = hot(100);
    OK(set(fed, fuel, 2));
    OK(ferrecs_add(w, soaked, wet, NULL, 0));
    ferrecs_query *q = QUERY(FERRECS_NOT(wet), FERRECS_IN_OPTIONAL(fuel), FERRECS_TERM(INOUT, Heat));
    for (ferrecs_iter it = ferrecs_query_iter(q); ferrecs_iter_next(&it);) {
        const Fuel *f = ferrecs_field(&it, 0);
        Heat *h = ferrecs_field(&it, 1);
        CHECK(it.count == 1 && it.entities[0] == (f ? fed : hungry));
        CHECK(!ferrecs_field(&it, 2) && !ferrecs_field(&it, UINT32_MAX) && !ferrecs_field_is_shared(&it, UINT32_MAX));
        h->value += f ? f->energy : -1;
    }
    size_t count;
    OK(ferrecs_query_count(q, &count));
    CHECK(get(fed, heat) == 3 && get(hungry, heat) == 9 && get(soaked, heat) == 100);
    CHECK(count == 2 && ferrecs_query_contains(q, fed) && !ferrecs_query_contains(q, soaked));
    CHECK(rows(QUERY(FERRECS_ANY(wet), FERRECS_ANY(fuel))) == 2);
    OK(ferrecs_query_despawn(q));
    CHECK(living() == 1);
}

static void disabled_entities_are_skipped_unless_included(void) {
    hot(1);
    OK(ferrecs_add(w, hot(2), FERRECS_DISABLED, NULL, 0));
    CHECK(rows(QUERY(FERRECS_IN(heat))) == 1);
    CHECK(rows(QUERY(FERRECS_IN(heat), FERRECS_INCLUDE(FERRECS_DISABLED))) == 2);
    CHECK(rows(QUERY(FERRECS_FILTER(FERRECS_DISABLED))) == 1);
}

static void an_inherited_field_is_one_value_and_never_writable(void) {
    OK(ferrecs_share(w, fuel));
    ferrecs_entity base = bare(), own = bare();
    OK(set(base, fuel, 7));
    OK(ferrecs_add(w, base, FERRECS_ABSTRACT, NULL, 0));
    OK(set(own, fuel, 1));
    for (int n = 0; n < 3; n++) OK(ferrecs_set_base(w, bare(), base));
    int32_t total = 0;
    for (ferrecs_iter it = ferrecs_query_iter(QUERY(FERRECS_IN(fuel))); ferrecs_iter_next(&it);) {
        const Fuel *f = ferrecs_field(&it, 0);
        CHECK(ferrecs_field_is_shared(&it, 0) == (it.count == 3));
        total += f->energy * (int32_t)it.count;
    }
    CHECK(total == 22 && rows(QUERY(FERRECS_INOUT(fuel))) == 1);
    ferrecs_iter it = ferrecs_query_iter(QUERY(FERRECS_INOUT_OPTIONAL(fuel), FERRECS_FILTER(FERRECS_IS_A(base))));
    CHECK(ferrecs_iter_next(&it) && it.count == 3 && !ferrecs_field(&it, 0));
    OK(ferrecs_iter_end(&it));
}

static void a_wildcard_field_is_visited_for_each_target(void) {
    ferrecs_entity e = hot(0), a = bare(), b = bare();
    OK(set(e, ferrecs_pair(fuel, a), 1));
    OK(set(e, ferrecs_pair(fuel, b), 2));
    ferrecs_query *q = QUERY(FERRECS_INOUT(heat), FERRECS_IN(ferrecs_pair(fuel, FERRECS_ANY_TARGET)));
    for (ferrecs_iter it = ferrecs_query_iter(q); ferrecs_iter_next(&it);) {
        const Fuel *f = ferrecs_field(&it, 1);
        CHECK(ferrecs_field_target(&it, 1) == (f->energy == 1 ? a : b) && ferrecs_field_target(&it, 0) == 0);
        ((Heat *)ferrecs_field(&it, 0))->value += f->energy;
    }
    CHECK(get(e, heat) == 3);
}

static void a_loop_queues_changes_and_its_columns_stay_while_it_spawns(void) {
    ferrecs_entity e = hot(1);
    ferrecs_query *q = QUERY(FERRECS_INOUT(heat));
    ferrecs_iter it = ferrecs_query_iter(q);
    CHECK(ferrecs_iter_next(&it));
    for (int n = 0; n < 10000; n++) hot(n);
    OK(set(e, fuel, 1));
    OK(ferrecs_remove(w, e, wet));
    FAILS(LOCKED, ferrecs_query_despawn(q));
    FAILS(ARGUMENT, ferrecs_unlock(w));
    CHECK(rows(q) == 10001 && !ferrecs_has(w, e, fuel));
    OK(ferrecs_query_free(q));
    ((Heat *)ferrecs_field(&it, 0))->value = 42;
    CHECK(!ferrecs_iter_next(&it) && it.count == 0 && !ferrecs_field(&it, 0));
    FAILS(MISSING, it.status);
    CHECK(get(e, heat) == 42 && ferrecs_has(w, e, fuel));
}

static void a_loop_visits_no_row_that_was_spawned_during_it(void) {
    hot(1);
    ferrecs_entity later = hot(2), copy;
    OK(set(later, fuel, 1));
    ferrecs_query *q = QUERY(FERRECS_IN(heat));
    size_t visited = 0;
    for (ferrecs_iter it = ferrecs_query_iter(q); ferrecs_iter_next(&it);) {
        for (int n = 0; n < 100 && visited == 0; n++) OK(ferrecs_duplicate(w, later, 0, &copy));
        visited += it.count;
    }
    CHECK(visited == 2 && rows(q) == 102);
}

static void truncation_leaves_exactly_the_limit(void) {
    for (int n = 0; n < 10; n++) OK(set(hot(n), ferrecs_pair(fuel, bare()), 1));
    ferrecs_query *q = QUERY(FERRECS_IN(heat));
    OK(ferrecs_query_truncate(q, 5));
    CHECK(rows(q) == 5);
}

static void a_copy_of_an_iterator_cannot_release_a_second_lock(void) {
    hot(1);
    ferrecs_iter it = ferrecs_query_iter(QUERY(FERRECS_IN(heat))), copy = it;
    OK(ferrecs_lock(w));
    OK(ferrecs_iter_end(&it));
    OK(ferrecs_iter_end(&it));
    FAILS(HANDLE, ferrecs_iter_end(&copy));
    CHECK(!ferrecs_iter_next(&copy) && ferrecs_is_locked(w));
    OK(ferrecs_unlock(w));
}

static void a_changed_term_skips_what_nobody_else_has_written(void) {
    ferrecs_entity e = hot(1);
    OK(set(hot(2), fuel, 1));
    ferrecs_query *q = QUERY(FERRECS_INOUT(heat), FERRECS_CHANGED(heat));
    CHECK(rows(q) == 2);
    CHECK(rows(QUERY(FERRECS_IN(heat))) == 2 && get(e, heat) == 1 && rows(q) == 0);
    OK(set(e, heat, 3));
    CHECK(rows(q) == 1 && rows(q) == 0);
    CHECK(rows(QUERY(FERRECS_OUT(heat), FERRECS_FILTER(fuel))) == 1 && rows(q) == 1);
}

static void a_sparse_field_picks_its_rows_and_an_added_term_the_new_ones(void) {
    OK(ferrecs_make_sparse(w, fuel));
    ferrecs_entity first = hot(1), second = hot(2), third = hot(3);
    OK(set(third, fuel, 30));
    OK(set(first, fuel, 10));
    for (ferrecs_iter it = ferrecs_query_iter(QUERY(FERRECS_INOUT(heat), FERRECS_IN(fuel))); ferrecs_iter_next(&it);) {
        CHECK(it.count == 1);
        ((Heat *)ferrecs_field(&it, 0))->value += ((const Fuel *)ferrecs_field(&it, 1))->energy;
    }
    CHECK(get(first, heat) == 11 && get(second, heat) == 2 && get(third, heat) == 33);
    ferrecs_query *q = QUERY(FERRECS_IN(heat), FERRECS_ADDED(fuel));
    CHECK(rows(q) == 2);
    OK(set(first, fuel, 0));
    OK(set(second, fuel, 0));
    CHECK(rows(q) == 1 && rows(q) == 0 && ferrecs_make_sparse(w, heat) != FERRECS_OK);
}

int main(void) {
    run(a_sparse_field_picks_its_rows_and_an_added_term_the_new_ones);
    run(fields_come_in_the_order_of_their_terms);
    run(disabled_entities_are_skipped_unless_included);
    run(an_inherited_field_is_one_value_and_never_writable);
    run(a_wildcard_field_is_visited_for_each_target);
    run(a_loop_queues_changes_and_its_columns_stay_while_it_spawns);
    run(a_loop_visits_no_row_that_was_spawned_during_it);
    run(truncation_leaves_exactly_the_limit);
    run(a_copy_of_an_iterator_cannot_release_a_second_lock);
    run(a_changed_term_skips_what_nobody_else_has_written);
}
