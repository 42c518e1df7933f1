namespace Ferrecs.Tests.Entities;

public sealed class LookupTests : WorldTest
{
    [Fact]
    public void A_lookup_follows_growth_moves_despawns_and_collection()
    {
        ComponentLookup<int> numbers = World.Lookup<int>();
        var (random, expected) = (new Random(1), new Dictionary<Entity, int?>());
        var all = new List<Entity>();
        for (int step = 0; step < 6000; step++)
        {
            all.Add(World.SpawnWith(step));
            expected[all[^1]] = step;
            Entity entity = all[random.Next(all.Count)];
            if (expected[entity] is { } number)
            {
                Assert.True(numbers.Has(entity));
                Assert.Equal(number, numbers.Read(entity));
                expected[entity] = numbers[entity] = -step;
                Assert.Equal(-step, entity.Ref<int>());
                Disturb(entity, random.Next(40), step);
            }
            else
            {
                Assert.False(numbers.Has(entity) || numbers.TryRead(entity, out _));
            }
        }

        Assert.All(
            all, entity => Assert.Equal(expected[entity], numbers.TryRead(entity, out int value) ? value : null));

        void Disturb(Entity entity, int choice, int step)
        {
            switch (choice)
            {
                case < 4:
                    entity.Despawn();
                    break;
                case < 8:
                    entity.Remove<int>();
                    break;
                case < 20:
                    entity.Write("text").Write(default(byte), all[step % 30].Alive ? all[step % 30] : entity);
                    return;
                case 20:
                    World.GC();
                    return;
                default:
                    return;
            }

            expected[entity] = null;
        }
    }

    [Fact]
    public void A_lookup_refuses_what_the_entity_would_and_entities_of_other_worlds()
    {
        using var neighbour = new World();
        (Entity own, Entity foreign, Entity bare) = (World.SpawnWith(1), neighbour.SpawnWith(2), World.Spawn());
        ComponentLookup<int> numbers = World.Lookup<int>();

        Assert.Equal(1, numbers[own]);
        Assert.Same(numbers, World.Lookup<int>());
        Assert.False(numbers.Has(foreign) || numbers.TryRead(foreign, out _) || numbers.Has(default));
        Expect.EachThrows<ObjectDisposedException>(
            () => numbers[foreign] = 3, () => numbers.Read(foreign), () => numbers[SpawnDead()] = 3);
        Expect.EachThrows<InvalidOperationException>(
            () => numbers[bare] = 3, () => numbers.Read(bare), () => numbers[default] = 3);
    }

    [Fact]
    public void A_lookup_ends_with_its_world_and_never_reaches_the_next_one_in_that_slot()
    {
        Entity entity = World.SpawnWith(1);
        ComponentLookup<int> numbers = World.Lookup<int>();
        Assert.Equal(1, numbers[entity]);

        World.Dispose();

        Assert.False(numbers.Has(entity));
        Expect.Invalid(() => numbers[entity] = 2, "disposed");
        Expect.Disposed(() => World.Lookup<int>());
        for (int n = 0; n < 300; n++)
        {
            using var later = new World();
            Entity successor = later.SpawnWith(n);
            Assert.Equal(n, successor.Ref<int>());
            Assert.False(numbers.TryRead(successor, out _));
        }
    }

    [Fact]
    public void Lookups_and_refs_reach_other_aspects_and_only_reading_reaches_a_base()
    {
        World.AddAspect("other", typeof(long));
        World.Share<float>();
        Entity entity = World.SpawnWith(1, 2L).IsA(World.SpawnWith(new Abstract(), 3f));

        World.Lookup<long>()[entity] += 10;
        Refs<int, long> refs = entity.Refs<int, long>();

        Assert.Equal((1, 12L), (refs.Item1, refs.Item2));
        Assert.Equal(3f, World.Lookup<float>().Read(entity));
        Expect.EachThrows<InvalidOperationException>(
            () => World.Lookup<float>()[entity] = 4, () => entity.Refs<int, float>());
    }

    [Fact]
    public void Lookups_and_refs_reach_sparse_components()
    {
        ComponentLookup<Burning> burning = World.Lookup<Burning>();
        Entity[] entities = SpawnRange(200);
        Array.ForEach(entities[100..], entity => entity.Add(new Burning(entity.Ref<int>())));
        entities[100].Remove<Burning>();

        burning[entities[150]].Seconds += 1000;
        entities[199].Refs<int, Burning>().Item2.Seconds = -1;

        Assert.Equal(99, entities.Count(burning.Has));
        Assert.Equal((1150, -1), (entities[150].Ref<Burning>().Seconds, burning.Read(entities[199]).Seconds));
        Assert.False(burning.TryRead(entities[100], out _));
        Expect.Invalid(() => entities[100].Refs<int, Burning>(), nameof(Burning));
    }

    [Fact]
    public void Writes_through_a_lookup_or_refs_count_as_changes_and_reads_do_not()
    {
        Entity entity = World.SpawnWith(1, 2L);
        ComponentLookup<int> numbers = World.Lookup<int>();
        numbers[entity] = entity.Refs<int, long>().Item1;
        int visits = 0;
        World.AddSystem("follow", Phase.Update, World.Stream<long>())
            .For((in SystemContext _, in long _) => visits++).Changed<int>();
        World.Progress(1);

        Expect.InOrder(
            [VisitsAfter(() => numbers.Read(entity)), VisitsAfter(() => numbers[entity]++), VisitsAfter(() => { }),
                VisitsAfter(() => entity.Refs<long, int>().Item2++)],
            0, 1, 0, 1);

        int VisitsAfter(Action access)
        {
            access();
            visits = 0;
            World.Progress(1);
            return visits;
        }
    }

    [Fact]
    public void A_parallel_system_must_declare_what_it_reaches_through_a_kept_lookup()
    {
        Entity entity = World.SpawnWith(1);
        ComponentLookup<int> numbers = World.Lookup<int>();
        numbers[entity]++;
        SystemHandle system =
            World.AddSystem("count", Phase.Update, (in SystemContext _) => numbers[entity]++).Parallel();

        Expect.Invalid(() => World.Progress(1), "Writes<Int32>");
        system.Writes<int>();
        World.Progress(1);

        Assert.Equal(3, numbers[entity]);
    }

    [Fact]
    public void Refs_reach_each_component_of_their_own_entity()
    {
        Entity[] entities = [.. Enumerable.Range(0, 50).Select(n => World.SpawnWith(n, $"{n}", n * 2L))];
        entities[7].Add(0.5f);

        foreach (Entity entity in entities)
        {
            Refs<long, string, int> refs = entity.Refs<long, string, int>();
            refs.Item1 += refs.Item3;
            refs.Item2 += "!";
        }

        Assert.All(entities, (entity, n) =>
            Assert.Equal((n, $"{n}!", n * 3L), (entity.Ref<int>(), entity.Ref<string>(), entity.Ref<long>())));
        Expect.Invalid(() => entities[0].Refs<int, float>(), "Single");
        entities[0].Despawn();
        Expect.Disposed(() => entities[0].Refs<int, long>());
        Expect.Invalid(() => default(Entity).Refs<int, long>());
    }

    [Sparse]
    private record struct Burning(int Seconds);
}
