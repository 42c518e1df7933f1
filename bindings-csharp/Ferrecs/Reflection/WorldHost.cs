using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Reflection;

/// <summary>Answers the core's tools about one world's managed values, tags and resources.</summary>
/// <remarks>
/// Call <see cref="SchemaTable.Sync"/>, enter the guard, pass <see cref="Calls"/> to the tool, hand its status to
/// <see cref="OutcomeOf"/>, and leave the guard. It serves one call at a time, and allocates nothing once warm.
/// </remarks>
internal sealed unsafe class WorldHost : IDisposable
{
    /// <summary>How many cells are written before the core takes them, which keeps the buffer small.</summary>
    private const int CellsPerPiece = 256;

    private readonly WorldCore _world;
    private readonly WireWriter _writer;
    private HostCalls* _calls;
    private Exception? _caught;

    /// <param name="world">The world.</param>
    /// <param name="objects">Takes the objects that values refer to, for a tool that asks for a graph.</param>
    public WorldHost(WorldCore world, ObjectWriter? objects = null)
    {
        (_world, _writer) = (world, new WireWriter(objects));
        _calls = (HostCalls*)NativeMemory.Alloc((nuint)sizeof(HostCalls));
        *_calls = new HostCalls
        {
            // A strong handle would keep an editor from unloading the game.
            context = (nuint)(nint)GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection),
            cells = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnCells,
            tag = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnTag,
            resources = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnResources,
            resource = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnResource,
            objects = (nint)(delegate* unmanaged<nint, ulong, uint, nint, uint>)&OnObjects,
        };
    }

    ~WorldHost()
    {
        Finalizer.Run(this, &Body);

        static void Body(WorldHost self) => self.Free();
    }

    /// <summary>The address of the <see cref="HostCalls"/>, which is good while this object is alive and not disposed.</summary>
    public nint Calls => _calls is not null ? (nint)_calls : throw new ObjectDisposedException(nameof(World));

    /// <summary>How a tool's call has ended, with what a callback caught during it. It needs the guard.</summary>
    public Outcome? OutcomeOf(uint status, string call) => Outcome.Of(status, _world, call, TakeCaught());

    /// <summary>Takes what the last callback that failed caught.</summary>
    public Exception? TakeCaught() => Interlocked.Exchange(ref _caught, null);

    public void Dispose()
    {
        Free();
        GC.SuppressFinalize(this);
    }

    [UnmanagedCallersOnly]
    private static uint OnCells(nint self, ulong place, uint count, nint answer) => Serve(self, place, count, answer, static (host, place, count, answer) =>
    {
        uint block = (uint)(place >> 32);
        ValueCodec codec = CodecOf(host._world.Heap.TypeOf(block));
        for (int done = 0; done < count; done += CellsPerPiece)
        {
            host.Send(answer);
            codec.Write(host._world.Heap[block], (int)place + done, Math.Min(CellsPerPiece, (int)count - done), host._writer);
        }
    });

    [UnmanagedCallersOnly]
    private static uint OnTag(nint self, ulong key, uint count, nint answer) => Serve(self, key, count, answer, static (host, key, _, _) =>
        host._writer.Bytes(MemoryMarshal.AsBytes(((string)host._world.MatchOf(key).Linked!).AsSpan())));

    [UnmanagedCallersOnly]
    private static uint OnResources(nint self, ulong subject, uint count, nint answer) => Serve(self, subject, count, answer, static (host, _, _, _) =>
    {
        for (int number = 0; number < host._world.Resources?.NumberLimit; number++)
        {
            if (host._world.Resources.BoxAt(number) is not null)
            {
                host._writer.Count((int)ComponentType.FromNumber(number).Token);
            }
        }
    });

    [UnmanagedCallersOnly]
    private static uint OnResource(nint self, ulong token, uint count, nint answer) => Serve(self, token, count, answer, static (host, token, _, _) =>
    {
        ComponentType type = ComponentType.FromToken((uint)token)!;
        IStrongBox box = host._world.Resources?.BoxAt(type.Number) ?? throw new InvalidOperationException($"The world has no resource {type}. Call SetResource first.");
        CodecOf(type).Write(box, host._writer);
    });

    [UnmanagedCallersOnly]
    private static uint OnObjects(nint self, ulong sent, uint count, nint answer) =>
        Serve(self, sent, count, answer, static (host, sent, _, _) => host._writer.Objects!.Finish(host._writer, checked((int)sent)));

    private static uint Serve(nint self, ulong subject, uint count, nint answer, Action<WorldHost, ulong, uint, nint> write)
    {
        if (GCHandle.FromIntPtr(self).Target is not WorldHost host)
        {
            return 0;
        }

        try
        {
            host._writer.Clear();
            write(host, subject, count, answer);
            host.Send(answer);
            return 1;
        }
        catch (Exception failure)
        {
            host._caught = failure;
            host._writer.Objects?.Clear();
            return 0;
        }
    }

    /// <summary>Describing a type here would run user code under the guard. One with a size crosses without a schema.</summary>
    private static ValueCodec CodecOf(ComponentType type) => type.Codec switch
    {
        null => throw new InvalidOperationException($"Another thread used {type} for the first time during this call. Call again."),
        { Size: < 0, Problem: { } problem } => throw new NotSupportedException(problem),
        var codec => codec,
    };

    private void Send(nint answer)
    {
        fixed (byte* bytes = _writer.Written)
        {
            if (_writer.Length > 0 && Native.ferrecs_answer_append(answer, (nint)bytes, (uint)_writer.Length) != (uint)Status.Ok)
            {
                throw new InsufficientMemoryException("No memory could be had for a copy of the world's values. Save fewer entities at once.");
            }
        }

        _writer.Clear();
    }

    private void Free()
    {
        if (_calls is not null)
        {
            GCHandle.FromIntPtr((nint)_calls->context).Free();
            NativeMemory.Free(_calls);
            _calls = null;
        }
    }
}
