using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Ferrecs.Generators.Loops;

/// <summary>Finds out what the members of the project's own types do.</summary>
internal sealed class Members(SemanticModel caller, Types types, CancellationToken cancellation)
{
    private readonly Dictionary<SyntaxTree, SemanticModel> _models = new() { [caller.SyntaxTree] = caller };

    /// <summary>
    /// The code that a call is sure to run, and nothing besides. Null if there is no such code to see.
    /// </summary>
    public IOperation? BodyOf(IMethodSymbol method)
    {
        INamedTypeSymbol owner = method.ContainingType;
        bool isLocal = method.MethodKind == MethodKind.LocalFunction;
        if (!types.IsInSource(method) || method.IsAsync || method.IsGenericMethod || method.IsConditional ||
            method.RefKind != RefKind.None || owner.IsGenericType || owner.TypeKind == TypeKind.Interface ||
            !(method.IsStatic || (!isLocal && types.IsKnownWhole(owner))) || HasStaticConstructor(owner) ||
            SyntaxOf(method) is not { } syntax)
        {
            return null;
        }

        SyntaxNode? body = syntax switch
        {
            ConstructorDeclarationSyntax when !HasInitializers(owner) => syntax,
            ConstructorDeclarationSyntax => null,
            BaseMethodDeclarationSyntax declared => (SyntaxNode?)declared.Body ?? declared.ExpressionBody,
            AccessorDeclarationSyntax declared => (SyntaxNode?)declared.Body ?? declared.ExpressionBody,
            LocalFunctionStatementSyntax declared => (SyntaxNode?)declared.Body ?? declared.ExpressionBody,
            ArrowExpressionClauseSyntax => syntax,
            _ => null,
        };
        if (body is null)
        {
            return null;
        }

        if (!_models.TryGetValue(body.SyntaxTree, out SemanticModel? model))
        {
            _models[body.SyntaxTree] = model = caller.Compilation.GetSemanticModel(body.SyntaxTree);
        }

        return model.GetOperation(body, cancellation);
    }

    /// <summary>The name of the field that an accessor only reads or writes, if it is an automatic one.</summary>
    public string? FieldBehind(IPropertySymbol property, IMethodSymbol? accessor) =>
        Types.IsFerrecs(property.ContainingType, "FrameTime") && accessor?.MethodKind == MethodKind.PropertyGet
            ? $"<{property.Name}>k__BackingField"
            : types.IsKnownWhole(property.ContainingType) && !HasStaticConstructor(property.ContainingType) &&
                (accessor is null || SyntaxOf(accessor.OriginalDefinition) is null or ParameterSyntax or
                    AccessorDeclarationSyntax { Body: null, ExpressionBody: null })
                ? Types.FieldsOf(property.ContainingType)
                    .FirstOrDefault(field => Types.Same(field.AssociatedSymbol, property))?.Name
                : null;

    /// <summary>The field for each parameter, if this is a record's constructor that only fills them.</summary>
    public IFieldSymbol[]? FieldsFilledBy(IMethodSymbol constructor)
    {
        INamedTypeSymbol owner = constructor.ContainingType;
        if (!types.IsKnownWhole(owner) || SyntaxOf(constructor.OriginalDefinition) is not RecordDeclarationSyntax ||
            HasInitializers(owner) || HasStaticConstructor(owner))
        {
            return null;
        }

        IFieldSymbol[] fields =
        [
            .. from parameter in constructor.Parameters
               from field in Types.FieldsOf(owner)
               where field.AssociatedSymbol is { } property && property.Name == parameter.Name &&
                   SyntaxOf(property.OriginalDefinition) is ParameterSyntax
               select field,
        ];
        return fields.Length == constructor.Parameters.Length ? fields : null;
    }

    private static bool HasStaticConstructor(INamedTypeSymbol type) =>
        type.StaticConstructors.Any(constructor => !constructor.IsImplicitlyDeclared);

    private bool HasInitializers(INamedTypeSymbol type) => type.OriginalDefinition.GetMembers().Any(member =>
        !member.IsStatic && SyntaxOf(member) is
            VariableDeclaratorSyntax { Initializer: not null } or PropertyDeclarationSyntax { Initializer: not null });

    private SyntaxNode? SyntaxOf(ISymbol symbol) =>
        symbol.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax(cancellation);
}
