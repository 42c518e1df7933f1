namespace Ferrecs.Benchmarks;

/// <summary>Changes that a callback hears of. A time covers one addition, one removal and both callbacks.</summary>
internal sealed class ObserverRows : IRowGroup
{
    private const string AddRemove = "observed/add-remove";
    private const string Toggle = "observed/toggle";
    private const string Twice = "observed/twice";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(AddRemove, "Add a component to each entity, then remove it, and count both events",
            Row.UsualCounts, new Target(1, Contestant.Friflo)),
        new(Toggle, "Add a component to each entity and remove it at once, and count both events", [])
        {
            SmallCount = Row.Few,
        },
        new(Twice, "The same as observed/add-remove, with two observers of each event", Row.UsualCounts),
    ];

    [Entry(AddRemove, Contestant.Ferrecs)]
    private static Trial FerrecsAddRemove(int count) => AddThenRemove(Observe(new FerrecsScene(count)));

    [Entry(Twice, Contestant.Ferrecs)]
    private static Trial FerrecsTwice(int count) => AddThenRemove(Observe(Observe(new FerrecsScene(count))));

    private static Trial AddThenRemove(FerrecsScene scene)
    {
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>();
                }
            });
    }

    [Entry(Toggle, Contestant.Ferrecs)]
    private static Trial FerrecsToggle(int count)
    {
        var scene = Observe(new FerrecsScene(count));
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Add(new Health(1));
                entity.Remove<Health>();
            }
        });
    }

    private static FerrecsScene Observe(FerrecsScene scene)
    {
        scene.World.OnAdd((Entity _, Entity _, in Health _) => scene.Result += 1);
        scene.World.OnRemove((Entity _, Entity _, in Health _) => scene.Result += 2);
        return scene;
    }

#if PEERS
    [Entry(AddRemove, Contestant.Friflo)]
    private static Trial FrifloAddRemove(int count)
    {
        var scene = ObservedByFriflo(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.AddComponent(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.RemoveComponent<Health>();
                }
            });
    }

    [Entry(AddRemove, Contestant.Friflo)]
    private static Trial FrifloAddRemoveByExtension(int count)
    {
        var scene = ObservedByFriflo(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>();
                }
            });
    }

    [Entry(AddRemove, Contestant.Frent)]
    private static Trial FrentAddRemove(int count)
    {
        var scene = ObservedByFrent(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>();
                }
            });
    }

    [Entry(Toggle, Contestant.Friflo)]
    private static Trial FrifloToggle(int count)
    {
        var scene = ObservedByFriflo(count);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.AddComponent(new Health(1));
                entity.RemoveComponent<Health>();
            }
        });
    }

    [Entry(Toggle, Contestant.Frent)]
    private static Trial FrentToggle(int count)
    {
        var scene = ObservedByFrent(count);
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Add(new Health(1));
                entity.Remove<Health>();
            }
        });
    }

    private static FrentScene ObservedByFrent(int count)
    {
        var scene = new FrentScene(count);
        scene.World.ComponentAdded += (_, _) => scene.Result += 1;
        scene.World.ComponentRemoved += (_, _) => scene.Result += 2;
        return scene;
    }

    private static FrifloScene ObservedByFriflo(int count)
    {
        var scene = new FrifloScene(count);
        scene.Store.OnComponentAdded += _ => scene.Result += 1;
        scene.Store.OnComponentRemoved += _ => scene.Result += 2;
        return scene;
    }
#endif
}
