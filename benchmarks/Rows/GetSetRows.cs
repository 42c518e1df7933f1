namespace Ferrecs.Benchmarks;

/// <summary>Reading and overwriting a whole component through its entity, in random order.</summary>
internal sealed class GetSetRows : IRowGroup
{
    private const string Get = "access/get";
    private const string Set = "access/set";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Get, "Read a component of each entity", Row.UsualCounts, new Target(1, Contestant.BestPeer)),
        new(Set, "Overwrite a component of each entity", Row.UsualCounts, new Target(1, Contestant.BestPeer)),
    ];

    [Entry(Get, Contestant.Ferrecs)]
    private static Trial FerrecsGet(int count)
    {
        var scene = new FerrecsScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            long sum = 0;
            foreach (var entity in scene.Entities)
            {
                sum += Bits(entity.Read<Position>());
            }

            scene.Result = sum;
        });
    }

    [Entry(Set, Contestant.Ferrecs)]
    private static Trial FerrecsSet(int count)
    {
        var scene = new FerrecsScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Ref<Position>() = new Position(1, 2, 4);
            }
        });
    }

    private static int Bits(in Position position) =>
        BitConverter.SingleToInt32Bits(position.X + position.Y + position.Z);

    private static void Shuffle<T>(T[] items) => new Random(Seed: 1).Shuffle(items);

#if PEERS
    [Entry(Get, Contestant.Friflo)]
    private static Trial FrifloGet(int count)
    {
        var scene = new FrifloScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            long sum = 0;
            foreach (var entity in scene.Entities)
            {
                sum += Bits(entity.GetComponent<Position>());
            }

            scene.Result = sum;
        });
    }

    [Entry(Set, Contestant.Friflo)]
    private static Trial FrifloSet(int count)
    {
        var scene = new FrifloScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.GetComponent<Position>() = new Position(1, 2, 4);
            }
        });
    }

    [Entry(Get, Contestant.Friflo)]
    private static Trial FrifloGetByData(int count)
    {
        var scene = new FrifloScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            long sum = 0;
            foreach (var entity in scene.Entities)
            {
                sum += Bits(entity.Data.Get<Position>());
            }

            scene.Result = sum;
        });
    }

    [Entry(Set, Contestant.Friflo)]
    private static Trial FrifloSetByData(int count)
    {
        var scene = new FrifloScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Data.Get<Position>() = new Position(1, 2, 4);
            }
        });
    }

    [Entry(Get, Contestant.Frent)]
    private static Trial FrentGet(int count)
    {
        var scene = new FrentScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            long sum = 0;
            foreach (var entity in scene.Entities)
            {
                sum += Bits(entity.Get<Position>());
            }

            scene.Result = sum;
        });
    }

    [Entry(Set, Contestant.Frent)]
    private static Trial FrentSet(int count)
    {
        var scene = new FrentScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Get<Position>() = new Position(1, 2, 4);
            }
        });
    }

    [Entry(Get, Contestant.Fennecs)]
    private static Trial FennecsGet(int count)
    {
        var scene = new FennecsScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            long sum = 0;
            foreach (var entity in scene.Entities)
            {
                sum += Bits(entity.Ref<Position>());
            }

            scene.Result = sum;
        });
    }

    [Entry(Set, Contestant.Fennecs)]
    private static Trial FennecsSet(int count)
    {
        var scene = new FennecsScene(count);
        Shuffle(scene.Entities);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Ref<Position>() = new Position(1, 2, 4);
            }
        });
    }
#endif
}
