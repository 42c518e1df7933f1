namespace Ferrecs.Benchmarks;

/// <summary>Reaching a component through its entity, in random order.</summary>
internal sealed class AccessRows : IRowGroup
{
    private const string Ref = "access/ref";
    private const string Has = "access/has";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Ref, "Write one field through a reference", Row.UsualCounts, new Target(0.75, Contestant.BestPeer)),
        new(Has, "Ask for a component that half the entities have",
            Row.UsualCounts, new Target(0.75, Contestant.BestPeer)),
    ];

    [Entry(Ref, Contestant.Ferrecs)]
    private static Trial FerrecsRef(int count)
    {
        var scene = new FerrecsScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Ref<Position>().X += 1;
            }
        });
    }

    [Entry(Ref, Contestant.Arrays)]
    private static Trial ArraysRef(int count)
    {
        var scene = new ArrayScene(count);
        int[] rows = [.. Enumerable.Range(0, count)];
        Shuffle(rows);
        return new Trial(scene, () =>
        {
            Position[] positions = scene.Positions;
            foreach (int row in rows)
            {
                positions[row].X += 1;
            }
        });
    }

    [Entry(Has, Contestant.Ferrecs)]
    private static Trial FerrecsHas(int count)
    {
        var scene = new FerrecsScene(count);
        Array.ForEach(scene.Entities[..(count / 2)], entity => entity.Add(new Health(1)));
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            int holders = 0;
            foreach (var entity in scene.Entities)
            {
                holders += entity.Has<Health>() ? 1 : 0;
            }

            scene.Result = holders;
        });
    }

    private static void Shuffle<T>(T[] items) => new Random(Seed: 1).Shuffle(items);

#if PEERS
    [Entry(Ref, Contestant.Friflo)]
    private static Trial FrifloRef(int count)
    {
        var scene = new FrifloScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.GetComponent<Position>().X += 1;
            }
        });
    }

    [Entry(Ref, Contestant.Friflo)]
    private static Trial FrifloRefByData(int count)
    {
        var scene = new FrifloScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Data.Get<Position>().X += 1;
            }
        });
    }

    [Entry(Ref, Contestant.Frent)]
    private static Trial FrentRef(int count)
    {
        var scene = new FrentScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Get<Position>().X += 1;
            }
        });
    }

    [Entry(Ref, Contestant.Fennecs)]
    private static Trial FennecsRef(int count)
    {
        var scene = new FennecsScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Ref<Position>().X += 1;
            }
        });
    }

    [Entry(Has, Contestant.Friflo)]
    private static Trial FrifloHas(int count)
    {
        var scene = new FrifloScene(count);
        Array.ForEach(scene.Entities[..(count / 2)], entity => entity.AddComponent(new Health(1)));
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            int holders = 0;
            foreach (var entity in scene.Entities)
            {
                holders += entity.HasComponent<Health>() ? 1 : 0;
            }

            scene.Result = holders;
        });
    }

    [Entry(Has, Contestant.Friflo)]
    private static Trial FrifloHasByData(int count)
    {
        var scene = new FrifloScene(count);
        Array.ForEach(scene.Entities[..(count / 2)], entity => entity.AddComponent(new Health(1)));
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            int holders = 0;
            foreach (var entity in scene.Entities)
            {
                holders += entity.Data.Has<Health>() ? 1 : 0;
            }

            scene.Result = holders;
        });
    }

    [Entry(Has, Contestant.Frent)]
    private static Trial FrentHas(int count)
    {
        var scene = new FrentScene(count);
        Array.ForEach(scene.Entities[..(count / 2)], entity => entity.Add(new Health(1)));
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            int holders = 0;
            foreach (var entity in scene.Entities)
            {
                holders += entity.Has<Health>() ? 1 : 0;
            }

            scene.Result = holders;
        });
    }

    [Entry(Has, Contestant.Fennecs)]
    private static Trial FennecsHas(int count)
    {
        var scene = new FennecsScene(count);
        Array.ForEach(scene.Entities[..(count / 2)], entity => entity.Add(new Health(1)));
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            int holders = 0;
            foreach (var entity in scene.Entities)
            {
                holders += entity.Has<Health>() ? 1 : 0;
            }

            scene.Result = holders;
        });
    }
#endif
}
