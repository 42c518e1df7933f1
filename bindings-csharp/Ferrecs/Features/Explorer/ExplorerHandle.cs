using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Ferrecs.Explorer;

/// <summary>Owns a native explorer, and the flag that its thread raises. Releasing it ends that thread.</summary>
internal sealed unsafe class ExplorerHandle : SafeHandle
{
    /// <summary>
    /// It is managed memory so that reading it is safe at any time. This object keeps it alive until the release.
    /// </summary>
    private readonly int[] _flag = GC.AllocateArray<int>(1, pinned: true);

    public ExplorerHandle(ExplorerOptions options, string name)
        : base(0, ownsHandle: true)
    {
        try
        {
            // SAFETY: the flag's array is pinned, and lives until the explorer is released.
            nint flag = (nint)Unsafe.AsPointer(ref _flag[0]);
            Library.ExplorerStart(
                options.Bind, options.Port, options.AllowWrites, options.Token, name, flag, out handle);
        }
        catch (WorldFormatException refusal)
        {
            throw new ArgumentException(refusal.Message, nameof(options));
        }

        Address = new Uri(Encoding.UTF8.GetString(Library.ExplorerAddress(handle)));
    }

    public Uri Address { get; }

    /// <summary>Whether requests may be waiting, or the frames are paused.</summary>
    public bool IsAsked => Volatile.Read(ref _flag[0]) != 0;

    public override bool IsInvalid => handle == 0;

    /// <summary>Answers reads until there is a task, whose <c>pending</c> is zero if there is none.</summary>
    public NativeTask Serve(WorldAccess access, nint schemas, ReadOnlySpan<byte> tiers, TimeSpan spent)
    {
        if (!TryHold())
        {
            return default;
        }

        try
        {
            // The core raises it again if it leaves requests behind.
            Interlocked.Exchange(ref _flag[0], 0);
            // The world is unlocked, so this fails only by a panic, and then the request's client is told.
            access.ExplorerServe(handle, schemas, tiers, spent.TotalSeconds, out NativeTask task);
            access.PostponeFlush();
            return task;
        }
        finally
        {
            DangerousRelease();
        }
    }

    /// <summary>Whether a frame may run now. During a pause, that uses up a step.</summary>
    public bool AdmitsFrame()
    {
        if (!TryHold())
        {
            return true;
        }

        bool admits = Library.ExplorerAdmitsFrame(handle);
        DangerousRelease();
        return admits;
    }

    protected override bool ReleaseHandle()
    {
        Library.ExplorerFree(handle);
        return true;
    }

    private bool TryHold()
    {
        bool held = false;
        try
        {
            DangerousAddRef(ref held);
        }
        catch (ObjectDisposedException)
        {
            // An observer or another thread has disposed the explorer, and its clients are gone.
        }

        return held;
    }
}
