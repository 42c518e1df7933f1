using System.Collections;

namespace Ferrecs;

/// <summary>
/// A set of entities and their components. It lives until it is disposed; a process holds at most 255 at once.
/// </summary>
public partial class World : IDisposable, IEnumerable<Entity>, IAspect
{
    private static int s_created;

    /// <summary>Makes an empty world.</summary>
    /// <param name="initialCapacity">
    /// How many indices are handed out before a freed one is reused. It also guides memory growth.
    /// </param>
    /// <exception cref="InvalidOperationException">The process has 255 undisposed worlds.</exception>
    /// <exception cref="DllNotFoundException">The native library is missing, or is of another version.</exception>
    public World(int initialCapacity = 4096)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(initialCapacity);
        Core = new WorldCore(this, initialCapacity);
    }

    /// <summary>
    /// Choices about collection that are only stored: a world frees unused archetypes by itself, and <see cref="GC"/>
    /// does the rest.
    /// </summary>
    [Flags]
    public enum GCAction
    {
        /// <summary>No flag.</summary>
        Nothing = 0,

        /// <summary>No flag.</summary>
        ManualOnly = Nothing,

        /// <summary>Asks to shrink archetypes that have stopped growing.</summary>
        CompactStagnantArchetypes = 1,

        /// <summary>Asks to free empty archetypes that have relations.</summary>
        DisposeEmptyRelationArchetypes = 2,

        /// <summary>Asks to free all empty archetypes.</summary>
        DisposeEmptyArchetypes = 4,

        /// <summary>Asks to shrink the entity records.</summary>
        CompactMeta = 8,

        /// <summary>Asks to collect after the last unlock.</summary>
        InvokeOnWorldCatchup = 128,

        /// <summary>Asks to collect after each despawn.</summary>
        InvokeOnSingleDespawn = 256,

        /// <summary>Asks to collect after each bulk despawn.</summary>
        InvokeOnBulkDespawn = 512,

        /// <summary>The default.</summary>
        DefaultBeta = CompactStagnantArchetypes | DisposeEmptyRelationArchetypes,
    }

    /// <inheritdoc/>
    public string Name { get; init; } = "World";

    /// <summary>Is stored, and has no effect.</summary>
    public GCAction GCBehaviour { get; init; } = GCAction.DefaultBeta;

    /// <summary>Whether a component type must have an owning aspect before it is used.</summary>
    public bool StrictAspects
    {
        get => Core.Types.IsStrict;
        init
        {
            using WorldAccess access = Core.Enter();
            Core.Types.SetStrict(access, value);
            Core.Features.Find<QueryCache>()?.ForgetShortcuts(access);
        }
    }

    /// <summary>
    /// How many threads, the caller included, a job or a kernel may use: 1 to 1024. The default is one per processor.
    /// </summary>
    public int ThreadCount
    {
        get => Core.Jobs.ThreadCount;
        init
        {
            if (value is < 1 or > 1024)
            {
                Core.Close();
                throw new ArgumentOutOfRangeException(nameof(value), value, "ThreadCount must be from 1 to 1024.");
            }

            Core.Jobs.ThreadCount = value;
        }
    }

    /// <summary>The number of living entities.</summary>
    public int Count => Core.Count;

    /// <summary>The query of all entities.</summary>
    public Query All => Main.All;

    /// <summary>The compiled queries of all aspects that are not disposed.</summary>
    /// <remarks>One that names a dead target or an unused link leaves this set by the next <see cref="GC"/>.</remarks>
    public IReadOnlySet<Query> Queries => Core.Queries().Live;

    /// <summary>The aspect that holds every entity, and every type that no other owns.</summary>
    public Aspect Main => Core.Aspects().Main;

    /// <summary>The main aspect, and then the others in the order in which they were added.</summary>
    public IReadOnlyList<Aspect> Aspects => Array.AsReadOnly(Core.Aspects().All);

    World IAspect.World => this;

    internal int Number { get; } = Interlocked.Increment(ref s_created);

    /// <summary>Adds an aspect that owns no type yet.</summary>
    /// <exception cref="ArgumentException">The name is blank or taken.</exception>
    public Aspect AddAspect(string name) => Core.Aspects().Add(name, []);

    /// <summary>Adds an aspect that owns some types.</summary>
    /// <exception cref="ArgumentException">The name is blank or taken.</exception>
    public Aspect AddAspect(string name, params Type[] owns) => Core.Aspects().Add(name, owns);

    /// <summary>Spawns an entity without components. This happens at once, even while the world is locked.</summary>
    public Entity Spawn() => Spawning.Bare(Core);

    /// <summary>Starts a template, which spawns any number of entities straight into their archetype.</summary>
    public EntityTemplate Template() => new(new Blueprint(Core));

    /// <summary>Despawns an entity and removes every relation to it.</summary>
    /// <exception cref="ObjectDisposedException">The entity is dead or of another world.</exception>
    public void Despawn(Entity entity)
    {
        if (!QuickChange.Despawn(Core, entity))
        {
            Despawning.One(Core, entity);
        }
    }

    /// <summary>Despawns every entity that has a <typeparamref name="T"/> which the match selects.</summary>
    public void DespawnAllWith<T>(Match match = default)
    {
        Core.Types.Check(ComponentType<T>.Instance);
        Core.SubmitRented(CommandWriter.Rent(Op.DespawnWith, Mode.Strict, 0).Remove(ComponentType<T>.Instance, match));
    }

    /// <summary>
    /// Despawns every entity, disabled ones included, but the abstract and those that <paramref name="keep"/> accepts.
    /// Under a lock, it chooses now and despawns at the last unlock.
    /// </summary>
    public void DespawnAll(Func<Entity, bool>? keep = null) => BulkDespawn.AllBut(Main.Concrete, keep);

    /// <summary>
    /// Queues structural changes, other than spawns, until the result is disposed. Locks nest, and are released in any
    /// order.
    /// </summary>
    public WorldLock Lock() => new(Core, Core.Locks.Open());

    /// <summary>
    /// Runs an action once the last lock is released and the queued changes are applied, or at once if the world is
    /// unlocked.
    /// </summary>
    public void Defer(Action<World> action) =>
        Core.Locks.Defer(action ?? throw new ArgumentNullException(nameof(action)));

    /// <summary>Frees every empty archetype and shrinks the columns that are less than half full.</summary>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    public void GC()
    {
        using WorldAccess access = Core.Enter();
        if (!access.IsLocked())
        {
            Core.Features.Find<QueryCache>()?.Collect(access);
            Core.Features.Remove<LoopBuffers>();
        }

        if (access.Collect())
        {
            Core.Heap.DropSpares();
        }

        access.NameFailure("GC");
    }

    /// <inheritdoc/>
    public QueryBuilder Query() => new(Core, null);

    /// <summary>
    /// Kills the world's handles and frees its slot. Streams and queries that exist by then keep their data. Inside a
    /// runner, it takes effect when that ends.
    /// </summary>
    public void Dispose()
    {
        Core.Close();
        System.GC.SuppressFinalize(this);
    }

    /// <summary>How many archetypes, entities and queries there are, and whether the world is locked.</summary>
    public string DebugString()
    {
        if (Core.IsFreed)
        {
            return "World: disposed";
        }

        bool locked;
        using (WorldAccess access = Core.Enter())
        {
            locked = access.IsLocked();
        }

        return string.Join(
            Environment.NewLine,
            "World:",
            $" {Aspects.Sum(aspect => aspect.ArchetypeCount)} Archetypes",
            $" {Count} Entities",
            $" {Queries.Count} Queries",
            locked ? "WorldMode.Deferred" : "WorldMode.Immediate");
    }

    /// <summary>The same as <see cref="DebugString"/>.</summary>
    public override string ToString() => DebugString();

    /// <summary>A number that no other world of the process has.</summary>
    public override int GetHashCode() => Number;

    /// <summary>Enumerates all entities, the oldest archetype first.</summary>
    public IEnumerator<Entity> GetEnumerator() => Main.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>One lock on a world. Disposing it, or a copy, again does nothing.</summary>
    public struct WorldLock : IDisposable
    {
        private readonly WorldCore? _world;
        private readonly long _ticket;

        internal WorldLock(WorldCore world, long ticket) => (_world, _ticket) = (world, ticket);

        /// <summary>
        /// Releases the lock. The last release applies every queued change, and then throws the first failure among
        /// them.
        /// </summary>
        public readonly void Dispose() => _world?.Locks.Close(_ticket);
    }
}
