using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Scenes;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>Single values as JSON, in the form that they have in a scene.</summary>
public static class WorldJson
{
    /// <summary>Writes a value on one line. An entity in it is written as <c>"index:generation"</c>.</summary>
    /// <exception cref="NotSupportedException">The type has no schema or an opaque field, or the value holds an unknown subtype.</exception>
    public static unsafe string Serialize<T>(in T value)
    {
        ValueCodec<T> codec = SchemaTable.CodecOf<T>();
        nint schemas = SchemaTable.Sync();
        var writer = new WireWriter(new ObjectWriter(), LoadOptions.Default.MaxValueBytes);
        codec.Write(in value, writer);
        writer.Objects!.Finish(writer);
        OwnedBytes text = default;
        fixed (byte* wire = writer.Written)
        {
            Outcome.Of(Native.ferrecs_value_write(schemas, codec.Id, (nint)wire, (uint)writer.Length, (nint)(&text)))?.Throw();
        }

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
    public static T Deserialize<T>(string json, World? world = null) => Deserialize<T>(json, world, LoadOptions.Default);

    /// <summary>Reads a value, with the limits and the <see cref="LoadOptions.Strict"/> of a load.</summary>
    /// <param name="json">The text.</param>
    /// <param name="world">The world that the value's entities are of, if it has any.</param>
    /// <param name="options">How to read it.</param>
    /// <inheritdoc cref="Deserialize{T}(string, World?)" path="/exception"/>
    public static unsafe T Deserialize<T>(string json, World? world, LoadOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        LoadSettings settings = options.Settings;
        nint given = (nint)(&settings);
        ValueCodec<T> codec = SchemaTable.CodecOf<T>();
        (byte[] bytes, nint schemas) = (Loading.BytesOf(json, options.MaxBytes), SchemaTable.Sync());
        OwnedBytes wire = default;
        Outcome? failure;
        fixed (byte* text = bytes)
        {
            uint Read(nint handle, nint text, nint wire) => Native.ferrecs_value_read(handle, schemas, codec.Id, text, (uint)bytes.Length, given, wire);
            if (world is null)
            {
                failure = Outcome.Of(Read(0, (nint)text, (nint)(&wire)));
            }
            else
            {
                using Guard guard = world.Core.Enter();
                failure = Outcome.Of(Read(world.Core.Handle, (nint)text, (nint)(&wire)));
            }
        }

        failure?.Throw();
        using (wire)
        {
            var objects = new ObjectReader(wire.data, wire.Span.Length);
            objects.Migrate();
            WireReader reader = objects.First;
            T value = codec.Read(ref reader);
            objects.Complete(default);
            return value;
        }
    }
}
