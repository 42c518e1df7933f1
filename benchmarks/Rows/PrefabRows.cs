namespace Ferrecs.Benchmarks;

/// <summary>How the time to instantiate a prefab grows with the count.</summary>
internal sealed class PrefabRows : IRowGroup
{
    private const string Single = "scale/prefab";
    private const string Wave = "scale/prefab-template";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        ScaleRows.Tenfold(Single, "Instantiate a prefab of five parts, one by one", 20_000),
        ScaleRows.Tenfold(Wave, "Instantiate a prefab of five parts, with a template", 20_000),
    ];

    [Entry(Single, Contestant.Ferrecs)]
    private static Figure FerrecsSingle(int count) => Growth(count, static (world, prefab, size) =>
    {
        for (int index = 0; index < size; index++)
        {
            world.Spawn().IsA(prefab);
        }
    });

    [Entry(Wave, Contestant.Ferrecs)]
    private static Figure FerrecsWave(int count) =>
        Growth(count, static (world, prefab, size) => world.Template().IsA(prefab).Spawn(size));

    private static Figure Growth(int count, Action<World, Entity, int> instantiate) => ScaleRows.Growth(count, size =>
    {
        var scene = new FerrecsScene(0);
        Entity prefab = scene.World.SpawnWith(new Abstract(), new Health(100));
        for (int part = 0; part < 5; part++)
        {
            scene.World.SpawnWith(Position.Of(part), new Owner(prefab)).ChildOf(prefab);
        }

        return new Trial(scene, () => instantiate(scene.World, prefab, size))
        {
            Prepare = () => scene.World.DespawnAll(),
        };
    });

    private record struct Owner(Entity Entity);
}
