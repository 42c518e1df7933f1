using System.Runtime.Versioning;
using Ferrecs.Systems;

namespace Ferrecs;

/// <summary>
/// A registered system. Each method returns the handle. An edit made during the system's phase applies once that ends.
/// </summary>
public sealed class SystemHandle : IDisposable
{
    private readonly SystemRun _run;
    private bool _enabled = true;

    internal SystemHandle(string name, Phase phase, SystemRun run) => (Name, Phase, _run) = (name, phase, run);

    /// <summary>The name, which no other system of the world has.</summary>
    public string Name { get; }

    /// <summary>The phase that it runs in.</summary>
    public Phase Phase { get; }

    /// <summary>Whether it runs. A change takes effect at once.</summary>
    public bool Enabled
    {
        get => IsDisposed ? throw new ObjectDisposedException(nameof(SystemHandle)) : _enabled;
        set => Edit(SystemEdit.Enable, value ? 1 : 0);
    }

    /// <summary>What its runs have taken.</summary>
    public SystemStats Stats
    {
        get
        {
            using WorldAccess access = _run.World.Enter();
            access.SystemStats(Id, out NativeStats stats);
            return new SystemStats(
                (long)stats.runs, (int)stats.entities, Span(stats.last), Span(stats.max), Span(stats.total))
            {
                // The core counts a run over an empty query without a call, as one that took no time.
                LastFlush = Span(Math.Min(_run.Flushes.Last, stats.last)),
                TotalFlush = Span(Math.Min(_run.Flushes.Total, stats.total)),
                Tier = Tier,
            };

            static TimeSpan Span(ulong nanoseconds) => new((long)nanoseconds / TimeSpan.NanosecondsPerTick);
        }
    }

    internal LoopTier Tier => _run.Compiled?.Tier ?? LoopTier.Delegate;

    internal uint Id => _run.Id;

    internal SystemRun Code => _run;

    internal bool IsDisposed { get; private set; }

    /// <summary>Makes this system run after another of its phase.</summary>
    /// <exception cref="InvalidOperationException">
    /// The other is in another phase, or the order would have a cycle.
    /// </exception>
    public SystemHandle After(SystemHandle other) => Edit(SystemEdit.After, Peer(other).Id);

    /// <summary>Makes this system run before another of its phase.</summary>
    /// <exception cref="InvalidOperationException">
    /// The other is in another phase, or the order would have a cycle.
    /// </exception>
    public SystemHandle Before(SystemHandle other)
    {
        Peer(other).After(this);
        return this;
    }

    /// <summary>
    /// Runs the system only when this many seconds have accumulated, with the time since its last run as its delta.
    /// </summary>
    public SystemHandle Every(double seconds) => Edit(SystemEdit.Every, seconds);

    /// <summary>Runs the system now, whatever its interval, unless it is disabled.</summary>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    public SystemHandle Run(double seconds)
    {
        ObjectDisposedException.ThrowIf(IsDisposed, this);
        Scheduler.Of(_run.World).Run(Id, uint.MaxValue, seconds);
        return this;
    }

    /// <summary>
    /// Lets the system run beside neighbours that are parallel too. It may then touch only what it declares, and change
    /// no structure.
    /// </summary>
    public SystemHandle Parallel() => Edit(SystemEdit.Parallel);

    /// <summary>
    /// Splits the rows of a <c>For</c> system over threads, under the rules of a stream's <c>Job</c>.
    /// </summary>
    /// <exception cref="InvalidOperationException">
    /// The system was not registered with <c>For</c>, or one of its types is a wildcard.
    /// </exception>
    [UnsupportedOSPlatform("browser")]
    public SystemHandle Multithreaded()
    {
        OverRows("Multithreaded()", "In a system of your own, call Job on a stream.").SplitOverThreads();
        return this;
    }

    /// <summary>
    /// Makes a <c>For</c> system skip the entities whose <typeparamref name="T"/> is switched off. Several calls mean
    /// any of the types.
    /// </summary>
    /// <exception cref="InvalidOperationException">The system was not registered with <c>For</c>.</exception>
    public SystemHandle OnlyEnabled<T>() where T : notnull
    {
        ComponentType type = ComponentType<T>.Instance;
        OverRows($"OnlyEnabled<{type}>()", $"In a loop of your own, use IsEnabled<{type}>().").RequireEnabled(type);
        return Declare(type, writes: false);
    }

    /// <summary>Declares that the system reads a component or resource type beyond its parameters.</summary>
    public SystemHandle Reads<T>() where T : notnull => Declare(ComponentType<T>.Instance, writes: false);

    /// <summary>Declares that the system writes a component or resource type beyond its parameters.</summary>
    public SystemHandle Writes<T>() where T : notnull => Declare(ComponentType<T>.Instance, writes: true);

    /// <summary>
    /// Limits a <c>For</c> system to the entities whose <typeparamref name="T"/> has been added, or handed out for
    /// writing, since it last ran. Several calls, of this and of <see cref="Added"/>, mean any of them.
    /// </summary>
    /// <exception cref="InvalidOperationException">The system was not registered with <c>For</c>.</exception>
    public SystemHandle Changed<T>() where T : notnull =>
        Follow(ComponentType<T>.Instance, Clause.Changed,
            $"In a loop of your own, use chunk.Changed<{typeof(T).Name}>(LastRun).");

    /// <summary>Like <see cref="Changed"/>, but only an addition counts.</summary>
    /// <exception cref="InvalidOperationException">The system was not registered with <c>For</c>.</exception>
    public SystemHandle Added<T>() where T : notnull =>
        Follow(ComponentType<T>.Instance, Clause.Added, $"Elsewhere, use OnAdd<{typeof(T).Name}>.");

    /// <summary>Removes the system, at once, and disposes it if it is a class. Doing so again does nothing.</summary>
    public void Dispose()
    {
        if (!IsDisposed)
        {
            try
            {
                Edit(SystemEdit.Remove);
            }
            finally
            {
                if (IsDisposed)
                {
                    _run.Release();
                }
            }
        }
    }

    /// <summary>The system's name.</summary>
    public override string ToString() => Name;

    /// <summary>
    /// Reading an object hands out the right to change it, so to the schedule a class type is always written.
    /// </summary>
    internal SystemHandle Declare(ComponentType type, bool writes)
    {
        Edit(writes || !type.Type.IsValueType ? SystemEdit.Writes : SystemEdit.Reads, type.Token);
        _run.Declare(type, writes);
        return this;
    }

    private SystemHandle Follow(ComponentType type, Clause change, string remedy)
    {
        OverRows($"{change}<{type}>()", remedy).RequireChange(type, change);
        return Declare(type, writes: false);
    }

    private SystemHandle Peer(SystemHandle other)
    {
        ArgumentNullException.ThrowIfNull(other);
        return other._run.World == _run.World ? other : throw new InvalidOperationException(
            $"The system {other} belongs to another World. Order systems within one world.");
    }

    private StreamRun OverRows(string call, string remedy)
    {
        Admit();
        return _run as StreamRun ??
            throw new InvalidOperationException($"{call} needs a system that was registered with For. {remedy}");
    }

    private void Admit()
    {
        ObjectDisposedException.ThrowIf(IsDisposed, this);
        _run.World.RefuseInJob("Changing the schedule");
    }

    private SystemHandle Edit(SystemEdit edit, double number = 0)
    {
        Admit();
        using WorldAccess access = _run.World.Enter();
        bool done = access.SystemEdit(Id, edit, number);
        if (done && edit == SystemEdit.Enable)
        {
            _enabled = number != 0;
        }
        else if (done && edit == SystemEdit.Remove)
        {
            IsDisposed = true;
            _run.World.Features.Find<Scheduler>()?.Forget(Id);
        }

        return this;
    }
}
