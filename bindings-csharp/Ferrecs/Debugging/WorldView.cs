using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Debugging;

/// <summary>What a debugger shows of a world.</summary>
internal sealed class WorldView
{
    public WorldView(World world) => State = Peek.Into(world.Core, core =>
    {
        Archetypes = [.. ArchetypesOf(core).OrderByDescending(archetype => archetype.Entities.Length)];
        Resources = core.Resources is { } held ? [.. held.Types.Select(type => new ComponentView(Peek.NameOf(type.Type), held.BoxAt(type.Number)?.Value))] : [];
        return StateOf(core);
    });

    public string State { get; }

    /// <summary>Those that have entities, the largest first.</summary>
    public ArchetypeView[] Archetypes { get; private set; } = [];

    public ComponentView[] Resources { get; private set; } = [];

    public static string Summarize(World world) => $"{world.Name}: {Peek.Into(world.Core, StateOf)}";

    private static string StateOf(WorldCore world) =>
        Peek.Entities((int)Native.ferrecs_world_count_quick(world.Handle)) + (world.Locks.IsLocked ? ", locked" : "");

    /// <summary>Rows that were spawned under a lock may be in an overflow segment, which is shown as part of its archetype.</summary>
    private static IEnumerable<ArchetypeView> ArchetypesOf(WorldCore world)
    {
        ArchetypeState[] states = world.Heap.States;
        return Enumerable.Range(1, states.Length - 1)
            .Where(id => states[id].Length > 0)
            .Select(world.Archetypes.Guarded)
            .GroupBy(part => (Aspect: AspectOf(world, part), Identity: IdentityOf(part)))
            .Select(parts => new ArchetypeView(
                parts.Key.Aspect,
                [.. parts.First().Columns.Select(column => Peek.Label(world, column))],
                [.. parts.SelectMany(part => new ArraySegment<Entity>(part.Entities, 0, states[part.Id].Length))]));
    }

    private static Aspect AspectOf(WorldCore world, Archetype occupied) =>
        world.Ownership.Aspects.First(aspect => world.Heap.PlaceOf(aspect.Id, occupied.Entities[0]).Archetype == occupied.Id);

    private static string IdentityOf(Archetype archetype) => string.Join(' ', archetype.Columns.Select(column => (column.Type.Number, column.Key)));
}
