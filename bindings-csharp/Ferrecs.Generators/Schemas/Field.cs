using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Ferrecs.Generators.Schemas;

/// <summary>An instance field.</summary>
/// <param name="Symbol">The field, or the event that it is behind: the compiler has no symbol for such a field.</param>
internal sealed record Field(ISymbol Symbol)
{
    private const string NonSerialized = "System.NonSerializedAttribute";

    public INamedTypeSymbol Owner => Symbol.ContainingType;

    public ITypeSymbol Type => TypeOf(Symbol);

    /// <summary>Its type in terms of its owner's type parameters.</summary>
    public ITypeSymbol OpenType => TypeOf(Symbol.OriginalDefinition);

    public int BufferLength => Symbol is IFieldSymbol { IsFixedSizeBuffer: true } buffer ? buffer.FixedSize : 0;

    /// <summary>
    /// Its name in files, which is that of the property or the parameter that it was made for, if any.
    /// </summary>
    public string Name =>
        Symbol.Name.StartsWith("<", StringComparison.Ordinal) && Symbol.Name.IndexOf('>') is > 1 and int end
        ? Symbol.Name.Substring(1, end - 1)
        : Symbol.Name;

    public IEnumerable<string> Formerly =>
        Symbols.Attributes(Symbol, "Ferrecs.FormerlyAttribute").SelectMany(attribute => attribute.ConstructorArguments)
            .SelectMany(Symbols.Strings);

    /// <summary>The <c>[NonSerialized]</c> fields that the type itself declares, if a copy may change them.</summary>
    public static IEnumerable<Field> UnsavedBy(INamedTypeSymbol type, Compilation compilation) =>
        type.GetMembers()
            .Where(member => !type.IsTupleType &&
                member is IFieldSymbol { IsStatic: false, Type.SpecialType: SpecialType.None } field &&
                Shapes.Of(field.Type, compilation) is not (Shape.Opaque or Shape.Enum or Shape.Abstract) &&
                !Shapes.IsEndless(field.Type) && !Symbols.NamedTypes(field.Type).Any(Symbols.IsPointer))
            .Except(DeclaredBy(type, compilation).Select(field => field.Symbol), SymbolEqualityComparer.Default)
            .Select(symbol => new Field(symbol!));

    /// <summary>The saved fields that the type itself declares, in their order.</summary>
    public static IEnumerable<Field> DeclaredBy(INamedTypeSymbol type, Compilation compilation) => (
        type.IsTupleType ? OfTuple(type)
        : type.ContainingModule.GetMetadata() is { } module ? OfMetadata(type, module.GetMetadataReader())
        : type.GetMembers().Where(member => !member.IsStatic && IsSavedInSource(member, compilation))).Select(
            symbol => new Field(symbol));

    private static ITypeSymbol TypeOf(ISymbol symbol) =>
        symbol is IEventSymbol @event ? @event.Type : ((IFieldSymbol)symbol).Type;

    /// <summary>A tuple also lists a field for each element's name, and for each element of its rest.</summary>
    private static IEnumerable<ISymbol> OfTuple(INamedTypeSymbol type) =>
        Enumerable.Range(1, type.Arity).SelectMany(
            position => type.GetMembers(position < 8 ? $"Item{position}" : "Rest").Take(1));

    /// <summary>In a compiled assembly <c>[NonSerialized]</c> is a flag, which symbols do not show.</summary>
    private static IEnumerable<ISymbol> OfMetadata(INamedTypeSymbol type, MetadataReader reader) =>
        from handle in reader.GetTypeDefinition(
            MetadataTokens.TypeDefinitionHandle(type.OriginalDefinition.MetadataToken)).GetFields()
        let definition = reader.GetFieldDefinition(handle)
        where (definition.Attributes & (FieldAttributes.Static | FieldAttributes.NotSerialized)) == 0
        from member in type.GetMembers(reader.GetString(definition.Name))
            .Where(member => member is IFieldSymbol or IEventSymbol).Take(1)
        select member;

    private static bool IsSavedInSource(ISymbol member, Compilation compilation) => member switch
    {
        IFieldSymbol => !Symbols.Attributes(member, NonSerialized).Any(),
        IEventSymbol { IsAbstract: false, IsExtern: false }
            when member.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax()
                .Parent?.Parent is EventFieldDeclarationSyntax syntax =>
            !syntax.AttributeLists.SelectMany(list => list.Attributes).Any(
                attribute => IsNonSerialized(attribute, compilation)),
        _ => false,
    };

    /// <summary>An editor shows other projects as source, which this compilation cannot bind.</summary>
    private static bool IsNonSerialized(AttributeSyntax attribute, Compilation compilation) =>
        compilation.ContainsSyntaxTree(attribute.SyntaxTree)
        ? Symbols.MetadataName(compilation.GetSemanticModel(attribute.SyntaxTree).GetTypeInfo(attribute)
            .Type) == NonSerialized
        : attribute.Name.ToString().Contains("NonSerialized");
}
