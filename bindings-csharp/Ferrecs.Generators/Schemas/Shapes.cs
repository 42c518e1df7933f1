using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>Sorts the compiler's types into shapes, by the <see cref="SchemaRules"/>.</summary>
internal static class Shapes
{
    private static readonly HashSet<string> s_builtIn =
    [
        "System.Guid", "System.TimeSpan", "System.DateTime", "System.Numerics.Vector2", "System.Numerics.Vector3",
        "System.Numerics.Vector4", "System.Numerics.Quaternion", "System.Numerics.Plane", "System.Numerics.Matrix3x2",
        "System.Numerics.Matrix4x4", "System.Numerics.Complex", "Ferrecs.Entity", "Ferrecs.Disabled",
        "Ferrecs.Abstract", "Ferrecs.Spatial.Rectangle", "Ferrecs.Spatial.TransformComponent",
    ];

    public static Shape Of(ITypeSymbol type, Compilation compilation) => type switch
    {
        { SpecialType: >= SpecialType.System_Boolean and <= SpecialType.System_String } => Shape.BuiltIn,
        _ when s_builtIn.Contains(Symbols.MetadataName(type)) => Shape.BuiltIn,
        { TypeKind: TypeKind.Enum } => Shape.Enum,
        _ when IsEndless(type) => Shape.Opaque,
        IArrayTypeSymbol array when !Symbols.IsPointer(array.ElementType) => array.IsSZArray ? Shape.Array : Shape.Grid,
        { TypeKind: TypeKind.Interface } when !HasStaticAbstracts(type) => Shape.Abstract,
        INamedTypeSymbol { TypeKind: TypeKind.Struct or TypeKind.Class, IsRefLikeType: false, IsStatic: false } named =>
            SchemaRules.ShapeOf(new Facts(named), () => Mark.Of(named, compilation) is not null),
        _ => Shape.Opaque,
    };

    public static bool IsEndless(ITypeSymbol type) => Symbols.NamedTypes(type).Skip(SchemaRules.MaxNamedTypes).Any();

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

    public static bool IsEngine(INamedTypeSymbol type) => SchemaRules.IsEngine($"{type.ContainingNamespace}");

    public static bool IsOffLimits(INamedTypeSymbol type) => SchemaRules.IsOffLimits(new Facts(type));

    /// <summary>Such an interface cannot be a type argument.</summary>
    private static bool HasStaticAbstracts(ITypeSymbol type) =>
        type.AllInterfaces.Prepend(type).SelectMany(part => part.GetMembers()).Any(
            member => member is { IsStatic: true, IsAbstract: true });

    private sealed class Facts(INamedTypeSymbol type) : ITypeFacts
    {
        public string Name => Symbols.MetadataName(type);

        public string Namespace => $"{type.ContainingNamespace}";

        public ITypeFacts? Base => type.BaseType is { } parent ? new Facts(parent) : null;

        public bool IsOfFerrecs => type.ContainingAssembly?.Name == "Ferrecs";

        public bool IsValueType => type.IsValueType;

        public bool IsAbstract => type.IsAbstract;

        public bool IsInlineArray =>
            Symbols.Attributes(type, "System.Runtime.CompilerServices.InlineArrayAttribute").Any();

        public bool HasFinalizer =>
            type.GetMembers("Finalize").Any(member => member is IMethodSymbol { MethodKind: MethodKind.Destructor });

        public bool HasPlainConstructor => Constructors.Plain(type) is not null;
    }
}
