using System.Diagnostics;
using System.Reflection;

namespace Ferrecs.Tests.Debugging;

public sealed class DebuggerViewTests : WorldTest
{
    private const string Busy = "world busy: a thread is stopped inside Ferrecs";

    private static readonly TimeSpan s_patience = TimeSpan.FromSeconds(60);

    [Fact]
    public void An_entity_is_summed_up_by_its_handle_name_and_types()
    {
        Entity plain = World.Spawn().Add(new List<int>());
        Entity named = World.Spawn().AddTag("Hostile");
        named.Name = "Grub";

        Assert.Equal($"{plain} [List<Int32>]", new Watch(plain).Text);
        Assert.Equal($"{named} \"Grub\" [#Hostile]", new Watch(named).Text);
    }

    [Fact]
    public void A_long_summary_is_cut_short()
    {
        Entity entity = World.SpawnWith(1, 1L, 1f, 1d, 1m, 'a', true, "text");

        Assert.EndsWith(", and 2 more]", new Watch(entity).Text);
        Assert.Equal(8, new Watch(entity).Rows("Components").Length);
    }

    [Fact]
    public void Components_of_every_kind_and_aspect_are_listed_with_their_values()
    {
        World.AddAspect("physics", typeof(float));
        Entity bank = World.Spawn();
        Entity entity = World.SpawnWith(7, 2f).Add(500L, bank).Add(Link.With("guild")).AddTag("Rich")
            .SetEnabled<int>(false);

        Assert.Equal(["Int32 (off) = 7", $"Int64 -> {bank} = 500", "Single = 2", "String (link) = guild"],
            new Watch(entity).Lines("Components"));
        Assert.Equal(["Rich"], new Watch(entity).Get<string[]>("Tags"));
    }

    [Fact]
    public void An_entity_shows_its_name_kin_and_world()
    {
        (Entity parent, Entity wolf) = (World.Spawn(), World.Spawn().Add<Abstract>());
        Entity entity = World.Spawn().ChildOf(parent).IsA(wolf);
        Entity[] cubs = [World.Spawn().ChildOf(entity), World.Spawn().ChildOf(entity)];
        entity.Name = "Alpha";
        var watch = new Watch(entity);

        Assert.Equal(("alive", "Alpha"), (watch.Get<string>("State"), watch.Get<string>("Name")));
        Assert.Equal((parent, wolf), (watch.Get<Entity>("Parent"), watch.Get<Entity>("Base")));
        Assert.Equal(cubs, watch.Get<Entity[]>("Children"));
        Assert.Same(World, watch.Get<World>("World"));
    }

    [Fact]
    public void An_EntityRef_has_the_view_of_its_entity()
    {
        string proxy = typeof(EntityRef).GetCustomAttribute<DebuggerTypeProxyAttribute>()!.ProxyTypeName;

        Assert.Equal(typeof(Entity).GetCustomAttribute<DebuggerTypeProxyAttribute>()!.ProxyTypeName, proxy);
        Assert.NotNull(Type.GetType(proxy)!.GetConstructor([typeof(EntityRef)]));
    }

    [Fact]
    public void A_dead_handle_does_not_show_the_entity_that_took_its_index()
    {
        using var world = new World(0);
        Entity dead = world.Spawn();
        dead.Despawn();
        world.Spawn().Add(1);

        Assert.Equal($"{dead} despawned", new Watch(dead).Text);
        Assert.Empty(new Watch(dead).Rows("Components"));
        Assert.Equal(
            ("[None]", "none"), (new Watch(default(Entity)).Text, new Watch(default(Entity)).Get<string>("State")));
    }

    [Fact]
    public void A_disposed_world_and_its_entities_say_so()
    {
        Entity entity = World.Spawn().Add(1);
        World.Dispose();

        Assert.Equal($"{entity} world disposed", new Watch(entity).Text);
        Assert.Equal("World: world disposed", new Watch(World).Text);
        Assert.Empty(new Watch(entity).Rows("Components"));
        Assert.Empty(new Watch(World).Rows("Archetypes"));
    }

    [Fact]
    public void A_world_lists_its_occupied_archetypes_largest_first()
    {
        World.AddAspect("physics", typeof(float));
        World.Spawn().Add("gone").Despawn();
        World.SpawnWith(1L, 1f);
        World.SpawnWith(1L);
        Entity[] numbers = SpawnRange(3);
        Watch[] archetypes = new Watch(World).Rows("Archetypes");

        Assert.Equal("World: 5 entities", new Watch(World).Text);
        Assert.Equal(["[Int32] 3 entities", "[Int64] 2 entities", "physics [Single] 1 entity"],
            archetypes.Select(row => $"{row.Name} {row.Text}"));
        Assert.Equal(numbers, archetypes[0].Get<Entity[]>("Entities"));
    }

    [Fact]
    public void A_world_lists_its_resources()
    {
        Assert.Empty(new Watch(World).Rows("Resources"));

        World.SetResource(7);
        World.SetResource("dusk");

        Assert.Equal(["Int32 = 7", "String = dusk"], new Watch(World).Lines("Resources"));
    }

    [Fact]
    public void Rows_spawned_under_a_lock_are_shown_in_their_archetype()
    {
        using var world = new World(0);
        world.SpawnWith(0);
        using World.WorldLock held = world.Lock();
        Entity last = Enumerable.Range(1, 9999).Select(number => world.SpawnWith(number)).ToArray()[^1];

        Assert.Equal("World: 10000 entities, locked", new Watch(world).Text);
        Assert.Equal(["[Int32] = 10000 entities"], new Watch(world).Lines("Archetypes"));
        Assert.Equal(["Int32 = 9999"], new Watch(last).Lines("Components"));
    }

    [Fact]
    public void Looking_applies_no_queued_change_and_editing_a_view_changes_nothing()
    {
        Entity entity = World.Spawn().Add(1);
        using (World.Lock())
        {
            entity.Add("queued");
            new Watch(World).Rows("Archetypes")[0].Get<Entity[]>("Entities")[0] = default;
            Assert.Equal(["Int32 = 1"], new Watch(entity).Lines("Components"));
        }

        Assert.Equal([entity], World.ToArray());
        Assert.Equal("queued", entity.Ref<string>());
    }

    [Fact]
    public void Looking_does_not_count_as_a_write()
    {
        Entity entity = World.Spawn().Add(1);
        int runs = 0;
        World.AddSystem("Watcher", Phase.Update, Numbers).For((in SystemContext _, in int _) => runs++).Changed<int>();
        World.Progress(0);

        Assert.Equal(["Int32 = 1"], new Watch(entity).Lines("Components"));
        World.Progress(0);

        Assert.Equal(1, runs);
    }

    [Fact]
    public void Looking_runs_no_code_of_a_component_or_a_link()
    {
        var touchy = new Touchy();
        Entity entity = World.Spawn().Add(touchy).Add(Link.With(touchy));
        touchy.Calls = 0;

        Assert.Equal($"{entity} [Touchy, Touchy (link)]", new Watch(entity).Text);
        Assert.All(new Watch(entity).Rows("Components"), row => Assert.Same(touchy, row.Get<object>("Value")));
        Assert.Single(new Watch(World).Rows("Archetypes"));
        Assert.Equal(0, touchy.Calls);
    }

    [Fact]
    public void A_parallel_system_can_look_at_what_it_did_not_declare()
    {
        Entity entity = World.SpawnWith(1, "undeclared");
        string[] seen = [];
        World.AddSystem("Look", Phase.Update, Numbers)
            .For((in SystemContext _, in int _) => seen = new Watch(entity).Lines("Components")).Parallel();

        World.Progress(0);

        Assert.Equal(["Int32 = 1", "String = undeclared"], seen);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void A_view_does_not_wait_for_a_thread_that_is_stopped_inside_the_world(bool biased)
    {
        using var world = new World();
        Entity entity = world.Spawn().Add(1);

        using (StopInside(world, biased))
        {
            Assert.Equal($"{entity} {Busy}", new Watch(entity).Text);
            Assert.Equal($"{entity} {Busy}", OnAnotherThread(() => new Watch(entity).Text));
            Assert.Equal(Busy, OnAnotherThread(() => new Watch(world).Get<string>("State")));
        }

        Assert.Equal($"{entity} [Int32]", OnAnotherThread(() => new Watch(entity).Text));
        Assert.Equal(2, entity.Add("more").Components.Count);
    }

    [Fact]
    public void Looking_from_another_thread_never_sees_half_a_change()
    {
        using var world = new World();
        Entity entity = world.SpawnWith("text");
        Concurrently.Run(2, thread =>
        {
            for (int turn = 0; turn < 3000; turn++)
            {
                if (thread == 0)
                {
                    entity.AddAll(1, 1L).RemoveAll<int, long>();
                }
                else
                {
                    string seen = string.Join(", ", new Watch(entity).Lines("Components"));
                    Assert.Contains(seen, (string[])["", "String = text", "Int32 = 1, Int64 = 1, String = text"]);
                }
            }
        });
    }

    /// <summary>No public call stays inside the guard, so this takes it as a breakpoint there would find it.</summary>
    private static Leaving StopInside(World world, bool biased)
    {
        object guard = Watch.Member(Watch.Member(world, "Core")!, "_guard")!;
        if (!biased)
        {
            object monitor = Watch.Member(guard, "_monitor")!;
            Monitor.Enter(monitor);
            return new Leaving(() => Monitor.Exit(monitor));
        }

        object thread = guard.GetType().GetMethod("EnterBiased")!.Invoke(guard, [true])!;
        return new Leaving(() => thread.GetType().GetProperty("Busy")!.SetValue(thread, (nint)0));
    }

    private static string? OnAnotherThread(Func<string> look)
    {
        string? seen = null;
        var thread = new Thread(() => seen = look()) { IsBackground = true };
        thread.Start();
        Assert.True(thread.Join(s_patience), "The view waited.");
        return seen;
    }

    private sealed class Leaving(Action leave) : IDisposable
    {
        public void Dispose() => leave();
    }

    private sealed class Touchy
    {
        public int Calls { get; set; }

        public override string ToString() => $"{Calls++}";

        public override bool Equals(object? other) => Calls++ >= 0 && ReferenceEquals(this, other);

        public override int GetHashCode() => Calls++ * 0;
    }
}
