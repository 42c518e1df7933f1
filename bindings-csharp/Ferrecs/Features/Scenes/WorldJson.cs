using System.Runtime.CompilerServices;
using Ferrecs.Reflection;
using Ferrecs.Scenes;

namespace Ferrecs;

/// <summary>Single values as JSON, in the form that they have in a scene.</summary>
public static class WorldJson
{
    /// <summary>Writes a value on one line. An entity in it is written as <c>"index:generation"</c>.</summary>
    /// <exception cref="NotSupportedException">
    /// The type has no schema or an opaque field, or the value holds an unknown subtype.
    /// </exception>
    public static string Serialize<T>(in T value)
    {
        ValueCodec<T> codec = SchemaTable.CodecOf<T>();
        nint schemas = SchemaTable.Sync();
        var writer = new WireWriter(new ObjectWriter(), LoadOptions.Default.MaxValueBytes);
        codec.Write(in value, writer);
        writer.Objects!.Finish(writer);
        Library.ValueWrite(schemas, codec.Id, writer.Written, out OwnedBytes text);
        using (text)
        {
            return text.ToText();
        }
    }

    /// <summary>Reads a value. A missing field has its default, and an unknown one is an error.</summary>
    /// <param name="json">The text.</param>
    /// <param name="world">The world that the value's entities are of, if it has any.</param>
    /// <exception cref="WorldFormatException">The text is no value of the type.</exception>
    /// <exception cref="NotSupportedException">The type has no schema, or an opaque field.</exception>
    public static T Deserialize<T>(string json, World? world = null) =>
        Deserialize<T>(json, world, LoadOptions.Default);

    /// <summary>Reads a value, with the limits and the <see cref="LoadOptions.Strict"/> of a load.</summary>
    /// <param name="json">The text.</param>
    /// <param name="world">The world that the value's entities are of, if it has any.</param>
    /// <param name="options">How to read it.</param>
    /// <inheritdoc cref="Deserialize{T}(string, World?)" path="/exception"/>
    public static T Deserialize<T>(string json, World? world, LoadOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        LoadSettings settings = options.Settings;
        ValueCodec<T> codec = SchemaTable.CodecOf<T>();
        (byte[] bytes, nint schemas) = (Loading.BytesOf(json, options.MaxBytes), SchemaTable.Sync());
        OwnedBytes wire;
        if (world is null)
        {
            Library.ValueRead(schemas, codec.Id, bytes, settings, out wire);
        }
        else
        {
            using WorldAccess access = world.Core.Enter();
            access.ValueReadHere(schemas, codec.Id, bytes, settings, out wire);
        }

        using (wire)
        {
            T value = default!;
            ObjectReader.ReadFirst(wire.data, wire.Span.Length, codec, ref Unsafe.As<T, byte>(ref value));
            return value;
        }
    }
}
