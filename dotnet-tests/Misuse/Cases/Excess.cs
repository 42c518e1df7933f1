using System.Reflection;
using System.Runtime.CompilerServices;

namespace Ferrecs.Misuse.Cases;

/// <summary>Asking for more than there is.</summary>
internal static class Excess
{
    [Case(HeapLimit = 128)]
    public static void AbsurdCountsChangeNothing()
    {
        using var world = new World();
        Entity parent = world.SpawnWith(new Health(1));
        Entity model = world.SpawnWith(new Abstract(), new Position(1, 2));
        world.SpawnWith(new Abstract(), default(Kilobyte)).ChildOf(model);
        world.OnAdd((Entity _, Entity _, in Heat _) => { });
        Func<EntityTemplate>[] templates =
        [
            () => world.Template().Add(default(Kilobyte)),
            () => world.Template().Add(default(Kilobyte)).Add(new Label()).Add(new Heat()),
            () => world.Template().Add(default(Kilobyte)).ChildOf(parent),
            () => world.Template().IsA(model),
        ];
        foreach (int count in (int[])[int.MaxValue, 1 << 30, (1 << 30) - 10, 50_000_000, 300_000])
        {
            foreach (Func<EntityTemplate> template in templates)
            {
                Refused(() => template().Spawn(count));
                Refused(() => template().Needs<Kilobyte>(parent).Spawn(count, _ => default));
                Refused(() => world.Stream<Health>().For((ref Health _) => template().Spawn(count)));
            }

            void Refused(Action spawn)
            {
                Trial.Step($"a spawn of {count}");
                Trial.Require(
                    !Trial.Attempt(spawn) && world.Count == 3, $"a spawn of {count} left {world.Count} entities");
                Trial.Sound(world);
                world.GC();
            }
        }

        // The refusals have kept no memory that the next spawn needs.
        world.Template().Add(default(Kilobyte)).Spawn(60_000);
    }

    /// <summary>The entities fit, but not twice, which is what moving them all takes.</summary>
    [Case(HeapLimit = 128)]
    public static void ChangesThatDoNotFitChangeNothing()
    {
        using var world = new World();
        Entity target = world.Spawn();
        Entity model = world.SpawnWith(new Abstract());
        world.Template().Add(default(Kilobyte)).Add(new Likes(), target).IsA(model).Spawn(70_000);
        Query heavy = world.Query<Kilobyte>().Not<Heat>().Not<Mass>().Compile();
        world.OnAdd(
            (Entity _, Entity _, in Heat _) => Trial.Require(false, "an observer heard of a change that failed"));
        Action[] changes = [heavy.Add<Mass>, heavy.Add<Heat>, target.Despawn, model.Despawn, () => heavy[0].Duplicate(),
            () => heavy.Batch(AddConflict.Replace).Add<Disabled>().Submit()];
        foreach (Action change in changes)
        {
            Trial.Step($"change {Array.IndexOf(changes, change)}");
            Trial.Refuses<OutOfMemoryException>(change);
            Trial.Sound(world);
            Trial.Require(world.Count == 70_002 && heavy.Count == 70_000 &&
                heavy.All(entity => entity.Base == model && entity.Has<Likes>(target)), "the world has changed");
        }
    }

    /// <summary>
    /// With the heap full to the brim, any allocation can fail, also those between the halves of a change.
    /// </summary>
    [Case(HeapLimit = 48)]
    public static void AFullHeapLeavesTheWorldSound()
    {
        var ballast = new Stack<byte[]>(1 << 16);
        for (int round = 0; round < Trial.Size(3, 40); round++)
        {
            using var world = new World(0);
            var churn = new Churn(world, round);
            int failures = 0;
            // A type whose initializer runs out of memory is lost to the process, be it one of .NET's own.
            for (int step = 0; step < (round == 0 ? 1_000 : 0); step++)
            {
                churn.Frame();
            }

            Trial.Sound(world);
            for (int step = 0; step < 3_000 && failures < 60; step++)
            {
                // A collection may find room after the heap has seemed full.
                if (failures == 0 && step % 10 == 0)
                {
                    Fill(ballast);
                }

                Trial.Step("a full heap");
                try
                {
                    churn.Frame();
                }
                catch (Exception thrown)
                {
                    failures++;
                    churn.LastFailure = thrown is OutOfMemoryException ? churn.LastFailure : thrown;
                    ballast.TryPop(out _);
                }
            }

            ballast.Clear();
            Trial.Collect();
            Trial.Require(failures > 0, "memory never ran out");
            Trial.Together(1, _ => Trial.Sound(world));
            Trial.Judge(churn.LastFailure ?? new CarelessException());
            Trial.Require(churn.HasSoundValues(), "a row has the values of two entities");
        }
    }

    /// <summary>Each loop is the first of its thread, which has yet to keep anything for the next.</summary>
    [Case(HeapLimit = 48, Tiering = false)]
    public static void ALoopThatFillsTheHeapReleasesItsLock()
    {
        using var world = new World();
        world.SpawnWith(new Health());
        object[]? chain = null;
        Action[] bodies = [() => { }, () => { }, () => FillToTheBrim(ref chain)];
        Action<Action>[] loops =
        [
            body => world.Query().ForEach(_ => body()),
            body => world.CreateCachedQuery<Health>().Build().ForEach((Entity _, ref Health _) => body()),
            body => world.Stream<Health>().For((ref Health _) => body()),
            body => world.Stream<Health>().Job((ref Health _) => body()),
        ];
        // The empty bodies take every path first. With no heap left, .NET can deadlock in its compiler.
        foreach ((Action body, Action<Action> loop) in from body in bodies from loop in loops select (body, loop))
        {
            Trial.Step($"loop {Array.IndexOf(loops, loop)}");
            Trial.Together(1, _ =>
            {
                Exception? thrown = Trial.Caught(() => loop(body));
                chain = null;
                Trial.Judge(thrown ?? new CarelessException());
            });
            Trial.Sound(world);
        }
    }

    /// <summary>
    /// Binding an import takes managed memory, so one that was bound late could fail halfway through a call.
    /// </summary>
    [Case]
    public static void TheFirstWorldBindsEveryImport()
    {
        // Whenever an import is bound, the resolver fills this field if it is empty.
        FieldInfo library = typeof(World).Assembly.GetType("Ferrecs.Engine.Loader")!
            .GetField("s_library", BindingFlags.NonPublic | BindingFlags.Static)!;
        using var world = new World();
        Trial.Require((nint)library.GetValue(null)! != 0, "no import was bound early");
        library.SetValue(null, (nint)0);
        var churn = new Churn(world, 0);
        for (int step = 0; step < 100; step++)
        {
            churn.Frame();
        }

        Trial.Require((nint)library.GetValue(null)! == 0, "an import was bound late");
    }

    /// <summary>Five wildcards over a hundred relations make ten billion passes.</summary>
    [Case]
    public static void AHugeCrossJoinIsRefused()
    {
        using var world = new World();
        Entity entity = world.Spawn();
        Enumerable.Range(0, 100).ToList().ForEach(_ => entity.Add(new Likes(), world.Spawn()));
        Stream<Likes, Likes, Likes, Likes, Likes> pairs = world.Stream<Likes, Likes, Likes, Likes, Likes>(
            Match.Any, Match.Any, Match.Any, Match.Any, Match.Any);
        Trial.Refuses<InvalidOperationException>(
            () => pairs.For((ref Likes _, ref Likes _, ref Likes _, ref Likes _, ref Likes _) => { }));
        Trial.Refuses<InvalidOperationException>(() => pairs.GetEnumerator().MoveNext());
        Trial.Sound(world);
    }

    [Case]
    public static void LongChainsUseNoStack() => Trial.Together(1, _ =>
    {
        const int Length = 100_000;
        using var world = new World();
        (Entity root, Entity target) = (world.Spawn(), world.SpawnWith(new Health()));
        Stream<Health> stream = world.Stream<Health>();
        world.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        (Entity leaf, Entity source, int ran) = (root, target, 0);
        using (world.Lock())
        {
            Enumerable.Range(0, Length).ToList().ForEach(_ => world.Defer(_ => stream.For((ref Health _) => ran++)));
        }

        Relay(world);
        for (int n = 0; n < Length; n++)
        {
            (leaf, source) =
                (world.Spawn().ChildOf(leaf), n < Length / 10 ? world.Spawn().Add(new Likes(), source) : source);
        }

        root.Duplicate().Despawn();
        root.Despawn();
        target.Despawn();
        Trial.Require(ran == 2 * Length && world.Count == 0, $"{ran} actions ran, and {world.Count} entities are left");
        Trial.Sound(world);

        void Relay(World _) => stream.For((ref Health _) => world.Defer(++ran < 2 * Length ? Relay : _ => { }));
    });

    [Case]
    public static void WorldsPastTheLimitAreRefused()
    {
        List<World> worlds = [.. Enumerable.Range(0, 255).Select(_ => new World())];
        Trial.Refuses<InvalidOperationException>(() => _ = new World());
        Trial.Collect();
        worlds[7].Dispose();
        worlds[7] = new World(int.MaxValue) { ThreadCount = 1024 };
        worlds.ForEach(world => world.SpawnWith(1));
        worlds.ForEach(Trial.Sound);
    }

    private static void Fill(Stack<byte[]> ballast)
    {
        for (int size = 1 << 16; size >= 256; size /= 16)
        {
            try
            {
                while (ballast.Count < 1 << 16)
                {
                    ballast.Push(new byte[size]);
                }
            }
            catch (OutOfMemoryException)
            {
            }
        }
    }

    /// <summary>Leaves no room for even the smallest array.</summary>
    private static void FillToTheBrim(ref object[]? chain)
    {
        for (int length = 1 << 12; length > 0; length /= 8)
        {
            try
            {
                while (true)
                {
                    var link = new object[length];
                    (link[0], chain) = (chain!, link);
                }
            }
            catch (OutOfMemoryException)
            {
            }
        }
    }

    [InlineArray(1024)]
    private struct Kilobyte
    {
        private byte _first;
    }
}
