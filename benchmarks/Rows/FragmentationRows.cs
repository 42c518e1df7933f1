namespace Ferrecs.Benchmarks;

/// <summary>A loop over many small archetypes.</summary>
internal sealed class FragmentationRows : IRowGroup
{
    private const string Fragmented = "for/fragmented";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Fragmented, "One lambda over 1,000 archetypes of 10 entities, or over 16 of 2",
            [10_000], new Target(0.8, Contestant.BestPeer)) { SmallCount = 32 },
    ];

    [Entry(Fragmented, Contestant.Ferrecs)]
    private static Trial FerrecsFragmented(int count)
    {
        var scene = new FerrecsScene(count);
        Scatter(count, new FerrecsMarker(scene));
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    private sealed class FerrecsMarker(FerrecsScene scene) : IMarker
    {
        public void Mark<T>(int index) where T : struct, IDigestible => scene.Entities[index].Add(new T());
    }

    /// <summary>
    /// Gives each run of ten entities, or of two in a small world, its own combination of ten marker components.
    /// </summary>
    private static void Scatter(int count, IMarker marker)
    {
        Action<int>[] marks =
        [
            marker.Mark<Marker0>, marker.Mark<Marker1>, marker.Mark<Marker2>, marker.Mark<Marker3>,
            marker.Mark<Marker4>, marker.Mark<Marker5>, marker.Mark<Marker6>, marker.Mark<Marker7>,
            marker.Mark<Marker8>, marker.Mark<Marker9>,
        ];
        for (int index = 0; index < count; index++)
        {
            for (int bit = 0; bit < marks.Length; bit++)
            {
                if (((index / (count < Row.Few ? 2 : 10)) & (1 << bit)) != 0)
                {
                    marks[bit](index);
                }
            }
        }
    }

    private interface IMarker
    {
        void Mark<T>(int index) where T : struct, IDigestible;
    }

    internal interface IMarkerComponent : IDigestible
    {
        long IDigestible.Digest() => 0;
    }

    internal record struct Marker0(int Value) : IMarkerComponent;
    internal record struct Marker1(int Value) : IMarkerComponent;
    internal record struct Marker2(int Value) : IMarkerComponent;
    internal record struct Marker3(int Value) : IMarkerComponent;
    internal record struct Marker4(int Value) : IMarkerComponent;
    internal record struct Marker5(int Value) : IMarkerComponent;
    internal record struct Marker6(int Value) : IMarkerComponent;
    internal record struct Marker7(int Value) : IMarkerComponent;
    internal record struct Marker8(int Value) : IMarkerComponent;
    internal record struct Marker9(int Value) : IMarkerComponent;

#if PEERS
    [Entry(Fragmented, Contestant.Friflo)]
    private static Trial FrifloFragmented(int count)
    {
        var scene = new FrifloScene(count);
        Scatter(count, new FrifloMarker(scene));
        var query = scene.Store.Query<Position, Velocity>();
        return new Trial(scene, () =>
            query.ForEachEntity(static (ref p, ref v, _) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    private sealed class FrifloMarker(FrifloScene scene) : IMarker
    {
        public void Mark<T>(int index) where T : struct, IDigestible => scene.Entities[index].AddComponent(new T());
    }

    [Entry(Fragmented, Contestant.Frent)]
    private static Trial FrentFragmented(int count)
    {
        var scene = new FrentScene(count);
        Scatter(count, new FrentMarker(scene));
        var query = scene.World.Query<Position, Velocity>();
        return new Trial(scene, () =>
            query.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    private sealed class FrentMarker(FrentScene scene) : IMarker
    {
        public void Mark<T>(int index) where T : struct, IDigestible => scene.Entities[index].Add(new T());
    }

    [Entry(Fragmented, Contestant.Fennecs)]
    private static Trial FennecsFragmented(int count)
    {
        var scene = new FennecsScene(count);
        Scatter(count, new FennecsMarker(scene));
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    private sealed class FennecsMarker(FennecsScene scene) : IMarker
    {
        public void Mark<T>(int index) where T : struct, IDigestible => scene.Entities[index].Add(new T());
    }
#endif
}
