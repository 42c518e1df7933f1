using System.Runtime.CompilerServices;

namespace Ferrecs.Systems;

/// <summary>
/// Runs the hooks of one world's behaviors: two as the core's built-in observer, and the rest from two built-in
/// systems.
/// </summary>
internal sealed class Behaviors : Observer, IFeature<Behaviors>
{
    private readonly List<StreamView> _views = [];
    private readonly HashSet<ComponentType> _types = [];

    public static Behaviors Create(WorldCore world) => new();

    public static bool AnyOn(Entity entity, Type wanted)
    {
        if (WorldSlots.FindLiving(entity) is not { } world)
        {
            return false;
        }

        for (int aspect = 0; aspect < world.Types.AspectCount; aspect++)
        {
            int archetype = world.Heap.PlaceOf(aspect, entity).Archetype;
            foreach (Column column in archetype == 0 ? [] : world.Archetypes[archetype].Columns)
            {
                if (column.Key == KeyBits.Plain && column.Type.Type.IsAssignableTo(wanted))
                {
                    return true;
                }
            }
        }

        return false;
    }

    public override void Fire(WorldCore world, in Firing due)
    {
        (Entity entity, ComponentType type) = (new Entity(due.entity), ComponentType.FromToken(due.token)!);
        if (((Behavior?[])Reading.Find(world, entity, type, due.key, out int row)!)[row] is not { } behavior)
        {
            return;
        }

        bool elsewhere = behavior.Entity != entity && behavior.Entity.Alive;
        if (due.happening == (uint)Event.Add)
        {
            Enrol(world, type);
            (behavior.Entity, behavior.HasStarted) = (elsewhere ? throw Behavior.Taken(behavior) : entity, false);
            behavior.OnAdded();
        }
        else if (!elsewhere)
        {
            try
            {
                behavior.OnRemoved();
            }
            finally
            {
                behavior.Entity = default;
            }
        }
    }

    /// <summary>Every behavior that an entity has, or null for none.</summary>
    public List<Behavior>? AllIn(WorldAccess access)
    {
        WorldCore world = access.World;
        List<Behavior>? all = null;
        ArchetypeState[] states = _types.Count == 0 ? [] : world.Heap.States;
        for (int id = 1; id < states.Length; id++)
        {
            foreach (Column column in states[id].Length == 0 ? [] : world.Archetypes.Get(access, id).Columns)
            {
                if (column.Type.IsBehavior)
                {
                    (all ??= []).AddRange(((Behavior?[])column.Values).Take(states[id].Length).OfType<Behavior>());
                }
            }
        }

        return all;
    }

    /// <summary>Has the built-in systems update the behaviors of a type from now on.</summary>
    public void Enrol(WorldCore world, ComponentType type)
    {
        if (!_types.Add(type))
        {
            return;
        }

        Term[] fields = [new Term(type, Match.Any)];
        _views.Add(new StreamView(NativeQuery.Acquire(world, null, fields), fields));
        if (_views.Count == 1)
        {
            Scheduler.Of(world).AddBuiltIn(Phase.FixedUpdate, new Updates(world, _views, isFixed: true));
            Scheduler.Of(world).AddBuiltIn(Phase.Update, new Updates(world, _views, isFixed: false));
        }
    }

    /// <summary>
    /// Lists the behaviors before it runs any, so that none which they spawn is updated in the same pass.
    /// </summary>
    private sealed class Updates(WorldCore world, List<StreamView> views, bool isFixed) : SystemRun(world)
    {
        private readonly List<(ComponentType Type, Entity Entity, Behavior? Behavior)> _due = [];

        protected override int Execute()
        {
            SortViews();
            try
            {
                foreach (StreamView view in views)
                {
                    var lister = new Lister(view.Fields[0].Type, _due);
                    Runner.For(view, ref lister, 0, writes: 0);
                }

                foreach ((ComponentType type, Entity entity, Behavior? behavior) in _due)
                {
                    Visit(type, entity, behavior);
                }
            }
            finally
            {
                _due.Clear();
            }

            return 0;
        }

        /// <summary>
        /// Types go by their ranks, which a restore can change. They are nearly always in order already.
        /// </summary>
        private void SortViews()
        {
            using WorldAccess access = World.Enter();
            for (int n = 1; n < views.Count; n++)
            {
                for (int at = n; at > 0 && RankAt(access, at - 1) > RankAt(access, at); at--)
                {
                    (views[at - 1], views[at]) = (views[at], views[at - 1]);
                }
            }
        }

        private uint RankAt(WorldAccess access, int position) => access.TypeRank(views[position].Fields[0].Type);

        private void Visit(ComponentType type, Entity entity, Behavior? behavior)
        {
            bool isOff = behavior is null or IEnableable { IsEnabled: false } ||
                World.Heap.Enabled.Of(type).IsOff(entity);
            if (isOff || (behavior!.Entity != entity && behavior.Entity.Alive))
            {
                return;
            }

            // An instance that was assigned through a reference has had no hook to tell it its entity.
            behavior.Entity = entity;
            if (!behavior.HasStarted)
            {
                behavior.HasStarted = true;
                behavior.OnStart();
            }

            if (isFixed)
            {
                behavior.FixedUpdate(Time);
            }
            else
            {
                behavior.Update(Time);
            }
        }
    }

    private readonly struct Lister(ComponentType type, List<(ComponentType, Entity, Behavior?)> due) : IRows
    {
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                for (int row = 0; row < cursor.Count; row++)
                {
                    due.Add(
                        (type, Unsafe.Add(ref cursor.Entities, row), Unsafe.Add(ref cursor.Values<Behavior?>(0), row)));
                }
            }
            while (cursor.MoveNext());
        }
    }
}
