namespace Ferrecs.Benchmarks;

/// <summary>Finding entities by a component's value, which no two share. A time covers one search.</summary>
internal sealed class SearchRows : IRowGroup
{
    private const string Value = "search/value";
    private const string Range = "search/range";
    private const int Searches = 1_000;
    private const int RangeLength = 100;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        Search(Value, "Find the entity that has a value"),
        Search(Range, $"Find the {RangeLength} entities whose values lie in a range"),
    ];

    [Entry(Value, Contestant.Ferrecs)]
    private static Trial FerrecsValue(int count)
    {
        var scene = new FerrecsScene(0);
        ComponentIndex<Serial, int> index = Indexed(scene, count);
        return new Trial(scene, () =>
        {
            for (int search = 0; search < Searches; search++)
            {
                scene.Result += index[KeyOf(search, count)].Length;
            }
        });
    }

    [Entry(Range, Contestant.Ferrecs)]
    private static Trial FerrecsRange(int count)
    {
        var scene = new FerrecsScene(0);
        ComponentIndex<Serial, int> index = Indexed(scene, count);
        var found = new Entity[RangeLength];
        return new Trial(scene, () =>
        {
            for (int search = 0; search < Searches; search++)
            {
                int first = KeyOf(search, count);
                scene.Result += index.Range(first, first + RangeLength - 1, found);
            }
        });
    }

    private static Row Search(string name, string description) =>
        new(name, description, [1_000_000], new Target(1, Contestant.BestPeer))
        {
            Statistic = static trials =>
                [.. Sampler.Measure(trials, Sampler.RunsToPromote).Select(figure => figure / new Figure(Searches))],
        };

    private static ComponentIndex<Serial, int> Indexed(FerrecsScene scene, int count)
    {
        scene.World.Template().Needs<Serial>().Spawn(count, static number => new Serial(number));
        return scene.World.CreateIndex(static (Serial serial) => serial.Value);
    }

    private static int KeyOf(int search, int count) => search * (count / Searches);

    private record struct Serial(int Value);

#if PEERS
    [Entry(Value, Contestant.Friflo, NeedsJit = true)]
    private static Trial FrifloValue(int count)
    {
        FrifloScene scene = Indexed(count, static number => new HashedSerial(number));
        var index = scene.Store.ComponentIndex<HashedSerial, int>();
        return new Trial(scene, () =>
        {
            for (int search = 0; search < Searches; search++)
            {
                scene.Result += index[KeyOf(search, count)].Count;
            }
        });
    }

    [Entry(Range, Contestant.Friflo, NeedsJit = true)]
    private static Trial FrifloRange(int count)
    {
        FrifloScene scene = Indexed(count, static number => new SortedSerial(number));
        return new Trial(scene, () =>
        {
            for (int search = 0; search < Searches; search++)
            {
                int first = KeyOf(search, count);
                scene.Result +=
                    scene.Store.Query().ValueInRange<SortedSerial, int>(first, first + RangeLength - 1).Count;
            }
        });
    }

    private static FrifloScene Indexed<T>(int count, Func<int, T> serial) where T : struct, IComponent
    {
        var scene = new FrifloScene(0);
        for (int number = 0; number < count; number++)
        {
            scene.Store.CreateEntity().AddComponent(serial(number));
        }

        return scene;
    }

    internal record struct HashedSerial(int Value) : IIndexedComponent<int>
    {
        public readonly int GetIndexedValue() => Value;
    }

    [Friflo.Engine.ECS.Index.ComponentIndex(typeof(Friflo.Engine.ECS.Index.RangeIndex<,>))]
    internal record struct SortedSerial(int Value) : IIndexedComponent<int>
    {
        public readonly int GetIndexedValue() => Value;
    }
#endif
}
