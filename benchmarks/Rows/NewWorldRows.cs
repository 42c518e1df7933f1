namespace Ferrecs.Benchmarks;

/// <summary>
/// The first spawns of a world, which make its archetypes and columns. Making the world is not timed.
/// </summary>
internal sealed class NewWorldRows : IRowGroup
{
    private const string One = "new-world/spawn-1";
    private const string Three = "new-world/spawn-3";
    private const string BulkOne = "new-world/bulk-1";
    private const string BulkThree = "new-world/bulk-3";
    private const string Template = "new-world/template";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        Small(One, "Spawn entities of one component, one at a time"),
        Small(Three, "The same with three components"),
        Small(BulkOne, "Spawn entities of one component in one call, each with a value of its own"),
        Small(BulkThree, "The same with three components"),
        Small(Template, "Make a template of three components, and spawn from it one at a time, with values"),
    ];

    [Entry(One, Contestant.Ferrecs)]
    private static Trial FerrecsOne(int count) => InFerrecs(scene =>
    {
        for (int index = 0; index < count; index++)
        {
            scene.World.SpawnWith(new Health(index));
        }
    });

    [Entry(Three, Contestant.Ferrecs)]
    private static Trial FerrecsThree(int count) => InFerrecs(scene =>
    {
        for (int index = 0; index < count; index++)
        {
            scene.World.SpawnWith(new Health(index), new Mana(2), new Armor(3));
        }
    });

    [Entry(BulkOne, Contestant.Ferrecs)]
    private static Trial FerrecsBulkOne(int count) => InFerrecs(scene =>
    {
        scene.World.Template().Needs<Health>().Spawn(count, static index => new Health(index));
    });

    [Entry(BulkThree, Contestant.Ferrecs)]
    private static Trial FerrecsBulkThree(int count) => InFerrecs(scene =>
    {
        scene.World.Template().Needs<Health>().Needs<Mana>().Needs<Armor>()
            .Spawn(count, static index => (new Health(index), new Mana(2), new Armor(3)));
    });

    [Entry(Template, Contestant.Ferrecs)]
    private static Trial FerrecsTemplate(int count) => InFerrecs(scene =>
    {
        var template = scene.World.Template().Needs<Health>().Needs<Mana>().Needs<Armor>();
        for (int index = 0; index < count; index++)
        {
            template.Spawn(new Health(index), new Mana(2), new Armor(3));
        }
    });

    private static Row Small(string name, string description) => new(name, description, []) { SmallCount = Row.Few };

    private static Trial InFerrecs(Action<FerrecsScene> work) =>
        new RenewedScene<FerrecsScene>(static () => new FerrecsScene(0)).Time(work);

#if PEERS
    [Entry(One, Contestant.Friflo)]
    private static Trial FrifloOne(int count) => InFriflo(scene =>
    {
        for (int index = 0; index < count; index++)
        {
            scene.Store.CreateEntity(new Health(index));
        }
    });

    [Entry(Template, Contestant.Friflo)]
    [Entry(Three, Contestant.Friflo)]
    private static Trial FrifloThree(int count) => InFriflo(scene =>
    {
        for (int index = 0; index < count; index++)
        {
            scene.Store.CreateEntity(new Health(index), new Mana(2), new Armor(3));
        }
    });

    [Entry(BulkOne, Contestant.Friflo)]
    private static Trial FrifloBulkOne(int count) => InFriflo(scene =>
    {
        var archetype = scene.Store.GetArchetype(ComponentTypes.Get<Health>());
        archetype.CreateEntities(count);
        var healths = archetype.Components<Health>();
        for (int index = 0; index < count; index++)
        {
            healths[index] = new Health(index);
        }
    });

    [Entry(BulkThree, Contestant.Friflo)]
    private static Trial FrifloBulkThree(int count) => InFriflo(scene =>
    {
        var archetype = scene.Store.GetArchetype(ComponentTypes.Get<Health, Mana, Armor>());
        archetype.CreateEntities(count);
        var healths = archetype.Components<Health>();
        var manas = archetype.Components<Mana>();
        var armors = archetype.Components<Armor>();
        for (int index = 0; index < count; index++)
        {
            healths[index] = new Health(index);
            manas[index] = new Mana(2);
            armors[index] = new Armor(3);
        }
    });

    [Entry(BulkOne, Contestant.Frent)]
    [Entry(One, Contestant.Frent)]
    private static Trial FrentOne(int count) => InFrent(scene =>
    {
        for (int index = 0; index < count; index++)
        {
            scene.World.Create(new Health(index));
        }
    });

    [Entry(BulkThree, Contestant.Frent)]
    [Entry(Template, Contestant.Frent)]
    [Entry(Three, Contestant.Frent)]
    private static Trial FrentThree(int count) => InFrent(scene =>
    {
        for (int index = 0; index < count; index++)
        {
            scene.World.Create(new Health(index), new Mana(2), new Armor(3));
        }
    });

    [Entry(One, Contestant.EcsLite)]
    private static Trial EcsLiteOne(int count) => InEcsLite(scene =>
    {
        var healths = scene.World.GetPool<Health>();
        for (int index = 0; index < count; index++)
        {
            int entity = scene.World.NewEntity();
            healths.Add(entity) = new Health(index);
        }
    });

    [Entry(Three, Contestant.EcsLite)]
    private static Trial EcsLiteThree(int count) => InEcsLite(scene =>
    {
        var healths = scene.World.GetPool<Health>();
        var manas = scene.World.GetPool<Mana>();
        var armors = scene.World.GetPool<Armor>();
        for (int index = 0; index < count; index++)
        {
            int entity = scene.World.NewEntity();
            healths.Add(entity) = new Health(index);
            manas.Add(entity) = new Mana(2);
            armors.Add(entity) = new Armor(3);
        }
    });

    private static Trial InFriflo(Action<FrifloScene> work) =>
        new RenewedScene<FrifloScene>(static () => new FrifloScene(0)).Time(work);

    private static Trial InFrent(Action<FrentScene> work) =>
        new RenewedScene<FrentScene>(static () => new FrentScene(0)).Time(work);

    private static Trial InEcsLite(Action<EcsLiteScene> work) =>
        new RenewedScene<EcsLiteScene>(static () => new EcsLiteScene(0)).Time(work);
#endif
}
