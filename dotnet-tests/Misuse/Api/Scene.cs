namespace Ferrecs.Misuse.Api;

/// <summary>A small world with some of everything, and all that has been made from it.</summary>
internal sealed class Scene : IDisposable
{
    private readonly List<IDisposable> _made = [];

    public Scene()
    {
        World.UsePosition<Position>();
        World.SetResource(new Position(1, 2));
        Target = World.Spawn();
        Base = World.SpawnWith(new Abstract(), new Mass(1));
        Entity full = Full = SpawnFull().Add(new Position(), Target).Add(new Likes(), Target).Add(Link.With(Linked))
            .AddTag("a");
        full.Name = "a";
        SpawnFull().ChildOf(Full).IsA(Base);
        Bare = World.Spawn();
        (Dead = World.Spawn()).Despawn();
    }

    public World World { get; } = new(0) { ThreadCount = 2 };

    public Label Linked { get; } = new();

    /// <summary>
    /// It has each type that stands in for a type parameter, two relations, a link, a tag, a name and a child.
    /// </summary>
    public Entity Full { get; }

    public Entity Bare { get; }

    public Entity Target { get; }

    public Entity Base { get; }

    public Entity Dead { get; }

    /// <summary>That of the last spawn to be recorded for this scene.</summary>
    public int Placeholder { get; set; }

    /// <summary>Whether threads have shared an object that is not meant for it.</summary>
    public bool HasRaced { get; set; }

    /// <summary>A saved entity and its child.</summary>
    public static string Json => field ??= Save(world => world.ToJson());

    /// <summary>The same as a snapshot.</summary>
    public static byte[] Bytes => field ??= Save(world => world.Snapshot().ToBytes());

    public Stream<Position> Positions => World.Stream<Position>();

    public Entity SpawnFull() =>
        World.SpawnWith(new Position(1, 1), new Velocity(1, 0), new Health(5), new Label(), new Cargo("ore", 1),
            new Mass(2), new Marked(), new Heat(3));

    /// <summary>Disposes the value with the scene, if it is disposable.</summary>
    public T Keep<T>(T value)
    {
        if (value is IDisposable disposable)
        {
            lock (_made)
            {
                _made.Add(disposable);
            }
        }

        return value;
    }

    /// <summary>Sets off whatever has been registered, and reads every row.</summary>
    public void Exercise()
    {
        Trial.Attempt(() => World.Progress(0.02));
        Trial.Attempt(() => SpawnFull().Write(new Position()).Emit(new Position()).Despawn());
        Trial.Attempt(() => World.Stream<Label>(Match.Any)
            .For(static (ref Label label) => Trial.Require(label is not null, "a row has lost its object")));
    }

    private static T Save<T>(Func<World, T> save)
    {
        using var world = new World();
        Entity parent = world.SpawnWith(new Position(1, 2), new Label()).AddTag("saved");
        world.SpawnWith(new Cargo("ore", 1)).Add(new Likes(), parent).ChildOf(parent);
        return save(world);
    }

    public void Dispose()
    {
        _made.Reverse();
        _made.ForEach(made => Trial.Attempt(made.Dispose, HasRaced));
        Trial.Sound(World);
        Trial.Attempt(World.Dispose, HasRaced);
    }
}
