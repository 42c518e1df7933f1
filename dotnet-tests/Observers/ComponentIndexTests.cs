namespace Ferrecs.Tests.Observers;

public sealed class ComponentIndexTests : WorldTest
{
    [Fact]
    public void The_entities_of_a_key_are_in_ascending_order_after_any_changes()
    {
        var random = new Random(1);
        Entity[] entities = SpawnRange(200);
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number % 3);

        for (int round = 0; round < 200; round++)
        {
            for (int changes = random.Next(round % 10 == 0 ? 1000 : 8); changes > 0; changes--)
            {
                entities[random.Next(entities.Length)].Write(random.Next(3));
            }

            Assert.Equal(entities.Where(entity => entity.Read<int>() % 3 == round % 3), index[round % 3].ToArray());
        }
    }

    [Fact]
    public void A_loop_over_a_keys_entities_may_despawn_them()
    {
        SpawnNumbers(1, 1, 1, 1, 1, 2);
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number);

        foreach (Entity entity in index[1])
        {
            entity.Despawn();
        }

        Expect.InOrder(Numbers.Visited(), 2);
    }

    [Fact]
    public void An_index_is_current_for_observers_that_were_registered_before_it()
    {
        ComponentIndex<int, int>? index = null;
        List<int> counts = [];
        World.OnAdd((Entity _, Entity _, in int number) => counts.Add(index![number].Length));
        using ComponentIndex<int, int> created = index = World.CreateIndex((int number) => number);

        World.Spawn().Add(1);
        World.Template().Add(2).Spawn(2);

        Expect.InOrder(counts, 1, 2, 2);
    }

    [Fact]
    public void An_index_covers_existing_and_new_entities_inactive_ones_included()
    {
        Entity[] old = SpawnNumbers(11, 12, 21);
        old[1].IsActive = false;

        using ComponentIndex<int, int> tens = World.CreateIndex((int number) => number / 10);
        Entity fresh = World.SpawnWith(13, new Disabled());
        World.Spawn().Add(14, fresh);

        Expect.InAnyOrder(tens[1].ToArray(), old[0], old[1], fresh);
        Expect.InOrder(tens[2].ToArray(), old[2]);
        Assert.True(tens[3].IsEmpty);
    }

    [Fact]
    public void An_index_follows_writes_removals_and_despawns()
    {
        using ComponentIndex<Team, string> teams = World.CreateIndex((Team team) => team.Name);
        Entity[] entities = [.. Enumerable.Range(0, 5).Select(_ => World.Spawn().Add(Red))];

        entities[0].Write(Blue);
        entities[1].Remove<Team>();
        entities[2].Despawn();
        entities[3].Write(Red);

        Expect.InAnyOrder(teams["red"].ToArray(), entities[3], entities[4]);
        Expect.InOrder(teams["blue"].ToArray(), entities[0]);

        World.Stream<Team>().Blit(Blue);
        Assert.Equal((0, 3), (teams["red"].Length, teams["blue"].Length));
    }

    [Fact]
    public void Writes_through_a_ref_or_a_span_are_followed()
    {
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number);
        Entity[] entities = SpawnNumbers(1, 1, 1);

        Numbers.For((ref int number) => number = 2);
        entities[2].Despawn();
        Assert.Equal((0, 2), (index[1].Length, index[2].Length));

        ref int held = ref entities[0].Ref<int>();
        Assert.Equal(2, index[2].Length);
        held = 3;
        Assert.Equal(entities[0], Assert.Single(index[3].ToArray()));

        Numbers.Raw(numbers => numbers.Span.Fill(4));
        Assert.Equal((0, 0, 2), (index[2].Length, index[3].Length, index[4].Length));
    }

    [Fact]
    public void A_ref_that_is_held_over_lookups_other_refs_or_frames_is_followed()
    {
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number);
        Entity[] entities = SpawnRange(100);
        ref int held = ref entities[0].Ref<int>();
        for (int frame = 1; frame < 4; frame++)
        {
            Assert.Equal(frame, entities[frame].Ref<int>());
            World.Progress(0);
            held = -frame;
            Assert.Equal([entities[0]], index[-frame].ToArray());
        }

        World.AddSystem("many", Phase.Update, (in SystemContext _) =>
        {
            ref int first = ref entities[1].Ref<int>();
            Assert.All(entities[10..], entity => Assert.Equal([entity], index[entity.Ref<int>()].ToArray()));
            first = 500;
        }).Run(0);
        Assert.Equal([entities[1]], index[500].ToArray());
    }

    [Fact]
    public void A_change_inside_an_object_that_was_only_read_is_seen_after_Rebuild()
    {
        using ComponentIndex<Inventory, int> index = World.CreateIndex((Inventory inventory) => inventory.Gold);
        World.SpawnWith(new Inventory()).Read<Inventory>().Gold = 5;

        index.Rebuild();

        Assert.Equal((0, 1), (index[0].Length, index[5].Length));
    }

    [Fact]
    public void A_disposed_index_stops_following_and_refuses_use()
    {
        int calls = 0;
        ComponentIndex<int, int> index = World.CreateIndex((int _) => calls++);
        index.Dispose();
        index.Dispose();

        SpawnNumbers(1);

        Assert.Equal(0, calls);
        Expect.EachThrows<ObjectDisposedException>(() => _ = index[1].Length, index.Rebuild);
        Expect.Throws<ArgumentNullException>(() => World.CreateIndex<int, int>(null!));
    }
}
