namespace Ferrecs.Samples.Colony;

/// <summary>Births, blows, stores, status effects and deaths.</summary>
internal sealed class Life : IWorldModule
{
    /// <summary>Spawns the camps, with their herds and hunters.</summary>
    public static void Settle(World world, int camps)
    {
        for (int camp = 0; camp < camps; camp++)
        {
            Spawn(world, "camp", Rules.PlaceOfCamp(camp)).Add(new Camp(camp));
        }

        for (int herd = 0; herd < camps * Rules.HerdsPerCamp; herd++)
        {
            SpawnHerd(world, herd);
        }

        for (int hunter = 0; hunter < camps * Rules.HuntersPerCamp; hunter++)
        {
            SpawnHunter(world, hunter);
        }
    }

    /// <inheritdoc/>
    public void Import(World world)
    {
        world.On(static (Entity herd, Entity _, in Strike strike) => herd.Ref<Health>().Points -= strike.Damage);
        world.On(static (Entity camp, Entity _, in Delivery delivery) =>
        {
            ref Pack store = ref camp.Ref<Pack>();
            store = new Pack(store.Meat + delivery.Catch.Meat, store.Hides + delivery.Catch.Hides);
            camp.World.Resource<Census>().Deliveries++;
        });

        world.AddSystem("Bleed", Phase.Update, world.Stream<Bleeding, Health>())
            .For(static (in SystemContext c, ref Bleeding bleeding, ref Health health) =>
            {
                health.Points--;
                if (--bleeding.Frames == 0)
                {
                    c.Entity.Remove<Bleeding>();
                }
            });

        world.AddSystem("Digest", Phase.Update, world.Stream<Fed>()).For(static (in SystemContext c, ref Fed fed) =>
        {
            if (--fed.Frames == 0)
            {
                c.Entity.Remove<Fed>();
            }
        });

        world.AddSystem("Replace herds", Phase.Update, world.Stream<Health, Herd>())
            .For(static (in SystemContext c, in Health health, in Herd herd) =>
            {
                if (health.Points <= 0)
                {
                    c.Entity.Despawn();
                    c.World.Resource<Census>().HerdsKilled++;
                    SpawnHerd(c.World, herd.Number);
                }
            });

        world.AddSystem("Replace hunters", Phase.Update, world.Stream<Health, Hunter>())
            .For(static (in SystemContext c, in Health health, in Hunter hunter) =>
            {
                if (health.Points <= 0)
                {
                    c.Entity.Despawn();
                    c.World.Resource<Census>().HuntersLost++;
                    SpawnHunter(c.World, hunter.Number);
                }
            });
    }

    private static void SpawnHerd(World world, int number) =>
        Spawn(world, "herd", Rules.PlaceOfHerd(number)).Add(new Herd(number)).Write(new Pace(0.2f, 0));

    private static void SpawnHunter(World world, int number) =>
        Spawn(world, Rules.IsRunner(number) ? "runner" : "hunter", Rules.PlaceOfCamp(number / Rules.HuntersPerCamp))
            .Add(new Hunter(number));

    private static Entity Spawn(World world, string prefab, Place place) =>
        world.SpawnWith(place).IsA(world.GetEntityByName(prefab));
}
