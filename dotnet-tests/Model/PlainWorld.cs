namespace Ferrecs.Tests.Model;

/// <summary>How a change ends: applied, or refused with one of the two exception types.</summary>
internal enum Outcome
{
    Applied,
    Invalid,
    Dead,
}

/// <summary>The model: a dictionary of components per entity, with no archetypes and no queue.</summary>
internal sealed class PlainWorld
{
    private readonly Dictionary<Entity, Dictionary<Slot, object>> _entities = [];

    public IReadOnlyCollection<Entity> Entities => _entities.Keys;

    public Dictionary<Slot, object> this[Entity entity] => _entities[entity];

    public bool IsAlive(Entity entity) => _entities.ContainsKey(entity);

    public IEnumerable<Entity> MembersOf(string aspect) =>
        Entities.Where(entity => aspect == "main" || this[entity].Keys.Any(slot => slot.Kind.Aspect == aspect));

    public void Spawn(Entity entity, IEnumerable<KeyValuePair<Slot, object>> components) =>
        _entities.Add(entity, new Dictionary<Slot, object>(components));

    public Outcome Add(Entity entity, params (Slot Slot, object Value)[] components)
    {
        if (!IsAlive(entity))
        {
            return Outcome.Dead;
        }

        if (components.Any(component => this[entity].ContainsKey(component.Slot)))
        {
            return Outcome.Invalid;
        }

        Array.ForEach(components, component => this[entity].Add(component.Slot, component.Value));
        return Outcome.Applied;
    }

    public Outcome Remove(Entity entity, RemoveConflict mode, params Pattern[] patterns)
    {
        if (!IsAlive(entity))
        {
            return Outcome.Dead;
        }

        if (mode == RemoveConflict.Strict && !patterns.All(pattern => this[entity].Keys.Any(pattern.Selects)))
        {
            return Outcome.Invalid;
        }

        Drop(entity, slot => patterns.Any(pattern => pattern.Selects(slot)));
        return Outcome.Applied;
    }

    public Outcome Despawn(params Entity[] doomed)
    {
        if (!doomed.All(_entities.Remove))
        {
            return Outcome.Dead;
        }

        foreach (Entity survivor in Entities)
        {
            Drop(survivor, slot => slot.Target is Entity target && !IsAlive(target));
        }

        return Outcome.Applied;
    }

    public PlainWorld Clone()
    {
        var clone = new PlainWorld();
        foreach (Entity entity in Entities)
        {
            clone.Spawn(entity, this[entity]);
        }

        return clone;
    }

    private void Drop(Entity entity, Func<Slot, bool> doomed) =>
        this[entity].Keys.Where(doomed).ToList().ForEach(slot => this[entity].Remove(slot));
}
