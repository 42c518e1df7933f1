using System.Runtime.InteropServices;
using Ferrecs.Reflection;
using Ferrecs.Scenes;
using Ferrecs.Systems;

namespace Ferrecs.Explorer;

/// <summary>Does the tasks that the core has checked, by the calls that a program would make.</summary>
internal static unsafe class Tasks
{
    /// <summary>
    /// Runs constructors, surrogates and observers, so call it outside the guard. What they throw goes to the client.
    /// </summary>
    public static void DoAndReport(WorldCore world, in NativeTask task)
    {
        (Entity spawned, string? failure, WireWriter answer) = (default, null, new());
        var kind = (TaskKind)task.kind;
        try
        {
            spawned = Do(world, task, answer);
        }
        catch (Exception thrown)
        {
            failure = Describe(thrown, kind is TaskKind.Read or TaskKind.Save);
        }

        // The values may have brought types that the core has not heard of.
        nint schemas = SchemaTable.Sync();
        using WorldAccess access = world.Enter();
        access.ExplorerFinish(schemas, (nint)task.pending, spawned, answer.Written, failure);
    }

    /// <summary>Gives the new entity, if there is one.</summary>
    private static Entity Do(WorldCore world, in NativeTask task, WireWriter answer)
    {
        // SAFETY: the core keeps so many places, and so many bytes of data, until the task is finished.
        var places = new ReadOnlySpan<ValuePlace>((void*)task.places, (int)task.count);
        var data = new Span<byte>((void*)task.data, (int)task.length);
        switch ((TaskKind)task.kind)
        {
            case TaskKind.Spawn:
                string? name = task.data == 0 ? null : new string(MemoryMarshal.Cast<byte, char>(data));
                return Spawn(world, name, parent: new Entity(task.subject));
            case TaskKind.Despawn:
                new Entity(task.subject).Despawn();
                break;
            case TaskKind.Set:
                var set = new Place(world, places[0]);
                Array value = set.Type.Allocate(1);
                if (!set.Type.IsEmpty)
                {
                    ref byte cell = ref MemoryMarshal.GetArrayDataReference(value);
                    ObjectReader.ReadFirst((nint)task.data, data.Length, SchemaTable.CodecOf(set.Type), ref cell);
                }

                set.Store(value.GetValue(0) is null ? throw Errors.NullComponent(set.Type) : value);
                break;
            case TaskKind.Edit:
                Edits.Apply(new Place(world, places[0]), (nint)task.data, (int)task.length);
                break;
            case TaskKind.Remove:
                new Place(world, places[0]).Remove();
                break;
            case TaskKind.Read:
                foreach (ValuePlace place in places)
                {
                    Read(world, place, answer);
                }

                break;
            case TaskKind.Save:
                using (OwnedBytes scene = Saving.ToBytes(world, null, LoadOptions.Default))
                {
                    answer.Bytes(scene.Span);
                }

                break;
            case var kind:
                SystemHandle? system = Scheduler.Of(world).HandleOf((uint)task.subject);
                (system ?? throw new ObjectDisposedException(nameof(SystemHandle))).Enabled =
                    kind == TaskKind.ResumeSystem;
                break;
        }

        return default;
    }

    private static Entity Spawn(WorldCore world, string? name, Entity parent)
    {
        Entity entity = world.Facade.Spawn();
        try
        {
            (parent == default ? entity : entity.ChildOf(parent)).Name = name;
            return entity;
        }
        catch when (entity.Alive)
        {
            entity.Despawn();
            throw;
        }
    }

    /// <summary>Appends a value's graph, or why there is none, as <c>ferrecs_explorer_finish</c> reads them.</summary>
    private static void Read(WorldCore world, ValuePlace where, WireWriter answer)
    {
        scoped ReadOnlySpan<byte> bytes;
        try
        {
            var (place, graph) = (new Place(world, where), new WireWriter(new ObjectWriter(isForLoad: false)));
            SchemaTable.CodecOf(place.Type).Write(place.Fetch(), 0, 1, graph);
            graph.Objects!.Finish(graph);
            bytes = graph.Written;
            answer.Flag(true);
        }
        catch (Exception thrown)
        {
            bytes = MemoryMarshal.AsBytes(Describe(thrown, onlyRead: true).AsSpan());
            answer.Flag(false);
        }

        answer.Count(bytes.Length);
        answer.Bytes(bytes);
    }

    private static string Describe(Exception thrown, bool onlyRead)
    {
        string cause = $"The program threw {thrown.GetType().Name}" +
            (onlyRead ? "" : ", perhaps after the change was made");
        try
        {
            return thrown is MissingValueException || (onlyRead && thrown is NotSupportedException)
                ? thrown.Message
                : $"{cause}: {thrown.Message}";
        }
        catch (Exception)
        {
            // Message is user code too.
            return $"{cause}.";
        }
    }
}
