using System.Reflection;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Copies code line for line, for a class in the same namespace and with the same imports.</summary>
/// <remarks>
/// Members of the types around the code get their full names. Private constants and static methods have no state, so
/// those that it uses are copied too, each into a class of its own.
/// </remarks>
internal sealed class Copier(SemanticModel model, Reach reach, CancellationToken cancellation)
{
    private const int MostNesting = 300;
    private const int MostMembers = 32;
    private const string MethodImpl = "global::System.Runtime.CompilerServices.MethodImpl";

    private readonly Dictionary<ISymbol, string> _classes = new(SymbolEqualityComparer.Default);
    private StringBuilder _text = new();
    private SyntaxNode _root = null!;
    private string? _next;
    private int _nesting;

    /// <summary>The classes of the members that were copied.</summary>
    public StringBuilder Members { get; } = new();

    /// <summary>A lambda's body as a statement, which goes to the label <paramref name="next"/> to return.</summary>
    public string CopyBody(IAnonymousFunctionOperation lambda, string next)
    {
        reach.Check(lambda);
        CSharpSyntaxNode body = ((LambdaExpressionSyntax)lambda.Syntax).Body;
        return $"{{{Copy(lambda.Syntax, next, body)}{(body is BlockSyntax ? "" : ";")}}}";
    }

    private static bool IsQualified(SimpleNameSyntax name) => name.Parent switch
    {
        MemberAccessExpressionSyntax access => access.Name == name,
        QualifiedNameSyntax qualified => qualified.Right == name,
        _ => name.Parent is AliasQualifiedNameSyntax,
    };

    private static SyntaxNode? NamespaceOf(SyntaxNode node) =>
        node.Ancestors().First(outer => outer is BaseNamespaceDeclarationSyntax or CompilationUnitSyntax);

    /// <summary>Whether a call of a copy of the method would do all that a call of the method does.</summary>
    private static bool IsStateless(IMethodSymbol method) =>
        method is { IsGenericMethod: false, IsAsync: false, IsExtern: false, IsExtensionMethod: false } and
            ({ IsStatic: true, PartialImplementationPart: null } or { MethodKind: MethodKind.LocalFunction }) &&
        !method.MethodImplementationFlags.HasFlag(MethodImplAttributes.Synchronized) &&
        method.GetAttributes().All(attribute => attribute.AttributeClass?.Name == "MethodImplAttribute") &&
        method.ContainingType.StaticConstructors.All(constructor => constructor.IsImplicitlyDeclared);

    /// <summary>Consecutive pieces of a declaration, on lines that are marked as their own.</summary>
    private string Copy(SyntaxNode root, string? next, params SyntaxNodeOrToken[] pieces)
    {
        var outer = (_text, _root, _next);
        (_text, _root, _next) = (new StringBuilder(), root, next);
        Array.ForEach(pieces, Append);
        FileLinePositionSpan place = root.SyntaxTree.GetMappedLineSpan(pieces[0].Span, cancellation);
        string file = place.Path.Length == 0 || place.Path.Contains('"') ? "" : $" \"{place.Path}\"";
        string copy = $"\n#line {place.StartLinePosition.Line + 1}{file}\n{_text.ToString().Trim()}\n#line hidden\n";
        (_text, _root, _next) = outer;
        return copy;
    }

    private void Append(SyntaxNodeOrToken piece)
    {
        if (++_nesting > MostNesting)
        {
            throw new UnsupportedException("the body's size");
        }

        if (piece.IsKind(SyntaxKind.IdentifierToken) &&
            piece.AsToken().ValueText.StartsWith("__", StringComparison.Ordinal))
        {
            throw new UnsupportedException($"the name '{piece}', since generated names start with two underscores");
        }

        if ((piece.AsNode() is { } node ? Replacement(node) : piece.AsToken().Text) is { } text)
        {
            AppendSpace(piece.GetLeadingTrivia());
            _text.Append(text);
            AppendSpace(piece.GetTrailingTrivia());
        }
        else
        {
            // In an interpolation, the colons of a full name would start a format.
            bool isWrapped = piece.Parent is InterpolationSyntax hole && hole.Expression == piece.AsNode();
            _text.Append(isWrapped ? "(" : "");
            foreach (SyntaxNodeOrToken child in piece.ChildNodesAndTokens())
            {
                Append(child);
            }

            _text.Append(isWrapped ? ")" : "");
        }

        _nesting--;
    }

    /// <summary>Of comments, directives and disabled code, only the line breaks are kept.</summary>
    private void AppendSpace(SyntaxTriviaList trivia)
    {
        if (trivia.Count > 0)
        {
            _text.Append('\n', trivia.ToFullString().Count(character => character == '\n')).Append(' ');
        }
    }

    /// <summary>The text that stands for a whole node, or null if its children are to be copied.</summary>
    private string? Replacement(SyntaxNode node) => node switch
    {
        ReturnStatementSyntax when _next is not null &&
            !node.Ancestors().TakeWhile(outer => outer != _root).Any(outer => outer is LocalFunctionStatementSyntax) =>
            $"goto {_next};",
        InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } }
            when model.GetConstantValue(node, cancellation).Value is string name =>
            SymbolDisplay.FormatLiteral(name, quote: true),
        MemberAccessExpressionSyntax access
            when SymbolOf(access.Name) is { IsStatic: true } member and not ITypeSymbol &&
            member is not INamespaceSymbol && !reach.Allows(member) => NameOfCopy(member, node),
        SimpleNameSyntax { Parent: not (NameColonSyntax { Parent: ArgumentSyntax } or NameEqualsSyntax) } name =>
            Rename(name),
        _ => null,
    };

    private string? Rename(SimpleNameSyntax name)
    {
        ISymbol symbol = SymbolOf(name);
        if (symbol is INamespaceSymbol or IDiscardSymbol or ILabelSymbol || symbol.DeclaringSyntaxReferences.Any(
            declared => declared.SyntaxTree == _root.SyntaxTree && _root.Span.Contains(declared.Span) &&
                declared.Span != _root.Span))
        {
            return null;
        }

        if (symbol is ILocalSymbol or IParameterSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction } ||
            !reach.Allows(symbol))
        {
            return IsQualified(name) || name is GenericNameSyntax
                ? throw Reach.Hidden(symbol)
                : NameOfCopy(symbol, name);
        }

        if (IsQualified(name) || symbol is not ({ IsStatic: true } or ITypeSymbol) ||
            symbol.ContainingType is null || symbol.Name != name.Identifier.ValueText)
        {
            return null;
        }

        // The type arguments are the compiler's own, so they need no copying.
        IEnumerable<ITypeSymbol> arguments = name is not GenericNameSyntax ? Enumerable.Empty<ITypeSymbol>()
            : symbol is IMethodSymbol method ? method.TypeArguments : ((INamedTypeSymbol)symbol).TypeArguments;
        string list = string.Join(", ", arguments.Select(type => type.Code()));
        return Wrap(name, $"{symbol.ContainingType.Code()}.{name.Identifier.Text}{(list == "" ? "" : $"<{list}>")}");

        static string Wrap(SyntaxNode node, string text) => node.Parent is InterpolationSyntax ? $"({text})" : text;
    }

    private ISymbol SymbolOf(SimpleNameSyntax name) => model.GetSymbolInfo(name, cancellation).Symbol ??
        throw new UnsupportedException($"'{name}', whose declaration a generator cannot see");

    private string NameOfCopy(ISymbol symbol, SyntaxNode use)
    {
        if (symbol is IMethodSymbol && use.Parent is not InvocationExpressionSyntax)
        {
            throw Reach.Hidden(symbol);
        }

        if (!_classes.TryGetValue(symbol, out string? name))
        {
            _classes[symbol] = name = $"__Member{_classes.Count}";
            string declaration = _classes.Count <= MostMembers ? Declare(symbol) : throw Reach.Hidden(symbol);
            Members.Append($"    private static class {name} {{ {declaration} }}\n");
        }

        return $"{name}.@{symbol.Name}";
    }

    private string Declare(ISymbol symbol)
    {
        SyntaxNode? syntax = symbol.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax(cancellation);
        bool isNear = syntax is not null && NamespaceOf(syntax) == NamespaceOf(_root) &&
            symbol.ContainingType is { IsGenericType: false };
        switch (symbol, isNear ? syntax : null)
        {
            case (IFieldSymbol { IsConst: true } or ILocalSymbol { IsConst: true },
                VariableDeclaratorSyntax { Initializer: { } initializer, Parent: VariableDeclarationSyntax list }):
                reach.Check(model.GetOperation(initializer, cancellation) ?? throw Reach.Hidden(symbol));
                return $"internal const {Copy(syntax!, null, list.Type)} {Copy(syntax!, null, syntax!)};";
            case (IMethodSymbol method, MethodDeclarationSyntax or LocalFunctionStatementSyntax)
                when IsStateless(method):
                SyntaxNodeOrToken[] pieces = [.. syntax!.ChildNodesAndTokens()];
                reach.Check(model.GetOperation(syntax, cancellation) ?? throw Reach.Hidden(symbol));
                return pieces.Any(piece => piece.IsKind(SyntaxKind.UnsafeKeyword))
                    ? throw Reach.Hidden(symbol)
                    : $"[{MethodImpl}(({MethodImpl}Options){(int)method.MethodImplementationFlags})] " +
                        "internal static " +
                        $"{Copy(syntax, null, [.. pieces.SkipWhile(piece => piece.AsNode() is not TypeSyntax)])}";
            default:
                throw symbol is ILocalSymbol or IParameterSymbol
                    ? new UnsupportedException($"the captured variable '{symbol.Name}' (pass it as the uniform)")
                    : Reach.Hidden(symbol);
        }
    }
}
