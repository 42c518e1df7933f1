#pragma warning disable CS0067, CS0649, CA1821, CA1852 // Only schemas use some of the members.
namespace Ferrecs.Tests.Reflection.Specimens;

[Reflect]
internal sealed class Satchel
{
    public string? Owner = "nobody";
    public int[]? Array;
    public List<Trinket?>? List;
    public HashSet<string>? Set = new(StringComparer.OrdinalIgnoreCase);
    public Dictionary<string, int>? ByName = new(StringComparer.OrdinalIgnoreCase);
    public Dictionary<long, List<string?>>? ByNumber;
    public Dictionary<Mood, Vitality>? ByMood;
    public Note? Note;
    public Three<string?> Labels;
    public List<Passing> Passing = [];
    [NonSerialized] public Action? Callback;

    [field: NonSerialized]
    public event Action? Changed;
}

internal record struct Note(string Text, int[][] Rows);

/// <summary>It has no constructor without parameters, and nothing that can be assigned.</summary>
internal class Trinket(string name, int weight)
{
    private readonly string _name = name;

    public int Weight { get; } = weight;

    public override string ToString() => $"{_name} {Weight}";
}

[Reflect]
internal sealed class Heirloom(string name, int age) : Trinket($"old {name}", 1)
{
    private readonly string _name = name;

    public override string ToString() => $"{base.ToString()} {_name} {age}";
}

[Reflect]
internal sealed class Guarded
{
    private Guarded()
    {
    }

    public int Level { get; init; } = 3;

    public static Guarded At(int level) => new() { Level = level };
}

[Reflect]
internal sealed record Chain(int Value)
{
    public Chain? Next { get; set; }
}

[Reflect]
internal sealed class Patrol : Behavior
{
    public float Speed = 2;
}

/// <summary>Stands for an engine's node.</summary>
internal sealed class SceneNode
{
    public int Id;

    ~SceneNode()
    {
    }
}

[Reflect]
internal sealed class Murky
{
    public nint Handle;
    public Action? Delegate;
    public Stream? Abstract;
    public LinkedList<int>? Linked;
    public Memory<int> Memory;
    public SceneNode? Node;
    public World? World;

    public event Action? Changed;
}

/// <summary>Each instance of it leads to a larger one.</summary>
internal sealed class Endless<T>
{
    public Endless<List<T>>? Deeper;
}
