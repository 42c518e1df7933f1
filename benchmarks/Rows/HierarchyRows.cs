namespace Ferrecs.Benchmarks;

/// <summary>Building a hierarchy, and passing values down one.</summary>
internal sealed class HierarchyRows : IRowGroup
{
    private const string Attach = "hierarchy/attach";
    private const string Cascade = "hierarchy/cascade";
    private const string Shuffled = "hierarchy/shuffled";
    private const int FamilySize = 10;
    private const int Branches = 4;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Attach, "Attach ten children to each parent, then detach them; the size counts children",
            Row.UsualCounts, new Target(1, Contestant.Friflo)) { SmallCount = Row.Few },
        new(Cascade, "position = parent's position + offset, down a tree of four branches per node",
            Row.UsualCounts, new Target(2, Contestant.Arrays, Count: 100_000)),
        new(Shuffled, "The same cascade with the nodes stored in random order; the arrays stay sorted",
            Row.UsualCounts),
    ];

    [Entry(Attach, Contestant.Ferrecs)]
    private static Trial FerrecsAttach(int count)
    {
        var scene = new FerrecsScene(count + count / FamilySize);
        var pairs = Families(scene.Entities, count);
        scene.Census = () => pairs.Count(pair => pair.Child.Parent == pair.Parent);
        return new Trial(
            scene,
            () =>
            {
                foreach (var (child, parent) in pairs)
                {
                    child.ChildOf(parent);
                }
            },
            () =>
            {
                foreach (var (child, _) in pairs)
                {
                    child.Unparent();
                }
            });
    }

    [Entry(Cascade, Contestant.Ferrecs)]
    private static Trial FerrecsCascade(int count) => FerrecsTree(new FerrecsScene(count));

    [Entry(Shuffled, Contestant.Ferrecs)]
    private static Trial FerrecsShuffled(int count)
    {
        var scene = new FerrecsScene(count);
        new Random(1).Shuffle(scene.Entities);
        for (int node = 0; node < count; node++)
        {
            scene.Entities[node].Ref<Velocity>() = Velocity.Of(node);
        }

        return FerrecsTree(scene);
    }

    [Entry(Cascade, Contestant.Arrays)]
    private static Trial ArraysCascade(int count)
    {
        var scene = new ArrayScene(count);
        int[] parents = [.. Enumerable.Range(0, count).Select(ParentOf)];
        return new Trial(scene, () => PlaceAll(parents, scene.Velocities, scene.Positions));
    }

    [Entry(Shuffled, Contestant.Arrays)]
    private static Trial ArraysShuffled(int count) => ArraysCascade(count);

    /// <summary>The velocities serve as the offsets.</summary>
    private static Trial FerrecsTree(FerrecsScene scene)
    {
        for (int node = 1; node < scene.Entities.Length; node++)
        {
            scene.Entities[node].ChildOf(scene.Entities[ParentOf(node)]);
        }

        var stream = scene.World.Stream<Velocity, Position>();
        return new Trial(scene, () => stream.Cascade(
            default, static (in parent, in offset, ref position) => position = Place(parent, offset)));
    }

    private static void PlaceAll(int[] parents, Span<Velocity> offsets, Span<Position> positions)
    {
        offsets = offsets[..parents.Length];
        positions = positions[..parents.Length];
        positions[0] = Place(default, offsets[0]);
        for (int node = 1; node < parents.Length; node++)
        {
            positions[node] = Place(positions[parents[node]], offsets[node]);
        }
    }

    private static Position Place(in Position parent, in Velocity offset) =>
        new(parent.X + offset.X, parent.Y + offset.Y, parent.Z + offset.Z);

    private static int ParentOf(int node) => (node - 1) / Branches;

    /// <summary>The first entities are the children, and the rest their parents.</summary>
    private static (T Child, T Parent)[] Families<T>(T[] entities, int children) =>
        [.. Enumerable.Range(0, children).Select(child => (entities[child], entities[children + child / FamilySize]))];

#if PEERS
    [Entry(Attach, Contestant.Friflo)]
    private static Trial FrifloAttach(int count)
    {
        var scene = new FrifloScene(count + count / FamilySize);
        var pairs = Families(scene.Entities, count);
        scene.Census = () => pairs.Count(pair => pair.Child.Parent == pair.Parent);
        return new Trial(
            scene,
            () =>
            {
                foreach (var (child, parent) in pairs)
                {
                    parent.AddChild(child);
                }
            },
            () =>
            {
                foreach (var (child, parent) in pairs)
                {
                    parent.RemoveChild(child);
                }
            });
    }
#endif
}
