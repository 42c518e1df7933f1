namespace Ferrecs.Benchmarks;

/// <summary>Reaching 4-byte components through their entities, in each library's quickest way.</summary>
internal sealed class LookupRows : IRowGroup
{
    private const string SetOne = "lookup/set-1";
    private const string SetFive = "lookup/set-5";
    private const string Read = "lookup/read";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(SetOne, "Overwrite one component of each entity, in order", []) { SmallCount = Row.Few },
        new(SetFive, "Overwrite five components of each entity, in order",
            Row.UsualCounts, new Target(1, Contestant.BestPeer)) { SmallCount = Row.Few },
        new(Read, "Read one component of each entity, in random order", Row.UsualCounts, new Target(
            1, Contestant.EcsLite)),
    ];

    [Entry(SetOne, Contestant.Ferrecs)]
    private static Trial FerrecsSetOne(int count)
    {
        var scene = new FerrecsScene(0);
        var entities = Equipped.Spawn(scene, count);
        var healths = scene.World.Lookup<Health>();
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                healths[entity] = new Health(5);
            }
        });
    }

    [Entry(SetFive, Contestant.Ferrecs)]
    private static Trial FerrecsSetFive(int count)
    {
        var scene = new FerrecsScene(0);
        var entities = Equipped.Spawn(scene, count);
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                var refs = entity.Refs<Health, Mana, Armor, Damage, Score>();
                refs.Item1 = new Health(5);
                refs.Item2 = new Mana(6);
                refs.Item3 = new Armor(7);
                refs.Item4 = new Damage(8);
                refs.Item5 = new Score(9);
            }
        });
    }

    [Entry(Read, Contestant.Ferrecs)]
    private static Trial FerrecsRead(int count)
    {
        var scene = new FerrecsScene(0);
        var entities = Shuffled(Equipped.Spawn(scene, count));
        var healths = scene.World.Lookup<Health>();
        return new Trial(scene, () =>
        {
            int sum = 0;
            foreach (var entity in entities)
            {
                sum += healths.Read(entity).Value;
            }

            scene.Result = sum;
        });
    }

    private static T[] Shuffled<T>(T[] items)
    {
        new Random(Seed: 1).Shuffle(items);
        return items;
    }

#if PEERS
    [Entry(SetOne, Contestant.Friflo)]
    private static Trial FrifloSetOne(int count)
    {
        var scene = new FrifloScene(0);
        var entities = Equipped.Spawn(scene, count);
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.GetComponent<Health>() = new Health(5);
            }
        });
    }

    [Entry(SetOne, Contestant.Friflo)]
    private static Trial FrifloSetOneByData(int count)
    {
        var scene = new FrifloScene(0);
        var entities = Equipped.Spawn(scene, count);
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.Data.Get<Health>() = new Health(5);
            }
        });
    }

    [Entry(SetFive, Contestant.Friflo)]
    private static Trial FrifloSetFive(int count)
    {
        var scene = new FrifloScene(0);
        var entities = Equipped.Spawn(scene, count);
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                var data = entity.Data;
                data.Get<Health>() = new Health(5);
                data.Get<Mana>() = new Mana(6);
                data.Get<Armor>() = new Armor(7);
                data.Get<Damage>() = new Damage(8);
                data.Get<Score>() = new Score(9);
            }
        });
    }

    [Entry(Read, Contestant.Friflo)]
    private static Trial FrifloRead(int count)
    {
        var scene = new FrifloScene(0);
        var entities = Shuffled(Equipped.Spawn(scene, count));
        return new Trial(scene, () =>
        {
            int sum = 0;
            foreach (var entity in entities)
            {
                sum += entity.GetComponent<Health>().Value;
            }

            scene.Result = sum;
        });
    }

    [Entry(Read, Contestant.Friflo)]
    private static Trial FrifloReadByData(int count)
    {
        var scene = new FrifloScene(0);
        var entities = Shuffled(Equipped.Spawn(scene, count));
        return new Trial(scene, () =>
        {
            int sum = 0;
            foreach (var entity in entities)
            {
                sum += entity.Data.Get<Health>().Value;
            }

            scene.Result = sum;
        });
    }

    [Entry(SetOne, Contestant.Frent)]
    private static Trial FrentSetOne(int count)
    {
        var scene = new FrentScene(0);
        var entities = Equipped.Spawn(scene, count);
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.Get<Health>() = new Health(5);
            }
        });
    }

    [Entry(SetFive, Contestant.Frent)]
    private static Trial FrentSetFive(int count)
    {
        var scene = new FrentScene(0);
        var entities = Equipped.Spawn(scene, count);
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.Get<Health>() = new Health(5);
                entity.Get<Mana>() = new Mana(6);
                entity.Get<Armor>() = new Armor(7);
                entity.Get<Damage>() = new Damage(8);
                entity.Get<Score>() = new Score(9);
            }
        });
    }

    [Entry(Read, Contestant.Frent)]
    private static Trial FrentRead(int count)
    {
        var scene = new FrentScene(0);
        var entities = Shuffled(Equipped.Spawn(scene, count));
        return new Trial(scene, () =>
        {
            int sum = 0;
            foreach (var entity in entities)
            {
                sum += entity.Get<Health>().Value;
            }

            scene.Result = sum;
        });
    }

    [Entry(SetOne, Contestant.EcsLite)]
    private static Trial EcsLiteSetOne(int count)
    {
        var scene = new EcsLiteScene(0);
        var entities = Equipped.Spawn(scene, count);
        var healths = scene.World.GetPool<Health>();
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                healths.Get(entity) = new Health(5);
            }
        });
    }

    [Entry(SetFive, Contestant.EcsLite)]
    private static Trial EcsLiteSetFive(int count)
    {
        var scene = new EcsLiteScene(0);
        var entities = Equipped.Spawn(scene, count);
        var healths = scene.World.GetPool<Health>();
        var manas = scene.World.GetPool<Mana>();
        var armors = scene.World.GetPool<Armor>();
        var damages = scene.World.GetPool<Damage>();
        var scores = scene.World.GetPool<Score>();
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                healths.Get(entity) = new Health(5);
                manas.Get(entity) = new Mana(6);
                armors.Get(entity) = new Armor(7);
                damages.Get(entity) = new Damage(8);
                scores.Get(entity) = new Score(9);
            }
        });
    }

    [Entry(Read, Contestant.EcsLite)]
    private static Trial EcsLiteRead(int count)
    {
        var scene = new EcsLiteScene(0);
        var entities = Shuffled(Equipped.Spawn(scene, count));
        var healths = scene.World.GetPool<Health>();
        return new Trial(scene, () =>
        {
            int sum = 0;
            foreach (var entity in entities)
            {
                sum += healths.Get(entity).Value;
            }

            scene.Result = sum;
        });
    }
#endif
}
