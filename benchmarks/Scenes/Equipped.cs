namespace Ferrecs.Benchmarks;

/// <summary>Worlds whose entities have the five 4-byte components.</summary>
internal static class Equipped
{
    /// <summary>The rows of loops over one number of components.</summary>
    public static Row[] Rows(string lambda, string action, string chunk, string components) =>
    [
        Loop(lambda, $"A static lambda over {components}"),
        Loop(action, $"A struct action over {components}, or a loop of the user's own where a library has none"),
        Loop(chunk, $"A loop over each chunk's spans of {components}"),
    ];

    /// <summary>A Ferrecs world.</summary>
    public static FerrecsScene Ferrecs(int count) => Filled(new FerrecsScene(0), scene => Spawn(scene, count));

    /// <summary>Spawns such entities.</summary>
    public static Entity[] Spawn(FerrecsScene scene, int count) => Each(count, index =>
        scene.World.SpawnWith(new Health(index), new Mana(1), new Armor(2), new Damage(3), new Score(index % 7)));

#if PEERS
    /// <summary>A Friflo.Engine.ECS store.</summary>
    public static FrifloScene Friflo(int count) => Filled(new FrifloScene(0), scene => Spawn(scene, count));

    /// <summary>A Frent world.</summary>
    public static FrentScene Frent(int count) => Filled(new FrentScene(0), scene => Spawn(scene, count));

    /// <summary>A fennecs world.</summary>
    public static FennecsScene Fennecs(int count) => Filled(new FennecsScene(0), scene => Each(count, index =>
        scene.World.Spawn()
            .Add(new Health(index)).Add(new Mana(1)).Add(new Armor(2)).Add(new Damage(3)).Add(new Score(index % 7))));

    /// <summary>A Leopotam.EcsLite world.</summary>
    public static EcsLiteScene EcsLite(int count) => Filled(new EcsLiteScene(0), scene => Spawn(scene, count));

    /// <inheritdoc cref="Spawn(FerrecsScene, int)"/>
    public static Friflo.Engine.ECS.Entity[] Spawn(FrifloScene scene, int count) => Each(count, index =>
        scene.Store.CreateEntity(new Health(index), new Mana(1), new Armor(2), new Damage(3), new Score(index % 7)));

    /// <inheritdoc cref="Spawn(FerrecsScene, int)"/>
    public static Frent.Entity[] Spawn(FrentScene scene, int count) => Each(count, index =>
        scene.World.Create(new Health(index), new Mana(1), new Armor(2), new Damage(3), new Score(index % 7)));

    /// <inheritdoc cref="Spawn(FerrecsScene, int)"/>
    public static int[] Spawn(EcsLiteScene scene, int count) => Each(count, index =>
    {
        int entity = scene.World.NewEntity();
        scene.World.GetPool<Health>().Add(entity) = new Health(index);
        scene.World.GetPool<Mana>().Add(entity) = new Mana(1);
        scene.World.GetPool<Armor>().Add(entity) = new Armor(2);
        scene.World.GetPool<Damage>().Add(entity) = new Damage(3);
        scene.World.GetPool<Score>().Add(entity) = new Score(index % 7);
        return entity;
    });
#endif

    private static Row Loop(string name, string description) =>
        new(name, description, Row.UsualCounts, new Target(1, Contestant.BestPeer)) { SmallCount = Row.Few };

    private static TEntity[] Each<TEntity>(int count, Func<int, TEntity> spawn) =>
        [.. Enumerable.Range(0, count).Select(spawn)];

    private static TScene Filled<TScene>(TScene scene, Action<TScene> fill)
    {
        fill(scene);
        return scene;
    }
}
