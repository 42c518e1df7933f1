namespace Ferrecs.Tests.Commands;

public sealed class FlushContextTests : WorldTest
{
    private CommandBuffer Buffer { get; } = new();

    [Fact]
    public void A_spawn_goes_straight_into_its_final_archetype()
    {
        World.Spawn();
        using var reference = new World();
        reference.Spawn();
        reference.SpawnWith(1, 2f, "three");
        Buffer.Spawn().With(1).With(2f).With("three");

        Buffer.Playback(World);

        Assert.Equal(reference.Main.ToString().Split(',')[0], World.Main.ToString().Split(',')[0]);
    }

    [Fact]
    public void Playback_replaces_the_contents_of_the_map()
    {
        Dictionary<int, Entity> spawned = new() { [1] = World.Spawn() };
        int id = Buffer.Spawn().With(7).PlaceholderId;

        Buffer.Playback(World, spawned);

        Assert.Equal((1, 7), (spawned.Count, spawned[id].Ref<int>()));
    }

    [Fact]
    public void Under_a_lock_spawns_are_alive_and_empty_and_all_else_waits()
    {
        Entity entity = World.Spawn().Add(1);
        int id = Buffer.Spawn("late").With("text").PlaceholderId;
        Buffer.SetComponent(entity, 2);
        Entity spawned;

        using (World.Lock())
        {
            spawned = Buffer.Flush(World)[id];
            Assert.Equal((true, 0, null), (spawned.Alive, spawned.Components.Count, spawned.Name));
            Assert.Equal((1, 0), (entity.Ref<int>(), Buffer.Count));
            Buffer.Spawn().With("recorded over the first");
        }

        Assert.Equal(("late", "text", 2), (spawned.Name, spawned.Ref<string>(), entity.Ref<int>()));
        Assert.Equal((1, 2), (Buffer.Count, World.Count));
    }

    [Fact]
    public void A_flush_in_a_runner_takes_its_place_among_the_queued_changes()
    {
        Entity entity = World.Spawn().Add(1);

        Numbers.For((in EntityRef self, ref int _) =>
        {
            self.Add("before");
            Buffer.RemoveComponent<string>(self);
            Buffer.AddTag(self, "visited");
            Buffer.Playback(World);
            self.Add("after");
        });

        Assert.Equal(("after", true), (entity.Ref<string>(), entity.HasTag("visited")));
    }

    [Fact]
    public void A_queued_failure_comes_from_the_last_unlock_and_drops_only_its_own_buffer()
    {
        Entity entity = World.Spawn().Add(1);
        World.WorldLock outer = World.Lock();
        Buffer.AddComponent(entity, 2);
        int id = Buffer.Spawn().PlaceholderId;
        Entity stillborn = Buffer.FlushInto(World, locked: true)[id];
        Buffer.AddComponent(entity, "second flush");
        Buffer.Playback(World);
        entity.Add<Tag>();

        Expect.Invalid(outer.Dispose);

        Assert.Equal((false, "second flush", true), (stillborn.Alive, entity.Ref<string>(), entity.Has<Tag>()));
    }

    [Fact]
    public void Flushing_from_a_job_is_refused_and_keeps_the_commands()
    {
        SpawnNumbers(1);
        Buffer.Spawn();

        Numbers.Job((ref int _) => Expect.Invalid(() => Buffer.Flush(World)));

        Assert.Equal((1, 1), (Buffer.Count, World.Count));
    }

    [Fact]
    public void An_observer_cannot_reenter_the_buffer_being_flushed()
    {
        int refusals = 0;
        World.OnAdd((Entity _, Entity _, in int _) =>
        {
            Expect.EachThrows<InvalidOperationException>(() => Buffer.Flush(World), () => Buffer.Spawn(), Buffer.Clear);
            refusals++;
        });
        Buffer.Spawn().With(1);
        Buffer.Spawn().With(2);

        Buffer.Playback(World);

        Assert.Equal((2, 2, 0), (refusals, World.Count, Buffer.Count));
    }
}
