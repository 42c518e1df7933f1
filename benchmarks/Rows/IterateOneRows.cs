using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>Each kind of loop over one of an entity's five 4-byte components.</summary>
internal sealed class IterateOneRows : IRowGroup
{
    private const string Lambda = "iterate/1-lambda";
    private const string Struct = "iterate/1-struct";
    private const string Chunk = "iterate/1-chunk";

    /// <inheritdoc/>
    public Row[] Rows => Equipped.Rows(Lambda, Struct, Chunk, "one component");

    [Entry(Lambda, Contestant.Ferrecs)]
    private static Trial FerrecsLambda(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health>();
        return new Trial(scene, () => stream.For(static (ref a) => Step(ref a)));
    }

    [Entry(Struct, Contestant.Ferrecs)]
    private static Trial FerrecsStruct(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health>();
        return new Trial(scene, () =>
        {
            var action = new StepAction();
            stream.For(ref action);
        });
    }

    [Entry(Chunk, Contestant.Ferrecs)]
    private static Trial FerrecsChunk(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in stream.Chunks())
            {
                StepAll(chunk.Write<Health>());
            }
        });
    }

    [Entry(Chunk, Contestant.Ferrecs)]
    private static Trial FerrecsChunkByRaw(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health>();
        return new Trial(scene, () => stream.Raw(static (a) => StepAll(a.Span)));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Step(ref Health health) =>
        health.Value += 1;

    /// <summary>One copy of the loop serves every library, so that only the way to the spans differs.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void StepAll(Span<Health> a)
    {
        for (int row = 0; row < a.Length; row++)
        {
            Step(ref a[row]);
        }
    }

    private readonly struct StepAction : IAction<Health>
#if PEERS
        , Frent.Systems.IAction<Health>
#endif
    {
        public void Run(ref Health a) => Step(ref a);
    }

#if PEERS
    [Entry(Lambda, Contestant.Friflo)]
    private static Trial FrifloLambda(int count)
    {
        var scene = Equipped.Friflo(count);
        var query = scene.Store.Query<Health>();
        return new Trial(scene, () => query.ForEachEntity(static (ref a, _) => Step(ref a)));
    }

    [Entry(Chunk, Contestant.Friflo)]
    [Entry(Struct, Contestant.Friflo)]
    private static Trial FrifloChunk(int count)
    {
        var scene = Equipped.Friflo(count);
        var query = scene.Store.Query<Health>();
        return new Trial(scene, () =>
        {
            foreach (var (a, _) in query.Chunks)
            {
                StepAll(a.Span);
            }
        });
    }

    [Entry(Lambda, Contestant.Frent)]
    private static Trial FrentLambda(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health>();
        return new Trial(scene, () => query.Delegate<Health>(static (ref a) => Step(ref a)));
    }

    [Entry(Struct, Contestant.Frent)]
    private static Trial FrentStruct(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health>();
        return new Trial(scene, () => query.Inline<StepAction, Health>(default));
    }

    [Entry(Chunk, Contestant.Frent)]
    private static Trial FrentChunk(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in query.EnumerateChunks<Health>())
            {
                StepAll(chunk.Span);
            }
        });
    }

    [Entry(Lambda, Contestant.Fennecs)]
    private static Trial FennecsLambda(int count)
    {
        var scene = Equipped.Fennecs(count);
        var stream = scene.World.Stream<Health>();
        return new Trial(scene, () => stream.For(static (ref a) => Step(ref a)));
    }

    [Entry(Chunk, Contestant.Fennecs)]
    [Entry(Struct, Contestant.Fennecs)]
    private static Trial FennecsChunk(int count)
    {
        var scene = Equipped.Fennecs(count);
        var stream = scene.World.Stream<Health>();
        return new Trial(scene, () => stream.Raw(static (a) => StepAll(a.Span)));
    }

    [Entry(Struct, Contestant.EcsLite)]
    private static Trial EcsLiteFilter(int count)
    {
        var scene = Equipped.EcsLite(count);
        var filter = scene.World.Filter<Health>().End();
        var healths = scene.World.GetPool<Health>();
        return new Trial(scene, () =>
        {
            foreach (int entity in filter)
            {
                Step(ref healths.Get(entity));
            }
        });
    }
#endif
}
