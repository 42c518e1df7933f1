using Ferrecs.Components;
using Ferrecs.Entities;
using Ferrecs.Hierarchy;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Debugging;

/// <summary>What a debugger shows of an entity.</summary>
internal sealed class EntityView
{
    public EntityView(Entity entity) => State = Look(entity, world => Fill(world, entity));

    public EntityView(EntityRef self)
        : this(self.Entity)
    {
    }

    public string State { get; }

    public string? Name { get; private set; }

    public ComponentView[] Components { get; private set; } = [];

    public string[] Tags { get; private set; } = [];

    public Entity Parent { get; private set; }

    public Entity[] Children { get; private set; } = [];

    public Entity Base { get; private set; }

    public World? World { get; private set; }

    /// <summary>The handle, the name and the first few types.</summary>
    public static string Summarize(Entity entity) => entity == default ? entity.ToString() : $"{entity} " + Look(entity, world =>
    {
        string line = Peek.Line([.. Cells(world, entity).Select(cell => Peek.Label(world, cell.Column))]);
        return NamesAndTags.GuardedNameOf(world, entity) is { } name ? $"\"{name}\" {line}" : line;
    });

    private static string Look(Entity entity, Func<WorldCore, string> read) =>
        entity == default ? "none" : Peek.Into(WorldSlots.Find(entity), world => entity.Alive ? read(world) : "despawned");

    /// <summary>Unlike <see cref="Reading.Columns"/>, it has the tags and the base, and checks no system's access.</summary>
    private static IEnumerable<(Column Column, int Row)> Cells(WorldCore world, Entity entity) =>
        from aspect in world.Ownership.Aspects
        let place = world.Heap.PlaceOf(aspect.Id, entity)
        where place.Archetype != 0
        from column in world.Archetypes.Guarded(place.Archetype).Columns
        where world.Ownership.AspectOf(column.Type) == aspect
        select (column, place.Row);

    private string Fill(WorldCore world, Entity entity)
    {
        (List<ComponentView> components, List<string> tags, List<Entity> children) = ([], [], []);
        foreach ((Column column, int row) in Cells(world, entity))
        {
            if (column.Type is ComponentType<Markers.Tag>)
            {
                tags.Add(world.Links.Peek(column.Key) as string ?? "?");
            }
            else if (column.Type is ComponentType<Markers.Base>)
            {
                Base = new Entity(column.Key);
            }
            else
            {
                bool off = column.Key == Keys.Plain && world.Switches.Of(column.Type).IsOff(entity);
                components.Add(new ComponentView(Peek.Label(world, column) + (off ? " (off)" : ""), column.Values.GetValue(row)));
            }
        }

        Node node = Family.NodeAt(world, entity.Index + 1);
        for (int link = node.FirstChild; link != 0; link = Family.NodeAt(world, link).Next)
        {
            children.Add(Family.EntityAt(world, entity, link));
        }

        (Name, Parent, World) = (NamesAndTags.GuardedNameOf(world, entity), Family.EntityAt(world, entity, node.Parent), world.Facade);
        (Components, Tags, Children) = ([.. components], [.. tags], [.. children]);
        return "alive";
    }
}
