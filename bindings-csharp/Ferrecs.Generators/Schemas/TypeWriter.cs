using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Ferrecs.Generators.Schemas;

/// <summary>Writes the code that describes one struct, class or inline array.</summary>
internal sealed class TypeWriter(INamedTypeSymbol type, Shape shape, Compilation compilation)
{
    private const string Services = "global::System.Runtime.CompilerServices";

    private readonly string _code = Symbols.Code(type);
    private readonly Accessors _accessors = new(compilation);
    private readonly List<string> _fields = [];
    private readonly List<string> _names = [];
    private ITypeSymbol? _element;
    private string _create = "null";
    private bool _isUnsafe;

    /// <summary>Gives the reason if generated code cannot reach the field.</summary>
    public string? Add(Field field, bool isSaved = true)
    {
        if (Symbols.Hindrance(field.Type, compilation) is { } hindrance)
        {
            return hindrance;
        }

        if (shape == Shape.InlineArray)
        {
            _element = field.Type;
            return null;
        }

        bool isDirect = field.Symbol is IFieldSymbol { CanBeReferencedByName: true } &&
            compilation.IsSymbolAccessibleWithin(field.Symbol, compilation.Assembly);
        bool isPointer = Symbols.NamedTypes(field.Type).Any(Symbols.IsPointer);
        string? problem =
            isPointer && compilation.Options is not CSharpCompilationOptions { AllowUnsafe: true }
                ? "pointers and fixed buffers need unsafe code. Set AllowUnsafeBlocks."
            : isPointer && field.Type is IArrayTypeSymbol
            ? "an array of pointers cannot be described. Mark the field [NonSerialized]."
            : isDirect ? null
            : field.BufferLength > 0 ? "the fixed buffer is not accessible. Make it internal, or use an inline array."
            : _accessors.Hindrance(field.Owner);
        if (problem is not null)
        {
            return problem;
        }

        // A base's field may be hidden by one of the same name.
        string owner = type.IsValueType ? "owner" : $"(({Symbols.Code(field.Owner)})owner)";
        string place = isDirect
            ? $"{owner}.@{field.Symbol.Name}"
            : _accessors.Field(field, type.IsValueType ? "ref owner" : "owner");
        (string method, string body) =
            field.BufferLength > 0
                ? ("AddBuffer", $"global::System.Runtime.InteropServices.MemoryMarshal.CreateSpan(ref {place}[0], " +
                    $"{field.BufferLength})")
            : isPointer ? ("Add<nint>", $"{{ fixed (void* place = &{place}) return ref *(nint*)place; }}")
            : ("Add", isDirect ? $"ref {Services}.Unsafe.AsRef(in {place})" : $"ref {place}");
        if (!isSaved)
        {
            _fields.Add($"    fields.AddUnsaved(static (ref {_code} owner) => {body});");
            return null;
        }

        string formerly = string.Concat(field.Formerly.Select(name => $", {Symbols.Literal(name)}"));
        _fields.Add(
            $"    fields.{method}({Symbols.Literal(field.Name)}, static (ref {_code} owner) => {body}{formerly});");
        _names.Add(field.Name);
        _isUnsafe |= isPointer;
        return null;
    }

    /// <summary>Gives the reason if generated code cannot reach the constructor.</summary>
    public string? AddConstructor()
    {
        IMethodSymbol? plain = Constructors.Plain(type);
        if (plain is null && !type.IsValueType)
        {
            _create = $"static () => ({_code}){Services}.RuntimeHelpers.GetUninitializedObject(typeof({_code}))";
        }

        if ((plain ?? (shape == Shape.InlineArray ? null : Constructors.WithParameters(type, _names))) is not
            { } constructor)
        {
            return null;
        }

        string arguments = Constructors.Arguments(constructor);
        bool isDirect = compilation.IsSymbolAccessibleWithin(constructor, compilation.Assembly) &&
            !Symbols.Lineage(type).Any(HasRequiredMembers);
        IEnumerable<string?> hindrances =
            constructor.Parameters.Select(parameter => Symbols.Hindrance(parameter.Type, compilation));
        if (hindrances.Append(isDirect ? null : _accessors.Hindrance(type)).OfType<string>()
            .FirstOrDefault() is { } hindrance)
        {
            return plain is null ? null : $"in its constructor, {hindrance}";
        }

        string call = isDirect ? $"new {_code}({arguments})" : _accessors.Constructor(constructor, arguments);
        if (plain is null)
        {
            _fields.Add($"    fields.Constructor(static arguments => {call});");
        }
        else
        {
            _create = $"static () => {call}";
        }

        return null;
    }

    /// <summary>Gives null for an inline array that the compiler will refuse anyway.</summary>
    public Declaration? Finish()
    {
        if (shape == Shape.InlineArray && (_element is null || Symbols.IsPointer(_element)))
        {
            return null;
        }

        string[] statements = shape == Shape.InlineArray
            ? [$"builder.InlineArray<{_code}, {Symbols.Code(_element!)}>({_create}, static (ref {_code} owner) => " +
                "owner);"]
            : [$"builder.{shape}<{_code}>({_create}, static fields =>", "{", .. _fields, "});"];
        return new Declaration(_code, string.Join("\n", statements), _accessors.ToString(), _isUnsafe);
    }

    private static bool HasRequiredMembers(INamedTypeSymbol type) =>
        type.GetMembers().Any(
            member => member is IFieldSymbol { IsRequired: true } or IPropertySymbol { IsRequired: true });
}
