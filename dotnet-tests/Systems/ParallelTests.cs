namespace Ferrecs.Tests.Systems;

public sealed class ParallelTests
{
    private static readonly Dictionary<string, Action<World, Entity>> Forbidden = new()
    {
        ["spawn"] = (world, _) => world.Spawn(),
        ["template"] = (world, _) => world.Template().Spawn(),
        ["add"] = (_, entity) => entity.Add<Tag>(),
        ["remove"] = (_, entity) => entity.Remove<int>(),
        ["despawn"] = (_, entity) => entity.Despawn(),
        ["tag"] = (_, entity) => entity.AddTag("tag"),
        ["unparent"] = (_, entity) => entity.Unparent(),
        ["write"] = (_, entity) => entity.Write(5),
        ["emit"] = (_, entity) => entity.Emit("event"),
        ["set resource"] = (world, _) => world.SetResource(5),
        ["remove resource"] = (world, _) => world.RemoveResource<Position>(),
        ["add system"] = (world, _) => world.AddSystem("new", Phase.Render, (in SystemContext _) => { }),
        ["add phase"] = (world, _) => world.AddPhase("new"),
        ["reorder"] = (world, _) => world.Systems[0].Every(1),
    };

    private static readonly Dictionary<string, Action<World, Entity>> Undeclared = new()
    {
        ["Velocity by Read"] = (_, entity) => entity.Read<Velocity>(),
        ["Velocity by TryRead"] = (_, entity) => entity.TryRead(out Velocity _),
        ["Velocity by Ref"] = (_, entity) => entity.Ref<Velocity>(),
        ["Health by Ref"] = (_, entity) => entity.Ref<Health>(),
        ["Likes by ReadResource"] = (world, _) => world.ReadResource<Likes>(),
        ["Position by Resource"] = (world, _) => world.Resource<Position>(),
    };

    public static TheoryData<string> ForbiddenCalls => new(Forbidden.Keys);

    public static TheoryData<string> UndeclaredCalls => new(Undeclared.Keys);

    [Theory]
    [MemberData(nameof(ForbiddenCalls))]
    public void A_parallel_system_cannot_change_structure_even_on_one_thread(string call) => Refused(Forbidden[call]);

    [Theory]
    [MemberData(nameof(UndeclaredCalls))]
    public void Undeclared_access_is_refused_and_names_the_type(string call) =>
        Refused(Undeclared[call], call.Split(' ')[0]);

    [Fact]
    public void Chunks_and_runners_are_held_to_the_declaration_too()
    {
        using var world = new World();
        world.Spawn().Add(1).Add(2f);
        Stream<int> numbers = world.Stream<int>();
        int total = 0;
        world.AddSystem("reader", Phase.Update, (in SystemContext _) =>
        {
            EachChunk(chunk => total += chunk.Read<int>()[0]);
            Expect.EachThrows<InvalidOperationException>(
                () => EachChunk(chunk => chunk.Write<int>()),
                () => EachChunk(chunk => chunk.Read<float>()),
                () => numbers.For((ref int number) => number++),
                () => numbers.Blit(5));
        }).Reads<int>().Parallel();

        world.Progress(0);

        Assert.Equal((1, 1), (total, Assert.Single(numbers.Visited())));

        void EachChunk(ChunkAction action)
        {
            foreach (EntityChunk chunk in numbers.Chunks())
            {
                action(chunk);
            }
        }
    }

    [Fact]
    public void Systems_that_share_only_what_they_read_overlap_in_time()
    {
        using var world = new World { ThreadCount = 2 };
        using var meeting = new Barrier(2);
        bool[] met = [false, false];
        world.SpawnWith(1, 2f, 3L);
        world.AddSystem("ints", Phase.Update, world.Stream<int, long>())
            .For((in SystemContext _, ref int _, in long _) => met[0] = meeting.SignalAndWait(10_000)).Parallel();
        world.AddSystem("floats", Phase.Update, world.Stream<float, long>())
            .For((in SystemContext _, ref float _, in long _) => met[1] = meeting.SignalAndWait(10_000)).Parallel();

        world.Progress(0);

        Expect.InOrder(met, true, true);
    }

    [Theory]
    [InlineData("write then read")]
    [InlineData("read then write")]
    [InlineData("both read a class")]
    [InlineData("ordered")]
    [InlineData("the first is serial")]
    [InlineData("the second is serial")]
    public void A_system_waits_for_an_earlier_one_that_it_depends_on(string reason)
    {
        using var world = new World { ThreadCount = 4 };
        using var secondStarted = new ManualResetEventSlim();
        bool overlapped = true;
        SystemHandle first = world.AddSystem(
            "first", Phase.Update, (in SystemContext _) => overlapped = secondStarted.Wait(50));
        SystemHandle second = world.AddSystem("second", Phase.Update, (in SystemContext _) => secondStarted.Set());
        SystemHandle[] parallel = reason switch
        {
            "write then read" => [first.Writes<int>(), second.Reads<int>()],
            "read then write" => [first.Reads<int>(), second.Writes<int>()],
            "both read a class" => [first.Reads<Inventory>(), second.Reads<Inventory>()],
            "ordered" => [first, second.After(first)],
            "the first is serial" => [second],
            _ => [first],
        };
        Array.ForEach(parallel, system => system.Parallel());

        world.Progress(0);

        Assert.Equal((false, true), (overlapped, secondStarted.IsSet));
    }

    [Fact]
    public void Of_several_exceptions_the_earliest_in_run_order_is_rethrown()
    {
        using var world = new World { ThreadCount = 4 };
        using var secondThrew = new ManualResetEventSlim();
        world.AddSystem("slow", Phase.Update, (in SystemContext _) =>
        {
            secondThrew.Wait(200);
            throw new FormatException();
        }).Parallel();
        world.AddSystem("quick", Phase.Update, (in SystemContext _) =>
        {
            secondThrew.Set();
            throw new TimeoutException();
        }).Parallel();

        Assert.Throws<FormatException>(() => world.Progress(0));

        Expect.Unlocked(world);
    }

    /// <summary>Makes the call from a parallel system that writes <c>int</c> and reads two more types.</summary>
    private static void Refused(Action<World, Entity> call, params string[] fragments)
    {
        using var world = new World { ThreadCount = 1 };
        Entity entity = world.SpawnWith(1, new Health(2), new Velocity(3));
        world.SetResource(new Position(4));
        world.SetResource(new Likes(5));
        world.AddSystem("worker", Phase.Update, world.Stream<int>()).For((in SystemContext c, ref int number) =>
        {
            number += c.Entity.Read<Health>().Value + world.ReadResource<Position>().Value;
            call(world, c.Entity);
        }).Reads<Health>().Reads<Position>().Parallel();

        Expect.Invalid(() => world.Progress(0), fragments);

        Assert.Equal((1, 3, 7, 1), (world.Count, entity.Components.Count, entity.Ref<int>(), world.Systems.Count));
        Expect.Unlocked(world);
    }

    private delegate void ChunkAction(EntityChunk chunk);
}
