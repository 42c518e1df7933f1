namespace Ferrecs.Reflection;

/// <summary>
/// How a type is described. From <see cref="Nullable"/> on, each is the name of a method of <c>SchemaBuilder</c>.
/// </summary>
internal enum Shape
{
    BuiltIn,
    Opaque,
    Enum,
    Nullable,
    Abstract,
    Grid,
    Queue,
    Stack,
    Array,
    List,
    Set,
    Map,
    InlineArray,
    Struct,
    Class,
}

/// <summary>What the rules need to know of a class, a struct or an interface.</summary>
internal interface ITypeFacts
{
    /// <summary>Such as <c>System.Nullable`1</c>. It is empty for a nested type.</summary>
    string Name { get; }

    string Namespace { get; }

    ITypeFacts? Base { get; }

    bool IsOfFerrecs { get; }

    bool IsValueType { get; }

    bool IsAbstract { get; }

    bool IsInlineArray { get; }

    /// <summary>Whether the type itself declares one.</summary>
    bool HasFinalizer { get; }

    bool HasPlainConstructor { get; }
}

/// <summary>Which types have schemas, and of what shape. The source generator compiles this file too.</summary>
internal static class SchemaRules
{
    /// <summary>The most types in the name of one type. Only a generic that expands without end has more.</summary>
    public const int MaxNamedTypes = 32;

    /// <summary>A user's class may derive from it. What it holds itself is the engine's, and is not saved.</summary>
    private const string GodotResource = "Godot.Resource";

    private static readonly string[] s_engines = ["Godot.", "Microsoft.Xna.Framework.", "Stride.Core.Mathematics."];

    /// <summary>The shape of a class or a struct that is not built in.</summary>
    /// <param name="type">The type.</param>
    /// <param name="isMarked">Whether <c>[Reflect]</c> names it.</param>
    public static Shape ShapeOf(ITypeFacts type, Func<bool> isMarked) => type.Name switch
    {
        "System.Nullable`1" => Shape.Nullable,
        "System.Collections.Generic.List`1" => Shape.List,
        "System.Collections.Generic.HashSet`1" => Shape.Set,
        "System.Collections.Generic.Dictionary`2" => Shape.Map,
        "System.Collections.Generic.Queue`1" => Shape.Queue,
        "System.Collections.Generic.Stack`1" => Shape.Stack,
        _ when type.IsInlineArray => Shape.InlineArray,
        _ when IsOpaque(type, isMarked) => Shape.Opaque,
        _ when type.IsAbstract || type.Name == "System.Object" => Shape.Abstract,
        _ => type.IsValueType ? Shape.Struct : Shape.Class,
    };

    /// <summary>Whether a base of this name holds none of a value's data.</summary>
    public static bool IsRoot(string name) =>
        name is "System.Object" or "System.ValueType" or "Ferrecs.Behavior" or GodotResource;

    public static bool IsEngine(string? space) =>
        Array.Exists(s_engines, engine => $"{space}.".StartsWith(engine, StringComparison.Ordinal));

    /// <summary>
    /// The private fields of .NET's types and of this library's differ between versions, and wrong values in them can
    /// corrupt memory.
    /// </summary>
    public static bool IsOffLimits(ITypeFacts type) =>
        type.IsOfFerrecs ||
        ($"{type.Namespace}.".StartsWith("System.", StringComparison.Ordinal) &&
            !type.Name.StartsWith("System.ValueTuple", StringComparison.Ordinal));

    private static bool IsOpaque(ITypeFacts type, Func<bool> isMarked)
    {
        List<ITypeFacts> lineage = [];
        ITypeFacts? root = type;
        for (; root is not null && !IsRoot(root.Name); root = root.Base)
        {
            lineage.Add(root);
        }

        // A class with a finalizer, such as an engine's node, owns something that its fields do not show.
        if (lineage.Exists(IsOffLimits) || (lineage.Exists(level => level.HasFinalizer) && !isMarked()))
        {
            return true;
        }

        // Only its constructor can tie a resource to the engine, and the engine's subclasses hold hidden data.
        return root?.Name == GodotResource &&
            (lineage.Count == 0 || lineage.Exists(level => IsEngine(level.Namespace)) ||
                !(type.IsAbstract || type.HasPlainConstructor));
    }
}
