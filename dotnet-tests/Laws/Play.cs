namespace Ferrecs.Tests.Laws;

/// <summary>
/// Random moves that are known to succeed in order, since each has been made in a game that is never locked.
/// </summary>
internal sealed class Play(int seed, Game direct)
{
    private readonly Random _random = new(seed);
    private long _lastId;

    /// <summary>Set FERRECS_MODEL_ITERATIONS to search further.</summary>
    public static IEnumerable<int> SeedsOf(int batch) =>
        Enumerable.Range(0, 5 * (int)Model.ModelTests.Iterations).Select(n => n * 100 + batch);

    public List<string> History { get; } = [];

    public static void Make(Game game, IEnumerable<Move> moves)
    {
        SortedDictionary<long, Entity> cast = game.Cast();
        foreach (Move move in moves)
        {
            move.Make(game.World, id => cast[id]);
        }
    }

    public List<Move> Spawns() => Pick(_random.Next(2, 6), cast => Move.Spawn(_random, cast, ++_lastId));

    public List<Move> Changes() =>
        Pick(_random.Next(1, 12), cast => cast.Length == 0 ? null : Move.Change(_random, cast));

    /// <summary>Runs a check, and tells the moves so far if it fails.</summary>
    public void Explain(Action check)
    {
        if (Record.Exception(check) is { } failure)
        {
            throw new Xunit.Sdk.XunitException(
                $"seed {seed}: {string.Join("; ", History)}\n{failure.Message}", failure);
        }
    }

    /// <summary>Entities that earlier moves have despawned stay in the cast, as they would in a loop.</summary>
    private List<Move> Pick(int count, Func<long[], Move?> pick)
    {
        SortedDictionary<long, Entity> cast = direct.Cast();
        List<Move> moves = [];
        History.Add("|");
        while (count-- > 0 && pick([.. cast.Keys]) is { } move)
        {
            int heard = direct.Log.Count;
            Exception? refusal = Record.Exception(() => move.Make(direct.World, id => cast[id]));
            History.Add(refusal is null ? move.Text : $"({move.Text})");
            if (refusal is null)
            {
                moves.Add(move);
            }
            else
            {
                Assert.True(
                    refusal is InvalidOperationException && direct.Log.Count == heard, $"{move.Text}: {refusal}");
            }
        }

        return moves;
    }
}
