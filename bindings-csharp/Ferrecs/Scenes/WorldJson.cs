using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Scenes;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>Single values as JSON, in the form that they have in a scene.</summary>
public static class WorldJson
{
    /// <summary>Writes a value on one line. An entity in it is written as <c>"index:generation"</c>.</summary>
    /// <exception cref="NotSupportedException">The type has no schema or an opaque field, or the value has a cycle or a subclass.</exception>
    public static unsafe string Serialize<T>(in T value)
    {
        ValueCodec<T> codec = SchemaTable.CodecOf<T>();
        var writer = new WireWriter();
        codec.Write(in value, writer);
        OwnedBytes text = default;
        fixed (byte* wire = writer.Written)
        {
            Outcome.Of(Native.ferrecs_value_write(SchemaTable.Sync(), codec.Id, (nint)wire, (uint)writer.Length, (nint)(&text)))?.Throw();
        }

        using (text)
        {
            return text.ToText();
        }
    }

    /// <summary>Reads a value. A missing field has its value in <c>new T()</c>, and an unknown one is skipped.</summary>
    /// <param name="json">The text.</param>
    /// <param name="world">The world that the value's entities are of, if it has any.</param>
    /// <exception cref="WorldFormatException">The text is no value of the type.</exception>
    /// <exception cref="NotSupportedException">The type has no schema, or an opaque field.</exception>
    public static unsafe T Deserialize<T>(string json, World? world = null)
    {
        ValueCodec<T> codec = SchemaTable.CodecOf<T>();
        (byte[] bytes, nint schemas) = (Loading.BytesOf(json), SchemaTable.Sync());
        OwnedBytes wire = default;
        Outcome? failure;
        fixed (byte* text = bytes)
        {
            uint Read(nint handle, nint text, nint wire) => Native.ferrecs_value_read(handle, schemas, codec.Id, text, (uint)bytes.Length, wire);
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
            var reader = new WireReader(wire.Span);
            return codec.Read(ref reader);
        }
    }
}
