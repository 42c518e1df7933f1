using System.Runtime.CompilerServices;
using Ferrecs.Systems;

namespace Ferrecs;

/// <summary>What a system's runs have taken.</summary>
/// <param name="Runs">How often it has run.</param>
/// <param name="Entities">
/// How many rows its last run visited: with <c>For</c>, or else in its jobs and loops over chunks.
/// </param>
/// <param name="Last">How long its last run took, its flush included.</param>
/// <param name="Max">How long its longest run took.</param>
/// <param name="Total">How long all its runs took.</param>
public readonly record struct SystemStats(long Runs, int Entities, TimeSpan Last, TimeSpan Max, TimeSpan Total)
{
    /// <summary>
    /// What the lambda of a <c>For</c> system is compiled to. Any other system's code is just called.
    /// </summary>
    public LoopTier Tier { get; init; }

    /// <summary>The part of <see cref="Last"/> that went on its queued changes and their observers.</summary>
    public TimeSpan LastFlush { get; init; }

    /// <summary>The same part of <see cref="Total"/>.</summary>
    public TimeSpan TotalFlush { get; init; }

    /// <summary>The part of <see cref="Last"/> that went on the system's own code.</summary>
    public TimeSpan LastBody => Last - LastFlush;

    /// <summary>The same part of <see cref="Total"/>.</summary>
    public TimeSpan TotalBody => Total - TotalFlush;
}

/// <summary>A system that is called once for each run.</summary>
public delegate void SystemAction(in SystemContext context);

/// <summary>What a system is told about its run.</summary>
public readonly ref struct SystemContext
{
    /// <summary>
    /// The loop writes this in place, which is all that it does for a callback that never asks for the entity.
    /// </summary>
    internal readonly nint Row;

    private readonly SystemRun? _run;
    private readonly ref readonly Entity _entities;

    /// <summary>A system that visits no entities has a null reference for them.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal SystemContext(SystemRun run, ref readonly Entity entities)
    {
        _entities = ref entities;
        (_run, Time, LastRun, Row) = (run, run.Time, run.LastStamp, 0);
    }

    /// <summary>The system's world.</summary>
    public World World => Run.World.Facade;

    /// <summary>The time that this run covers, and the world's.</summary>
    public FrameTime Time { get; }

    /// <summary>The change stamp of the system's last run, or zero before the first.</summary>
    public ulong LastRun { get; }

    /// <summary>The entity that is being visited.</summary>
    /// <exception cref="InvalidOperationException">The system was not registered with <c>For</c>.</exception>
    public EntityRef Entity => Unsafe.IsNullRef(in _entities)
        ? throw new InvalidOperationException(
            "Only a system that was registered with For visits entities. Loop over a stream in the callback instead.")
        : new EntityRef(_run!.World, Unsafe.Add(ref Unsafe.AsRef(in _entities), Row));

    private SystemRun Run => _run ?? throw Errors.Default(nameof(SystemContext), "a system's callback");

    /// <summary>Whether the entity has a component that is optional. Using one that it lacks throws.</summary>
    /// <param name="component">The callback's own parameter.</param>
    [System.Diagnostics.CodeAnalysis.SuppressMessage(
        "Performance", "CA1822", Justification = "Callbacks ask their context.")]
    public bool Has<T>(in T component) => !Unsafe.IsNullRef(in component);

    /// <summary>
    /// The entities that have lost a <typeparamref name="T"/> since the system last ran, in the order of their indices.
    /// </summary>
    /// <remarks>
    /// Despawns count, so some may be dead, and some may have one again. The list begins with the first run that asks.
    /// </remarks>
    public ReadOnlySpan<Entity> Removed<T>() where T : notnull => Run.Removed(ComponentType<T>.Instance);
}
