using System.Collections;

namespace Ferrecs.Tests.Streams;

public sealed class EnumerationTests : WorldTest
{
    private readonly Entity[] _entities;

    public EnumerationTests() => _entities = SpawnNumbers(1, 2, 3);

    public static TheoryData<string> Sources => ["stream", "filtered", "query", "world", "aspect"];

    [Theory]
    [MemberData(nameof(Sources))]
    public void Losing_a_row_of_the_walked_archetype_fails_the_next_step(string source)
    {
        IEnumerator walk = Walk(source, steps: 1);

        _entities[0].Despawn();

        Expect.Invalid(() => walk.MoveNext());
    }

    [Theory]
    [MemberData(nameof(Sources))]
    public void Gaining_a_row_in_the_walked_archetype_fails_the_next_step(string source)
    {
        IEnumerator walk = Walk(source, steps: 1);

        World.SpawnWith(4);

        Expect.Invalid(() => walk.MoveNext());
    }

    [Theory]
    [MemberData(nameof(Sources))]
    public void Replacing_a_row_fails_the_next_step_although_the_count_is_the_same(string source)
    {
        IEnumerator walk = Walk(source, steps: 1);

        _entities[0].Remove<int>().Add(4);

        Expect.Invalid(() => walk.MoveNext());
    }

    [Theory]
    [MemberData(nameof(Sources))]
    public void A_new_archetype_in_the_walked_set_fails_the_next_step(string source)
    {
        IEnumerator walk = Walk(source, steps: 1);

        World.SpawnWith(4, new Tag());

        Expect.Invalid(() => walk.MoveNext());
    }

    [Theory]
    [MemberData(nameof(Sources))]
    public void Despawning_at_the_last_row_fails_only_stream_enumerators(string source)
    {
        IEnumerator walk = Walk(source, steps: 3);

        _entities[2].Despawn();

        Assert.Equal(
            source is "stream" or "filtered" ? typeof(InvalidOperationException) : null,
            Record.Exception(() => Assert.False(walk.MoveNext()))?.GetType());
    }

    [Theory]
    [MemberData(nameof(Sources))]
    public void Writes_and_queued_changes_do_not_disturb_a_walk(string source)
    {
        using World.WorldLock held = World.Lock();
        IEnumerator walk = Walk(source, steps: 1);

        _entities[1].Ref<int>()++;
        _entities[1].Add<Tag>().Despawn();

        Expect.InOrder([walk.MoveNext(), walk.MoveNext(), walk.MoveNext()], true, true, false);
    }

    [Theory]
    [InlineData("stream")]
    [InlineData("filtered")]
    [InlineData("query")]
    public void Changes_to_unrelated_archetypes_are_immediate_and_do_not_disturb_a_walk(string source)
    {
        IEnumerator walk = Walk(source, steps: 1);

        Assert.True(World.Spawn().Add<Tag>().Has<Tag>());

        Expect.InOrder([walk.MoveNext(), walk.MoveNext(), walk.MoveNext()], true, true, false);
    }

    [Fact]
    public void Foreach_yields_tuples_of_copies()
    {
        List<(Entity, int)> rows = [];
        foreach ((Entity entity, int number) in Numbers)
        {
            entity.Ref<int>() = 0;
            rows.Add((entity, number));
        }

        Expect.InOrder(rows, (_entities[0], 1), (_entities[1], 2), (_entities[2], 3));
    }

    [Fact]
    public void A_walk_never_continues_into_an_archetype_that_replaced_its_own()
    {
        IEnumerator walk = Walk("stream", steps: 1);

        World.DespawnAll();
        World.GC();
        World.Template().Add(1f).Spawn(3);

        Expect.Invalid(() => walk.MoveNext());
    }

    private IEnumerator Walk(string source, int steps)
    {
        IEnumerable sequence = source switch
        {
            "stream" => Numbers,
            "filtered" => Numbers.Not(Comp<Frozen>.Plain),
            "query" => Numbers.Query,
            "world" => World,
            _ => World.Main,
        };
        IEnumerator walk = sequence.GetEnumerator();
        for (int step = 0; step < steps; step++)
        {
            Assert.True(walk.MoveNext());
        }

        return walk;
    }
}
