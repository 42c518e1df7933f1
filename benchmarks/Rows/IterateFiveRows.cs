using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>Each kind of loop over five of an entity's five 4-byte components.</summary>
internal sealed class IterateFiveRows : IRowGroup
{
    private const string Lambda = "iterate/5-lambda";
    private const string Struct = "iterate/5-struct";
    private const string Chunk = "iterate/5-chunk";

    /// <inheritdoc/>
    public Row[] Rows => Equipped.Rows(Lambda, Struct, Chunk, "five components");

    [Entry(Lambda, Contestant.Ferrecs)]
    private static Trial FerrecsLambda(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () =>
            stream.For(static (ref a, ref b, ref c, ref d, ref e) => Step(ref a, ref b, ref c, ref d, ref e)));
    }

    [Entry(Struct, Contestant.Ferrecs)]
    private static Trial FerrecsStruct(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor, Damage, Score>();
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
        var stream = scene.World.Stream<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in stream.Chunks())
            {
                StepAll(chunk.Write<Health>(), chunk.Write<Mana>(), chunk.Write<Armor>(), chunk.Write<Damage>(),
                    chunk.Write<Score>());
            }
        });
    }

    [Entry(Chunk, Contestant.Ferrecs)]
    private static Trial FerrecsChunkByRaw(int count)
    {
        var scene = Equipped.Ferrecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor, Damage, Score>();
        return new Trial(
            scene, () => stream.Raw(static (a, b, c, d, e) => StepAll(a.Span, b.Span, c.Span, d.Span, e.Span)));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Step(ref Health health, ref Mana mana, ref Armor armor, ref Damage damage, ref Score score) =>
        health.Value += mana.Value + armor.Value + damage.Value + score.Value;

    /// <summary>One copy of the loop serves every library, so that only the way to the spans differs.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void StepAll(Span<Health> a, Span<Mana> b, Span<Armor> c, Span<Damage> d, Span<Score> e)
    {
        b = b[..a.Length];
        c = c[..a.Length];
        d = d[..a.Length];
        e = e[..a.Length];
        for (int row = 0; row < a.Length; row++)
        {
            Step(ref a[row], ref b[row], ref c[row], ref d[row], ref e[row]);
        }
    }

    private readonly struct StepAction : IAction<Health, Mana, Armor, Damage, Score>
#if PEERS
        , Frent.Systems.IAction<Health, Mana, Armor, Damage, Score>
#endif
    {
        public void Run(ref Health a, ref Mana b, ref Armor c, ref Damage d, ref Score e) =>
            Step(ref a, ref b, ref c, ref d, ref e);
    }

#if PEERS
    [Entry(Lambda, Contestant.Friflo)]
    private static Trial FrifloLambda(int count)
    {
        var scene = Equipped.Friflo(count);
        var query = scene.Store.Query<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () => query.ForEachEntity(
            static (ref a, ref b, ref c, ref d, ref e, _) => Step(ref a, ref b, ref c, ref d, ref e)));
    }

    [Entry(Chunk, Contestant.Friflo)]
    [Entry(Struct, Contestant.Friflo)]
    private static Trial FrifloChunk(int count)
    {
        var scene = Equipped.Friflo(count);
        var query = scene.Store.Query<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () =>
        {
            foreach (var (a, b, c, d, e, _) in query.Chunks)
            {
                StepAll(a.Span, b.Span, c.Span, d.Span, e.Span);
            }
        });
    }

    [Entry(Lambda, Contestant.Frent)]
    private static Trial FrentLambda(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () => query.Delegate<Health, Mana, Armor, Damage, Score>(
            static (ref a, ref b, ref c, ref d, ref e) => Step(ref a, ref b, ref c, ref d, ref e)));
    }

    [Entry(Struct, Contestant.Frent)]
    private static Trial FrentStruct(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () => query.Inline<StepAction, Health, Mana, Armor, Damage, Score>(default));
    }

    [Entry(Chunk, Contestant.Frent)]
    private static Trial FrentChunk(int count)
    {
        var scene = Equipped.Frent(count);
        var query = scene.World.Query<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in query.EnumerateChunks<Health, Mana, Armor, Damage, Score>())
            {
                StepAll(chunk.Span1, chunk.Span2, chunk.Span3, chunk.Span4, chunk.Span5);
            }
        });
    }

    [Entry(Lambda, Contestant.Fennecs)]
    private static Trial FennecsLambda(int count)
    {
        var scene = Equipped.Fennecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor, Damage, Score>();
        return new Trial(scene, () =>
            stream.For(static (ref a, ref b, ref c, ref d, ref e) => Step(ref a, ref b, ref c, ref d, ref e)));
    }

    [Entry(Chunk, Contestant.Fennecs)]
    [Entry(Struct, Contestant.Fennecs)]
    private static Trial FennecsChunk(int count)
    {
        var scene = Equipped.Fennecs(count);
        var stream = scene.World.Stream<Health, Mana, Armor, Damage, Score>();
        return new Trial(
            scene, () => stream.Raw(static (a, b, c, d, e) => StepAll(a.Span, b.Span, c.Span, d.Span, e.Span)));
    }

    [Entry(Struct, Contestant.EcsLite)]
    private static Trial EcsLiteFilter(int count)
    {
        var scene = Equipped.EcsLite(count);
        var filter = scene.World.Filter<Health>().Inc<Mana>().Inc<Armor>().Inc<Damage>().Inc<Score>().End();
        var healths = scene.World.GetPool<Health>();
        var manas = scene.World.GetPool<Mana>();
        var armors = scene.World.GetPool<Armor>();
        var damages = scene.World.GetPool<Damage>();
        var scores = scene.World.GetPool<Score>();
        return new Trial(scene, () =>
        {
            foreach (int entity in filter)
            {
                Step(
                    ref healths.Get(entity), ref manas.Get(entity), ref armors.Get(entity),
                    ref damages.Get(entity), ref scores.Get(entity));
            }
        });
    }
#endif
}
