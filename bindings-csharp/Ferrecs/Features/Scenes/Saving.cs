using System.Runtime.CompilerServices;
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
            foreach ((ComponentType type, IStrongBox value) in Begin(
                world, schemas, roots, limits.Settings, ref saving))
            {
                SchemaTable.CodecOf(type).Write(value, writer);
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
    private static (ComponentType, IStrongBox)[] Begin(
        WorldCore world, nint schemas, Entity[]? roots, LoadSettings limits, ref nint saving)
    {
        using WorldAccess access = world.Enter();
        access.SavingBegin(schemas, roots, limits, out saving, out Span<WantedValue> wanted);
        access.NameFailure("Saving");
        var values = new (ComponentType, IStrongBox)[wanted.Length];
        for (int index = 0; index < values.Length; index++)
        {
            values[index] = Fetch(world, wanted[index]);
        }

        return values;
    }

    private static (ComponentType, IStrongBox) Fetch(WorldCore world, in WantedValue wanted)
    {
        ComponentType type = ComponentType.FromToken(wanted.token)!;
        if (!Keys.IsLink(wanted.key))
        {
            return (type, type.Box(world.Heap[wanted.block], wanted.row));
        }

        // A link is known by this object, whereas its column may hold an equal one.
        Array linked = type.Allocate(1);
        linked.SetValue(world.MatchOf(wanted.key).Linked, 0);
        return (type, type.Box(linked, 0));
    }
}
