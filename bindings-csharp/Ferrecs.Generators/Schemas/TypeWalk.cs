using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>Visits the types that one declaration's marks name, and all that their fields reach.</summary>
internal sealed class TypeWalk(Compilation compilation, CancellationToken cancellation)
{
    /// <summary>The most types that one mark may reach.</summary>
    private const int MaxReach = 2000;

    private readonly Survey _survey = new();
    private readonly Queue<(ITypeSymbol Type, string Way)> _queue = new();

    /// <summary>Subtypes, and the types of unsaved fields, which only copies need.</summary>
    private readonly Queue<ITypeSymbol> _optional = new();
    private readonly HashSet<ITypeSymbol> _seen = new(SymbolEqualityComparer.Default);
    private string _way = "";
    private int _limit = MaxReach;
    private Location _markPlace = Location.None;

    /// <summary>Whether the walk met a class whose private members the compilation has not read.</summary>
    public bool NeedsPrivateMembers { get; private set; }

    /// <param name="target">A type or the assembly.</param>
    /// <param name="node">The part of it whose marks count.</param>
    public Survey From(ISymbol target, SyntaxNode node)
    {
        foreach (Mark mark in Mark.On(target).Where(
            mark => mark.Syntax?.SyntaxTree == node.SyntaxTree && node.Span.Contains(mark.Syntax.Span)))
        {
            _markPlace = Location.Create(node.SyntaxTree, mark.Syntax!.Span);
            if (target is ITypeSymbol == mark.Type is not null)
            {
                Warn(Rules.Unreachable, _markPlace, target.Name,
                    "on a type [Reflect] takes a name, and on an assembly a typeof and a name.");
            }
            else
            {
                Start(mark.Type ?? (ITypeSymbol)target, mark);
            }
        }

        return _survey;
    }

    private void Start(ITypeSymbol root, Mark mark)
    {
        if (!string.IsNullOrWhiteSpace(mark.Name))
        {
            _survey.Claims.Add(new NameClaim(mark.Name!, Symbols.Shown(root), _markPlace));
        }

        if (root is INamedTypeSymbol { IsUnboundGenericType: true })
        {
            Warn(Rules.Unreachable, _markPlace, Symbols.Shown(root),
                "it has no type arguments. Name each instance that you save.");
            return;
        }

        // The instances of a generic type are described where fields or an assembly's marks name them.
        if (Symbols.NamedTypes(root).Any(inner => inner.TypeKind == TypeKind.TypeParameter))
        {
            return;
        }

        (int declarations, int findings) = (_survey.Declarations.Count, _survey.Findings.Count);
        WarnIfOpaque(root, _markPlace, Symbols.Shown(root));
        if (Symbols.Hindrance(root, compilation) is { } hindrance)
        {
            Warn(Rules.Unreachable, _markPlace, Symbols.Shown(root), hindrance);
            return;
        }

        if (root.IsStatic || root.IsRefLikeType || root.SpecialType == SpecialType.System_Void ||
            Symbols.IsPointer(root))
        {
            return;
        }

        if (Spread(root) is { } excess)
        {
            _survey.Declarations.RemoveRange(declarations, _survey.Declarations.Count - declarations);
            _survey.Findings.RemoveRange(findings, _survey.Findings.Count - findings);
            Warn(Rules.Unreachable, _markPlace, Symbols.Shown(root),
                $"its fields reach {excess}. Mark those that are not its own data [NonSerialized].");
        }

        if (mark.IsTransient)
        {
            _survey.Findings.RemoveRange(findings, _survey.Findings.Count - findings);
        }

        Name(root);
    }

    /// <summary>
    /// Says what there is too much of, if anything. A <c>ref</c> to an endless type overflows the compiler's stack.
    /// </summary>
    private string? Spread(ITypeSymbol root)
    {
        _seen.Clear();
        _queue.Clear();
        _optional.Clear();
        Reach(root);
        string? excess = VisitQueue();
        // An optional type that cannot be saved is no fault unless a value has it, so it gets no warning.
        int findings = _survey.Findings.Count;
        while (excess is null && _optional.Count > 0)
        {
            (_limit, int declarations) = (_seen.Count + MaxReach, _survey.Declarations.Count);
            Reach(_optional.Dequeue());
            if (VisitQueue() is not null)
            {
                _queue.Clear();
                _survey.Declarations.RemoveRange(declarations, _survey.Declarations.Count - declarations);
            }
        }

        _survey.Findings.RemoveRange(findings, _survey.Findings.Count - findings);
        (_limit, _way) = (MaxReach, "");
        return excess;
    }

    private string? VisitQueue()
    {
        while (_queue.Count > 0 && _seen.Count <= _limit)
        {
            cancellation.ThrowIfCancellationRequested();
            if (Shapes.IsEndless(_queue.Peek().Type))
            {
                return "a generic type that expands without end";
            }

            (ITypeSymbol type, string way) = _queue.Dequeue();
            _way = $"{way}{Symbols.Shown(type)}\n";
            Visit(type);
        }

        return _seen.Count > _limit ? $"more than {MaxReach} types" : null;
    }

    private void Reach(ITypeSymbol type)
    {
        if (_seen.Add(type))
        {
            _queue.Enqueue((type, _way));
        }
    }

    private void Visit(ITypeSymbol type)
    {
        Shape shape = Shapes.Of(type, compilation);
        if (shape is Shape.Enum or >= Shape.InlineArray && !type.IsTupleType)
        {
            Name(type);
        }

        foreach (ITypeSymbol subtype in shape is Shape.Abstract or Shape.Class
            ? Subtypes.Of((INamedTypeSymbol)type, compilation)
            : [])
        {
            Name(subtype);
            _optional.Enqueue(subtype);
        }

        ITypeSymbol[] contents = Shapes.Contents(type, shape);
        Array.ForEach(contents, Reach);
        if (shape >= Shape.InlineArray)
        {
            VisitFields((INamedTypeSymbol)type, shape);
        }
        else if (shape >= Shape.Nullable)
        {
            string code = Symbols.Code(type);
            string arguments = string.Join(", ", contents.Select(Symbols.Code));
            _survey.Declarations.Add(new Declaration(code, shape switch
            {
                Shape.Abstract => $"builder.Abstract<{code}>();",
                Shape.Grid =>
                    $"builder.Grid<{code}, {arguments}>(static lengths => {NewGrid((IArrayTypeSymbol)type)});",
                _ => $"builder.{shape}<{arguments}>();",
            }));
        }
    }

    /// <summary>In <c>new int[2, 3][]</c>, the lengths come before the brackets of the elements.</summary>
    private static string NewGrid(IArrayTypeSymbol type)
    {
        ITypeSymbol innermost = type;
        for (; innermost is IArrayTypeSymbol array; innermost = array.ElementType)
        {
        }

        string name = Symbols.Code(innermost);
        string lengths = string.Join(", ", Enumerable.Range(0, type.Rank).Select(dimension => $"lengths[{dimension}]"));
        return $"new {name}[{lengths}]{Symbols.Code(type.ElementType).Substring(name.Length)}";
    }

    private void VisitFields(INamedTypeSymbol type, Shape shape)
    {
        if (Symbols.Lineage(type).FirstOrDefault(HidesFields) is { } hidden)
        {
            // The generator has run on that assembly too, if the type has a mark there.
            if (!Mark.On(type).Any() ||
                !SymbolEqualityComparer.Default.Equals(type.ContainingAssembly, hidden.ContainingAssembly))
            {
                string remedy =
                    "Put [Reflect] on the class there, or set ProduceReferenceAssembly to false in that project.";
                Warn(Rules.Unreachable, _markPlace, Symbols.Shown(type), "the reference assembly of " +
                    $"{hidden.ContainingAssembly.Name} hides the private fields of {hidden.Name}. {remedy}");
            }

            return;
        }

        var writer = new TypeWriter(type, shape, compilation);
        bool whole = true;
        foreach (Field field in Symbols.Lineage(type).Reverse().SelectMany(
            owner => Field.DeclaredBy(owner, compilation)))
        {
            if (shape != Shape.InlineArray &&
                Shapes.Unwrap(field.Type, compilation).Any(inner => Mark.Of(inner, compilation)?.IsTransient == true))
            {
                continue;
            }

            if (writer.Add(field) is { } hindrance)
            {
                Warn(Rules.Unreachable, PlaceOf(field.Symbol), Symbols.Shown(type), $"in {field.Name}, {hindrance}");
                whole = false;
            }
            else if (field.BufferLength == 0)
            {
                WarnIfOpaque(field.Type, PlaceOf(field.Symbol), $"{Symbols.Shown(type)}.{field.Name}");
                Reach(field.Type);
            }
        }

        foreach (Field field in Symbols.Lineage(type).SelectMany(owner => Field.UnsavedBy(owner, compilation)))
        {
            if (shape != Shape.InlineArray && writer.Add(field, isSaved: false) is null)
            {
                _optional.Enqueue(field.Type);
            }
        }

        if (writer.AddConstructor() is { } problem && whole)
        {
            Warn(Rules.Unreachable, PlaceOf(type), Symbols.Shown(type), problem);
        }
        else if (whole && writer.Finish() is { } declaration)
        {
            _survey.Declarations.Add(declaration);
        }
    }

    /// <summary>A reference assembly keeps the private fields of structs, but not of classes.</summary>
    private bool HidesFields(INamedTypeSymbol type)
    {
        if (type.IsValueType || type.ContainingModule?.GetMetadata() is null)
        {
            return false;
        }

        bool hides = Symbols.Attributes(
            type.ContainingAssembly, "System.Runtime.CompilerServices.ReferenceAssemblyAttribute").Any();
        NeedsPrivateMembers |= !hides;
        return hides;
    }

    private void Name(ITypeSymbol type)
    {
        string code = Symbols.Code(type);
        _survey.Declarations.Add(
            new Declaration(code, $"builder.Name<{code}>({Mark.Of(type, compilation)?.ToCode()});"));
    }

    private void WarnIfOpaque(ITypeSymbol type, Location place, string subject)
    {
        Shape shape = Shapes.Of(type, compilation);
        Array.ForEach(Shapes.Contents(type, shape), inner => WarnIfOpaque(inner, place, subject));
        if (type.TypeKind != TypeKind.Error && shape == Shape.Opaque && Mark.Of(type, compilation)?.IsTransient != true)
        {
            Warn(Rules.Opaque, place, subject, Symbols.Shown(type));
        }
    }

    private Location PlaceOf(ISymbol symbol) =>
        symbol.Locations.FirstOrDefault(place => place.SourceTree is { } tree && compilation.ContainsSyntaxTree(tree))
            ?? _markPlace;

    private void Warn(DiagnosticDescriptor rule, Location place, string subject, string detail) =>
        _survey.Findings.Add(new Finding(rule, place, subject, detail) { Way = _way });
}
