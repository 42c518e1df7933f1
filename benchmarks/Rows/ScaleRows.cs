using static Ferrecs.Benchmarks.FragmentationRows;

namespace Ferrecs.Benchmarks;

/// <summary>How time grows with the work, and with the age of a world.</summary>
internal sealed class ScaleRows : IRowGroup
{
    private const string Entities = "scale/entities";
    private const string Archetypes = "scale/archetypes";
    private const string Queries = "scale/queries";
    private const string Commands = "scale/commands";
    private const string Targets = "scale/relation-targets";
    private const string Bases = "scale/bases";
    private const string Chain = "scale/hierarchy-chain";
    private const string Wide = "scale/relations-on-one";
    private const string WideTime = "scale/relations-time";
    private const string NewArchetype = "scale/new-archetype";
    private const string Age = "scale/churn";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        Tenfold(Entities, "Spawn, iterate and despawn"),
        Tenfold(Archetypes, "In a new world, create and iterate archetypes of one entity", 10_000),
        Tenfold(Queries, "In a new world, compile and count queries that each match one archetype", 10_000),
        Tenfold(Commands, "Queue and apply an addition and a removal per entity"),
        Tenfold(Targets, "Create, iterate and despawn distinct relation targets"),
        Tenfold(Bases, "In a new world with a system that inherits, create and despawn bases of one instance", 10_000),
        Tenfold(Chain, "In a new world, chain nodes that each have a child"),
        new(Wide, "Give one entity a relation to each target: bytes allocated per relation", [3_000], new Target(3_000))
        {
            Unit = "bytes",
        },
        Tenfold(WideTime, "In a new world, give one entity a relation to each target, and read it", 10_000),
        new(NewArchetype, "A loop over archetypes of two entities: time after a new one over time without", [20_000],
            new Target(1.5))
        {
            Unit = "ratio",
        },
        new(Age, "Frame time under relation churn, in a world 5,000 frames older than another", [100], new Target(1.25))
        {
            Unit = "ratio",
        },
    ];

    [Entry(Entities, Contestant.Ferrecs)]
    private static Figure FerrecsEntities(int count) => Growth(count, static size =>
    {
        var scene = new FerrecsScene(size);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            Array.ForEach(scene.Entities, static entity => entity.Despawn());
            scene.Populate();
        });
    });

    [Entry(Archetypes, Contestant.Ferrecs)]
    private static Figure FerrecsArchetypes(int count) => Growth(count, static size =>
    {
        Action<Entity>[][] digits = [Marks<Marker0>(), Marks<Marker1>(), Marks<Marker2>(), Marks<Marker3>()];
        return InNewWorlds(size, scene =>
        {
            for (int index = 0; index < size; index++)
            {
                for (int place = 0, rest = index; place < digits.Length; place++, rest /= 10)
                {
                    digits[place][rest % 10](scene.Entities[index]);
                }
            }

            scene.World.Stream<Position>().Raw(scene, static (scene, _) => scene.Result++);
        });
    });

    [Entry(Queries, Contestant.Ferrecs)]
    private static Figure FerrecsQueries(int count) => Growth(count, static size => InNewWorlds(size, static scene =>
    {
        foreach (Entity target in scene.Entities)
        {
            scene.World.Spawn().Add<Follows>(target);
            scene.Result += scene.World.Query().Has<Follows>(target).Compile().Count;
        }
    }));

    [Entry(Commands, Contestant.Ferrecs)]
    private static Figure FerrecsCommands(int count) => Growth(count, static size =>
    {
        var scene = new FerrecsScene(size);
        var stream = scene.World.Stream<Position>();
        return new Trial(
            scene,
            () => stream.For(static (in entity, ref _) => entity.Add(new Health(1))),
            () => stream.For(static (in entity, ref _) => entity.Remove<Health>()));
    });

    [Entry(Targets, Contestant.Ferrecs)]
    private static Figure FerrecsTargets(int count) => Growth(count, static size => Churning(size, age: 0));

    [Entry(Bases, Contestant.Ferrecs)]
    private static Figure FerrecsBases(int count) => Growth(count, static size => InNewWorlds(size, static scene =>
    {
        World world = scene.World;
        world.Share<Health>();
        world.AddSystem("Read", Phase.Update, world.Stream<Health>()).For(
            static (in SystemContext _, in Health _) => { });
        Entity[] bases =
            Array.ConvertAll(scene.Entities, entity => entity.IsA(world.SpawnWith(new Abstract(), new Health(1))).Base);
        Array.ForEach(bases, static each => each.Despawn());
        scene.Result = world.Stream<Health>().Count;
    }));

    [Entry(Chain, Contestant.Ferrecs)]
    private static Figure FerrecsChain(int count) => Growth(count, static size => InNewWorlds(size, static scene =>
    {
        Entity[] nodes = scene.Entities;
        Array.ForEach(nodes, node => scene.World.Spawn().ChildOf(node));
        for (int n = 1; n < nodes.Length; n++)
        {
            nodes[n].ChildOf(nodes[n - 1]);
        }

        scene.Result = (nodes[0].Descendants.Count() + 1) / 2;
    }));

    [Entry(Wide, Contestant.Ferrecs)]
    private static Figure FerrecsWide(int count)
    {
        using var scene = new FerrecsScene(count);
        Entity holder = scene.World.Spawn();
        long before = GC.GetAllocatedBytesForCurrentThread();
        Array.ForEach(scene.Entities, target => holder.Add(new Health(1), target));
        return new Figure((GC.GetAllocatedBytesForCurrentThread() - before) / (double)count);
    }

    [Entry(WideTime, Contestant.Ferrecs)]
    private static Figure FerrecsWideTime(int count) => Growth(count, static size => InNewWorlds(size, static scene =>
    {
        Entity holder = scene.World.Spawn();
        scene.Result = scene.Entities.Sum(target => holder.Add(new Health(1), target).Has<Health>(target) ? 1 : 0);
    }));

    [Entry(NewArchetype, Contestant.Ferrecs)]
    private static Figure FerrecsNewArchetype(int count)
    {
        using Trial busy = Fragmented(count, addsArchetypes: true), quiet = Fragmented(count, addsArchetypes: false);
        Figure[] times = Sampler.Measure([busy, quiet], Sampler.RunsToPromote);
        return times[0] / times[1];
    }

    [Entry(Age, Contestant.Ferrecs)]
    private static Figure FerrecsAge(int count)
    {
        using Trial old = Churning(count, age: 5_000);
        using Trial young = Churning(count, age: 0);
        Figure[] times = Sampler.Measure([old, young], quietRuns: 1);
        return times[0] / times[1];
    }

    /// <summary>A row whose figure is <see cref="Growth"/>.</summary>
    public static Row Tenfold(string name, string work, int count = 100_000) =>
        new(name, $"{work}: time at this size over time at a tenth", [count], new Target(15)) { Unit = "ratio" };

    /// <summary>The work must count each entity once in its scene's result.</summary>
    private static Trial InNewWorlds(int count, Action<FerrecsScene> work) => new(new ArrayScene(0), () =>
    {
        using var scene = new FerrecsScene(count);
        work(scene);
        if (scene.Result != count)
        {
            throw new InvalidOperationException($"The work counted {scene.Result} of {count}.");
        }
    });

    /// <summary>Adds the component for each digit at one decimal place.</summary>
    private static Action<Entity>[] Marks<TPlace>() =>
    [
        Mark<TPlace, Marker0>, Mark<TPlace, Marker1>, Mark<TPlace, Marker2>, Mark<TPlace, Marker3>,
            Mark<TPlace, Marker4>,
        Mark<TPlace, Marker5>, Mark<TPlace, Marker6>, Mark<TPlace, Marker7>, Mark<TPlace, Marker8>,
        Mark<TPlace, Marker9>,
    ];

    private static void Mark<TPlace, TDigit>(Entity entity) => entity.Add(default(Digit<TPlace, TDigit>));

    /// <summary>Each new archetype comes from a relation to a new target, whose despawn frees the one before.</summary>
    private static Trial Fragmented(int count, bool addsArchetypes)
    {
        var scene = new FerrecsScene(count);
        for (int n = 0; n < count; n++)
        {
            scene.Entities[n].Add<Follows>(scene.Entities[n / 2]);
        }

        var stream = scene.World.Stream<Position, Velocity>();
        (Entity target, int next) = (scene.World.Spawn(), 0);
        return new Trial(scene, () =>
        {
            if (addsArchetypes)
            {
                target.Despawn();
                scene.Entities[next = (next + 7919) % count].Add<Follows>(target = scene.World.Spawn());
            }

            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
        });
    }

    private static Trial Churning(int count, int age)
    {
        var churn = new Churn(count, age);
        return new Trial(churn, churn.PlayFrame);
    }

    /// <summary>
    /// Times the sizes one after the other. Side by side, the smaller would pay for collections of the larger one's
    /// heap, which flatters the ratio.
    /// </summary>
    public static Figure Growth(int count, Func<int, Trial> create)
    {
        Figure Time(int size, int quietRuns)
        {
            using Trial trial = create(size);
            return Sampler.Measure([trial], quietRuns)[0];
        }

        Time(count / 100, Sampler.RunsToPromote);
        Figure tenth = Time(count / 10, quietRuns: 1);
        Figure whole = Time(count, quietRuns: 1);
        return whole / tenth;
    }

    private record struct Digit<TPlace, TDigit>(int Value);
}
