using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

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

/// <summary>
/// Sorts types into shapes. The rules must stay the same as those of the package's <c>Fallback</c> and <c>BuiltIns</c>.
/// </summary>
internal static class Shapes
{
    /// <summary>A user's class may derive from it. What it holds itself is the engine's, and is not saved.</summary>
    public const string GodotResource = "Godot.Resource";

    /// <summary>
    /// The most types in the name of one type. Only a generic type that expands without end has more.
    /// </summary>
    private const int MaxNameParts = 32;

    private static readonly HashSet<string> s_builtIn =
    [
        "System.Guid", "System.TimeSpan", "System.DateTime", "System.Numerics.Vector2", "System.Numerics.Vector3",
            "System.Numerics.Vector4",
        "System.Numerics.Quaternion", "System.Numerics.Plane", "System.Numerics.Matrix3x2", "System.Numerics.Matrix4x4",
        "System.Numerics.Complex",
        "Ferrecs.Entity", "Ferrecs.Disabled", "Ferrecs.Abstract", "Ferrecs.Spatial.Rectangle",
        "Ferrecs.Spatial.TransformComponent",
    ];

    public static Shape Of(ITypeSymbol type, Compilation compilation) => type switch
    {
        { SpecialType: >= SpecialType.System_Boolean and <= SpecialType.System_String } => Shape.BuiltIn,
        _ when s_builtIn.Contains(Symbols.MetadataName(type)) => Shape.BuiltIn,
        { TypeKind: TypeKind.Enum } => Shape.Enum,
        _ when IsEndless(type) => Shape.Opaque,
        IArrayTypeSymbol array when !Symbols.IsPointer(array.ElementType) => array.IsSZArray ? Shape.Array : Shape.Grid,
        { TypeKind: TypeKind.Interface } when !HasStaticAbstracts(type) => Shape.Abstract,
        INamedTypeSymbol { TypeKind: TypeKind.Struct or TypeKind.Class, IsRefLikeType: false } named =>
            Symbols.MetadataName(named) switch
        {
            "System.Nullable`1" => Shape.Nullable,
            "System.Collections.Generic.List`1" => Shape.List,
            "System.Collections.Generic.HashSet`1" => Shape.Set,
            "System.Collections.Generic.Dictionary`2" => Shape.Map,
            "System.Collections.Generic.Queue`1" => Shape.Queue,
            "System.Collections.Generic.Stack`1" => Shape.Stack,
            _ when Symbols.Attributes(named, "System.Runtime.CompilerServices.InlineArrayAttribute").Any() =>
                Shape.InlineArray,
            _ when IsOpaque(named, compilation) => Shape.Opaque,
            _ when named.IsAbstract || named.SpecialType == SpecialType.System_Object => Shape.Abstract,
            _ => named.IsValueType ? Shape.Struct : Shape.Class,
        },
        _ => Shape.Opaque,
    };

    public static bool IsEndless(ITypeSymbol type) => Symbols.NameParts(type).Skip(MaxNameParts).Any();

    /// <summary>The types that a nullable or a collection holds, a map's key first.</summary>
    public static ITypeSymbol[] Contents(ITypeSymbol type, Shape shape) => shape switch
    {
        Shape.Array or Shape.Grid => [((IArrayTypeSymbol)type).ElementType],
        Shape.Nullable or Shape.List or Shape.Set or Shape.Map or Shape.Queue or Shape.Stack =>
            [.. ((INamedTypeSymbol)type).TypeArguments],
        _ => [],
    };

    /// <summary>The type, and then what it holds, and so on through nullables and collections.</summary>
    public static IEnumerable<ITypeSymbol> Unwrap(ITypeSymbol type, Compilation compilation)
    {
        for (ITypeSymbol? next = type; next is not null; next = Contents(next, Of(next, compilation)).LastOrDefault())
        {
            yield return next;
        }
    }

    public static bool IsEngine(INamedTypeSymbol type) =>
        ((string[])["Godot.", "Microsoft.Xna.Framework.", "Stride.Core.Mathematics."])
            .Any(space => $"{type.ContainingNamespace}.".StartsWith(space, StringComparison.Ordinal));

    /// <summary>Such an interface cannot be a type argument.</summary>
    private static bool HasStaticAbstracts(ITypeSymbol type) =>
        type.AllInterfaces.Prepend(type).SelectMany(part => part.GetMembers()).Any(
            member => member is { IsStatic: true, IsAbstract: true });

    private static bool IsOpaque(INamedTypeSymbol type, Compilation compilation) =>
        type.IsStatic || Symbols.MetadataName(type) == GodotResource || Symbols.Lineage(type).Any(IsOffLimits) ||
        (Symbols.Lineage(type).Any(HasFinalizer) && Mark.Of(type, compilation) is null) ||
        (Symbols.MetadataName(Symbols.Lineage(type).LastOrDefault()?.BaseType) == GodotResource &&
         (Symbols.Lineage(type).Any(IsEngine) || (!type.IsAbstract && Constructors.Plain(type) is null)));

    private static bool HasFinalizer(INamedTypeSymbol type) =>
        type.GetMembers("Finalize").Any(member => member is IMethodSymbol { MethodKind: MethodKind.Destructor });

    public static bool IsOffLimits(INamedTypeSymbol type) =>
        type.ContainingAssembly?.Name == "Ferrecs" ||
        ($"{type.ContainingNamespace}.".StartsWith("System.", StringComparison.Ordinal) &&
            type is not { Name: "ValueTuple", IsValueType: true });
}
