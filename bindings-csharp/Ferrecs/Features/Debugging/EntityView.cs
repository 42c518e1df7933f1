namespace Ferrecs.Debugging;

/// <summary>What a debugger shows of an entity.</summary>
internal sealed class EntityView
{
    public EntityView(Entity entity) => State = Look(entity, access => Fill(access, entity));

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
    public static string Summarize(Entity entity) =>
        entity == default ? entity.ToString() : $"{entity} " + Look(entity, access =>
    {
        WorldCore world = access.World;
        string line = Peek.Line([.. Reading.Columns(access, entity).Select(cell => Peek.Label(world, cell.Column))]);
        return NamesAndTags.NameOf(access, entity) is { } name ? $"\"{name}\" {line}" : line;
    });

    private static string Look(Entity entity, Peek.Reader read) =>
        entity == default
            ? "none"
            : Peek.Into(WorldSlots.Find(entity), access => entity.Alive ? read(access) : "despawned");

    private string Fill(WorldAccess access, Entity entity)
    {
        WorldCore world = access.World;
        (List<ComponentView> components, List<string> tags, List<Entity> children) = ([], [], []);
        foreach ((Column column, int row) in Reading.Columns(access, entity))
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
                bool off = column.Key == KeyBits.Plain && world.Heap.Enabled.Of(column.Type).IsOff(entity);
                components.Add(
                    new ComponentView(Peek.Label(world, column) + (off ? " (off)" : ""), column.Values.GetValue(row)));
            }
        }

        Node node = Tree.NodeAt(world, entity.Index + 1);
        for (int link = node.FirstChild; link != 0; link = Tree.NodeAt(world, link).Next)
        {
            children.Add(Tree.EntityAt(world, entity, link));
        }

        (Name, Parent, World) =
            (NamesAndTags.NameOf(access, entity), Tree.EntityAt(world, entity, node.Parent), world.Facade);
        (Components, Tags, Children) = ([.. components], [.. tags], [.. children]);
        return "alive";
    }
}
