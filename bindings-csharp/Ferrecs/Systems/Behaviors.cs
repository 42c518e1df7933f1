using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Queries;
using Ferrecs.Storage;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Systems;

/// <summary>Runs the hooks of one world's behaviors: two as the core's built-in observer, and the rest from two built-in systems.</summary>
internal sealed class Behaviors : Observer
{
    private readonly List<StreamView> _views = [];
    private readonly HashSet<ComponentType> _types = [];

    public static bool AnyOn(Entity entity, Type wanted)
    {
        WorldCore world = WorldSlots.Of(entity);
        foreach (Aspect aspect in entity.Alive ? world.Ownership.Aspects : [])
        {
            int archetype = world.Heap.PlaceOf(aspect.Id, entity).Archetype;
            foreach (Column column in archetype == 0 ? [] : world.Archetypes[archetype].Columns)
            {
                if (column.Key == Keys.Plain && column.Type.Type.IsAssignableTo(wanted))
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
        if (((Behavior?[])Reading.Locate(world, entity, type, out int row)!.Find(type, due.key)!)[row] is not { } behavior)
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

    /// <summary>Every behavior that an entity has, or null for none. Needs the guard.</summary>
    public List<Behavior>? AllIn(WorldCore world)
    {
        List<Behavior>? all = null;
        ArchetypeState[] states = _types.Count == 0 ? [] : world.Heap.States;
        for (int id = 1; id < states.Length; id++)
        {
            foreach (Column column in states[id].Length == 0 ? [] : world.Archetypes.Guarded(id).Columns)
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

        Term[] slots = [new Term(type, Match.Any)];
        _views.Add(new StreamView(NativeQuery.Acquire(world, null, slots), slots));
        if (_views.Count == 1)
        {
            Scheduler.Of(world).AddBuiltIn(Phase.FixedUpdate, new Updates(world, _views, isFixed: true));
            Scheduler.Of(world).AddBuiltIn(Phase.Update, new Updates(world, _views, isFixed: false));
        }
    }

    private sealed class Updates(WorldCore world, List<StreamView> views, bool isFixed) : SystemRun(world)
    {
        protected override int Execute()
        {
            foreach (StreamView view in views)
            {
                var rows = new Rows(view.Slots[0].Type, Time, isFixed);
                Runner.For(view, ref rows, 0, writes: 0);
            }

            return 0;
        }
    }

    private readonly struct Rows(ComponentType type, FrameTime time, bool isFixed) : IRows
    {
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                for (int row = 0; row < cursor.Count; row++)
                {
                    Visit(cursor.World, Unsafe.Add(ref cursor.Entities, row), Unsafe.Add(ref cursor.Values<Behavior?>(0), row));
                }
            }
            while (cursor.MoveNext());
        }

        private void Visit(WorldCore world, Entity entity, Behavior? behavior)
        {
            bool isOff = behavior is null or IEnableable { IsEnabled: false } || world.Switches.Of(type).IsOff(entity);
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
                behavior.FixedUpdate(time);
            }
            else
            {
                behavior.Update(time);
            }
        }
    }
}
