using System.Runtime.CompilerServices;

namespace Ferrecs.Tests.Queries;

public sealed class RetirementTests : WorldTest
{
    [Fact]
    public void Queries_of_dead_targets_do_not_pile_up()
    {
        Entity hunter = World.Spawn();
        Query kept = World.Query<int>(hunter).Compile();
        for (int n = 0; n < 2000; n++)
        {
            Entity prey = World.Spawn();
            hunter.Add(n, prey);
            Expect.InOrder(World.Stream<int>(prey).Visited(), n);
            Assert.Equal(0, World.Query<int>().Not<float>(prey).Compile().Count);
            prey.Despawn();
        }

        Assert.InRange(World.Queries.Count, 1, 100);
        World.GC();
        Expect.InOrder(World.Queries, kept);
    }

    [Fact]
    public void A_held_stream_stays_right_when_a_restore_brings_its_target_back()
    {
        Entity target = World.Spawn();
        World.Spawn().Add(7, target);
        Stream<int> held = World.Stream<int>(target);
        using WorldSnapshot snapshot = World.Snapshot();

        target.Despawn();
        Collect();
        Assert.Equal((0, 0), (World.Queries.Count, held.Count));
        _ = World.Stream<float>();
        World.Restore(snapshot);

        Expect.InOrder(held.Visited(), 7);
        Assert.Same(held.Query, World.Query<int>(target).Compile());
    }

    [Fact]
    public void A_held_stream_sees_a_link_that_comes_into_use_again()
    {
        Stream<Team> held = World.Stream<Team>(Link.With(Red));
        World.Spawn().Add(Link.With(Red)).Despawn();
        Collect();

        World.Spawn().Add(Link.With(new Team("red")));

        Assert.Single(held);
    }

    [Fact]
    public void The_object_of_an_unused_link_is_freed_with_its_queries()
    {
        WeakReference linked = QueryAndDropLink();

        GC.Collect();
        World.GC();
        GC.Collect();

        Assert.False(linked.IsAlive);
    }

    [Fact]
    public void Comparing_comps_keeps_no_linked_object_alive()
    {
        WeakReference linked = CompareLinks();

        GC.Collect();

        Assert.False(linked.IsAlive);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference CompareLinks()
    {
        Clashing[] objects = [new(1), new(2), new(1)];
        Comp[] comps = [.. objects.Select(linked => (Comp)Comp<Clashing>.Matching(linked))];
        Assert.Equal(comps[0].CompareTo(comps[1]), -comps[1].CompareTo(comps[2]));
        return new(objects[0]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private WeakReference QueryAndDropLink()
    {
        var team = new Team("green");
        Entity entity = World.Spawn().Add(Link.With(team));
        Assert.Single(World.Stream<Team>(Link.With(team)));
        entity.Despawn();
        return new(team);
    }

    private void Collect()
    {
        World.GC();
        GC.Collect();
        World.GC();
    }

    private sealed record Clashing(int Number)
    {
        public override int GetHashCode() => 0;
    }
}
