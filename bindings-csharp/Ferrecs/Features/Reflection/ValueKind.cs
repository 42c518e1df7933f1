namespace Ferrecs;

/// <summary>What a <see cref="TypeSchema"/> describes.</summary>
public enum ValueKind
{
    /// <summary>A struct without fields.</summary>
    Tag,

    /// <summary>A <see cref="bool"/>.</summary>
    Bool,

    /// <summary>A <see cref="char"/>.</summary>
    Char,

    /// <summary>An <see cref="sbyte"/>.</summary>
    I8,

    /// <summary>A <see cref="byte"/>.</summary>
    U8,

    /// <summary>A <see cref="short"/>.</summary>
    I16,

    /// <summary>A <see cref="ushort"/>.</summary>
    U16,

    /// <summary>An <see cref="int"/>.</summary>
    I32,

    /// <summary>A <see cref="uint"/>.</summary>
    U32,

    /// <summary>A <see cref="long"/>.</summary>
    I64,

    /// <summary>A <see cref="ulong"/>.</summary>
    U64,

    /// <summary>A <see cref="float"/>.</summary>
    F32,

    /// <summary>A <see cref="double"/>.</summary>
    F64,

    /// <summary>An enum. <see cref="TypeSchema.Element"/> is its integer type.</summary>
    Enum,

    /// <summary>An <see cref="Ferrecs.Entity"/>.</summary>
    Entity,

    /// <summary>A struct with fields.</summary>
    Struct,

    /// <summary>A <c>fixed</c> buffer or an inline array.</summary>
    FixedArray,

    /// <summary>A <see cref="string"/>.</summary>
    String,

    /// <summary>
    /// A <c>T[]</c>, <see cref="List{T}"/>, <see cref="HashSet{T}"/>, <see cref="Queue{T}"/> or <see cref="Stack{T}"/>.
    /// </summary>
    List,

    /// <summary>A <see cref="Dictionary{TKey, TValue}"/>.</summary>
    Map,

    /// <summary>A class, with its fields.</summary>
    Object,

    /// <summary>Something that cannot be saved, such as a pointer or a delegate.</summary>
    Opaque,

    /// <summary>A <see cref="Nullable{T}"/>. <see cref="TypeSchema.Element"/> is the type of its value.</summary>
    Nullable,

    /// <summary>A <see cref="System.Guid"/>.</summary>
    Guid,

    /// <summary>A <see cref="decimal"/>.</summary>
    Decimal,

    /// <summary>A <see cref="System.TimeSpan"/>.</summary>
    TimeSpan,

    /// <summary>A <see cref="System.DateTime"/>.</summary>
    DateTime,

    /// <summary>An array of several dimensions. <see cref="TypeSchema.Length"/> is their number.</summary>
    Array,

    /// <summary>An interface, an abstract class or <see cref="object"/>, whose values are of known subtypes.</summary>
    Abstract,

    /// <summary>A type that is saved as a value of its <see cref="TypeSchema.Element"/>.</summary>
    Surrogate,
}
