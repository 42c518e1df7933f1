namespace Ferrecs;

/// <summary>
/// Has the source generator write a schema for a type and all that its fields reach, and says what files call the type.
/// </summary>
/// <remarks>
/// On an assembly it names a type that you cannot edit: <c>[assembly: Reflect(typeof(Other.Library.Type))]</c>.
/// </remarks>
[AttributeUsage(AttributeTargets.Struct | AttributeTargets.Class | AttributeTargets.Enum | AttributeTargets.Interface |
    AttributeTargets.Assembly, AllowMultiple = true, Inherited = false)]
public sealed class ReflectAttribute : Attribute
{
    /// <summary>Marks the type that it is on.</summary>
    /// <param name="name">The type's name in files. The default is its full name.</param>
    public ReflectAttribute(string? name = null) => Name = name;

    /// <summary>Marks another type, from an assembly.</summary>
    /// <param name="type">The type. A generic one needs its arguments.</param>
    /// <param name="name">The type's name in files. The default is its full name.</param>
    public ReflectAttribute(Type type, string? name = null) => (Type, Name) = (type, name);

    /// <summary>The type that an assembly's attribute names.</summary>
    public Type? Type { get; }

    /// <summary>The type's name in files, or null for its full name.</summary>
    public string? Name { get; }

    /// <summary>Names that older files have for the type.</summary>
    public string[] Formerly { get; set; } = [];

    /// <summary>
    /// The version of a struct's or a class's shape, from 1. Values of an earlier one need a migration.
    /// </summary>
    /// <seealso cref="TypeSchema.AddMigration"/>
    public int Version { get; set; } = 1;

    /// <summary>Whether files leave out the type: as a component, as a resource and as a field.</summary>
    public bool Transient { get; set; }
}

/// <summary>
/// Lets a field or a member of an enum load from files that have another name for it. On a property, write <c>[field:
/// Formerly("Old")]</c>.
/// </summary>
/// <param name="names">The names that older files have for the field.</param>
[AttributeUsage(AttributeTargets.Field, AllowMultiple = true)]
public sealed class FormerlyAttribute(params string[] names) : Attribute
{
    /// <summary>The names that older files have for the field.</summary>
    public IReadOnlyList<string> Names { get; } = names ?? [];
}
