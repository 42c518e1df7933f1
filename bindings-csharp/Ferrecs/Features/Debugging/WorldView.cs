namespace Ferrecs.Debugging;

/// <summary>What a debugger shows of a world.</summary>
internal sealed class WorldView
{
    public WorldView(World world) => State = Peek.Into(world.Core, access =>
    {
        Archetypes = [.. ArchetypesOf(access).OrderByDescending(archetype => archetype.Entities.Length)];
        Resources = ResourcesOf(access);
        return StateOf(access);
    });

    public string State { get; }

    /// <summary>Those that have entities, the largest first.</summary>
    public ArchetypeView[] Archetypes { get; private set; } = [];

    public ComponentView[] Resources { get; private set; } = [];

    public static string Summarize(World world) => $"{world.Name}: {Peek.Into(world.Core, StateOf)}";

    private static ComponentView[] ResourcesOf(WorldAccess access)
    {
        List<ComponentView> views = [];
        foreach (uint token in access.ResourceTypes())
        {
            ComponentType type = ComponentType.FromToken(token)!;
            views.Add(new(Peek.NameOf(type.Type), ResourceCache.Ask(access, type).GetValue(0)));
        }

        return [.. views];
    }

    private static string StateOf(WorldAccess access) =>
        Peek.Entities(access.EntityCount()) + (access.IsLocked() ? ", locked" : "");

    /// <summary>
    /// Rows that were spawned under a lock may be in an overflow segment, which is shown as part of its archetype.
    /// </summary>
    private static IEnumerable<ArchetypeView> ArchetypesOf(WorldAccess access)
    {
        (WorldCore world, List<Archetype> occupied) = (access.World, []);
        ArchetypeState[] states = world.Heap.States;
        foreach (int id in Enumerable.Range(1, states.Length - 1).Where(id => states[id].Length > 0))
        {
            occupied.Add(world.Archetypes.Get(access, id));
        }

        return occupied
            .GroupBy(segment => (Aspect: AspectOf(world, segment), Identity: IdentityOf(segment)))
            .Select(segments => new ArchetypeView(
                segments.Key.Aspect,
                [.. segments.First().Columns.Select(column => Peek.Label(world, column))],
                [.. segments.SelectMany(
                    segment => segment.Entities[..states[segment.Id].Length])]));
    }

    private static string AspectOf(WorldCore world, Archetype occupied) =>
        world.Types.AspectNames.Where((_, aspect) =>
            world.Heap.PlaceOf(aspect, occupied.Entities[0]).Archetype == occupied.Id).First();

    private static string IdentityOf(Archetype archetype) =>
        string.Join(' ', archetype.Columns.Select(column => (column.Type.Number, column.Key)));
}
