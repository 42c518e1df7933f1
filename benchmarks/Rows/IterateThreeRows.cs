using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>Each kind of loop over three of an entity's five 4-byte components.</summary>
internal sealed class IterateThreeRows : IRowGroup
{
    private const string Lambda = "iterate/3-lambda";
    private const string Struct = "iterate/3-struct";
    private const string Chunk = "iterate/3-chunk";

    /// <inheritdoc/>
    public Row[] Rows => Equipped.Rows(Lambda, Struct, Chunk, "three components");

    [Entry(Lambda, Contestant.Ferrecs)]
    private static Trial FerrecsLambda(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor>();
        return new Trial(scene, () => stream.For(static (ref a, ref b, ref c) => Step(ref a, ref b, ref c)));
    }

    [Entry(Struct, Contestant.Ferrecs)]
    private static Trial FerrecsStruct(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor>();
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
        var stream = scene.World.Stream<Health, Mana, Armor>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in stream.Chunks())
            {
                StepAll(chunk.Write<Health>(), chunk.Write<Mana>(), chunk.Write<Armor>());
            }
        });
    }

    [Entry(Chunk, Contestant.Ferrecs)]
    private static Trial FerrecsChunkByRaw(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor>();
        return new Trial(scene, () => stream.Raw(static (a, b, c) => StepAll(a.Span, b.Span, c.Span)));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Step(ref Health health, ref Mana mana, ref Armor armor) =>
        health.Value += mana.Value + armor.Value;

    /// <summary>One copy of the loop serves every library, so that only the way to the spans differs.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void StepAll(Span<Health> a, Span<Mana> b, Span<Armor> c)
    {
        b = b[..a.Length];
        c = c[..a.Length];
        for (int row = 0; row < a.Length; row++)
        {
            Step(ref a[row], ref b[row], ref c[row]);
        }
    }

    private readonly struct StepAction : IAction<Health, Mana, Armor>
#if PEERS
        , Frent.Systems.IAction<Health, Mana, Armor>
#endif
    {
        public void Run(ref Health a, ref Mana b, ref Armor c) => Step(ref a, ref b, ref c);
    }

#if PEERS
    [Entry(Lambda, Contestant.Friflo)]
    private static Trial FrifloLambda(int count)
    {
        var scene = Equipped.Friflo(count);
        var query = scene.Store.Query<Health, Mana, Armor>();
        return new Trial(
            scene, () => query.ForEachEntity(static (ref a, ref b, ref c, _) => Step(ref a, ref b, ref c)));
    }

    [Entry(Chunk, Contestant.Friflo)]
    [Entry(Struct, Contestant.Friflo)]
    private static Trial FrifloChunk(int count)
    {
        var scene = Equipped.Friflo(count);
        var query = scene.Store.Query<Health, Mana, Armor>();
        return new Trial(scene, () =>
        {
            foreach (var (a, b, c, _) in query.Chunks)
            {
                StepAll(a.Span, b.Span, c.Span);
            }
        });
    }

    [Entry(Lambda, Contestant.Frent)]
    private static Trial FrentLambda(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health, Mana, Armor>();
        return new Trial(scene,
            () => query.Delegate<Health, Mana, Armor>(static (ref a, ref b, ref c) => Step(ref a, ref b, ref c)));
    }

    [Entry(Struct, Contestant.Frent)]
    private static Trial FrentStruct(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health, Mana, Armor>();
        return new Trial(scene, () => query.Inline<StepAction, Health, Mana, Armor>(default));
    }

    [Entry(Chunk, Contestant.Frent)]
    private static Trial FrentChunk(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health, Mana, Armor>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in query.EnumerateChunks<Health, Mana, Armor>())
            {
                StepAll(chunk.Span1, chunk.Span2, chunk.Span3);
            }
        });
    }

    [Entry(Lambda, Contestant.Fennecs)]
    private static Trial FennecsLambda(int count)
    {
        var scene = Equipped.Fennecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor>();
        return new Trial(scene, () => stream.For(static (ref a, ref b, ref c) => Step(ref a, ref b, ref c)));
    }

    [Entry(Chunk, Contestant.Fennecs)]
    [Entry(Struct, Contestant.Fennecs)]
    private static Trial FennecsChunk(int count)
    {
        var scene = Equipped.Fennecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor>();
        return new Trial(scene, () => stream.Raw(static (a, b, c) => StepAll(a.Span, b.Span, c.Span)));
    }
#endif
}
