namespace Ferrecs.Tests.Snapshots;

public sealed class RestoreTests : SnapshotTest
{
    [Fact]
    public void Old_handles_live_again_and_later_ones_are_dead()
    {
        Entity[] old = SpawnNumbers(1, 2, 3);
        using WorldSnapshot snapshot = World.Snapshot();
        old[0].Despawn();
        old[1].Ref<int>() = 9;
        old[2].Add<Tag>();
        Entity later = World.Spawn().Add(4);

        Restore(World, snapshot);

        Expect.InOrder(Numbers, (old[0], 1), (old[1], 2), (old[2], 3));
        Assert.Equal((3, false, false), (World.Count, later.Alive, old[2].Has<Tag>()));
        Assert.Equal(later, World.Spawn());
    }

    [Fact]
    public void Hierarchy_names_tags_relations_bases_and_enabled_bits_come_back()
    {
        World.Share<Health>();
        Entity wolf = World.Spawn().Add<Abstract>().Add(new Health(40));
        (Entity den, Entity young, Entity old) =
            (World.Spawn().AddTag("lair"), World.Spawn().Add(1), World.Spawn().IsA(wolf));
        (den.Name, young.IsActive) = ("den", false);
        old.ChildOf(den).Add(new Likes(7), young);
        young.ChildOf(den).SetEnabled<int>(false);
        using WorldSnapshot snapshot = World.Snapshot();
        wolf.Despawn();
        den.Despawn();
        World.Spawn().Name = "den";
        World.GC();

        Restore(World, snapshot);

        Expect.InOrder(den.Children, old, young);
        Assert.Equal((den, true, false, false),
            (World.GetEntityByName("den"), den.HasTag("lair"), young.IsActive, young.IsEnabled<int>()));
        Assert.Equal((wolf, 40, 7), (old.Base, old.Read<Health>().Value, old.Read<Likes>(young).Value));
        young.Despawn();
        Assert.False(old.Has<Likes>(Match.Any));
    }

    [Fact]
    public void Rows_in_every_aspect_come_back()
    {
        Aspect hot = World.AddAspect("hot", typeof(Position));
        (Entity member, Entity outsider) = (World.SpawnWith(1, new Position(5)), World.Spawn());
        using WorldSnapshot snapshot = World.Snapshot();
        member.Remove<Position>();
        outsider.Add(new Position(6));
        Aspect later = World.AddAspect("later", typeof(Velocity));
        member.Add(new Velocity(1));

        Restore(World, snapshot);

        Expect.InOrder(hot, member);
        Assert.Equal((5, false, 0), (member.Read<Position>().Value, outsider.Has<Position>(), later.Count));
    }

    [Fact]
    public void Objects_are_copied_deeply_at_each_restore()
    {
        Entity entity = World.Spawn();
        entity.Add(new Squad { Motto = "onward", Members = [entity] });
        using WorldSnapshot snapshot = World.Snapshot();
        for (int round = 0; round < 2; round++)
        {
            entity.Ref<Squad>().Members.Clear();
            Restore(World, snapshot);
            Assert.Equal(("onward", entity), (entity.Ref<Squad>().Motto, entity.Ref<Squad>().Members.Single()));
        }
    }

    [Fact]
    public void Links_and_transient_types_are_kept_by_reference()
    {
        (Sprite sprite, Sprite screen, Action callback) = (new(), new(), () => { });
        Entity entity = World.Spawn().Add(sprite).Add(Link.With(callback));
        World.SetResource(screen);
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Despawn();
        World.RemoveResource<Sprite>();
        World.GC();

        Restore(World, snapshot);

        Assert.Same(sprite, entity.Ref<Sprite>());
        Assert.Same(callback, entity.Ref(Link.With(callback)));
        Assert.Same(screen, World.Resource<Sprite>());
    }

    [Fact]
    public void A_link_that_only_the_replaced_state_had_is_let_go()
    {
        using WorldSnapshot snapshot = World.Snapshot();
        WeakReference[] gone =
            [Heap.Track(held => World.Spawn().Add(Link.With(held))), Heap.Track(held => World.Spawn().Add(held))];

        Restore(World, snapshot);

        Assert.DoesNotContain(gone, Heap.Survives);
    }

    [Fact]
    public void Resources_are_replaced_and_references_to_them_stay_good()
    {
        World.SetResource(new Health(1));
        World.SetResource(new Inventory { Gold = 3 });
        using WorldSnapshot snapshot = World.Snapshot();
        ref Health health = ref World.Resource<Health>();
        health.Value = 2;
        World.RemoveResource<Inventory>();
        World.SetResource(5);

        Restore(World, snapshot);

        Assert.Equal((1, 3, false), (health.Value, World.Resource<Inventory>().Gold, World.HasResource<int>()));
    }

    [Fact]
    public void Clocks_intervals_and_the_start_phases_come_back()
    {
        List<string> runs = [];
        World.FixedStep = 0.5;
        World.AddSystem("start", Phase.Start, (in SystemContext _) => runs.Add("start"));
        World.AddSystem("fixed", Phase.FixedUpdate, (in SystemContext c) => runs.Add($"fixed {c.Time.Frame}"));
        World.AddSystem("slow", Phase.Update,
            (in SystemContext c) => runs.Add($"slow {c.Time.Frame} {c.Time.Total * 8}")).Every(0.75);
        using WorldSnapshot unstarted = World.Snapshot();
        World.Progress(0.375);
        using WorldSnapshot started = World.Snapshot();
        World.Progress(0.25);
        World.Progress(0.25);
        World.FixedStep = 9;

        Restore(World, started);
        World.Progress(0.25);
        World.Progress(0.25);
        Restore(World, unstarted);
        World.Progress(0);

        Expect.InOrder(runs, "start", "fixed 2", "slow 3 7", "fixed 2", "slow 3 7", "start");
    }

    [Fact]
    public void Unmanaged_components_need_no_schema_and_no_allocation()
    {
        Entity entity = World.SpawnWith(1, new Native(7)).AddTag("tagged")
            .ChildOf(World.Spawn().Add(new Likes(1), World.Spawn()));
        entity.Name = "named";
        World.SetResource(new Native(8));
        using WorldSnapshot snapshot = World.Snapshot();
        Stream<int> numbers = Numbers;

        Allocations.None(() =>
        {
            Assert.Same(snapshot, World.Snapshot(snapshot));
            numbers.For(static (ref int number) => number++);
            entity.Despawn();
            World.Restore(snapshot);
        });

        Assert.Equal((1, 7, 8), (entity.Read<int>(), entity.Read<Native>().Address, World.Resource<Native>().Address));
        Expect.Throws<NotSupportedException>(() => snapshot.ToBytes(), nameof(Native), "opaque");
    }

    [Fact]
    public void A_restore_from_a_system_waits_for_it_through_Defer()
    {
        Entity entity = World.Spawn().Add(1);
        using WorldSnapshot snapshot = World.Snapshot();
        World.AddSystem("rewind", Phase.Update, Numbers).For((in SystemContext _, ref int number) =>
        {
            number++;
            World.Defer(world => world.Restore(snapshot));
        });

        World.Progress(1);

        Assert.Equal(1, entity.Read<int>());
    }

    private readonly unsafe struct Native(int address)
    {
        private readonly byte* _pointer = (byte*)address;

        public int Address => (int)_pointer;
    }
}
