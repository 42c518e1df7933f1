namespace Ferrecs.Tests.Streams;

/// <summary>A few spawns fit their archetype's columns, and many go to overflow segments. No pass can tell.</summary>
public sealed class SpawnsDuringPassTests : WorldTest
{
    private static readonly Dictionary<string, Action<World, Action<int>>> Passes = new()
    {
        ["For"] = (world, visit) => world.Stream<int>().For((ref int number) => visit(number)),
        ["Raw"] = (world, visit) => world.Stream<int>().Raw(column => Array.ForEach(column.ToArray(), visit)),
        ["cross-join"] = (world, visit) => world.Stream<int>(Match.Any).For((ref int number) => visit(number)),
        ["two-way"] = (world, visit) =>
            world.Stream<int>().Has(Comp<Tag>.Plain)
                .For((ref int number) => visit(number), (ref int number) => visit(number)),
        ["filtered Count"] = (world, visit) => _ = Tested(world, visit).Count,
        ["filtered kernel"] = (world, visit) => Tested(world, visit).Sum(),
        ["filtered Blit"] = (world, visit) => Tested(world, visit).Blit(0),
        ["entity query"] = (world, visit) => world.Query().With<int>(number => Passed(visit, number)).Count(),
        ["sort key"] = (world, visit) =>
            world.Query().With<int>().OrderBy(entity => Passed(visit, entity.Ref<int>())).Execute(),
        ["ForEach"] = (world, visit) => world.Query().ForEach((Entity _, ref int number) => visit(number)),
        ["cached query"] = (world, visit) => world.CreateCachedQuery<int>()
            .WithComponentFilter<int>(number => Passed(visit, number)).Build().ForEach((Entity _, ref int _) => { }),
        ["cascade"] = (world, visit) =>
            world.Stream<int, long>().Cascade(0, (in long _, in int number, ref long _) => visit(number)),
        ["system"] = (world, visit) =>
        {
            world.AddSystem("Visit", Phase.Update, world.Stream<int>())
                .For((in SystemContext _, in int number) => visit(number));
            world.Progress(1);
        },
        ["chunks"] = (world, visit) =>
        {
            foreach (EntityChunk chunk in world.Stream<int>().Chunks())
            {
                Array.ForEach(chunk.Read<int>().ToArray(), visit);
            }
        },
        ["foreach under a lock"] = (world, visit) =>
        {
            using World.WorldLock held = world.Lock();
            foreach ((_, int number) in world.Stream<int>())
            {
                visit(number);
            }
        },
    };

    public static TheoryData<string> Kinds => [.. Passes.Keys];

    [Theory]
    [MemberData(nameof(Kinds))]
    public void A_pass_visits_no_row_that_was_spawned_during_it(string kind) => Assert.All([1, 100], spawns =>
    {
        using var world = new World();
        _ = (world.SpawnWith(1, 0L), world.SpawnWith(2, 0L), world.SpawnWith(3, 0L, new Tag()));
        List<int> visited = [];

        Passes[kind](world, number =>
        {
            visited.Add(number);
            for (int n = 0; n < spawns && number > 0; n++)
            {
                _ = (world.SpawnWith(0, 0L), world.SpawnWith(0, 0L, new Tag()), world.SpawnWith(0, 0L, new Frozen()));
            }
        });

        Expect.InOrder(visited, 1, 2, 3);
    });

    [Theory]
    [InlineData(1)]
    [InlineData(100)]
    public void An_inner_pass_sees_the_rows_that_were_spawned_before_it(int spawns)
    {
        _ = (World.SpawnWith(1), World.SpawnWith(2, new Tag()));
        List<int> counts = [];

        Numbers.For((ref int _) =>
        {
            World.Template().Add(0).Add<Tag>().Spawn(spawns);
            counts.Add(Numbers.Visited().Count);
        });

        Expect.InOrder(counts, 2 + spawns, 2 + 2 * spawns);
    }

    [Fact]
    public void Orders_and_seeded_picks_are_the_same_before_and_after_the_overflow_is_merged()
    {
        (Entity first, Entity second) = (World.Spawn(), World.Spawn());
        EntityTemplate holders = World.Template().Add(1, first).Add(-1, second);
        holders.Spawn();
        World.SpawnWith(1f);
        string before;

        using (World.Lock())
        {
            holders.Spawn(50).Spawn(500);
            before = Seen();
        }

        Assert.Equal(before, Seen());

        string Seen() => string.Join(' ', [
            .. World.Stream<int>(Match.Entity).Visited().Cast<object>(),
            .. World.Cast<object>(),
            .. Enumerable.Range(0, 5).Select(seed => (object)World.Query().Random(new Random(seed))!),
        ]);
    }

    [Fact]
    public void Nested_loops_over_several_archetypes_allocate_nothing()
    {
        _ = (World.SpawnWith(1), World.SpawnWith(2, new Tag()));
        Stream<int> numbers = Numbers;

        Allocations.None(() => numbers.For(numbers, static (Stream<int> inner, ref int _) =>
        {
            foreach ((Entity, int) row in inner)
            {
                inner.For(static (ref int _) => { });
            }
        }));
    }

    [Fact]
    public void A_walk_of_chunks_that_has_reached_its_end_holds_no_lock()
    {
        World.SpawnWith(1);
        Ferrecs.Systems.ChunkWalk.Enumerator chunks = Numbers.Chunks().GetEnumerator();

        Assert.Equal((true, false, false), (chunks.MoveNext(), chunks.MoveNext(), chunks.MoveNext()));

        Expect.Unlocked(World);
    }

    private static FilteredStream<int> Tested(World world, Action<int> visit) =>
        world.Stream<int>().Where((in int number) => Passed(visit, number));

    private static bool Passed(Action<int> visit, int number)
    {
        visit(number);
        return true;
    }
}
