using System.Collections.Concurrent;

namespace Ferrecs.Tests.Streams;

public sealed class FilteredStreamTests : WorldTest
{
    private static readonly Comp Tags = Comp<Tag>.Plain;
    private static readonly Comp Frozens = Comp<Frozen>.Plain;

    public FilteredStreamTests()
    {
        World.Spawn().Add(1).Add(4f);
        World.Spawn().Add(2).Add(3f).Add<Tag>();
        World.Spawn().Add(3).Add(2f).Add<Frozen>().Add(Link.With(Red));
        World.Spawn().Add(4).Add(1f).Add<Tag>().Add<Frozen>();
    }

    [Fact]
    public void Has_requires_all_and_Not_rejects_any_across_calls()
    {
        Selects(Numbers.Has(Tags, Frozens), 4);
        Selects(Numbers.Has(Tags).Has(Frozens), 4);
        Selects(Numbers.Not(Tags, Frozens), 1);
        Selects(Numbers.Not(Tags).Not(Frozens), 1);
        Selects(Numbers.Has(Frozens).Not(Comp<Team>.Matching(Link.Any)), 4);
        Selects(Numbers.Has(Comp<Team>.Matching(Red)), 3);
        Selects(Numbers.Has(Comp<Team>.Matching(Blue)));
        Selects(Numbers.Has(Comp<Health>.Plain));
        Selects(Numbers.Has().Not(), 1, 2, 3, 4);
    }

    [Fact]
    public void Filtering_changes_nothing_it_started_from_and_compiles_nothing()
    {
        Stream<int> stream = Numbers;
        int queries = World.Queries.Count;
        FilteredStream<int> tagged = stream.Has(Tags);

        Selects(tagged.Not(Frozens).Where((in int number) => number > 0), 2);

        Selects(tagged, 2, 4);
        Assert.True(tagged.Stream == stream);
        Assert.Equal((4, queries), (stream.Count, World.Queries.Count));
    }

    [Fact]
    public void A_filter_sees_archetypes_that_appear_later()
    {
        FilteredStream<int> healthy = Numbers.Has(Comp<Health>.Plain);
        Selects(healthy);

        World.Spawn().Add(5).Add<Health>();

        Selects(healthy, 5);
    }

    [Fact]
    public void Predicates_on_different_slots_combine_and_on_one_slot_replace()
    {
        FilteredStream<int, float> filtered = World.Stream<int, float>()
            .Where((in int _) => false).Where((in float weight) => weight > 1).Where((in int number) => number > 1);

        Expect.InAnyOrder(filtered.Select(row => row.Item2), 2, 3);
    }

    [Fact]
    public void A_predicate_sees_values_written_earlier_in_the_run()
    {
        Entity[] entities = [World.SpawnWith(1L), World.SpawnWith(0L), World.SpawnWith(1L)];
        List<Entity> visited = [];

        World.Stream<long>().Where((in long flag) => flag == 1).For((in EntityRef self, ref long _) =>
        {
            visited.Add(self);
            (entities[1].Ref<long>(), entities[2].Ref<long>()) = (1, 0);
        });

        Expect.InOrder(visited, entities[0], entities[1]);
    }

    [Fact]
    public void Linq_Where_still_binds_to_the_tuples()
    {
        Assert.Equal(2, Numbers.Where(row => row.Item2 > 2).ToList().Count);
        Assert.Equal(1, Numbers.Has(Tags).Where(row => row.Item2 > 2).ToList().Count);
    }

    [Fact]
    public void Two_way_runners_give_each_entity_to_one_delegate()
    {
        FilteredStream<int> filtered = Numbers.Has(Tags).Where((in int number) => number > 2);
        ConcurrentBag<int> seen = [];
        ComponentAction<int> keep = (ref int number) => seen.Add(number);
        ComponentAction<int> drop = (ref int number) => seen.Add(-number);
        Action[] runs =
        [
            () => filtered.For(keep, drop),
            () => filtered.Job(keep, drop),
            () => filtered.For((in EntityRef _, ref int n) => keep(ref n), (in EntityRef _, ref int n) => drop(ref n)),
            () => filtered.For(0, (int _, ref int n) => keep(ref n), (int _, ref int n) => drop(ref n)),
            () => filtered.Job(0, (int _, ref int n) => keep(ref n), (int _, ref int n) => drop(ref n)),
            () =>
                filtered.For(
                    0,
                    (int _, in EntityRef _, ref int n) => keep(ref n),
                    (int _, in EntityRef _, ref int n) => drop(ref n)),
        ];

        Assert.All(runs, run =>
        {
            seen.Clear();
            run();
            Expect.InAnyOrder(seen, -1, -2, -3, 4);
        });
    }

    [Fact]
    public void Despawn_honours_every_filter()
    {
        Numbers.Has(Frozens).Where((in int number) => number % 2 == 0).Despawn();

        Expect.InAnyOrder(Numbers.Visited(), 1, 2, 3);
    }

    [Fact]
    public void A_wildcard_slot_rules_out_whatever_must_decide_once_per_entity()
    {
        FilteredStream<int> filtered = World.Stream<int>(Match.Any).Has(Tags);
        ComponentAction<int> nothing = (ref int _) => { };

        Expect.EachThrows<InvalidOperationException>(
            () => filtered.Job(nothing),
            () => filtered.Job(nothing, nothing),
            () => filtered.For(nothing, nothing),
            () => filtered.Where((in int _) => true).Despawn());
        filtered.Despawn();

        Expect.InAnyOrder(Numbers.Visited(), 1, 3);
    }

    [Fact]
    public void A_predicate_that_throws_leaves_the_world_whole_and_unlocked()
    {
        FilteredStream<int> broken = Numbers.Where((in int number) => number > 0 ? throw new FormatException() : true);

        Expect.EachThrows<FormatException>(() => broken.Visited(), () => _ = broken.Count, broken.Despawn);

        Assert.Equal(4, World.Count);
        Expect.Unlocked(World);
    }

    private static void Selects(FilteredStream<int> filtered, params int[] expected)
    {
        ConcurrentBag<int> jobbed = [];
        filtered.Job((ref int number) => jobbed.Add(number));

        Expect.InAnyOrder(filtered.Visited(), expected);
        Expect.InAnyOrder(filtered.Select(row => row.Item2), expected);
        Expect.InAnyOrder(jobbed, expected);
        Assert.Equal(expected.Length, filtered.Count);
    }
}
