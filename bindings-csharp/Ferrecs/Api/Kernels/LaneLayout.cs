using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>A struct seen as a row of numbers of one type with no gaps, or the reason why it is not one.</summary>
internal sealed class LaneLayout
{
    /// <summary>What a trimmed program must keep of a type for its layout to be read.</summary>
    public const DynamicallyAccessedMemberTypes Fields =
        DynamicallyAccessedMemberTypes.PublicFields | DynamicallyAccessedMemberTypes.NonPublicFields;

    private readonly string[] _paths = [];

    private LaneLayout(string problem) => Problem = problem;

    private LaneLayout(LaneType type, string[] paths)
    {
        Type = type;
        _paths = paths;
    }

    /// <summary>A sentence that names the field at fault, or null if the struct is a row of lanes.</summary>
    public string? Problem { get; }

    /// <summary>The struct's name, for messages.</summary>
    public string Name { get; private set; } = "";

    public LaneType Type { get; }

    /// <summary>The number of lanes, which is zero if there is a <see cref="Problem"/>.</summary>
    public int Count => _paths.Length;

    /// <summary>Whether the struct is two or three consecutive floats.</summary>
    public bool IsVector => Type == LaneType.F32 && Count is 2 or 3;

    /// <summary>Reads the layout by reflection. <see cref="Lanes{T}"/> does so once per type.</summary>
    /// <param name="type">A struct or a number.</param>
    /// <param name="size">Its size in memory, if known, to find padding that its fields do not show.</param>
    public static LaneLayout Of([DynamicallyAccessedMembers(Fields)] Type type, int? size = null)
    {
        var flattener = new Flattener();
        string name = Flattener.NameOf(type);
        int extent = flattener.Add(type, name, offset: 0);
        LaneLayout layout = flattener.Problem is { } problem ? new(problem) : Arrange(flattener.Leaves, size ?? extent);
        layout.Name = name;
        return layout;
    }

    /// <summary>The field that holds a lane, such as <c>Body.Centre.X</c>.</summary>
    public string PathOf(int lane) => _paths[lane];

    private static LaneLayout Arrange(List<Flattener.Leaf> leaves, int size)
    {
        Flattener.Leaf first = leaves[0];
        var paths = new List<string>();
        int end = 0;
        foreach (Flattener.Leaf leaf in leaves.OrderBy(leaf => leaf.Offset))
        {
            if (leaf.Type != first.Type)
            {
                return new($"{leaf.Path} is {Keyword(leaf.Type)}, but {first.Path} is {Keyword(first.Type)}.");
            }

            if (leaf.Offset > end)
            {
                return new($"there is padding before {leaf.Path}.");
            }

            if (leaf.Offset % leaf.Size != 0)
            {
                return new($"{leaf.Path} overlaps part of {paths[^1]}.");
            }

            // Otherwise it is a second name for an earlier lane, as in a union.
            if (leaf.Offset == end)
            {
                paths.Add(leaf.Path);
                end += leaf.Size;
            }
        }

        return end == size ? new(first.Type, [.. paths]) : new($"there is padding after {paths[^1]}.");
    }

    /// <summary>The lane type as C# spells it.</summary>
    public static string Keyword(LaneType type) => type switch
    {
        LaneType.F32 => "float",
        LaneType.F64 => "double",
        _ => "int",
    };
}

/// <summary>The layout of <typeparamref name="T"/>, in fields that optimised code treats as constants.</summary>
internal static class Lanes<[DynamicallyAccessedMembers(LaneLayout.Fields)] T>
    where T : unmanaged
{
    public static readonly LaneLayout Layout = LaneLayout.Of(typeof(T), Unsafe.SizeOf<T>());
    public static readonly LaneType Type = Layout.Type;
    public static readonly int Count = Layout.Count;
}
