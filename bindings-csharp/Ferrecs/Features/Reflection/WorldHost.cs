using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>Answers the core's tools about one world's tags and resources.</summary>
/// <remarks>
/// Call <see cref="SchemaTable.Sync"/> first. It serves one call at a time, and allocates nothing once warm.
/// </remarks>
internal sealed unsafe class WorldHost(WorldCore world)
{
    private readonly WorldCore _world = world;
    private readonly WireWriter _writer = new();

    /// <summary>Names the tier of the system with a number, under the guard.</summary>
    public Func<uint, string?>? TierOf { get; init; }

    /// <summary>The callbacks for one native call. <paramref name="local"/> is a variable that outlasts it.</summary>
    /// <remarks>
    /// SAFETY: the callbacks are static, and reach the host through that variable, which the collector keeps current.
    /// </remarks>
    public static HostCalls CallsOf(ref WorldHost local) => new()
    {
        context = (nuint)Unsafe.AsPointer(ref local),
        tag = (nint)(delegate* unmanaged<nint, ulong, nint, uint>)&OnTag,
        resources = (nint)(delegate* unmanaged<nint, ulong, nint, uint>)&OnResources,
        resource = (nint)(delegate* unmanaged<nint, ulong, nint, uint>)&OnResource,
        tier = (nint)(delegate* unmanaged<nint, ulong, nint, uint>)&OnTier,
    };

    [UnmanagedCallersOnly]
    private static uint OnTag(nint self, ulong key, nint answer) =>
        Serve(self, key, answer, static (host, key) =>
        host._writer.Bytes(MemoryMarshal.AsBytes(((string)host._world.MatchOf(key).Linked!).AsSpan())));

    [UnmanagedCallersOnly]
    private static uint OnResources(nint self, ulong subject, nint answer) =>
        Serve(self, subject, answer, static (host, _) =>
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
    private static uint OnResource(nint self, ulong token, nint answer) =>
        Serve(self, token, answer, static (host, token) =>
    {
        ComponentType type = ComponentType.FromToken((uint)token)!;
        IStrongBox box = host._world.Resources()?.BoxAt(type.Number)
            ?? throw new InvalidOperationException($"The world has no resource {type}. Call SetResource first.");
        CodecOf(type).Write(box, host._writer);
    });

    [UnmanagedCallersOnly]
    private static uint OnTier(nint self, ulong system, nint answer) =>
        Serve(self, system, answer, static (host, system) =>
        host._writer.Bytes(MemoryMarshal.AsBytes((host.TierOf?.Invoke((uint)system)).AsSpan())));

    private static uint Serve(nint self, ulong subject, nint answer, Action<WorldHost, ulong> write)
    {
        // SAFETY: the context is the variable that `CallsOf` was given.
        WorldHost host = Unsafe.AsRef<WorldHost>((void*)self);
        try
        {
            host._writer.Clear();
            write(host, subject);
            host.Send(answer);
            return 1;
        }
        catch (Exception failure)
        {
            ThreadContext.Catch(failure);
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
    }
}
