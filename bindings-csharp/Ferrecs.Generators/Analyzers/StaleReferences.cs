using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>Finds a structural change to an entity that is followed by a use of a reference to its component.</summary>
internal static class StaleReferences
{
    public static Finding? Check(IInvocationOperation call)
    {
        if (!IsStructural(call) || VariableOf(call.Instance) is not { } entity || MayBeLocked(call))
        {
            return null;
        }

        IOperation root = Origins.RootOf(call);
        ILocalSymbol? stale = (
            from local in root.Descendants().OfType<IVariableDeclaratorOperation>()
            where local.Symbol.RefKind != RefKind.None && local.Syntax.Span.End <= call.Syntax.SpanStart
            let source = local.GetVariableInitializer()?.Value as IInvocationOperation
            where source?.Member() is ("Entity", "Ref" or "Read" or "Ensure") && Moves(call, source) &&
                Origins.Same(VariableOf(source.Instance), entity)
            // Only the first such change of a chain is reported.
            where !Chain(call.Instance).OfType<IInvocationOperation>().Any(
                step => IsStructural(step) && Moves(step, source))
            where !root.Descendants().Any(later => later.Syntax.SpanStart > local.Syntax.SpanStart &&
                (Reassigns(later, entity) || Reassigns(later, local.Symbol)))
            where After(call, local).SelectMany(later => later.DescendantsAndSelf())
                .Any(use => Origins.Same(SymbolOf(use), local.Symbol))
            select local.Symbol).FirstOrDefault();
        return stale is null ? null : new Finding(Rules.StaleReference, stale.Name);
    }

    private static bool IsStructural(IInvocationOperation call) => call.Member() is ("Entity", "Add" or "AddAll"
        or "AddTag" or "Remove" or "RemoveAll" or "RemoveTag" or "Clear" or "Ensure" or "IsA" or "Despawn"
        or "TryDespawn");

    /// <summary>A sparse component is in no archetype, so it neither moves the others nor moves with them.</summary>
    private static bool Moves(IInvocationOperation change, IInvocationOperation source)
    {
        (ITypeSymbol held, var changed) = (source.TargetMethod.TypeArguments[0], change.TargetMethod.TypeArguments);
        return change.TargetMethod.Name.EndsWith("Despawn", StringComparison.Ordinal) ||
            (changed.Any(type => Origins.Same(type, held))
                ? change.TargetMethod.Name != "Ensure"
                : !IsSparse(held) && (changed.IsEmpty || !changed.All(IsSparse)));

        static bool IsSparse(ITypeSymbol type) =>
            type.GetAttributes().Any(attribute => attribute.AttributeClass.FerrecsName() == "SparseAttribute");
    }

    /// <summary>An expression, and those before it in a chain of calls that each return their entity.</summary>
    private static IEnumerable<IOperation> Chain(IOperation? last)
    {
        for (; last is not null; last = last is IInvocationOperation call && ReturnsSelf(call) ? call.Instance : null)
        {
            yield return last;
        }

        static bool ReturnsSelf(IInvocationOperation call) =>
            IsStructural(call) || call.Member() is ("Entity", "Write" or "ChildOf" or "Unparent" or "SetEnabled");
    }

    private static ISymbol? VariableOf(IOperation? entity) => SymbolOf(Chain(entity).LastOrDefault());

    private static ISymbol? SymbolOf(IOperation? use) => use switch
    {
        ILocalReferenceOperation local => local.Local,
        IParameterReferenceOperation parameter => parameter.Parameter,
        IFieldReferenceOperation { Instance: null or IInstanceReferenceOperation } field => field.Field,
        _ => null,
    };

    /// <summary>Whether an entity's variable gets another entity here, or a reference another place.</summary>
    private static bool Reassigns(IOperation use, ISymbol variable) => Origins.Same(SymbolOf(use), variable) &&
        (variable is ILocalSymbol { RefKind: not RefKind.None }
            ? use.Parent is ISimpleAssignmentOperation { IsRef: true } rebinding && rebinding.Target == use
            : use.Parent is ITupleOperation or IArgumentOperation { Parameter.RefKind: RefKind.Ref or RefKind.Out } ||
                (use.Parent as IAssignmentOperation)?.Target == use);

    /// <summary>The statements that can run after a call, as long as a local is in scope.</summary>
    private static IEnumerable<IOperation> After(IOperation inner, IOperation local)
    {
        for (; inner.Parent is { } outer && !inner.Syntax.Contains(local.Syntax); inner = outer)
        {
            IEnumerable<IOperation> following = outer switch
            {
                IBlockOperation or ISwitchCaseOperation =>
                    outer.ChildOperations.SkipWhile(part => part != inner).Skip(1),
                ILoopOperation loop when !loop.Syntax.Contains(local.Syntax) => [loop.Body],
                _ => [],
            };
            if (Jumps(inner) || inner is IAnonymousFunctionOperation or ILocalFunctionOperation)
            {
                yield break;
            }

            foreach (IOperation statement in following)
            {
                yield return statement;
                if (Jumps(statement))
                {
                    yield break;
                }
            }
        }

        static bool Jumps(IOperation statement) => statement is IReturnOperation or IBranchOperation or IThrowOperation;
    }

    /// <summary>While a world is locked, its changes wait in the queue and nothing moves.</summary>
    private static bool MayBeLocked(IInvocationOperation call)
    {
        for (IOperation? outer = call.Parent; outer is not null; outer = outer.Parent)
        {
            bool locks = outer switch
            {
                IAnonymousFunctionOperation { Parent.Parent: IArgumentOperation argument } =>
                    argument.Parameter.IsFerrecs(),
                IForEachLoopOperation loop => loop.Collection.DescendantsAndSelf().Any(part => part.Type.IsStream()),
                IUsingOperation held => Locks(held.Resources),
                IBlockOperation block => block.Operations.Any(earlier =>
                    earlier is IUsingDeclarationOperation && earlier.Syntax.SpanStart < call.Syntax.SpanStart &&
                    Locks(earlier)),
                _ => false,
            };
            if (locks)
            {
                return true;
            }
        }

        return call.SemanticModel!.GetEnclosingSymbol(call.Syntax.SpanStart) is IMethodSymbol method &&
            (method.ContainingType.FerrecsName() is "Behavior" or "UpdateSystemBase" ||
                method.Parameters.Any(parameter => parameter.Type.FerrecsName() is "SystemContext" or "EntityRef"));

        static bool Locks(IOperation held) =>
            held.DescendantsAndSelf().OfType<IInvocationOperation>().Any(part => part.Member() is ("World", "Lock"));
    }
}
