namespace Ferrecs.Tests.Streams;

/// <summary>
/// One entity holds five types, each as a relation to a target of its own, so a match that is dropped on the way finds
/// nothing.
/// </summary>
public sealed class MatchArgumentTests : WorldTest
{
    private readonly Match[] _keys;

    public MatchArgumentTests()
    {
        Entity[] targets = [.. Enumerable.Range(0, 5).Select(_ => World.Spawn())];
        World.Spawn().Add(1, targets[0]).Add(2L, targets[1]).Add("3", targets[2]).Add(4f, targets[3])
            .Add(5d, targets[4]);
        _keys = [.. targets.Select(Match.Relation)];
    }

    [Fact]
    public void Every_route_to_a_stream_of_one_type_passes_its_matches_on()
    {
        Stream<int>[] streams =
        [
            World.Stream<int>(match: _keys[0]),
            World.Main.Stream<int>(match: _keys[0]),
            World.All.Stream<int>(match: _keys[0]),
            World.Query<int>(match: _keys[0]).Stream(),
            World.Main.Query<int>(match: _keys[0]).Stream(),
            ((IAspect)World).Query<int>(match: _keys[0]).Stream(),
            new QueryBuilder<int>(world: World, match1: _keys[0]).Stream(),
            new(query: World.All, match0: _keys[0]),
        ];

        Assert.All(streams, stream => Expect.InOrder(stream.Select(row => row.Item2), 1));
    }

    [Fact]
    public void Every_route_to_a_stream_of_two_types_passes_its_matches_on()
    {
        Stream<int, long>[] streams =
        [
            World.Stream<int, long>(match0: _keys[0], match1: _keys[1]),
            World.Stream<int, long>(matchAll: Match.Entity),
            World.Main.Stream<int, long>(match0: _keys[0], match1: _keys[1]),
            World.Main.Stream<int, long>(matchAll: Match.Entity),
            World.All.Stream<int, long>(match0: _keys[0], match1: _keys[1]),
            World.All.Stream<int, long>(matchAll: Match.Entity),
            World.Query<int, long>(match1: _keys[0], match2: _keys[1]).Stream(),
            World.Main.Query<int, long>(match1: _keys[0], match2: _keys[1]).Stream(),
            ((IAspect)World).Query<int, long>(match1: _keys[0], match2: _keys[1]).Stream(),
            World.Query<int, long>(matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long>(world: World, matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long>(world: World, match1: _keys[0], match2: _keys[1]).Stream(),
            new(query: World.All, match0: _keys[0], match1: _keys[1]),
        ];

        Assert.All(streams, stream => Expect.InOrder(stream.Select(row => (row.Item2, row.Item3)), (1, 2L)));
    }

    [Fact]
    public void Every_route_to_a_stream_of_three_types_passes_its_matches_on()
    {
        Stream<int, long, string>[] streams =
        [
            World.Stream<int, long, string>(match0: _keys[0], match1: _keys[1], match2: _keys[2]),
            World.Stream<int, long, string>(matchAll: Match.Entity),
            World.Main.Stream<int, long, string>(match0: _keys[0], match1: _keys[1], match2: _keys[2]),
            World.Main.Stream<int, long, string>(matchAll: Match.Entity),
            World.All.Stream<int, long, string>(match0: _keys[0], match1: _keys[1], match2: _keys[2]),
            World.All.Stream<int, long, string>(matchAll: Match.Entity),
            World.Query<int, long, string>(match1: _keys[0], match2: _keys[1], match3: _keys[2]).Stream(),
            World.Main.Query<int, long, string>(match1: _keys[0], match2: _keys[1], match3: _keys[2]).Stream(),
            ((IAspect)World).Query<int, long, string>(match1: _keys[0], match2: _keys[1], match3: _keys[2]).Stream(),
            World.Query<int, long, string>(matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long, string>(world: World, matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long, string>(world: World, match1: _keys[0], match2: _keys[1], match3: _keys[2])
                .Stream(),
            new(query: World.All, match0: _keys[0], match1: _keys[1], match2: _keys[2]),
        ];

        Assert.All(
            streams, stream => Expect.InOrder(stream.Select(row => (row.Item2, row.Item3, row.Item4)), (1, 2L, "3")));
    }

    [Fact]
    public void Every_route_to_a_stream_of_four_types_passes_its_matches_on()
    {
        Stream<int, long, string, float>[] streams =
        [
            World.Stream<int, long, string, float>(
                match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3]),
            World.Stream<int, long, string, float>(matchAll: Match.Entity),
            World.Main.Stream<int, long, string, float>(
                match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3]),
            World.Main.Stream<int, long, string, float>(matchAll: Match.Entity),
            World.All.Stream<int, long, string, float>(
                match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3]),
            World.All.Stream<int, long, string, float>(matchAll: Match.Entity),
            World.Query<int, long, string, float>(
                match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3]).Stream(),
            World.Main.Query<int, long, string, float>(
                match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3]).Stream(),
            ((IAspect)World)
                .Query<int, long, string, float>(match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3])
                .Stream(),
            World.Query<int, long, string, float>(matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long, string, float>(world: World, matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long, string, float>(
                world: World, match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3]).Stream(),
            new(query: World.All, match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3]),
        ];

        Assert.All(
            streams,
            stream =>
                Expect.InOrder(stream.Select(row => (row.Item2, row.Item3, row.Item4, row.Item5)), (1, 2L, "3", 4f)));
    }

    [Fact]
    public void Every_route_to_a_stream_of_five_types_passes_its_matches_on()
    {
        Stream<int, long, string, float, double>[] streams =
        [
            World.Stream<int, long, string, float, double>(
                match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3], match4: _keys[4]),
            World.Stream<int, long, string, float, double>(matchAll: Match.Entity),
            World.Main.Stream<int, long, string, float, double>(
                match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3], match4: _keys[4]),
            World.Main.Stream<int, long, string, float, double>(matchAll: Match.Entity),
            World.All.Stream<int, long, string, float, double>(
                match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3], match4: _keys[4]),
            World.All.Stream<int, long, string, float, double>(matchAll: Match.Entity),
            World.Query<int, long, string, float, double>(
                match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3], match5: _keys[4]).Stream(),
            World.Main.Query<int, long, string, float, double>(
                match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3], match5: _keys[4]).Stream(),
            ((IAspect)World).Query<int, long, string, float, double>(
                match1: _keys[0], match2: _keys[1], match3: _keys[2], match4: _keys[3], match5: _keys[4]).Stream(),
            World.Query<int, long, string, float, double>(matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long, string, float, double>(world: World, matchAll: Match.Entity).Stream(),
            new QueryBuilder<int, long, string, float, double>(
                world: World,
                match1: _keys[0],
                match2: _keys[1],
                match3: _keys[2],
                match4: _keys[3],
                match5: _keys[4]).Stream(),
            new(
                query: World.All, match0: _keys[0], match1: _keys[1], match2: _keys[2], match3: _keys[3],
                match4: _keys[4]),
        ];

        Assert.All(
            streams,
            stream =>
                Expect.InOrder(
                    stream.Select(row => (row.Item2, row.Item3, row.Item4, row.Item5, row.Item6)),
                    (1, 2L, "3", 4f, 5d)));
    }
}
