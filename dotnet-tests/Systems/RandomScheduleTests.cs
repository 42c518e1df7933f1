namespace Ferrecs.Tests.Systems;

public sealed class RandomScheduleTests
{
    public static TheoryData<int> Seeds => new(Enumerable.Range(1, 10));

    [Theory]
    [MemberData(nameof(Seeds))]
    public void Parallel_systems_give_the_serial_result_on_any_number_of_threads(int seed)
    {
        List<string> serial = Outcome(seed, threads: 1, parallel: false);

        Assert.Equal(serial, Outcome(seed, threads: 1, parallel: true));
        Assert.Equal(serial, Outcome(seed, threads: 2, parallel: true));
        Assert.Equal(serial, Outcome(seed, threads: 8, parallel: true));
    }

    /// <summary>Every entity with its values, and the resource, after some frames of twenty random systems.</summary>
    private static List<string> Outcome(int seed, int threads, bool parallel)
    {
        using var world = new World(0) { ThreadCount = threads };
        using var pool = new CommandBufferPool();
        var random = new Random(seed);
        world.SetResource(1L);
        world.Template().Add(new Cell<A>(1)).Add(new Cell<B>(2)).Add(new Cell<C>(3)).Needs<Cell<D>>()
            .Spawn(1000, index => new Cell<D>(index)).Remove<Cell<B>>().Spawn(500, index => new Cell<D>(-index));
        Func<World, string, SystemHandle>[] kinds =
        [
            Mix<A, B>, Mix<B, A>, Mix<C, D>, Mix<D, C>, Mix<A, D>, Mix<B, C>, Gather<A>, Gather<C>, Scatter<B>,
            Scatter<D>, (_, name) => Replace(world, name, pool),
        ];
        List<SystemHandle> systems = [];
        for (int index = 0; index < 20; index++)
        {
            SystemHandle system = kinds[random.Next(kinds.Length)](world, $"system {index}");
            if (index > 0 && random.Next(4) == 0)
            {
                system.Before(systems[random.Next(index)]);
            }

            systems.Add(random.Next(6) > 0 && parallel ? system.Parallel() : system);
        }

        for (int frame = 0; frame < 5; frame++)
        {
            world.Progress(0);
            pool.PlaybackAll(world);
        }

        return [$"{world.Resource<long>()}", .. world.Select(Describe)];
    }

    private static string Describe(Entity entity) =>
        $"{entity} {string.Join(' ', entity.Components.Select(component => component.Box.Value))}";

    private static SystemHandle Mix<TTo, TFrom>(World world, string name) =>
        world.AddSystem(name, Phase.Update, world.Stream<Cell<TTo>, Cell<TFrom>>())
            .For((in SystemContext _, ref Cell<TTo> to, in Cell<TFrom> from) => to.Value = to.Value * 31 + from.Value);

    private static SystemHandle Gather<T>(World world, string name) =>
        world.AddSystem(name, Phase.Update, world.Stream<Cell<T>>())
            .For((in SystemContext _, in Cell<T> cell) => world.Resource<long>() += cell.Value | 1)
            .Changed<Cell<T>>().Writes<long>();

    private static SystemHandle Scatter<T>(World world, string name) =>
        world.AddSystem(name, Phase.Update, world.Stream<Cell<T>>())
            .For((in SystemContext _, ref Cell<T> cell) => cell.Value ^= world.ReadResource<long>()).Reads<long>();

    private static SystemHandle Replace(World world, string name, CommandBufferPool pool)
    {
        int id = world.Systems.Count;
        CommandBuffer? buffer = null;
        world.AddSystem($"rent for {name}", Phase.Load, (in SystemContext _) => buffer = pool.Rent(id));
        return world.AddSystem(name, Phase.Update, world.Stream<Cell<D>>()).For((in SystemContext c, in Cell<D> cell) =>
        {
            if (cell.Value % 17 == 0)
            {
                buffer!.Despawn(c.Entity);
                buffer.Spawn().With(new Cell<D>(cell.Value + 1)).With(new Cell<A>(id));
            }
        });
    }

    private record struct Cell<T>(long Value);

    private struct A;

    private struct B;

    private struct C;

    private struct D;
}
