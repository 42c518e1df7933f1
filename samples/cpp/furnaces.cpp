// Furnaces burn their fuel, overheat and melt down. samples/c has the same program, and prints the same.

#include <iostream>

#include "ferrecs.hpp"

struct Heat { int32_t value; };
struct Fuel { int32_t energy, left; };

int main() {
    ferrecs::world world;
    for (int32_t n = 0; n < 1000; n++) world.spawn(Heat{n % 100}, Fuel{n % 47, 1 + n % 61});

    // Changes to entities are queued, and applied when the system has seen its last entity.
    world.system("Burn").each([](ferrecs::entity furnace, Heat &heat, Fuel &fuel) {
        heat.value += fuel.energy;
        if (--fuel.left == 0) furnace.remove<Fuel>();
    });
    world.system("Cool", FERRECS_POST_UPDATE).each([](ferrecs::entity furnace, Heat &heat) {
        heat.value -= heat.value / 16;
        if (heat.value > 500) furnace.despawn();
    });

    int meltdowns = 0;
    world.observe<Heat>(FERRECS_ON_REMOVE, [&](ferrecs::entity, const Heat &) { meltdowns++; });
    for (int frame = 0; frame < 40; frame++) world.progress(1.0 / 60);

    int64_t total = 0, burning = 0;
    world.query().each([&](const Heat &heat, const Fuel *fuel) {
        total += heat.value;
        burning += fuel != nullptr;
    });
    std::cout << meltdowns << " melted, " << burning << " burning, " << total << " heat\n";
}
