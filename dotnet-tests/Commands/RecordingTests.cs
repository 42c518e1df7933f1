namespace Ferrecs.Tests.Commands;

public sealed class RecordingTests : WorldTest
{
    [Fact]
    public void Recording_counts_commands_and_touches_no_world()
    {
        using var buffer = new CommandBuffer();
        Entity entity = World.Spawn().Add(1);

        buffer.Spawn().With(1).WithTag<Tag>().WithTag("new");
        buffer.SetComponent(entity, 2);
        buffer.Despawn(entity);

        Assert.Equal((3, 1, 1), (buffer.Count, World.Count, entity.Ref<int>()));
    }

    [Fact]
    public void Clear_discards_the_commands()
    {
        using var buffer = new CommandBuffer();
        buffer.Spawn("ghost").With("text");

        buffer.Clear();

        Assert.Equal(0, buffer.Count);
        Assert.Empty(buffer.Flush(World));
        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Placeholders_are_negative_and_unique_across_buffers_and_flushes()
    {
        using CommandBuffer first = new(), second = new();
        List<int> ids = [];
        for (int round = 0; round < 5000; round++)
        {
            ids.AddRange([first.Spawn().PlaceholderId, second.Spawn().PlaceholderId]);
            first.Clear();
        }

        Assert.Equal(10_000, ids.Where(id => id < 0).Distinct().Count());
        Assert.Equal(ids.Where((_, index) => index % 2 == 1).Order(), second.Flush(World).Keys.Order());
    }

    [Theory]
    [InlineData("flushed")]
    [InlineData("cleared")]
    [InlineData("foreign")]
    [InlineData("not handed out yet")]
    [InlineData("zero")]
    [InlineData("positive")]
    public void A_bad_placeholder_is_refused_when_recorded(string kind)
    {
        using CommandBuffer buffer = new(), other = new();
        int flushed = buffer.Spawn().PlaceholderId;
        buffer.Flush(World);
        int cleared = buffer.Spawn().PlaceholderId;
        buffer.Clear();
        EntityCommands good = buffer.Spawn();
        int bad = kind switch
        {
            "flushed" => flushed,
            "cleared" => cleared,
            "foreign" => other.Spawn().PlaceholderId,
            "not handed out yet" => good.PlaceholderId - 1,
            "zero" => 0,
            _ => 7,
        };

        Expect.EachThrows<ArgumentException>(
            () => buffer.Despawn(bad),
            () => buffer.AddComponent(bad, "text"),
            () => buffer.SetComponent(bad, 1),
            () => buffer.RemoveComponent<int>(bad),
            () => buffer.WriteComponent(bad, 1),
            () => buffer.AddRelation(bad, new Likes(1), good),
            () => buffer.AddRelation(good, new Likes(1), bad),
            () => buffer.RemoveRelation<Likes>(bad, good),
            () => buffer.RemoveRelation<Likes>(good, bad),
            () => buffer.AddLink(bad, Red),
            () => buffer.RemoveLink(bad, Red),
            () => buffer.AddTag(bad, "tag"),
            () => buffer.RemoveTag(bad, "tag"));

        Assert.Equal(1, buffer.Count);
        Assert.Empty(Assert.Single(buffer.Flush(World)).Value.Components);
    }

    [Fact]
    public void A_stale_spawn_takes_no_more_components_but_still_tells_its_placeholder()
    {
        using var buffer = new CommandBuffer();
        EntityCommands stale = buffer.Spawn();
        Dictionary<int, Entity> spawned = buffer.Flush(World);
        EntityCommands fresh = buffer.Spawn();

        Expect.EachThrows<InvalidOperationException>(
            () => stale.With(1), () => stale.WithTag<Tag>(), () => stale.WithTag("late"));

        Assert.True(spawned[stale.PlaceholderId].Alive);
        Assert.Empty(buffer.Flush(World)[fresh.PlaceholderId].Components);
    }

    [Fact]
    public void Null_arguments_are_refused()
    {
        using var buffer = new CommandBuffer();
        EntityCommands spawn = buffer.Spawn(name: null);
        Entity entity = World.Spawn();

        Expect.EachThrows<ArgumentNullException>(
            () => spawn.With<string>(null!),
            () => spawn.WithTag(null!),
            () => buffer.AddComponent<string>(entity, null!),
            () => buffer.SetComponent<string>(entity, null!),
            () => buffer.WriteComponent<string>(entity, null!),
            () => buffer.AddRelation<string>(entity, null!, spawn),
            () => buffer.AddLink<Team>(entity, null!),
            () => buffer.RemoveLink<Team>(entity, null!),
            () => buffer.AddTag(entity, null!),
            () => buffer.RemoveTag(entity, null!),
            () => buffer.Flush(null!),
            () => buffer.Playback(null!));

        Assert.Equal(1, buffer.Count);
    }

    [Fact]
    public void A_link_given_as_a_component_and_a_blank_tag_are_refused()
    {
        using var buffer = new CommandBuffer();
        EntityCommands spawn = buffer.Spawn();

        Expect.EachThrows<ArgumentException>(
            () => spawn.With(Link.With(Red)),
            () => buffer.AddComponent(spawn.PlaceholderId, Link.With(Red)),
            () => buffer.SetComponent(spawn.PlaceholderId, Link.With(Red)),
            () => buffer.WriteComponent(spawn, Link.With(Red)),
            () => spawn.WithTag(" "),
            () => buffer.AddTag(spawn, ""));

        Assert.Equal(1, buffer.Count);
    }

    [Fact]
    public void A_disposed_buffer_refuses_use()
    {
        var buffer = new CommandBuffer();
        Entity entity = World.Spawn();
        buffer.Dispose();
        buffer.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            () => buffer.Spawn(),
            () => buffer.Despawn(entity),
            () => buffer.AddComponent(entity, 1),
            () => buffer.Flush(World),
            () => buffer.Playback(World),
            buffer.Clear);
    }

    [Fact]
    public void A_warm_buffer_records_and_plays_back_without_allocating()
    {
        using var buffer = new CommandBuffer();
        Entity[] entities = SpawnRange(2000);
        Dictionary<int, Entity> spawned = [];

        Allocations.None(() =>
        {
            foreach (Entity entity in entities)
            {
                buffer.AddComponent(entity, new Health(1));
                buffer.SetComponent(entity, 5);
                buffer.RemoveComponent<Health>(entity);
                buffer.Despawn(buffer.Spawn().With(new Position(1)).WithTag<Tag>().PlaceholderId);
            }

            buffer.Playback(World, spawned);
        });

        Assert.Equal(2000, spawned.Count);
    }

    [Theory]
    [InlineData("flush")]
    [InlineData("flush under a lock")]
    [InlineData("fail")]
    [InlineData("clear")]
    public void An_emptied_buffer_keeps_no_object_alive(string ending)
    {
        using var buffer = new CommandBuffer();
        Entity entity = World.Spawn().Add(1);
        buffer.WriteComponent(entity, 2);
        if (ending == "fail")
        {
            buffer.AddComponent(entity, 3);
        }

        WeakReference reference = Heap.Track(instance =>
        {
            buffer.AddComponent(SpawnDead(), instance);
            buffer.AddLink(entity, instance);
            buffer.RemoveLink(entity, instance);
            buffer.Despawn(buffer.Spawn().With(new Holder(instance)).PlaceholderId);
        });
        Assert.True(Heap.Survives(reference));

        Heap.Isolated(ending switch
        {
            "clear" => buffer.Clear,
            "fail" => () => Expect.Invalid(() => buffer.Playback(World)),
            _ => () => buffer.FlushInto(World, locked: ending != "flush"),
        });

        Assert.False(Heap.Survives(reference));
    }

    [Fact]
    public void Handle_bits_that_look_like_a_placeholder_are_a_dead_entity()
    {
        using var world = new World();
        using var buffer = new CommandBuffer();
        Entity forged = System.Runtime.InteropServices.MemoryMarshal.Read<Entity>(BitConverter.GetBytes(1UL << 45));
        buffer.Spawn().With(new Health(1));
        buffer.SetComponent(forged, new Health(2));
        buffer.AddComponent(forged, new Position(3));
        buffer.RemoveComponent<Health>(forged);
        buffer.Despawn(forged);

        Entity spawned = Assert.Single(buffer.Flush(world)).Value;

        Assert.Equal((1, false), (spawned.Ref<Health>().Value, spawned.Has<Position>()));
    }
}
