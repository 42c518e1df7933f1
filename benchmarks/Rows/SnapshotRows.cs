namespace Ferrecs.Benchmarks;

/// <summary>Snapshots for rollback, against copying the component arrays and cloning their objects by hand.</summary>
internal sealed class SnapshotRows : IRowGroup
{
    private const string Take = "snapshot/take";
    private const string Restore = "snapshot/restore";
    private const string TakeObjects = "snapshot/take-objects";
    private const string RestoreObjects = "snapshot/restore-objects";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Take, "Snapshot with reuse, of three unmanaged components",
            [100_000], new Target(2, Contestant.Arrays)) { NeedsJit = true },
        new(Restore, "Restore three unmanaged components",
            [100_000], new Target(2, Contestant.Arrays)) { NeedsJit = true },
        new(TakeObjects, "Snapshot with reuse, of a class that has a list",
            [20_000], new Target(3, Contestant.Arrays)) { NeedsJit = true },
        new(RestoreObjects, "Restore a class that has a list",
            [20_000], new Target(3, Contestant.Arrays)) { NeedsJit = true },
    ];

    [Entry(Take, Contestant.Ferrecs)]
    private static Trial FerrecsTake(int count)
    {
        FerrecsScene scene = SceneOf(count);
        WorldSnapshot snapshot = scene.World.Snapshot();
        return new Trial(scene, () => scene.World.Snapshot(snapshot));
    }

    [Entry(Take, Contestant.Arrays)]
    private static Trial ArraysTake(int count)
    {
        (Columns live, Columns saved) = (new(count), new(count));
        return new Trial(live, () => live.CopyTo(saved));
    }

    [Entry(Restore, Contestant.Ferrecs)]
    private static Trial FerrecsRestore(int count)
    {
        FerrecsScene scene = SceneOf(count);
        WorldSnapshot snapshot = scene.World.Snapshot();
        scene.Clear();
        return new Trial(scene, () => scene.World.Restore(snapshot));
    }

    [Entry(Restore, Contestant.Arrays)]
    private static Trial ArraysRestore(int count)
    {
        (Columns live, Columns saved) = (new(count), new(count));
        Array.Clear(live.Positions);
        return new Trial(live, () => saved.CopyTo(live));
    }

    [Entry(TakeObjects, Contestant.Ferrecs)]
    private static Trial FerrecsTakeObjects(int count)
    {
        var scene = new BagWorld(count);
        return new Trial(scene, () => scene.World.Snapshot(scene.Snapshot));
    }

    [Entry(TakeObjects, Contestant.Arrays)]
    private static Trial ArraysTakeObjects(int count)
    {
        (BagArray live, BagArray saved) = (new(count), new(count));
        return new Trial(live, () => live.CloneTo(saved));
    }

    [Entry(RestoreObjects, Contestant.Ferrecs)]
    private static Trial FerrecsRestoreObjects(int count)
    {
        var scene = new BagWorld(count);
        scene.World.DespawnAll();
        return new Trial(scene, () => scene.World.Restore(scene.Snapshot));
    }

    [Entry(RestoreObjects, Contestant.Arrays)]
    private static Trial ArraysRestoreObjects(int count)
    {
        (BagArray live, BagArray saved) = (new(count), new(count));
        Array.Clear(live.Bags);
        return new Trial(live, () => saved.CloneTo(live));
    }

    private static FerrecsScene SceneOf(int count)
    {
        var scene = new FerrecsScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(new Health(100)));
        return scene;
    }

    private sealed class Bag(int gold, List<int> items)
    {
        public int Gold { get; set; } = gold;

        public List<int> Items { get; } = items;

        public static Bag Of(int index) => new(index, [index, 1, 2, 3]);

        public long Digest() => Gold + Items.Sum();
    }

    private sealed class BagWorld : IScene
    {
        public BagWorld(int count)
        {
            World.Template().Needs<Bag>().Spawn(count, Bag.Of);
            Snapshot = World.Snapshot();
        }

        public World World { get; } = new();

        public WorldSnapshot Snapshot { get; }

        public long Checksum() => World.Stream<Bag>().Sum(row => row.Item2.Digest());

        public void Dispose()
        {
            Snapshot.Dispose();
            World.Dispose();
        }
    }

    private sealed class BagArray(int count) : IScene
    {
        public Bag[] Bags { get; } = [.. Enumerable.Range(0, count).Select(Bag.Of)];

        public void CloneTo(BagArray other)
        {
            for (int index = 0; index < Bags.Length; index++)
            {
                other.Bags[index] = new Bag(Bags[index].Gold, new List<int>(Bags[index].Items));
            }
        }

        public long Checksum() => Bags.Sum(bag => bag.Digest());

        public void Dispose()
        {
        }
    }

    private sealed class Columns(int count) : IScene
    {
        private readonly ArrayScene _moving = new(count);
        private readonly Health[] _healths = [.. Enumerable.Repeat(new Health(100), count)];

        public Position[] Positions => _moving.Positions;

        public void CopyTo(Columns other)
        {
            Positions.AsSpan().CopyTo(other.Positions);
            _moving.Velocities.AsSpan().CopyTo(other._moving.Velocities);
            _healths.AsSpan().CopyTo(other._healths);
        }

        public long Checksum() => _healths.Aggregate(_moving.Checksum(), (sum, health) => sum + health.Digest());

        public void Dispose() => _moving.Dispose();
    }
}
