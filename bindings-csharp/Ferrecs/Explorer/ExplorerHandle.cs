using System.Runtime.InteropServices;
using System.Text;
using Ferrecs.Interop;

namespace Ferrecs.Explorer;

/// <summary>Owns a native explorer, and the flag that its thread raises. Releasing it ends that thread.</summary>
internal sealed unsafe class ExplorerHandle : SafeHandle
{
    /// <summary>It is managed memory so that reading it is safe at any time. This object keeps it alive until the release.</summary>
    private readonly int[] _flag = GC.AllocateArray<int>(1, pinned: true);

    public ExplorerHandle(ExplorerOptions options, string name)
        : base(0, ownsHandle: true)
    {
        nint server;
        fixed (char* bind = options.Bind, token = options.Token, called = name)
        fixed (int* flag = _flag)
        {
            var native = new ExplorerSettings
            {
                bind = (nint)bind,
                bind_length = (uint)(options.Bind?.Length ?? 0),
                token = (nint)token,
                token_length = (uint)(options.Token?.Length ?? -1),
                name = (nint)called,
                name_length = (uint)(name?.Length ?? 0),
                port = (ushort)options.Port,
                allow_writes = (ushort)(options.AllowWrites ? 1 : 0),
            };
            if (Outcome.Of(Native.ferrecs_explorer_start((nint)(&native), (nuint)flag, (nint)(&server))) is { } failure)
            {
                Exception cause = failure.ToException(null);
                throw failure.Status == Status.Format ? new ArgumentException(cause.Message, nameof(options)) : cause;
            }
        }

        SetHandle(server);
        uint length;
        Address = new Uri(Encoding.UTF8.GetString((byte*)Native.ferrecs_explorer_address(server, (nint)(&length)), (int)length));
    }

    public Uri Address { get; }

    /// <summary>Whether requests may be waiting.</summary>
    public bool IsAsked => Volatile.Read(ref _flag[0]) != 0;

    public override bool IsInvalid => handle == 0;

    /// <summary>Answers reads until there is a write, whose <c>pending</c> is zero if there is none. It needs the guard.</summary>
    public NativeWrite Serve(nint world, nint schemas, nint calls, TimeSpan spent)
    {
        NativeWrite write = default;
        bool held = false;
        try
        {
            DangerousAddRef(ref held);
            // The core raises it again if it leaves requests behind.
            Interlocked.Exchange(ref _flag[0], 0);
            // The world is unlocked, so this fails only by a panic, and then the request's client is told.
            _ = Native.ferrecs_explorer_serve(handle, world, schemas, calls, spent.TotalSeconds, (nint)(&write));
        }
        catch (ObjectDisposedException)
        {
            // An observer or another thread has disposed the explorer, and its clients are gone.
        }
        finally
        {
            if (held)
            {
                DangerousRelease();
            }
        }

        return write;
    }

    protected override bool ReleaseHandle()
    {
        Native.ferrecs_explorer_free(handle);
        return true;
    }
}
