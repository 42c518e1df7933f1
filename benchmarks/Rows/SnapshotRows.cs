namespace Ferrecs.Benchmarks;

/// <summary>Snapshots for rollback, against copying the three component arrays.</summary>
internal sealed class SnapshotRows : IRowGroup
{
    private const string Take = "snapshot/take";
    private const string Restore = "snapshot/restore";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Take, "Snapshot with reuse, of three unmanaged components",
            [100_000], new Target(2, Contestant.Arrays)) { NeedsJit = true },
        new(Restore, "Restore three unmanaged components",
            [100_000], new Target(2, Contestant.Arrays)) { NeedsJit = true },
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

    private static FerrecsScene SceneOf(int count)
    {
        var scene = new FerrecsScene(count);
        Array.ForEach(scene.Entities, entity => entity.Add(new Health(100)));
        return scene;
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
