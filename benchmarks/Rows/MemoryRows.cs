using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>Memory allocated and kept.</summary>
internal sealed class MemoryRows : IRowGroup
{
    private const string Frame = "memory/frame";
    private const string PerEntity = "memory/entity";
    private const string PerArchetype = "memory/relation-archetype";
    private const string Age = "memory/churn";

    // Just under a power of two, so that storage is full whether a library sizes it exactly or by doubling.
    private const int FullCapacity = (1 << 20) - 2;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Frame, "Managed bytes allocated per frame once warm, on all threads", Row.UsualCounts, new Target(0))
        {
            Unit = "bytes",
        },
        new(PerEntity, "Bytes per entity beyond its components", [FullCapacity], new Target(24)) { Unit = "bytes" },
        new(PerArchetype, "Bytes per one-entity relation archetype, with its target", [100_000], new Target(1024))
        {
            Unit = "bytes",
        },
        new(Age, "Bytes after 10,000 frames of relation churn, over those after 1,000", [100], new Target(1.1))
        {
            Unit = "ratio",
        },
    ];

    [Entry(Frame, Contestant.Ferrecs)]
    private static Figure FerrecsFrame(int count)
    {
        const int Frames = 100;
        var scene = new FerrecsScene(count);
        var moving = scene.World.Stream<Position, Velocity>();
        var healthy = scene.World.Stream<Health>();
        using var frame = new Trial(scene, () =>
        {
            var action = new DriftAction();
            moving.For(ref action);
            moving.AddScaled(Motion.Dt);
            moving.Job(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            moving.Raw(static (p, v) => Motion.DriftAll(p.Span, v.Span, Motion.Dt));
            moving.For(static (in entity, ref _, ref _) => entity.Add(new Health(1)));
            healthy.For(static (in entity, ref _) => entity.Remove<Health>());
            foreach (ref Entity entity in scene.Entities.AsSpan(0, count / 100))
            {
                Position position = entity.Has<Position>() ? entity.Ref<Position>() : default;
                entity.Despawn();
                entity = scene.World.SpawnWith(position, Velocity.Of(0));
            }
        });
        Sampler.WarmUp([frame], Sampler.RunsToPromote);
        long before = GC.GetTotalAllocatedBytes(precise: true);
        frame.Time(Frames);
        return new Figure((GC.GetTotalAllocatedBytes(precise: true) - before) / (double)Frames);
    }

    [Entry(PerEntity, Contestant.Ferrecs)]
    private static Figure FerrecsPerEntity(int count) => Overhead(count, static size =>
    {
        var scene = new FerrecsScene(0, capacity: size);
        scene.World.Template().Add(Position.Of(0)).Add(Velocity.Of(0)).Spawn(size);
        return scene;
    });

    [Entry(PerArchetype, Contestant.Ferrecs)]
    private static Figure FerrecsPerArchetype(int count)
    {
        using var small = new Churn(count: 10, frames: 1);
        using var churn = new Churn(count, frames: 0);
        long before = LiveBytes.Now();
        churn.Relate();
        return new Figure((LiveBytes.Now() - before) / (double)count);
    }

    [Entry(Age, Contestant.Ferrecs)]
    private static Figure FerrecsAge(int count)
    {
        // The JIT allocates native memory too, so it must be done before anything is counted.
        var spare = new Churn(count, frames: 0);
        using var warmUp = new Trial(spare, spare.PlayFrame);
        LiveBytes.Now();
        Sampler.WarmUp([warmUp], Sampler.RunsToPromote);

        long before = LiveBytes.Now();
        using var churn = new Churn(count, frames: 1_000);
        double young = LiveBytes.Now() - before;
        churn.Play(frames: 9_000);
        return new Figure((LiveBytes.Now() - before) / young);
    }

    private static Figure Overhead(int count, Func<int, IScene> create)
    {
        // A small world first, so that what a library sets up once per process is not counted.
        using IScene small = create(100);
        long before = LiveBytes.Now();
        using IScene scene = create(count);
        double bytes = LiveBytes.Now() - before;
        return new Figure(bytes / count - Unsafe.SizeOf<Position>() - Unsafe.SizeOf<Velocity>());
    }

#if PEERS
    [Entry(PerEntity, Contestant.Friflo)]
    private static Figure FrifloPerEntity(int count) => Overhead(count, static size =>
    {
        var scene = new FrifloScene(0);
        scene.Store.GetArchetype(ComponentTypes.Get<Position, Velocity>()).CreateEntities(size);
        return scene;
    });

    [Entry(PerEntity, Contestant.Frent)]
    private static Figure FrentPerEntity(int count) => Overhead(count, static size =>
    {
        var scene = new FrentScene(0);
        for (int index = 0; index < size; index++)
        {
            scene.World.Create(Position.Of(0), Velocity.Of(0));
        }

        return scene;
    });

    [Entry(PerEntity, Contestant.Fennecs)]
    private static Figure FennecsPerEntity(int count) => Overhead(count, static size =>
    {
        var scene = new FennecsScene(0, capacity: size);
        scene.World.Template().Add(Position.Of(0)).Add(Velocity.Of(0)).Spawn(size);
        return scene;
    });
#endif
}
