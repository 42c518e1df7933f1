#include "ferrecs.hpp"

#include "check.h"

using ferrecs::entity;

struct Heat { int value; };
struct Fuel { int energy; };
struct Wet {};
struct Boom {};

template <> struct ferrecs::reflect<Heat> {
    static constexpr ferrecs_member members[] = {FERRECS_MEMBER(Heat, value, FERRECS_I32)};
    static constexpr ferrecs_schema schema = FERRECS_SCHEMA(members);
};

namespace game {
template <class T> struct Box { T content; };
}

template <class Action> static ferrecs_status refusal(Action action) {
    try {
        action();
    } catch (const ferrecs::error &error) {
        return error.status();
    }
    return FERRECS_OK;
}

template <class Action> static bool booms(Action action) {
    try {
        action();
    } catch (const Boom &) {
        return true;
    }
    return false;
}

static void entities_hold_values_relations_tags_and_names() {
    ferrecs::world world;
    entity e = world.spawn().set(Heat{1}).add<Wet>().add_tag("Enemy").set_name("wolf"), den = world.spawn(Fuel{2}, Wet{});
    e.add(Fuel{3}, den).child_of(den).enable<Heat>(false).ref<Heat>().value++;
    CHECK(e.get<Heat>().value == 2 && e.get<Fuel>(den).energy == 3 && e.has<Wet>() && !e.has<Fuel>() && !e.enabled<Heat>());
    CHECK(e.has_tag("Enemy") && !e.remove_tag("Enemy").has_tag("Enemy") && world.find("wolf") == e && e.name() == "wolf");
    CHECK(e.targets<Fuel>() == std::vector{den} && e.parent() == den && !den.parent() && !den.name());
    for (int n = 0; n < 40; n++) e.duplicate();
    CHECK(den.children().size() == 41);
    FAILS(DUPLICATE, refusal([&] { e.add(Heat{0}); }));
    FAILS(ARGUMENT, refusal([&] { e.set_name(std::string("a\0b", 3)); }));
    den.despawn();
    FAILS(DEAD, refusal([&] { e.get<Heat>(); }));
    CHECK(world.count() == 0 && !entity().alive() && !entity().has<Heat>());
}

static void types_are_named_as_in_the_source_in_each_world() {
    ferrecs::world first, second;
    ferrecs_id found;
    for (ferrecs::world *world : {&first, &second, &first}) {
        ferrecs_id id = world->component<game::Box<int>>();
        OK(ferrecs_component_find(world->raw(), "game::Box<int>", sizeof(int), &found));
        CHECK(ferrecs_id_equal(id, found));
    }
    CHECK(ferrecs_id_equal(first.component<ferrecs::disabled>(), FERRECS_DISABLED));
}

static void a_lambdas_parameters_are_its_terms() {
    ferrecs::world world;
    entity fed = world.spawn(Heat{0}, Fuel{3}), hungry = world.spawn(Heat{0}), soaked = world.spawn(Heat{0}, Wet{});
    world.set_resource(Fuel{10});
    world.set_resource(Heat{0});
    world.query().without<Wet>().each([&](Heat &heat, entity e, const Fuel *fuel, ferrecs::res<const Fuel> bonus, ferrecs::res<Heat> visits) {
        CHECK(e == (fuel ? fed : hungry));
        heat.value += bonus->energy + (fuel ? fuel->energy : 0);
        visits->value++;
    });
    world.query().each([](Heat &heat, const Wet &, Fuel *absent) mutable noexcept { heat.value = absent ? 1 : -1; });
    CHECK(fed.get<Heat>().value == 13 && hungry.get<Heat>().value == 10 && soaked.get<Heat>().value == -1);
    CHECK(world.resource<Heat>().value == 2);

    ferrecs::query dry = world.query().without<Wet>();
    CHECK(dry.count() == 2 && dry.contains(fed) && dry.with<Fuel>().count() == 1);
    world.remove_resource<Fuel>();
    FAILS(MISSING, refusal([&] { dry.each([](ferrecs::res<Fuel>) {}); }));
    dry.despawn();
    CHECK(!fed.alive() && hungry.alive());
}

static void inherited_values_reach_every_row() {
    ferrecs::world world;
    world.share<Fuel>();
    entity base = world.spawn(ferrecs::abstract{}, Fuel{7}, Heat{1});
    for (int n = 0; n < 100; n++) world.spawn().is_a(base);
    int total = 0;
    world.query().is_a(base).each([&](const Fuel &fuel, Heat heat, const Fuel *again) { total += fuel.energy + heat.value + again->energy; });
    CHECK(total == 1500);
}

static void systems_run_for_each_row_or_else_once() {
    ferrecs::world world;
    world.spawn_many(3, Heat{0});
    std::string trace;
    auto rows = world.system("Rows").each([&](entity) { trace += 'r'; });
    auto once = world.system("Once").each([&](ferrecs::delta delta) { trace += std::to_string(int(delta.seconds)); }).before(rows);
    world.system("Changed", FERRECS_RENDER).changed<Heat>().each([&](const Heat &) { trace += 'c'; });
    auto late = world.import_module("Late", [&](ferrecs::world_ref own) { own.system("Quit", FERRECS_POST_RENDER).each([=] { own.quit(); }); });
    late.enable(false);
    CHECK(world.progress(2));
    once.remove();
    late.enable();
    CHECK(!world.progress(1) && trace == "2rrrcccrrr" && rows.stats().entities == 3 && world.time().total == 3);
    FAILS(HANDLE, refusal([&] { once.enable(); }));
}

static void observers_get_values_and_targets() {
    ferrecs::world world;
    entity e = world.spawn(), target = world.spawn();
    int total = 0;
    world.observe<Fuel>(FERRECS_ON_ADD, [&](entity, const Fuel &fuel) { total += fuel.energy; });
    world.observe<Fuel>(FERRECS_ON_REMOVE, [&](entity, entity other, const Fuel &fuel) { total += other == target ? fuel.energy : 0; });
    world.observe<Wet>(FERRECS_ON_EMIT, [&](entity, const Wet &) { total += 100; });
    world.deferred([&] {
        e.add(Fuel{1}).add(Fuel{10}, target).emit(Wet{});
        CHECK(total == 0);
    });
    target.despawn();
    CHECK(total == 111);
}

static void an_exception_leaves_by_the_outer_call_and_the_world_is_unlocked() {
    ferrecs::world world;
    entity e = world.spawn(Heat{0});
    int later = 0;
    world.system("Throws").each([](entity own, Heat &) { own.set(Wet{}), throw Boom{}; });
    world.observe<Fuel>(FERRECS_ON_ADD, [](entity, const Fuel &) { throw Boom{}; });
    world.observe<Fuel>(FERRECS_ON_ADD, [&](entity own, const Fuel &) { later += own.get<Heat>().value + 1; });
    CHECK(booms([&] { world.progress(1); }) && e.has<Wet>());
    CHECK(booms([&] { e.add(Fuel{1}); }) && later == 1);
    CHECK(booms([&] { world.query().each([](entity own) { own.remove<Fuel>(), throw Boom{}; }); }) && !e.has<Fuel>());
    CHECK(booms([&] { world.query().each([](entity own) { own.add(Fuel{1}); }); }) && later == 2);
    CHECK(booms([&] { world.deferred([] { throw Boom{}; }); }));
    CHECK(booms([&] { world.import_module("Broken", [](ferrecs::world_ref) { throw Boom{}; }); }));
    CHECK(!ferrecs_is_locked(world.raw()) && world.spawn().alive());
}

static void a_world_owns_its_lambdas_and_handles_may_outlive_it() {
    auto captured = std::make_shared<int>();
    ferrecs::world first;
    entity e = first.spawn(Heat{1});
    ferrecs::query all = first.query();
    first.system("Holds").each([captured] {});
    FAILS(NAME_TAKEN, refusal([&] { first.system("Holds").each([captured] {}); }));
    ferrecs::world second = std::move(first);
    CHECK(all.count() == 1 && captured.use_count() == 2);
    second = ferrecs::world();
    CHECK(!e.alive() && captured.use_count() == 1);
    FAILS(HANDLE, refusal([&] { e.get<Heat>(); }));
    FAILS(HANDLE, refusal([&] { all.each([](Heat &) {}); }));
}

static void a_world_passes_to_another_as_json_and_as_a_snapshot() {
    ferrecs::world first, second;
    ferrecs::snapshot taken;
    entity e = first.spawn(Heat{7}).set_name("wolf");
    second.component<Heat>();
    first.capture(taken);
    CHECK(second.load_json(first.to_json()).entities.at(0).set(Heat{8}).name() == "wolf");
    FAILS(FORMAT, refusal([&] { second.load_json("{"); }));
    e.despawn();
    first.restore(taken);
    std::vector<unsigned char> bytes = taken.to_bytes();
    second.restore(ferrecs::snapshot(bytes.data(), bytes.size()));
    CHECK(e.get<Heat>().value == 7 && second.find("wolf").get<Heat>().value == 7);
    CHECK(first.start_explorer(0).rfind("http://127.0.0.1:", 0) == 0);
}

int main() {
    a_world_passes_to_another_as_json_and_as_a_snapshot();
    entities_hold_values_relations_tags_and_names();
    types_are_named_as_in_the_source_in_each_world();
    a_lambdas_parameters_are_its_terms();
    inherited_values_reach_every_row();
    systems_run_for_each_row_or_else_once();
    observers_get_values_and_targets();
    an_exception_leaves_by_the_outer_call_and_the_world_is_unlocked();
    a_world_owns_its_lambdas_and_handles_may_outlive_it();
}
