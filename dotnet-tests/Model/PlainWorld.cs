namespace Ferrecs.Tests.Model;

/// <summary>How a change ends: applied, or refused with one of the three exception types.</summary>
internal enum Outcome
{
    Applied,
    Invalid,
    Dead,
    NameTaken,
}

/// <summary>The model: a dictionary of components per entity, with no archetypes and no queue.</summary>
internal sealed class PlainWorld
{
    private readonly Dictionary<Entity, Dictionary<Slot, object>> _entities = [];
    private readonly Dictionary<Entity, Traits> _traits = [];

    public IReadOnlyCollection<Entity> Entities => _entities.Keys;

    /// <summary>The events of every type since the list was last cleared.</summary>
    public List<Event> Events { get; } = [];

    /// <summary>Entities that a cascade has killed in the current flush, which skips further changes to them.</summary>
    public HashSet<Entity> Collateral { get; } = [];

    public Dictionary<Slot, object> this[Entity entity] => _entities[entity];

    public bool IsAlive(Entity entity) => _entities.ContainsKey(entity);

    public Traits TraitsOf(Entity entity) => _traits[entity];

    public IEnumerable<Entity> MembersOf(string aspect) =>
        Entities.Where(entity => aspect == "main" || this[entity].Keys.Any(slot => slot.Kind.Aspect == aspect));

    public void Spawn(Entity entity, IEnumerable<KeyValuePair<Slot, object>> components, Traits? traits = null)
    {
        _entities.Add(entity, []);
        _traits.Add(entity, traits ?? new Traits());
        foreach ((Slot slot, object value) in components)
        {
            Store(entity, slot, value);
        }
    }

    /// <summary>Runs <paramref name="change"/> if the entity is alive.</summary>
    public Outcome IfAlive(Entity entity, Func<Outcome> change) =>
        IsAlive(entity) ? change() : Collateral.Contains(entity) ? Outcome.Applied : Outcome.Dead;

    public Outcome Edit(Entity entity, Func<Traits, Traits> edit) => IfAlive(entity, () =>
    {
        _traits[entity] = edit(_traits[entity]);
        return Outcome.Applied;
    });

    public Outcome Rename(Entity entity, string? name) => IfAlive(entity, () =>
        this.IsTaken(name, TraitsOf(entity).Parent, entity)
            ? Outcome.NameTaken
            : Edit(entity, traits => traits with { Name = name }));

    public Outcome Add(Entity entity, params (Slot Slot, object Value)[] components) => IfAlive(entity, () =>
    {
        if (components.Any(component => this[entity].ContainsKey(component.Slot)))
        {
            return Outcome.Invalid;
        }

        return this.Reshape(entity, () => Array.ForEach(components, added => Store(entity, added.Slot, added.Value)));
    });

    /// <summary>Adds a component, unless it is there and has nothing to say but that.</summary>
    public Outcome AddIdly(Entity entity, Slot slot, object value) =>
        slot.IsValueless && IsAlive(entity) && this[entity]
            .ContainsKey(slot) ? Outcome.Applied : Add(entity, (slot, value));

    public Outcome Write(Entity entity, Slot slot, object value)
    {
        if (!IsAlive(entity) || !this[entity].ContainsKey(slot))
        {
            return Add(entity, (slot, value));
        }

        Store(entity, slot, value);
        return Outcome.Applied;
    }

    public Outcome Remove(Entity entity, RemoveConflict mode, params Pattern[] patterns) => IfAlive(entity, () =>
    {
        bool[] found = Array.ConvertAll(patterns, pattern => this[entity].Keys.Any(pattern.Selects));
        if (mode == RemoveConflict.Strict && found.Contains(false))
        {
            return Outcome.Invalid;
        }

        return this.Reshape(entity, () => Drop(entity, slot => patterns.Any(pattern => pattern.Selects(slot))));
    });

    public Outcome Despawn(params Entity[] chosen)
    {
        if (chosen.Any(entity => !IsAlive(entity) && !Collateral.Contains(entity)))
        {
            return Outcome.Dead;
        }

        HashSet<Entity> doomed = this.DyingWith(chosen.Where(IsAlive));
        Collateral.UnionWith(doomed.Except(chosen));
        foreach (Entity survivor in Entities.Except(doomed))
        {
            Drop(survivor, slot => slot.Target is Entity target && doomed.Contains(target));
            while (doomed.Contains(TraitsOf(survivor).Base))
            {
                Entity dying = TraitsOf(survivor).Base;
                Copy(dying, survivor, slot => slot.Kind == Kind.Shared);
                Edit(survivor, traits => traits with { Base = TraitsOf(dying).Base });
            }
        }

        foreach (Entity entity in doomed)
        {
            Drop(entity, _ => true);
            _entities.Remove(entity);
            _traits.Remove(entity);
        }

        return Outcome.Applied;
    }

    /// <summary>Copies the selected components that <paramref name="to"/> lacks.</summary>
    private void Copy(Entity from, Entity to, Func<Slot, bool> selected)
    {
        foreach (Slot slot in this[from].Keys.Where(selected).Except(this[to].Keys).ToList())
        {
            Store(to, slot, this[from][slot]);
        }
    }

    public PlainWorld Clone()
    {
        var clone = new PlainWorld();
        foreach (Entity entity in Entities)
        {
            clone._entities.Add(entity, new Dictionary<Slot, object>(this[entity]));
            clone._traits.Add(entity, TraitsOf(entity));
        }

        return clone;
    }

    public void Store(Entity entity, Slot slot, object value)
    {
        if (!this[entity].ContainsKey(slot))
        {
            Drop(entity, slot.Excludes);
            Fire(Trigger.Add, entity, slot, value);
        }

        this[entity][slot] = value;
        Fire(Trigger.Set, entity, slot, value);
    }

    public void Drop(Entity entity, Func<Slot, bool> doomed)
    {
        foreach (Slot slot in this[entity].Keys.Where(doomed).ToList())
        {
            Fire(Trigger.Remove, entity, slot, this[entity][slot]);
            this[entity].Remove(slot);
            if (slot.IsPlain)
            {
                Edit(entity, traits => traits with { SwitchedOff = traits.SwitchedOff.Remove(slot.Kind) });
            }
        }
    }

    private void Fire(Trigger trigger, Entity entity, Slot slot, object value)
    {
        if (!TraitsOf(entity).IsAbstract)
        {
            Events.Add(new Event(trigger, entity, slot.Kind, slot.Target ?? default, value));
        }
    }
}
