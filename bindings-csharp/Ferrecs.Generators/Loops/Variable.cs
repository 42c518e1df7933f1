using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Loops;

/// <summary>A place that holds a value for each row: a parameter, a local, a temporary, or a field of one.</summary>
/// <param name="type">Its type.</param>
/// <param name="origin">The path to it from one of the loop's sources, if it starts with the value there.</param>
internal sealed class Variable(ITypeSymbol type, string? origin = null)
{
    private readonly SortedDictionary<string, Variable> _fields = new(StringComparer.Ordinal);

    public ITypeSymbol Type => type;

    public Scalar Scalar { get; } = Types.ScalarOf(type);

    public string? Origin => origin;

    /// <summary>What was last assigned to it, unless it is a composite.</summary>
    public Node? Value { get; set; }

    /// <summary>It and all fields within it that have been used.</summary>
    public IEnumerable<Variable> WithFields => _fields.Values.SelectMany(own => own.WithFields).Prepend(this);

    public Variable Field(IFieldSymbol field) => Field(Types.NameOf(field), field.Type);

    public Variable Field(string name, ITypeSymbol fieldType) => _fields.TryGetValue(name, out Variable? known)
        ? known
        : _fields[name] = new(fieldType, origin is null ? null : $"{origin}/{name}");
}
