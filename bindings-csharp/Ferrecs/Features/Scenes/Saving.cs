using Ferrecs.Reflection;

namespace Ferrecs.Scenes;

/// <summary>
/// Has the core write a scene. The values that only C# has are written outside the guard, as surrogates may run.
/// </summary>
internal static class Saving
{
    public static string ToText(WorldCore world, Entity[]? roots, LoadOptions? limits = null)
    {
        using OwnedBytes text = ToBytes(world, roots, limits ?? LoadOptions.Default);
        return text.ToText();
    }

    /// <summary>A scene of some entities or, given none, of the world.</summary>
    public static OwnedBytes ToBytes(WorldCore world, Entity[]? roots, LoadOptions limits)
    {
        world.RefuseIfDisposed();
        (nint schemas, nint saving) = (SchemaTable.Sync(), 0);
        try
        {
            var writer = new WireWriter(new ObjectWriter(), limits.MaxValueBytes);
            foreach ((ComponentType type, Array value) in Begin(world, schemas, roots, limits.Settings, ref saving))
            {
                SchemaTable.CodecOf(type).Write(value, 0, 1, writer);
            }

            writer.Objects!.Finish(writer);
            Library.SavingFinish(saving, schemas, writer.Written, out OwnedBytes text);
            return text;
        }
        finally
        {
            if (saving != 0)
            {
                Library.SavingFree(saving);
            }
        }
    }

    /// <summary>Has the core write what it knows, and gives the values that it lacks.</summary>
    private static (ComponentType, Array)[] Begin(
        WorldCore world, nint schemas, Entity[]? roots, LoadSettings limits, ref nint saving)
    {
        using WorldAccess access = world.Enter();
        access.SavingBegin(schemas, roots, limits, out saving, out Span<WantedValue> wanted);
        access.NameFailure("Saving");
        var values = new (ComponentType, Array)[wanted.Length];
        for (int index = 0; index < values.Length; index++)
        {
            values[index] = Fetch(world, wanted[index]);
        }

        return values;
    }

    private static (ComponentType, Array) Fetch(WorldCore world, in WantedValue wanted)
    {
        ComponentType type = ComponentType.FromToken(wanted.token)!;
        Array value = type.Allocate(1);
        if (Keys.IsLink(wanted.key))
        {
            // A link is known by this object, whereas its column may hold an equal one.
            value.SetValue(world.MatchOf(wanted.key).Linked, 0);
        }
        else
        {
            Array.Copy(world.Heap[wanted.block], wanted.row, value, 0, 1);
        }

        return (type, value);
    }
}
