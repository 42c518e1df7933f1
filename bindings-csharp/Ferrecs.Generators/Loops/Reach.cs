using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Tells what code in another file of the project can do just as a lambda does it.</summary>
/// <remarks>Each check throws <see cref="UnsupportedException"/>. What passes must compile and mean the same.</remarks>
internal sealed class Reach(SemanticModel model, SyntaxNode lambda)
{
    /// <summary>The members that C# calls without their being named.</summary>
    private static readonly string[] s_patterns =
        ["Deconstruct", "Add", "Length", "Count", "Slice", "Dispose", "GetEnumerator", "this[]"];

    private readonly HashSet<ITypeSymbol> _checked = new(SymbolEqualityComparer.Default);

    public bool Allows(ISymbol symbol) => symbol switch
    {
        IArrayTypeSymbol array => Allows(array.ElementType),
        ITypeSymbol { TypeKind: TypeKind.Dynamic or TypeKind.Error or TypeKind.TypeParameter } => false,
        IPointerTypeSymbol or IFunctionPointerTypeSymbol => false,
        INamedTypeSymbol type when type.IsFileLocal || type.IsAnonymousType || !type.TypeArguments.All(Allows) => false,
        IMethodSymbol method when !method.TypeArguments.All(Allows) => false,
        _ => (symbol.ContainingType is null || Allows(symbol.ContainingType)) && IsVisible(symbol),
    };

    public void Check(ITypeSymbol type)
    {
        if (!_checked.Add(type))
        {
            return;
        }

        if (!Allows(type))
        {
            throw Hidden(type);
        }

        CheckPatterns(type);
    }

    /// <summary>Checks what the lambda's file declares for all its code.</summary>
    public void CheckFile()
    {
        if (lambda.SyntaxTree.GetRoot().GetLeadingTrivia().Any(
            trivia => trivia.Kind() is SyntaxKind.DefineDirectiveTrivia or SyntaxKind.UndefDirectiveTrivia))
        {
            throw new UnsupportedException("its file's #define or #undef");
        }

        foreach (UsingDirectiveSyntax import in lambda.Ancestors().SelectMany(node => node switch
        {
            CompilationUnitSyntax file => file.Usings,
            BaseNamespaceDeclarationSyntax space => space.Usings,
            _ => default,
        }))
        {
            if ((import.Alias is not null || import.StaticKeyword.IsKind(SyntaxKind.StaticKeyword)) &&
                model.GetSymbolInfo(import.NamespaceOrType).Symbol is ITypeSymbol type && !Allows(type))
            {
                throw Hidden(type);
            }
        }

        // An extension can be called without its name, by a foreach or an operator, and the copy would find another.
        foreach (ClassDeclarationSyntax declared in lambda.SyntaxTree.GetRoot()
            .DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax)
            .OfType<ClassDeclarationSyntax>())
        {
            if (model.GetDeclaredSymbol(declared) is { MightContainExtensionMethods: true } extensions)
            {
                CheckPatterns(extensions.IsFileLocal ? throw Hidden(extensions) : extensions);
            }
        }
    }

    /// <summary>Checks the surroundings of some code, and what it uses without naming it.</summary>
    public void Check(IOperation code)
    {
        if (code.Syntax.Ancestors().Any(ChangesRules))
        {
            throw new UnsupportedException("the checked, unchecked, unsafe or obsolete code around it");
        }

        foreach (IOperation operation in code.Descendants())
        {
            if (operation.Type is { } type)
            {
                Check(type);
            }

            switch (operation)
            {
                case IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance }:
                    throw new UnsupportedException("the captured 'this'");
                // A loop in the copy would not be compiled, and a stack allocation would last until the loop ends.
                case IInvalidOperation or IAnonymousFunctionOperation or
                {
                    Syntax: StackAllocArrayCreationExpressionSyntax
                        or ImplicitStackAllocArrayCreationExpressionSyntax
                }:
                case IArgumentOperation argument when TellsOfCaller(argument):
                // A return becomes a goto, which may not pass one of these.
                case IUsingDeclarationOperation:
                    throw Expressions.Refuse(operation);
                case IObjectCreationOperation { Constructor: { } constructor } when !Allows(constructor):
                    throw Hidden(constructor);
                case IPropertyReferenceOperation { Property: var property }
                    when ((ISymbol?[])[property.GetMethod, property.SetMethod]).Any(IsOursAlone):
                    throw Hidden(property);
                // Only its own type sees an event, or a property, as a field.
                case IEventReferenceOperation or IFieldReferenceOperation { Field.AssociatedSymbol: IPropertySymbol }:
                    throw Expressions.Refuse(operation);
            }
        }
    }

    public static UnsupportedException Hidden(ISymbol symbol) => new(
        symbol is ITypeParameterSymbol ? $"the type parameter {symbol.Name}"
        : $"'{symbol.ToDisplayString(SymbolDisplayFormat.CSharpShortErrorMessageFormat)}', " +
            "which generated code cannot use (it has to be internal or public)");

    private static bool ChangesRules(SyntaxNode node) =>
        node is CheckedStatementSyntax or CheckedExpressionSyntax or UnsafeStatementSyntax ||
        (node is LocalFunctionStatementSyntax local && local.Modifiers.Any(SyntaxKind.UnsafeKeyword)) ||
        (node is MemberDeclarationSyntax member && (member.Modifiers.Any(SyntaxKind.UnsafeKeyword) ||
            member.AttributeLists.Any(list => list.ToString().Contains("Obsolete"))));

    /// <summary>Whether the compiler fills the argument in with a name or a text that the copy would change.</summary>
    private static bool TellsOfCaller(IArgumentOperation argument) =>
        argument is { ArgumentKind: ArgumentKind.DefaultValue, Parameter: { } parameter } &&
        parameter.ContainingSymbol is not IMethodSymbol { IsConditional: true } && parameter.GetAttributes().Any(
            mark => mark.AttributeClass?.Name is "CallerMemberNameAttribute" or "CallerArgumentExpressionAttribute");

    private void CheckPatterns(ITypeSymbol type)
    {
        if (!type.DeclaringSyntaxReferences.IsEmpty &&
            s_patterns.SelectMany(name => type.GetMembers(name)).FirstOrDefault(IsOursAlone) is { } member)
        {
            throw Hidden(member);
        }
    }

    private bool IsVisible(ISymbol symbol) =>
        model.Compilation.IsSymbolAccessibleWithin(symbol, model.Compilation.Assembly);

    private bool IsOursAlone(ISymbol? member) =>
        member is not null && !IsVisible(member) && model.IsAccessible(lambda.SpanStart, member);
}
