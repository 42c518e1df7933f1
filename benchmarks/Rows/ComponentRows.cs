namespace Ferrecs.Benchmarks;

/// <summary>Moving single entities between archetypes. A time covers one addition and one removal.</summary>
internal sealed class ComponentRows : IRowGroup
{
    private const string One = "add-remove/1";
    private const string Five = "add-remove/5";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(One, "Add one component to each entity, then remove it",
            Row.UsualCounts, new Target(0.8, Contestant.BestPeer)) { SmallCount = Row.Few },
        new(Five, "Add five components to each entity, then remove them",
            Row.UsualCounts, new Target(0.8, Contestant.BestPeer)) { SmallCount = Row.Few },
    ];

    [Entry(One, Contestant.Ferrecs)]
    private static Trial FerrecsOne(int count)
    {
        var scene = new FerrecsScene(count);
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

    [Entry(Five, Contestant.Ferrecs)]
    private static Trial FerrecsFive(int count)
    {
        var scene = new FerrecsScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.AddAll(new Health(1), new Mana(2), new Armor(3), new Damage(4), new Score(5));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.RemoveAll<Health, Mana, Armor, Damage, Score>();
                }
            });
    }

#if PEERS
    [Entry(One, Contestant.Friflo)]
    private static Trial FrifloOne(int count)
    {
        var scene = new FrifloScene(count);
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

    [Entry(One, Contestant.Friflo)]
    private static Trial FrifloOneByExtension(int count)
    {
        var scene = new FrifloScene(count);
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

    [Entry(One, Contestant.Frent)]
    private static Trial FrentOne(int count)
    {
        var scene = new FrentScene(count);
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

    [Entry(One, Contestant.Fennecs)]
    private static Trial FennecsOne(int count)
    {
        var scene = new FennecsScene(count);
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

    [Entry(Five, Contestant.Friflo)]
    private static Trial FrifloFive(int count)
    {
        var scene = new FrifloScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1), new Mana(2), new Armor(3), new Damage(4), new Score(5));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health, Mana, Armor, Damage, Score>();
                }
            });
    }

    [Entry(Five, Contestant.Frent)]
    private static Trial FrentFive(int count)
    {
        var scene = new FrentScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1), new Mana(2), new Armor(3), new Damage(4), new Score(5));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health, Mana, Armor, Damage, Score>();
                }
            });
    }

    [Entry(Five, Contestant.Fennecs)]
    private static Trial FennecsFive(int count)
    {
        var scene = new FennecsScene(count);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Health(1)).Add(new Mana(2)).Add(new Armor(3))
                        .Add(new Damage(4)).Add(new Score(5));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Health>().Remove<Mana>().Remove<Armor>().Remove<Damage>().Remove<Score>();
                }
            });
    }

    [Entry(One, Contestant.EcsLite)]
    private static Trial EcsLiteOne(int count)
    {
        var scene = new EcsLiteScene(count);
        var healths = scene.World.GetPool<Health>();
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    healths.Add(entity) = new Health(1);
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    healths.Del(entity);
                }
            });
    }

    [Entry(Five, Contestant.EcsLite)]
    private static Trial EcsLiteFive(int count)
    {
        var scene = new EcsLiteScene(count);
        var healths = scene.World.GetPool<Health>();
        var manas = scene.World.GetPool<Mana>();
        var armors = scene.World.GetPool<Armor>();
        var damages = scene.World.GetPool<Damage>();
        var scores = scene.World.GetPool<Score>();
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    healths.Add(entity) = new Health(1);
                    manas.Add(entity) = new Mana(2);
                    armors.Add(entity) = new Armor(3);
                    damages.Add(entity) = new Damage(4);
                    scores.Add(entity) = new Score(5);
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    healths.Del(entity);
                    manas.Del(entity);
                    armors.Del(entity);
                    damages.Del(entity);
                    scores.Del(entity);
                }
            });
    }

    [Entry(One, Contestant.FrentSparse)]
    private static Trial FrentSparseOne(int count)
    {
        var scene = new FrentScene(count);
        scene.Census = () => FrentSparseHealth.Sum(scene.Entities);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new FrentSparseHealth(1));
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<FrentSparseHealth>();
                }
            });
    }
#endif
}
