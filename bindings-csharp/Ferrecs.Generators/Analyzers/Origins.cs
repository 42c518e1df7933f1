using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>Follows a value back through variables that are set once. Wherever there is any doubt, it stops.</summary>
internal static class Origins
{
    /// <summary>Ends the search if fields are initialised from each other in a circle.</summary>
    private const int MaxSteps = 64;

    /// <summary>
    /// The expression and then each one that it comes from. A step leads through a conversion, a variable, or a member
    /// of Ferrecs that <paramref name="keeps"/> what the caller is looking for.
    /// </summary>
    public static IEnumerable<IOperation> Trace(IOperation? value, Func<IOperation, ISymbol, bool> keeps)
    {
        for (int step = 0; value is not null && step < MaxSteps; step++)
        {
            yield return value;
            value = value switch
            {
                IConversionOperation { OperatorMethod: null } conversion => conversion.Operand,
                IWithOperation copy => copy.Operand,
                IInvocationOperation call =>
                    call.TargetMethod.IsFerrecs() && keeps(call, call.TargetMethod) ? call.Receiver() : null,
                IPropertyReferenceOperation read when read.Property.IsFerrecs() =>
                    keeps(read, read.Property) ? read.Instance : null,
                _ => FixedVariable(value, out IOperation? assigned) is null ? null : assigned,
            };
        }
    }

    /// <summary>
    /// The variable that the expression reads, if that never changes, and its value where that is in sight.
    /// </summary>
    public static ISymbol? FixedVariable(IOperation reference, out IOperation? value)
    {
        value = null;
        switch (reference)
        {
            case ILocalReferenceOperation { Local: { RefKind: RefKind.None } local }
                when UsesOf(local, reference).All(IsRead):
                value = RootOf(reference).Descendants().OfType<IVariableDeclaratorOperation>()
                    .FirstOrDefault(declarator => Same(declarator.Symbol, local))?.GetVariableInitializer()?.Value;
                return local;
            case IParameterReferenceOperation { Parameter: { RefKind: RefKind.None or RefKind.In } parameter }
                when !IsPrimary(parameter) && UsesOf(parameter, reference).All(IsRead):
                return parameter;
            case IMemberReferenceOperation
            {
                Instance: null
                or IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance }
            } member:
                value = OnlyValueOf(member.Member, reference.SemanticModel!);
                return value is null ? null : member.Member;
            default:
                return null;
        }
    }

    /// <summary>Every mention of a local or a parameter in the member that holds <paramref name="near"/>.</summary>
    public static IEnumerable<IOperation> UsesOf(ISymbol variable, IOperation near) => RootOf(near).Descendants()
        .Where(use => Same((use as ILocalReferenceOperation)?.Local
            ?? (ISymbol?)(use as IParameterReferenceOperation)?.Parameter, variable));

    public static bool Same(ISymbol? one, ISymbol? other) =>
        one is not null && SymbolEqualityComparer.Default.Equals(one, other);

    /// <summary>
    /// What a read-only field or property of a class is set to, if that happens in one place in this file.
    /// </summary>
    private static IOperation? OnlyValueOf(ISymbol member, SemanticModel model)
    {
        bool readOnly = member is IFieldSymbol { IsReadOnly: true } ||
            (member is IPropertySymbol { IsReadOnly: true, IsVirtual: false, IsOverride: false, IsAbstract: false } &&
                member.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax() is PropertyDeclarationSyntax
                { AccessorList: { } accessors } &&
                accessors.Accessors.All(accessor => accessor is { Body: null, ExpressionBody: null }));
        if (!readOnly ||
            member.ContainingType is not { IsReferenceType: true, DeclaringSyntaxReferences: { Length: 1 } parts } ||
            parts[0].SyntaxTree != model.SyntaxTree)
        {
            return null;
        }

        List<IOperation?> values = [];
        SyntaxNode? declaration = member.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();
        if (declaration?.ChildNodes().OfType<EqualsValueClauseSyntax>().FirstOrDefault() is { } initializer)
        {
            values.Add((model.GetOperation(initializer) as ISymbolInitializerOperation)?.Value);
        }

        // Only constructors and init accessors can set it.
        values.AddRange(
            from setter in parts[0].GetSyntax().DescendantNodes(node => node is not BlockSyntax)
            where setter is ConstructorDeclarationSyntax or AccessorDeclarationSyntax { Keyword.Text: "init" }
            from use in model.GetOperation(setter)?.Descendants().OfType<IMemberReferenceOperation>() ?? []
            where Same(use.Member, member) && !IsRead(use)
            select (use.Parent as ISimpleAssignmentOperation)?.Value);
        return values.Count == 1 ? values[0] : null;
    }

    private static bool IsRead(IOperation use) => use.Parent switch
    {
        IArgumentOperation argument => argument.Parameter?.RefKind is RefKind.None or RefKind.In,
        ISimpleAssignmentOperation assignment => assignment.Value == use && !assignment.IsRef,
        IVariableInitializerOperation or IReturnOperation => use.Syntax.Parent is not RefExpressionSyntax,
        IInvocationOperation or IMemberReferenceOperation or IConversionOperation or IWithOperation or IBinaryOperation
            or IUsingOperation => true,
        _ => false,
    };

    /// <summary>Any member of the type can assign to a parameter of its primary constructor.</summary>
    private static bool IsPrimary(IParameterSymbol parameter) =>
        parameter.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax().Parent?.Parent is TypeDeclarationSyntax;

    public static IOperation RootOf(IOperation operation)
    {
        while (operation.Parent is { } parent)
        {
            operation = parent;
        }

        return operation;
    }
}
