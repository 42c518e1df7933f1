using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>
/// A loop that has a lambda's body in it, and the surroundings in which its names mean what they did.
/// </summary>
/// <param name="Imports">The directives at the top of the lambda's file.</param>
/// <param name="Opening">The start of each namespace that the lambda is in, with the directives there.</param>
/// <param name="Closing">The ends of those.</param>
/// <param name="Prefix">What qualifies the name of a type that is declared between the two.</param>
/// <param name="Uniform">The type of the loop's first parameter.</param>
/// <param name="Members">The loop, and copies of the private members that it uses.</param>
internal sealed record InlinedLoop(
    string Imports, string Opening, string Closing, string Prefix, string Uniform, string Members);

/// <summary>Writes a loop of its own for a lambda.</summary>
/// <remarks>
/// The body's text is in the loop, and not in a method for the JIT to inline, since a stack trace would then lack
/// the user's file and line.
/// </remarks>
internal static class Inliner
{
    public const string MethodName = "__Loop";

    private const string Generated = "global::Ferrecs.Generated";

    /// <exception cref="UnsupportedException">Generated code cannot reach all that the lambda uses.</exception>
    public static InlinedLoop Write(LoopCall call, CancellationToken cancellation)
    {
        var syntax = (LambdaExpressionSyntax)call.Lambda.Syntax;
        var reach = new Reach(call.Model, syntax);
        reach.CheckFile();
        foreach (IParameterSymbol parameter in call.Lambda.Symbol.Parameters)
        {
            reach.Check(parameter.Type);
        }

        var copier = new Copier(call.Model, reach, cancellation);
        string body = copier.CopyBody(call.Lambda, next: "__next");
        string uniform = call.IsSystem ? "global::Ferrecs.SystemHandle" : call.Shared?.Type.Code() ?? "byte";
        IParameterReferenceOperation[] uses =
            [.. call.Lambda.Body.Descendants().OfType<IParameterReferenceOperation>()];
        List<string> beforeRows = [], beforeBody = [], afterBody = [];
        foreach (IParameterSymbol parameter in call.Lambda.Symbol.Parameters)
        {
            IParameterReferenceOperation[] own = [.. uses.Where(use => Types.Same(use.Parameter, parameter))];
            if (own.Length > 0)
            {
                Declare(parameter, own);
            }
        }

        BaseNamespaceDeclarationSyntax[] spaces = [.. syntax.Ancestors().OfType<BaseNamespaceDeclarationSyntax>()];
        Array.Reverse(spaces);
        CompilationUnitSyntax file = syntax.SyntaxTree.GetCompilationUnitRoot(cancellation);
        return new InlinedLoop(
            Imports(file.Externs, file.Usings),
            string.Concat(spaces.Select(space => $"namespace {space.Name} {{\n{Imports(space.Externs, space.Usings)}")),
            new string('}', spaces.Length),
            "global::" + string.Concat(spaces.Select(space => $"{space.Name}.")),
            uniform,
            $$"""
                internal static void {{MethodName}}({{uniform}} __uniform, ref {{Generated}}.RowCursor __rows)
                {
                    do
                    {
                        {{Generated}}.RowEntities __entities = __rows.Entities;
                        {{string.Join(" ", beforeRows)}}
                        for (int __row = 0; __row < __entities.Length; __row++)
                        {
                            {{string.Join(" ", beforeBody)}}
            {{body}}
                            __next: ; {{string.Join(" ", afterBody)}}
                        }
                    }
                    while (__rows.MoveNext());
                }
            {{copier.Members}}
            """);

        void Declare(IParameterSymbol parameter, IParameterReferenceOperation[] own)
        {
            (string type, string local) = (parameter.Type.Code(), $"__value{parameter.Ordinal}");
            if (Array.IndexOf(call.Components, parameter) is >= 0 and int position)
            {
                beforeRows.Add($"ref {type} {local} = ref __rows.First<{type}>({position});");
                afterBody.Add($"{local} = ref global::System.Runtime.CompilerServices.Unsafe.Add(ref {local}, 1);");
            }
            else if (Types.Same(parameter, call.Entity))
            {
                beforeBody.Add($"{type} {local} = __entities[__row];");
            }
            else if (call.IsSystem)
            {
                bool isPerRow = !own.All(use => use.Parent is IPropertyReferenceOperation { Property.Name: "Time" });
                (isPerRow ? beforeBody : beforeRows).Add($"{type} {local} = " +
                    $"{Generated}.CompiledSystems.ContextOf(__uniform, __entities, {(isPerRow ? "__row" : "0")});");
            }
            else
            {
                beforeBody.Add($"{type} @{parameter.Name} = __uniform;");
                return;
            }

            string kind = parameter.RefKind == RefKind.Ref ? "ref" : "ref readonly";
            beforeBody.Add($"{kind} {type} @{parameter.Name} = ref {local};");
        }
    }

    private static string Imports(
        SyntaxList<ExternAliasDirectiveSyntax> externs, SyntaxList<UsingDirectiveSyntax> usings) =>
        string.Concat(externs.Concat<SyntaxNode>(usings.Where(import => import.GlobalKeyword.IsKind(SyntaxKind.None)))
            .Select(directive => $"{directive}\n"));
}
