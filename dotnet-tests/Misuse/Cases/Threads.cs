using System.Runtime.CompilerServices;
using Ferrecs.Spatial;

namespace Ferrecs.Misuse.Cases;

internal static class Threads
{
    /// <summary>
    /// Each thread changes entities of its own, which move one another's rows, and all of them read and loop.
    /// </summary>
    [Case]
    public static void ShareOneWorld()
    {
        using var world = new World(0) { ThreadCount = 2 };
        world.AddAspect("aside", typeof(Mass));
        world.UsePosition<Position>();
        using SpatialIndex index = world.CreateSpatialIndex(1);
        world.OnRemove((Entity _, Entity _, in Health _) => { });
        int[] kept = new int[4];
        Trial.Together(kept.Length, thread =>
        {
            var random = new Random(thread);
            List<Entity> own = [];
            for (int step = 0; step < Trial.Size(4_000, 200_000); step++)
            {
                Trial.Step("threads that share a world");
                if (!Trial.Attempt(() =>
                    own.Add(world.SpawnWith(new Position(thread, 0), new Label { Number = thread })), racing: true))
                {
                    // The spawn went through, and then applied a queued change of another thread's that failed.
                    kept[thread]++;
                    continue;
                }

                (Entity entity, Entity other) = (own[random.Next(own.Count)], own[random.Next(own.Count)]);
                Trial.Attempt(() => Meddle(world, index, entity, other, random.Next(14)), racing: true);
                if (own.Count > 30)
                {
                    Trial.Attempt(() => entity.TryDespawn(), racing: true);
                    own.Remove(entity);
                }
            }

            kept[thread] += own.Count;
        });
        Trial.Sound(world);
        Trial.Require(world.Count == kept.Sum(), $"{world.Count} entities live, not {kept.Sum()}");
        Trial.Require(world.Stream<Position, Label>().All(row => row.Item2.X == row.Item3.Number),
            "a row has the values of two entities");
    }

    /// <summary>
    /// The commonest slip with a job. It may be refused, but what was recorded must play back as recorded.
    /// </summary>
    [Case]
    public static void ShareOneCommandBuffer()
    {
        using var world = new World();
        var buffer = new CommandBuffer();
        for (int round = 0; round < Trial.Size(20, 500); round++)
        {
            Trial.Step("threads that share a buffer");
            Trial.Together(3, thread =>
            {
                for (int step = 0, refusals = 0; step < 20_000 && refusals < 20; step++)
                {
                    refusals += Trial.Attempt(() => Record(thread, step)) ? 0 : 1;
                }
            });
            Trial.Attempt(() => buffer.Playback(world));
            Trial.Sound(world);
            Trial.Require(world.Stream<Position>().All(row => row.Item2 == new Position(1, 2)), "a value was garbled");
            Trial.Require(world.Stream<Cargo>().All(row => row.Item2 == new Cargo("ore", 3)),
                "a value with a reference was garbled");
            world.DespawnAll();
        }

        void Record(int thread, int step)
        {
            buffer.Spawn().With(new Position(1, 2)).With(new Cargo("ore", 3)).With(new Heat());
            if (thread == 0 && step % 5_000 == 0)
            {
                buffer.Playback(world);
            }
        }
    }

    /// <summary>The core must get its hold back once, however many of the calls go through.</summary>
    [Case]
    public static void DisposeOneQuery()
    {
        using var world = new World();
        Entity[] targets = [.. Enumerable.Range(0, 2_000).Select(_ => world.SpawnWith(new Health()))];
        for (int round = 0; round < Trial.Size(10, 200); round++)
        {
            Trial.Step("threads that dispose one query");
            Query[] queries = Array.ConvertAll(targets, target => world.Query<Health>().Not<Likes>(target).Compile());
            Trial.InStep(queries.Length, (_, step) => Trial.Attempt(queries[step].Dispose));
            Trial.Collect();
            world.GC();
            Trial.Require(
                Array.TrueForAll(queries, query => query.Contains(targets[0])), "a query was freed while it was held");
        }

        Trial.Sound(world);
    }

    /// <summary>
    /// Both calls may go through, but neither template may then spawn a component that it gives no value.
    /// </summary>
    [Case]
    public static void ExtendOneTemplate()
    {
        using var world = new World();
        for (int round = 0; round < Trial.Size(5, 100); round++)
        {
            Trial.Step("threads that extend one template");
            EntityTemplate[] templates = [.. Enumerable.Range(0, 2_000).Select(_ => world.Template())];
            Trial.InStep(templates.Length, (thread, step) => Trial.Attempt(
                () => _ = thread == 0
                    ? templates[step]
                        .Needs<Label>().Spawn(new Label()) : templates[step].Needs<string>().Spawn("text"),
                racing: true));
            Trial.Require(
                world.Stream<Label, string>().Count == 0, "an entity has a component that it was given no value for");
            world.DespawnAll();
        }
    }

    [Case]
    public static void MakeAndDropWorlds()
    {
        Trial.Together(16, thread =>
        {
            for (int round = 0; round < Trial.Size(60, 2_000); round++)
            {
                Trial.Step("worlds that come and go");
                var world = new World(round % 3) { ThreadCount = 1 + round % 3 };
                Entity entity = world.SpawnWith(thread, new Label { Number = round });
                world.Template().Add(thread).Spawn(round % 100);
                Stream<int> numbers = world.Stream<int>();
                numbers.Job((ref int number) => number++);
                Trial.Require(
                    entity.Ref<int>() == thread + 1 && entity.Ref<Label>().Number == round, "worlds have crossed");
                Trial.Sound(world);
                world.Dispose();
                GC.Collect(round % 50 == 0 ? 2 : 0);
                Trial.Require(
                    numbers.Sum() == (thread + 1) * (round % 100 + 1), "a disposed world's stream has lost its rows");
            }
        });
    }

    [Case]
    public static void DisposeAWorldThatIsInUse()
    {
        for (int round = 0; round < Trial.Size(100, 5_000); round++)
        {
            Trial.Step("a world that is disposed while in use");
            var world = new World(0);
            world.UsePosition<Position>();
            (SpatialIndex index, Entity first) = (world.CreateSpatialIndex(1), world.Spawn());
            Trial.Together(3, thread =>
            {
                for (int step = 0; step < 40 && Trial.Attempt(
                    () => Meddle(world, index, world.SpawnWith(new Position(), new Label()), first, step % 14),
                    racing: true) | first.Alive; step++)
                {
                    (step == round % 40 ? new IDisposable?[] { world, index, null }[thread] : null)?.Dispose();
                }
            });
            world.Dispose();
            Trial.Sound(world);
        }
    }

    /// <summary>
    /// A disposed world is freed by its finalizer, which must wait for the last call on its last stream.
    /// </summary>
    [Case]
    public static void FinalizersRunDuringCalls()
    {
        bool done = false;
        Trial.Together(2, thread =>
        {
            for (int round = 0; thread == 0 && round < Trial.Size(60, 2_000); round++)
            {
                Trial.Step("finalizers during calls");
                Orphan().Job((ref Position position) => position.X++);
                Trial.Require(Orphan().Sum().Y == 40_000, "a kernel lost its columns");
                Orphan().Despawn();
                _ = new Mourner(Orphan());
            }

            for (done |= thread == 0; !Volatile.Read(ref done); Thread.Sleep(1))
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        });
        Trial.Collect();
    }

    [Case]
    public static void ExitInsideAJob() => Spin(() => Environment.Exit(0));

    [Case]
    public static void ReturnFromMainDuringAJob()
    {
        var running = new ManualResetEventSlim();
        new Thread(() => Spin(running.Set)) { IsBackground = true }.Start();
        running.Wait();
    }

    /// <summary>Runs jobs and kernels for good, and calls <paramref name="signal"/> from a worker.</summary>
    private static void Spin(Action signal)
    {
        var world = new World { ThreadCount = 4 };
        world.Template().Add(new Position()).Spawn(200_000);
        for (int caller = Environment.CurrentManagedThreadId; ; world.Stream<Position>().Scale(1))
        {
            world.Stream<Position>()
                .Job((ref Position _) => (Environment.CurrentManagedThreadId == caller ? null : signal)?.Invoke());
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Stream<Position> Orphan()
    {
        using var world = new World { ThreadCount = 2 };
        world.Template().Add(new Position(1, 2)).Spawn(20_000);
        world.UsePosition<Position>();
        world.CreateSpatialIndex(1);
        using Query query = world.Query<Position>().Compile();
        return query.Stream<Position>();
    }

    private static void Meddle(World world, SpatialIndex index, Entity entity, Entity other, int choice)
    {
        Action[] calls =
        [
            () => entity.Add(new Health()),
            () => entity.Remove<Health>(),
            () => entity.Add(new Likes(), other),
            () => entity.Add(Link.With(new Label())).AddTag($"{entity.Generation % 4}"),
            () => entity.Add(new Mass()).SetEnabled<Label>(false),
            () => _ = (entity.Ref<Label>()?.Number, entity.Has<Health>(), entity.Components, other.Dump()),
            () => entity.Name = $"{other}",
            () => world.Stream<Position, Label>().For((ref Position _, ref Label label) => label.GetHashCode()),
            () => world.Stream<Position>().Job((in EntityRef visited, ref Position _) => visited.Has<Health>()),
            () => _ = (world.Stream<Position>().Sum(), world.All.Max()),
            () => world.Query().WithinRadius(default, 2).OrderBy(each => each.Generation).Execute(),
            index.Rebuild,
            () => index.Nearest(default(Position), 9),
            world.GC,
        ];
        calls[choice]();
    }

    /// <summary>Uses a stream from its own finalizer, which may run before or after the world's.</summary>
    private sealed class Mourner(Stream<Position> stream)
    {
        ~Mourner() => Trial.Attempt(() => stream.For((ref Position position) => position.X += stream.Count));
    }
}
