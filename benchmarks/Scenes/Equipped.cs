namespace Ferrecs.Benchmarks;

/// <summary>Worlds whose entities have the five 4-byte components, for the loops over some of them.</summary>
internal static class Equipped
{
    /// <summary>The rows for one number of components.</summary>
    public static Row[] Rows(string lambda, string action, string chunk, string components) =>
    [
        new(lambda, $"A static lambda over {components}", Row.UsualCounts, new Target(1, Contestant.BestPeer)),
        new(action, $"A struct action over {components}, or a loop per chunk where a library has none",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)),
        new(chunk, $"A loop over each chunk's spans of {components}", Row.UsualCounts, new Target(1, Contestant.BestPeer)),
    ];

    /// <summary>A Ferrecs world.</summary>
    public static FerrecsScene Ferrecs(int count) => Fill(new FerrecsScene(0), count, static (scene, index) =>
        scene.World.SpawnWith(new Health(index), new Mana(1), new Armor(2), new Damage(3), new Score(index % 7)));

#if PEERS
    /// <summary>A Friflo.Engine.ECS store.</summary>
    public static FrifloScene Friflo(int count) => Fill(new FrifloScene(0), count, static (scene, index) =>
        scene.Store.CreateEntity(new Health(index), new Mana(1), new Armor(2), new Damage(3), new Score(index % 7)));

    /// <summary>A Frent world.</summary>
    public static FrentScene Frent(int count) => Fill(new FrentScene(0), count, static (scene, index) =>
        scene.World.Create(new Health(index), new Mana(1), new Armor(2), new Damage(3), new Score(index % 7)));

    /// <summary>A fennecs world.</summary>
    public static FennecsScene Fennecs(int count) => Fill(new FennecsScene(0), count, static (scene, index) =>
        scene.World.Spawn().Add(new Health(index)).Add(new Mana(1)).Add(new Armor(2)).Add(new Damage(3)).Add(new Score(index % 7)));
#endif

    private static TScene Fill<TScene>(TScene scene, int count, Action<TScene, int> spawn)
    {
        for (int index = 0; index < count; index++)
        {
            spawn(scene, index);
        }

        return scene;
    }
}
