using System.Collections.ObjectModel;
using Ferrecs.Reflection;

namespace Ferrecs;

/// <summary>What saves, snapshots and the explorer know of a type.</summary>
/// <remarks>
/// A schema never changes. Once a surrogate or a migration is added, <see cref="Of"/> gives new ones.
/// </remarks>
public sealed class TypeSchema
{
    private readonly ValueCodec _codec;

    internal TypeSchema(ValueCodec codec) => _codec = codec;

    /// <summary>The type's name in files: that of its <see cref="ReflectAttribute"/>, or else its full name.</summary>
    public string Name => _codec.Name;

    /// <summary>What the type is made of.</summary>
    public ValueKind Kind => _codec.Kind;

    /// <summary>A value's bytes in memory, or -1 if it holds references or surrogates.</summary>
    public int Size => _codec.Size;

    /// <summary>
    /// The fields of a struct or a class, in the order of their declarations and with those of base classes first.
    /// </summary>
    public IReadOnlyList<FieldSchema> Fields =>
        field ??= Array.AsReadOnly(Array.ConvertAll(
            _codec.Members, member => new FieldSchema(member.Name, member.Codec.Schema, _codec.OffsetOf(member))));

    /// <summary>
    /// The type of an array's or a list's elements, of a map's or a nullable's values, or of an enum's numbers.
    /// Otherwise null.
    /// </summary>
    public TypeSchema? Element => _codec.Element?.Schema;

    /// <summary>The type of a map's keys. Otherwise null.</summary>
    public TypeSchema? Key => _codec.Key?.Schema;

    /// <summary>
    /// The number of elements in a <see cref="ValueKind.FixedArray"/>, or of dimensions in an array. Otherwise 0.
    /// </summary>
    public int Length => _codec.Length;

    /// <summary>An enum's members. A <see cref="ulong"/> is given by its bits.</summary>
    public IReadOnlyDictionary<string, long> EnumValues =>
        field ??= new ReadOnlyDictionary<string, long>(new Dictionary<string, long>(_codec.EnumValues));

    /// <summary>
    /// Gets a type's schema, and registers the type, so that files may name it before any entity has had it.
    /// </summary>
    /// <exception cref="NotSupportedException">The type has no schema. The message says how to give it one.</exception>
    public static TypeSchema Of<T>()
    {
        TypeSchema schema = SchemaTable.CodecOf<T>().Schema;
        GC.KeepAlive(ComponentType<T>.Instance);
        return schema;
    }

    /// <summary>Has files hold a type as a value of another, such as a texture as its path.</summary>
    /// <remarks>
    /// It also stands for the type's subclasses, and replaces an earlier surrogate. Null needs neither function.
    /// </remarks>
    /// <param name="save">Gives what is saved. It runs once for each object in a file.</param>
    /// <param name="load">Makes the value again.</param>
    /// <exception cref="ArgumentException">
    /// The type is built in, nullable or empty, or the other has a surrogate itself.
    /// </exception>
    public static void AddSurrogate<T, TSurrogate>(Func<T, TSurrogate> save, Func<TSurrogate, T> load)
    {
        ArgumentNullException.ThrowIfNull(save);
        ArgumentNullException.ThrowIfNull(load);
        Conversions.AddSurrogate(save, load);
        GC.KeepAlive(ComponentType<T>.Instance);
    }

    /// <summary>
    /// Has values that were saved with an earlier <see cref="ReflectAttribute.Version"/> converted as they load.
    /// </summary>
    /// <typeparam name="TOld">A struct or a class with the fields that the type had then.</typeparam>
    /// <typeparam name="T">The type as it is now.</typeparam>
    /// <param name="version">The earlier version. A type that gave none had 1.</param>
    /// <param name="migrate">Makes the new value.</param>
    /// <exception cref="ArgumentException">
    /// The version is not an earlier one, or a type is no struct or class of fields.
    /// </exception>
    public static void AddMigration<TOld, T>(int version, Func<TOld, T> migrate)
    {
        ArgumentNullException.ThrowIfNull(migrate);
        Conversions.AddMigration(version, migrate);
        GC.KeepAlive(ComponentType<T>.Instance);
    }

    /// <summary>The <see cref="Name"/>.</summary>
    public override string ToString() => Name;
}

/// <summary>One field of a struct or a class.</summary>
/// <param name="Name">Its name in files. The field behind a property has the property's name.</param>
/// <param name="Type">The schema of its type.</param>
/// <param name="Offset">Where it starts in memory, or -1 if the type that has it holds references.</param>
public readonly record struct FieldSchema(string Name, TypeSchema Type, int Offset);
