using Ferrecs.Systems;

namespace Ferrecs.Misuse.Api;

/// <summary>Something to do inside a callback, the first time that it is called.</summary>
internal sealed class Deed(Deed.Body body)
{
    private int _calls;

    public delegate void Body(ref Lent lent);

    public bool IsDone => _calls > 0;

    public void Do() => Do(default(Lent));

    public void Do(Lent lent)
    {
        if (Interlocked.Increment(ref _calls) == 1)
        {
            body(ref lent);
        }
    }

    public T Then<T>(T result)
    {
        Do();
        return result;
    }
}

/// <summary>Every way in which the library calls its user, or holds a lock while the user runs.</summary>
internal static class Callbacks
{
    public static readonly Dictionary<string, Action<Scene, Deed>> All = new()
    {
        ["For"] = (scene, deed) =>
            scene.Positions.For((in EntityRef entity, ref Position _) => deed.Do(new() { Entity = entity })),
        ["Raw"] = (scene, deed) => scene.Positions.Raw(_ => deed.Do()),
        ["a stream's predicate"] = (scene, deed) => scene.Positions.Where((in Position _) => deed.Then(true)).Despawn(),
        ["a kernel's predicate"] = (scene, deed) => scene.Positions.Where((in Position _) => deed.Then(true)).Scale(2),
        ["a truncation's predicate"] = (scene, deed) =>
            scene.Positions.Where((in Position _) => deed.Then(true)).Truncate(1),
        ["a batch's predicate"] = (scene, deed) =>
            scene.Positions.Where((in Position _) => deed.Then(true)).Batch().Remove<Position>().Submit(),
        ["a Job's first chunk"] = (scene, deed) =>
            scene.Positions.Job((in EntityRef entity, ref Position _) => deed.Do(new() { Entity = entity })),
        ["a Job's worker"] = OnWorker,
        ["Cascade"] = (scene, deed) => scene.World.Stream<Position, Velocity>()
            .Cascade(default, (in Velocity _, in Position _, ref Velocity _) => deed.Do()),
        ["foreach"] = (scene, deed) => _ = scene.Positions.Select(deed.Then).ToList(),
        ["a walk of children"] = (scene, deed) => _ = scene.Full.Children.Select(deed.Then).ToList(),
        ["a walk of chunks"] = InChunks,
        ["a lock"] = UnderLock,
        ["a deferred action"] = (scene, deed) => scene.Positions.Raw(_ => scene.World.Defer(_ => deed.Do())),
        ["a query's predicate"] = (scene, deed) =>
            scene.World.Query().Where(_ => deed.Then(true)).WithinRadius(default, 9).Execute(),
        ["a sort key's comparison"] = (scene, deed) => scene.World.Query().OrderBy(_ => new Touchy(deed.Do)).Execute(),
        ["ForEach"] = (scene, deed) => scene.World.Query().ForEach((Entity _, ref Position _) => deed.Do()),
        ["a cached ForEach"] = (scene, deed) =>
            scene.World.CreateCachedQuery<Position>().Build().ForEach((Entity _, ref Position _) => deed.Do()),
        ["DespawnAll's predicate"] = (scene, deed) =>
            scene.World.DespawnAll(entity => deed.Then(entity != scene.Target)),
        ["a template's factory"] = (scene, deed) =>
            scene.World.Template().Add(new Likes(), scene.Target).Needs<Label>().Spawn(40, _ => deed.Then(new Label())),
        ["a link's hash"] = (scene, deed) => scene.Bare.Add(Link.With(new Touchy(deed.Do))),
        ["an index's key"] = (scene, deed) => scene.World.CreateIndex<Position, int>(_ => deed.Then(1)),
        ["a constructor in a load"] = InLoad,
        ["OnRemove in a restore"] = (scene, deed) =>
            InRestore(scene, () => scene.World.OnRemove((Entity _, Entity _, in Label _) => deed.Do())),
        ["OnAdd in a restore"] = (scene, deed) =>
            InRestore(scene, () => scene.World.OnAdd((Entity _, Entity _, in Label _) => deed.Do())),
        ["OnAdd"] = (scene, deed) =>
            After(scene.World.OnAdd((Entity _, Entity _, in Label _) => deed.Do()), () => scene.SpawnFull()),
        ["OnSet in a batch"] = (scene, deed) => After(scene.World.OnSet((Entity _, Entity _, in Likes _) => deed.Do()),
            () => scene.Positions.Batch(AddConflict.Replace).Add(new Likes()).Submit()),
        ["OnRemove"] = (scene, deed) => After(scene.World.OnRemove((Entity _, Entity _, in Cargo _) => deed.Do()),
            () => scene.SpawnFull().Remove<Cargo>().Add(new Cargo()).Remove<Cargo>()),
        ["OnRemove in a despawn"] = (scene, deed) =>
            After(scene.World.OnRemove((Entity _, Entity _, in Label _) => deed.Do()), scene.Full.Despawn),
        ["an event in a buffer's flush"] = InFlush,
        ["an emitted event"] = (scene, deed) => After(
            scene.World.On((Entity _, Entity _, in Cargo _) => deed.Do()), () => scene.Full.Emit(new Cargo("news", 1))),
        ["a system"] = (scene, deed) => Frame(scene, scene.World.AddSystem("host", Phase.Update, scene.Positions)
            .For((in SystemContext context, ref Position _) =>
                deed.Do(new() { Context = context, Entity = context.Entity }))),
        ["a parallel system"] = InParallelSystem,
        ["a system's start"] = (scene, deed) =>
            Frame(scene, scene.World.AddSystem("host", Phase.Update, new Actor(() => { }) { Starting = deed.Do })),
        ["a system's disposal"] = (scene, deed) =>
            After(scene.World.AddSystem("host", Phase.Update, new Actor(() => { }) { Ending = deed.Do }),
                scene.World.Dispose),
        ["a module's import"] = (scene, deed) => scene.World.Import(new Actor(deed.Do)),
        ["a behavior's OnAdded"] = (scene, deed) => InBehavior(scene, deed, nameof(Behavior.OnAdded)),
        ["a behavior's Update"] = (scene, deed) => InBehavior(scene, deed, nameof(Behavior.Update)),
        ["a behavior's OnRemoved"] = (scene, deed) => InBehavior(scene, deed, nameof(Behavior.OnRemoved)),
    };

    private static void After(object registered, Action cause) => cause();

    private static void Frame(Scene scene, SystemHandle system) => scene.World.Progress(0.02);

    /// <summary>
    /// The first row is slow, which makes the job share the others. The caller then waits for a worker.
    /// </summary>
    private static void OnWorker(Scene scene, Deed deed)
    {
        scene.World.Template().Add(new Position()).Spawn(4);
        (int caller, int rows) = (Environment.CurrentManagedThreadId, 0);
        scene.Positions.Job((in EntityRef entity, ref Position _) =>
        {
            if (Environment.CurrentManagedThreadId != caller)
            {
                deed.Do(new() { Entity = entity });
            }
            else if (rows++ == 0)
            {
                Thread.SpinWait(2_000);
            }
            else if (!SpinWait.SpinUntil(() => deed.IsDone, 1_000))
            {
                deed.Do(new() { Entity = entity });
            }
        });
    }

    private static void InChunks(Scene scene, Deed deed)
    {
        using ChunkWalk.Enumerator walk = scene.Positions.Chunks().GetEnumerator();
        while (walk.MoveNext())
        {
            deed.Do(new() { Chunk = walk.Current, Walk = walk });
            _ = walk.Current.Write<Position>().ToArray();
        }
    }

    private static void UnderLock(Scene scene, Deed deed)
    {
        using World.WorldLock held = scene.World.Lock();
        scene.World.Template().Add(new Position()).Spawn(1).Spawn(40);
        scene.Full.Remove<Cargo>();
        scene.Target.Despawn();
        deed.Do();
    }

    private static void InFlush(Scene scene, Deed deed)
    {
        scene.World.OnAdd((Entity _, Entity _, in Health _) => deed.Do());
        var buffer = new CommandBuffer();
        buffer.AddComponent(scene.Bare, new Health());
        buffer.AddRelation(buffer.Spawn("b").With(new Label()), new Likes(), scene.Bare);
        buffer.Flush(scene.World);
    }

    private static void InRestore(Scene scene, Action observe)
    {
        using WorldSnapshot snapshot = scene.World.Snapshot();
        scene.SpawnFull();
        scene.Full.Remove<Label>();
        observe();
        scene.World.Restore(snapshot, notify: true);
    }

    private static void InLoad(Scene scene, Deed deed)
    {
        string json = Scene.Json;
        try
        {
            Label.Constructing = deed.Do;
            scene.World.LoadJson(json, new() { Replace = true });
        }
        finally
        {
            Label.Constructing = null;
        }
    }

    private static void InParallelSystem(Scene scene, Deed deed)
    {
        scene.World.AddSystem("other", Phase.Update, scene.World.Stream<Heat>())
            .For((in SystemContext _, ref Heat heat) => heat.Degrees++).Parallel();
        Frame(scene, scene.World.AddSystem("host", Phase.Update,
            (in SystemContext context) => deed.Do(new() { Context = context })).Parallel().Writes<Position>());
    }

    private static void InBehavior(Scene scene, Deed deed, string hook)
    {
        scene.Bare.Add(new Pet { Hook = called => _ = called == hook && deed.Then(true) });
        scene.World.Progress(0.02);
        scene.Bare.Despawn();
    }
}
