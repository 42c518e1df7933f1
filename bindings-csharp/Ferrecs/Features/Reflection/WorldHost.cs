using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>Answers the core's tools about one world's managed values, tags and resources.</summary>
/// <remarks>
/// Call <see cref="SchemaTable.Sync"/> first. It serves one call at a time, and allocates nothing once warm.
/// </remarks>
internal sealed unsafe class WorldHost
{
    /// <summary>How many cells are written before the core takes them, which keeps the buffer small.</summary>
    private const int CellsPerPiece = 256;

    private readonly WorldCore _world;
    private readonly WireWriter _writer;
    /// <param name="world">The world.</param>
    /// <param name="objects">Takes the objects that values refer to, for a tool that asks for a graph.</param>
    public WorldHost(WorldCore world, ObjectWriter? objects = null) =>
        (_world, _writer) = (world, new WireWriter(objects));

    /// <summary>The callbacks for one native call. <paramref name="local"/> is a variable that outlasts it.</summary>
    /// <remarks>
    /// SAFETY: the callbacks are static, and reach the host through that variable, which the collector keeps current.
    /// </remarks>
    public static HostCalls CallsOf(ref WorldHost local) => new()
    {
        context = (nuint)Unsafe.AsPointer(ref local),
        cells = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnCells,
        tag = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnTag,
        resources = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnResources,
        resource = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnResource,
        objects = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnObjects,
    };

    [UnmanagedCallersOnly]
    private static uint OnCells(nint self, ulong place, uint count, nint answer) =>
        Serve(self, place, count, answer, static (host, place, count, answer) =>
    {
        uint block = (uint)(place >> 32);
        ValueCodec codec = CodecOf(host._world.Heap.TypeOf(block));
        for (int done = 0; done < count; done += CellsPerPiece)
        {
            host.Send(answer);
            codec.Write(
                host._world.Heap[block], (int)place + done, Math.Min(CellsPerPiece, (int)count - done), host._writer);
        }
    });

    [UnmanagedCallersOnly]
    private static uint OnTag(nint self, ulong key, uint count, nint answer) =>
        Serve(self, key, count, answer, static (host, key, _, _) =>
        host._writer.Bytes(MemoryMarshal.AsBytes(((string)host._world.MatchOf(key).Linked!).AsSpan())));

    [UnmanagedCallersOnly]
    private static uint OnResources(nint self, ulong subject, uint count, nint answer) =>
        Serve(self, subject, count, answer, static (host, _, _, _) =>
    {
        for (int number = 0; number < host._world.Resources()?.NumberLimit; number++)
        {
            if (host._world.Resources()!.BoxAt(number) is not null)
            {
                host._writer.Count((int)ComponentType.FromNumber(number).Token);
            }
        }
    });

    [UnmanagedCallersOnly]
    private static uint OnResource(nint self, ulong token, uint count, nint answer) =>
        Serve(self, token, count, answer, static (host, token, _, _) =>
    {
        ComponentType type = ComponentType.FromToken((uint)token)!;
        IStrongBox box = host._world.Resources()?.BoxAt(type.Number)
            ?? throw new InvalidOperationException($"The world has no resource {type}. Call SetResource first.");
        CodecOf(type).Write(box, host._writer);
    });

    [UnmanagedCallersOnly]
    private static uint OnObjects(nint self, ulong sent, uint count, nint answer) =>
        Serve(self, sent, count, answer, static (host, sent, _, _) =>
            host._writer.Objects!.Finish(host._writer, checked((int)sent)));

    private static uint Serve(
        nint self, ulong subject, uint count, nint answer, Action<WorldHost, ulong, uint, nint> write)
    {
        // SAFETY: the context is the variable that `CallsOf` was given.
        WorldHost host = Unsafe.AsRef<WorldHost>((void*)self);
        try
        {
            host._writer.Clear();
            write(host, subject, count, answer);
            host.Send(answer);
            return 1;
        }
        catch (Exception failure)
        {
            ThreadContext.Catch(failure);
            host._writer.Objects?.Clear();
            return 0;
        }
    }

    /// <summary>
    /// Describing a type here would run user code under the guard. One with a size crosses without a schema.
    /// </summary>
    private static ValueCodec CodecOf(ComponentType type) => type.Codec switch
    {
        null => throw new InvalidOperationException(
            $"Another thread used {type} for the first time during this call. Call again."),
        { Size: < 0, Problem: { } problem } => throw new NotSupportedException(problem),
        var codec => codec,
    };

    private void Send(nint answer)
    {
        // SAFETY: the answer is the one that the running callback was handed.
        if (_writer.Length > 0 && !Library.AnswerAppend((void*)answer, _writer.Written))
        {
            throw new InsufficientMemoryException(
                "No memory could be had for a copy of the world's values. Save fewer entities at once.");
        }

        _writer.Clear();
    }
}
