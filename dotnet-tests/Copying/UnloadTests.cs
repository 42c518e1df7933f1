using Ferrecs.Tests.Reflection;

namespace Ferrecs.Tests.Copying;

[Collection(nameof(RunsAlone))]
public sealed class UnloadTests
{
    [Fact]
    public void A_game_that_has_copied_objects_is_unloaded_with_its_Ferrecs()
    {
        const string Game = """
            public sealed class Unit
            {
                public HashSet<Unit> Allies = [];
                public List<int> Path = [1];
                public Queue<string> Orders = [];
            }

            public static class Game
            {
                public static bool Play()
                {
                    World.RegisterAsset<Version>();
                    using var world = new World();
                    var unit = new Unit();
                    unit.Allies.Add(unit);
                    Entity twin = world.SpawnWith(unit).Duplicate();
                    world.Restore(world.Snapshot());
                    return twin.Read<Unit>() != unit && twin.Read<Unit>().Allies.Contains(twin.Read<Unit>());
                }
            }
            """;

        (bool isCopied, WeakReference context) = new Build([Game]).Run<bool>("Game", "Play", reflection: true);

        Assert.True(isCopied);
        Assert.Contains(false, Enumerable.Range(0, 10).Select(_ => Heap.Survives(context)));
    }
}
