using Ferrecs.Samples.Colony;

namespace Ferrecs.Tests.Samples;

public sealed class ColonyTests
{
    private const int Hunters = 300;

    [Fact]
    public void Sparse_relations_give_the_game_of_ordinary_ones_in_few_archetypes()
    {
        using Game sparse = new(Hunters), ordinary = new(Hunters, new Hunt(sparse: false));

        sparse.Play(frames: 1500);
        ordinary.Play(frames: 1500);

        Assert.True(sparse.Census is { Deliveries: > 1000, HerdsKilled: > 10, HuntersLost: > 10 }, $"{sparse.Census}");
        Assert.Equal(ordinary.Census, sparse.Census);
        Assert.Equal(StateOf(ordinary), StateOf(sparse));
        Assert.InRange(ArchetypesOf(sparse), 1, 16);
        Assert.InRange(ArchetypesOf(ordinary), 50, Hunters);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void A_rollback_and_a_save_play_on_as_the_game_did(bool loadsAsSparse)
    {
        using Game game = new(Hunters), loaded = new(Rules.HuntersPerCamp, new Hunt(loadsAsSparse));
        game.Play(frames: 700);
        string save = game.World.ToJson();
        WorldSnapshot snapshot = game.World.Snapshot();
        game.Play(frames: 300);
        (Census census, var state, byte[] bytes) = (game.Census, StateOf(game), game.World.Snapshot().ToBytes());

        game.World.Restore(snapshot);
        game.Play(frames: 300);
        loaded.World.LoadJson(save, new LoadOptions { Replace = true });
        loaded.Play(frames: 300);

        Assert.Equal(bytes, game.World.Snapshot().ToBytes());
        Assert.Equal(census, loaded.Census);
        Assert.Equal(state, StateOf(loaded));
    }

    [Fact]
    public void Frames_allocate_nothing()
    {
        using var game = new Game(Hunters);
        game.Play(frames: 3000);

        Allocations.None(() => game.Play(frames: 1));
    }

    private static (int, Place, int, Place)[] StateOf(Game game) =>
    [
        .. game.World.Stream<Hunter, Place, Ferrecs.Samples.Colony.Health>().OrderBy(row => row.Item2.Number)
            .Select(row => (row.Item2.Number, row.Item3, row.Item4.Points, row.Item1.Lookup("spear").Read<Place>())),
    ];

    private static int ArchetypesOf(Game game)
    {
        int count = 0;
        game.World.Stream<Hunter>().Raw(_ => count++);
        return count;
    }
}
