using System.Numerics;

namespace Ferrecs.Tests.Streams;

/// <summary>Each operation on a stream with every kind of filter reaches only the entities that pass.</summary>
public sealed class FilteredOperationTests : WorldTest
{
    private static readonly int[] Passing = [10, 11, 13, 14, 16, 17, 19, 20, 22, 23, 25, 26, 28, 29];

    private readonly Entity[] _entities;

    public FilteredOperationTests()
    {
        _entities = SpawnRange(40);
        Array.ForEach(_entities[10..20], entity => entity.Add<Tag>());
        Array.ForEach(_entities[20..], entity => entity.Add(Link.With(Red)));
        Array.ForEach(_entities[30..], entity => entity.Add<Frozen>());
    }

    private FilteredStream<int> Archetypes =>
        Numbers.HasAny(Comp<Tag>.Plain, Comp<Team>.Matching(Red)).Not(Comp<Frozen>.Plain);

    private FilteredStream<int> Filtered => Archetypes.Where(static (in int number) => number % 3 != 0);

    [Fact]
    public void Each_HasAny_narrows_further()
    {
        Assert.Equal(20, Archetypes.Count);
        Assert.Equal(10, Archetypes.HasAny(Comp<Tag>.Plain, Comp<Health>.Plain).Count);
        Assert.Equal(0, Numbers.HasAny().Count);
    }

    [Fact]
    public void Raw_gives_the_runs_of_rows_that_pass_and_tests_each_row_once()
    {
        (List<string> runs, int tests) = ([], 0);

        Archetypes.Where((in int number) => tests++ >= 0 && number % 3 != 0)
            .Raw(column => runs.Add(string.Join(' ', column.ToArray())));

        Expect.InOrder(runs, "10 11", "13 14", "16 17", "19", "20", "22 23", "25 26", "28 29");
        Assert.Equal(20, tests);
    }

    [Fact]
    public void Blit_writes_and_announces_only_the_rows_that_pass()
    {
        List<Entity> announced = [];
        World.OnSet((Entity entity, Entity _, in int _) => announced.Add(entity));

        Filtered.Blit(-1);

        OnlyPassing(entity => entity.Ref<int>() == -1);
        OnlyPassing(announced.Contains);
    }

    [Fact]
    public void Kernels_read_and_write_only_the_rows_that_pass()
    {
        Assert.Equal((Passing.Sum(), 10, 29), (Filtered.Sum(), Filtered.Min(), Filtered.Max()));
        Filtered.Clamp(-1, -1);
        OnlyPassing(entity => entity.Ref<int>() == -1);
    }

    [Fact]
    public void A_kernel_over_two_columns_keeps_their_rows_together()
    {
        Entity[] bodies = [.. Enumerable.Range(0, 9).Select(n => World.SpawnWith(new Vector3(n), new Push(new(n))))];

        World.Stream<Vector3, Push>().Where((in Push push) => push.Value.X % 2 == 1).AddScaled(2);

        Expect.InOrder(bodies.Select(body => body.Ref<Vector3>().Z), 0, 3, 2, 9, 4, 15, 6, 21, 8);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_batch_changes_only_the_entities_that_pass(bool observed)
    {
        List<Entity> announced = [];
        _ = observed ? World.OnRemove((Entity entity, Entity _, in int _) => announced.Add(entity)) : null;

        Filtered.Batch().Remove<int>().Add<Frozen>().Submit();

        OnlyPassing(entity => !entity.Has<int>() && entity.Has<Frozen>());
        Assert.Equal(observed ? Passing.Length : 0, announced.Count);
    }

    [Fact]
    public void A_strict_batch_counts_the_filters_as_terms()
    {
        Expect.Invalid(() => Archetypes.Batch().Add<Health>());
        Expect.Invalid(() => Archetypes.Batch().Remove<Health>());

        Archetypes.Batch().Remove<Tag>().Submit();

        Assert.Equal((0, 10), (Numbers.Has(Comp<Tag>.Plain).Count, Archetypes.Count));
    }

    [Fact]
    public void A_queued_batch_tests_the_archetypes_when_it_is_applied()
    {
        using (World.Lock())
        {
            _entities[10].Add<Frozen>();
            _entities[0].Add<Tag>();
            Archetypes.Batch(AddConflict.Replace).Add(-1).Submit();
            Filtered.Batch(AddConflict.Replace).Add(1f).Submit();
        }

        Assert.Equal((-1, 10, -1), (_entities[0].Ref<int>(), _entities[10].Ref<int>(), _entities[12].Ref<int>()));
        Assert.Equal(Passing.Length - 1, World.Stream<float>().Count);
    }

    [Fact]
    public void A_filter_that_nothing_passes_leaves_all_alone()
    {
        foreach (FilteredStream<int> none in new[]
        {
            Numbers.HasAny(), Numbers.Has(Comp<NeverUsed>.Plain), Numbers.Has(Comp<Team>.Matching(Blue)),
            Numbers.Where((in int _) => false),
        })
        {
            none.Batch(AddConflict.Replace).Add(-1).Submit();
            none.Truncate(0);
            none.Despawn();
        }

        Expect.InAnyOrder(Numbers.Visited(), [.. Enumerable.Range(0, 40)]);
    }

    [Fact]
    public void Truncate_counts_and_despawns_only_the_entities_that_pass()
    {
        Filtered.Truncate(4);
        Expect.InOrder(Filtered.Visited(), 10, 11, 20, 22);
        Filtered.Truncate(0);
        OnlyPassing(entity => !entity.Alive);

        Archetypes.Truncate(1);

        Assert.Equal((1, 21), (Archetypes.Count, World.Count));
    }

    [Fact]
    public void Entities_of_the_query_that_lack_a_stream_type_do_not_pass()
    {
        Entity outsider = World.Spawn().Add<Tag>();

        foreach (Match match in new[] { Match.Plain, Match.Any })
        {
            FilteredStream<int> tagged = World.All.Stream<int>(match).Has(Comp<Tag>.Plain);
            tagged.Batch(AddConflict.Replace).Add(1f).Submit();
            tagged.Despawn();
            tagged.Truncate(0);
        }

        Assert.Equal((31, false), (World.Count, outsider.Has<float>()));
    }

    [Fact]
    public void Systems_and_struct_actions_visit_only_the_rows_that_pass()
    {
        var negate = default(Negate);
        World.AddSystem("Grow", Phase.Update, Filtered).For((in SystemContext _, ref int number) => number += 300);

        World.Progress(1);
        Filtered.For(ref negate);
        OnlyPassing(entity => entity.Ref<int>() < -300);
        Filtered.Job(negate);

        OnlyPassing(entity => entity.Ref<int>() > 300);
    }

    [Fact]
    public void A_cascade_visits_only_the_rows_that_pass()
    {
        Array.ForEach(_entities, entity => entity.Add(0L));

        World.Stream<int, long>().HasAny(Comp<Tag>.Plain, Comp<Team>.Matching(Red)).Not(Comp<Frozen>.Plain)
            .Where((in int number) => number % 3 != 0)
            .Cascade(1L, (in long parent, in int _, ref long result) => result = parent);

        OnlyPassing(entity => entity.Ref<long>() == 1);
    }

    [Fact]
    public void Archetypes_that_do_not_pass_are_not_marked_as_changed()
    {
        List<int> changed = [];
        World.AddSystem("Watch", Phase.Update, Numbers).For((in SystemContext _, in int number) => changed.Add(number))
            .Changed<int>();
        World.Progress(1);
        changed.Clear();

        Archetypes.For((ref int _) => { });
        Archetypes.Job((ref int _) => { });
        Archetypes.Raw(_ => { });
        Archetypes.Clamp(0, 100);
        World.Progress(1);

        Expect.InAnyOrder(changed, [.. Enumerable.Range(10, 20)]);
    }

    [Fact]
    public void A_filter_on_a_type_of_another_aspect_is_refused()
    {
        World.AddAspect("hot", typeof(Health));
        _entities[0].Add<Health>();

        Expect.Invalid(() => Numbers.Not(Comp<Health>.Plain).Despawn(), "Health", "hot");

        Assert.Equal(40, World.Count);
    }

    [Fact]
    public void Reading_and_writing_allocate_nothing()
    {
        FilteredStream<int> filtered = Filtered;

        Allocations.None(() =>
        {
            filtered.Raw(static _ => { });
            filtered.Blit(filtered.Min());
            filtered.Truncate(filtered.Count);
        });
    }

    private void OnlyPassing(Func<Entity, bool> test) =>
        Expect.InOrder(Enumerable.Range(0, _entities.Length).Where(n => test(_entities[n])), Passing);

    private record struct Push(Vector3 Value);

    private struct NeverUsed;

    private readonly struct Negate : IAction<int>
    {
        public void Run(ref int number) => number = -number;
    }
}
