using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Ferrecs.Explorer;
using Ferrecs.Reflection;
using Ferrecs.Systems;

namespace Ferrecs;

/// <summary>An HTTP server with a page that shows a running world. It runs until it or its world is disposed.</summary>
/// <remarks>
/// Requests are answered on the thread that calls <see cref="World.Progress"/> or <see cref="Poll"/>. One that has
/// waited for 5 s is refused.
/// </remarks>
public sealed class WorldExplorer : IDisposable
{
    private readonly WorldCore _world;
    private readonly ExplorerHandle _native;
    private byte[] _tiers = [];
    private int _disposed;

    internal WorldExplorer(WorldCore world, ExplorerOptions options)
    {
        world.RefuseIfDisposed();
        _world = world;
        _native = new ExplorerHandle(options, world.Facade.Name);
        if (CollectibleContext is { } context)
        {
            // The reloaded game will want the port at once.
            context.Unloading += OnUnloading;
        }

        if (!world.Features.Of<OpenExplorers>().Add(this))
        {
            Dispose();
            throw new ObjectDisposedException(nameof(World));
        }
    }

    /// <summary>Where a browser on this machine finds the page.</summary>
    public Uri Address => _native.Address;

    private static AssemblyLoadContext? CollectibleContext =>
        AssemblyLoadContext.GetLoadContext(typeof(World).Assembly) is { IsCollectible: true } context ? context : null;

    /// <summary>
    /// Answers the requests that wait, and begins no further one after 4 ms. <see cref="World.Progress"/> does this by
    /// itself, so call it while the game is paused, or if it never calls that. After disposal it does nothing.
    /// </summary>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    public void Poll()
    {
        if (_disposed != 0)
        {
            return;
        }

        using (WorldAccess access = _world.Enter())
        {
            if (access.IsLocked())
            {
                throw Errors.Locked(nameof(Poll));
            }
        }

        Serve();
    }

    /// <summary>Closes every connection and frees the port. Doing so again does nothing.</summary>
    public void Dispose()
    {
        if (Interlocked.Exchange(ref _disposed, 1) != 0)
        {
            return;
        }

        _native.Dispose();
        if (CollectibleContext is { } context)
        {
            context.Unloading -= OnUnloading;
        }

        _world.Features.Find<OpenExplorers>()?.Remove(this);
    }

    /// <summary>The page's address.</summary>
    public override string ToString() => Address.ToString();

    /// <summary>Answers the requests that wait. Gives false if the page has paused the frames.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal bool ServeBeforeFrame() => !_native.IsAsked || ServeAndAdmit();

    private bool ServeAndAdmit()
    {
        Serve();
        using WorldAccess access = _world.Enter();
        // A locked world must still refuse the frame.
        return access.IsLocked() || _native.AdmitsFrame();
    }

    private void Serve()
    {
        long start = 0;
        while (_native.IsAsked && _disposed == 0)
        {
            // Describing new types may take long, and must not use up the time of the first request.
            nint schemas = SchemaTable.Sync();
            long now = Stopwatch.GetTimestamp();
            start = start == 0 ? now : start;
            TimeSpan spent = Stopwatch.GetElapsedTime(start, now);
            NativeTask task;
            using (WorldAccess access = _world.Enter())
            {
                _world.Features.Find<Scheduler>()?.ListTiers(ref _tiers);
                task = access.IsLocked() ? default : _native.Serve(access, schemas, _tiers, spent);
            }

            if (task.pending == 0)
            {
                return;
            }

            Tasks.DoAndReport(_world, task);
        }
    }

    private void OnUnloading(AssemblyLoadContext context) => Dispose();
}

public partial class World
{
    /// <summary>
    /// Starts an HTTP server whose page shows this world's entities, resources, archetypes and systems. Nothing listens
    /// before this call.
    /// </summary>
    /// <exception cref="ArgumentException">
    /// An option is invalid, or the address is beyond loopback and there is no token.
    /// </exception>
    /// <exception cref="IOException">The port is taken, or the address is not this machine's.</exception>
    public WorldExplorer StartExplorer(ExplorerOptions? options = null)
    {
        options ??= new ExplorerOptions();
        if (options.Port is < 0 or > ushort.MaxValue)
        {
            throw new ArgumentOutOfRangeException(
                nameof(options), options.Port, "Port must be from 0 to 65535. Give 0 for any that is free.");
        }

        Core.RefuseInJob("Starting an explorer");
        return new WorldExplorer(Core, options);
    }
}
