using Ferrecs.Samples.Colony;
using ColonyGame = Ferrecs.Samples.Colony.Game;

namespace Ferrecs.Benchmarks;

/// <summary>A frame of the colony sample, once its hunters are spread over all states. Times are per hunter.</summary>
internal sealed class ColonyRows : IRowGroup
{
    private const string Sparse = "colony/sparse";
    private const string Ordinary = "colony/ordinary";
    private const string Garbage = "colony/garbage";
    private const int SettlingFrames = 600;

    private static readonly int[] Hunters = [20_000];

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Sparse, "A frame of the colony game, with sparse relations", Hunters,
            new Target(1.15, Contestant.FerrecsFields), new Target(0.5, Contestant.Friflo)) { NeedsJit = true },
        new(Ordinary, "The same with ordinary relations", Hunters, new Target(4, Contestant.FerrecsFields))
        {
            NeedsJit = true,
            IsCounted = false,
        },
        new(Garbage, "The bytes that a frame allocates, with sparse relations", Hunters, new Target(0))
        {
            NeedsJit = true,
            Unit = "bytes",
        },
    ];

    /// <summary>A digest of a colony that does not depend on the order of its entities.</summary>
    public static long Digest(Census census, IEnumerable<Place> places, IEnumerable<Pack> packs) =>
        census.GetHashCode() + places.Sum(place => (long)place.GetHashCode()) +
            packs.Sum(pack => (long)pack.GetHashCode());

    [Entry(Sparse, Contestant.Ferrecs)]
    private static Trial FerrecsSparse(int count) => Playing(count, new Hunt());

    [Entry(Ordinary, Contestant.Ferrecs)]
    private static Trial FerrecsOrdinary(int count) => Playing(count, new Hunt(sparse: false));

    [Entry(Sparse, Contestant.FerrecsFields)]
    [Entry(Ordinary, Contestant.FerrecsFields)]
    private static Trial FerrecsFields(int count) => Playing(count, new HuntByFields());

    [Entry(Garbage, Contestant.Ferrecs)]
    private static Figure FerrecsGarbage(int count)
    {
        using var game = new ColonyGame(count);
        game.Play(5 * SettlingFrames);
        long before = GC.GetAllocatedBytesForCurrentThread();
        game.Play(SettlingFrames);
        return new Figure((GC.GetAllocatedBytesForCurrentThread() - before) / (double)SettlingFrames);
    }

#if PEERS
    [Entry(Sparse, Contestant.Friflo)]
    private static Trial Friflo(int count)
    {
        var game = new FrifloColony(count);
        for (int frame = 0; frame < SettlingFrames; frame++)
        {
            game.Play();
        }

        return new Trial(game, game.Play);
    }
#endif

    private static Trial Playing(int count, IWorldModule hunt)
    {
        var game = new ColonyGame(count, hunt);
        game.Play(SettlingFrames);
        return new Trial(new ColonyScene(game), () => game.Play(frames: 1));
    }

    private sealed class ColonyScene(ColonyGame game) : IScene
    {
        public long Checksum() => Digest(
            game.Census,
            game.World.Stream<Place>().Select(row => row.Item2),
            game.World.Stream<Pack>().Select(row => row.Item2));

        public void Dispose() => game.Dispose();
    }
}
