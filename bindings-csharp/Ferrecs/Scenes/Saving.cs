using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Worlds;

namespace Ferrecs.Scenes;

/// <summary>Has the core write a scene. The values that only C# has are written outside the guard, as surrogates may run.</summary>
internal static unsafe class Saving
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
            foreach ((ComponentType type, IStrongBox value) in Begin(world, schemas, roots, limits.Settings, &saving))
            {
                SchemaTable.CodecOf(type).Write(value, writer);
            }

            writer.Objects!.Finish(writer);
            OwnedBytes text = default;
            // SAFETY: the graph is pinned for the call, and the core has made the scene that it finishes.
            fixed (byte* graph = writer.Written)
            {
                Outcome.Of(Native.ferrecs_saving_finish(saving, schemas, (nint)graph, (uint)writer.Length, (nint)(&text)))?.Throw();
            }

            return text;
        }
        finally
        {
            if (saving != 0)
            {
                Native.ferrecs_saving_free(saving);
            }
        }
    }

    /// <summary>Has the core write what it knows, and gives the values that it lacks.</summary>
    private static (ComponentType, IStrongBox)[] Begin(WorldCore world, nint schemas, Entity[]? roots, LoadSettings limits, nint* saving)
    {
        using var host = new WorldHost(world);
        Outcome? failure;
        (ComponentType, IStrongBox)[] values = [];
        using (world.Enter())
        {
            // SAFETY: the roots are pinned for the call, and the wanted values are listed until the scene is freed.
            fixed (Entity* first = roots)
            {
                uint count = (uint)(roots?.Length ?? -1);
                uint status = Native.ferrecs_saving_begin(world.Handle, schemas, host.Calls, (nint)first, count, (nint)(&limits), (nint)saving);
                if ((failure = host.OutcomeOf(status, "Saving")) is null)
                {
                    var wanted = (WantedValue*)Native.ferrecs_saving_wanted(*saving, (nint)(&count));
                    values = new (ComponentType, IStrongBox)[count];
                    for (int index = 0; index < values.Length; index++)
                    {
                        values[index] = Fetch(world, wanted[index]);
                    }
                }
            }
        }

        failure?.Throw(world);
        return values;
    }

    private static (ComponentType, IStrongBox) Fetch(WorldCore world, in WantedValue wanted)
    {
        ComponentType type = ComponentType.FromToken(wanted.token)!;
        if (!Keys.IsLink(wanted.key))
        {
            return (type, wanted.row < 0 ? world.Resources!.BoxAt(type.Number)! : type.Box(world.Heap[wanted.block], wanted.row));
        }

        // A link is known by this object, whereas its column may hold an equal one.
        Array linked = type.Allocate(1);
        linked.SetValue(world.MatchOf(wanted.key).Linked, 0);
        return (type, type.Box(linked, 0));
    }
}
