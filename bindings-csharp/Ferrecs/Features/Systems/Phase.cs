namespace Ferrecs;

/// <summary>A stage of a frame. The built-in ones run in the order in which they are listed here.</summary>
public readonly record struct Phase
{
    private readonly uint _number;
    private readonly string? _name;
    private readonly int _world;

    internal Phase(uint number, string name, int world = 0) => (_number, _name, _world) = (number, name, world);

    /// <summary>First of the phases that run once, before the first frame.</summary>
    public static Phase PreStart => new(0, nameof(PreStart));

    /// <summary>Runs once, before the first frame.</summary>
    public static Phase Start => new(1, nameof(Start));

    /// <summary>Last of the phases that run once.</summary>
    public static Phase PostStart => new(2, nameof(PostStart));

    /// <summary>First in every frame.</summary>
    public static Phase Load => new(3, nameof(Load));

    /// <summary>After <see cref="Load"/>.</summary>
    public static Phase PostLoad => new(4, nameof(PostLoad));

    /// <summary>Before the fixed steps.</summary>
    public static Phase PreUpdate => new(5, nameof(PreUpdate));

    /// <summary>Runs once for each whole <see cref="World.FixedStep"/> that has accumulated.</summary>
    public static Phase FixedUpdate => new(6, nameof(FixedUpdate));

    /// <summary>After the fixed steps.</summary>
    public static Phase Update => new(7, nameof(Update));

    /// <summary>After <see cref="Update"/>.</summary>
    public static Phase PostUpdate => new(8, nameof(PostUpdate));

    /// <summary>Before <see cref="Render"/>.</summary>
    public static Phase PreRender => new(9, nameof(PreRender));

    /// <summary>For drawing.</summary>
    public static Phase Render => new(10, nameof(Render));

    /// <summary>Last in every frame.</summary>
    public static Phase PostRender => new(11, nameof(PostRender));

    /// <summary>The phase's name.</summary>
    public override string ToString() => _name ?? "[None]";

    internal uint NumberIn(WorldCore world) => _name is not null && (_world == 0 || _world == world.Facade.Number)
        ? _number
        : throw new InvalidOperationException($"The phase {this} is a default value or belongs to another World. " +
            "Use a built-in phase, or one that this world's AddPhase returned.");
}
