namespace Ferrecs.Tests.Model;

/// <summary>Compares a world with its model through each way of reading it.</summary>
internal static class Agreement
{
    public static void Check(Simulation simulation)
    {
        (World world, PlainWorld model) = (simulation.World, simulation.Model);

        Assert.Equal(model.Entities.Count, world.Count);
        Same(model.Entities, simulation.Handles.Where(handle => handle.Alive), "living handles");
        foreach (Entity entity in model.Entities)
        {
            Same(model[entity], model[entity].Keys.Select(slot => Read(entity, slot)), $"values of {entity}");
            CheckTraits(model, entity);
            CheckLineage(model, entity);
        }

        Assert.Equal(Dice.Names.Select(model.Named), Dice.Names.Select(world.GetEntityByName));

        foreach (Aspect aspect in world.Aspects)
        {
            Same(model.MembersOf(aspect.Name), aspect, $"members of {aspect.Name}");
        }

        Entity[] seen = [.. model.Entities.Where(entity => model.TraitsOf(entity).IsSeenByQueries)];
        foreach (Kind kind in Kind.All)
        {
            Same(seen.SelectMany(entity => RowsOf(model, entity, kind)), kind.Rows(world), $"rows of {kind}");
        }

        foreach ((Selection selection, Query query) in simulation.Watched)
        {
            Entity[] expected = selection.In(model);
            Same(expected, query, selection);
            Same(expected, simulation.Handles.Where(query.Contains), selection);
            Assert.Equal(expected.Length, query.Count);
        }

        if (!simulation.IsLocked)
        {
            CheckEvents(simulation);
        }
    }

    private static void CheckTraits(PlainWorld model, Entity entity)
    {
        Traits traits = model.TraitsOf(entity);
        int builtIn = (traits.IsActive ? 0 : 1) + (traits.IsAbstract ? 1 : 0);
        Assert.Equal(
            (entity, model[entity].Count + builtIn, traits.Name, traits.IsActive, traits.IsAbstract),
            (entity, entity.Components.Count, entity.Name, entity.IsActive, entity.Has<Abstract>()));
        Same(traits.Tags, entity.Tags, $"tags of {entity}");
        Same(
            traits.SwitchedOff,
            Kind.All.Where(kind => model[entity].ContainsKey(new Slot(kind)) && !kind.IsEnabled(entity)),
            $"disabled components of {entity}");
    }

    private static void CheckLineage(PlainWorld model, Entity entity)
    {
        Traits traits = model.TraitsOf(entity);
        object? shared = model.AncestryOf(entity)
            .Select(owner => model[owner].GetValueOrDefault(new Slot(Kind.Shared)))
            .FirstOrDefault(value => value is not null);
        Assert.Equal(
            (entity, traits.Parent, traits.Base, shared),
            (entity, entity.Parent, entity.Base, entity.TryRead(out Health health) ? health : (object?)null));
        Assert.Equal(model.ChildrenOf(entity).ToList(), entity.Children.ToList());
    }

    /// <summary>
    /// A spawn or <c>Blit</c> under a lock stores its values before its events fire, and a write through a ref may
    /// come between. After a lock, therefore, only removals are compared with their values.
    /// </summary>
    private static void CheckEvents(Simulation simulation)
    {
        IEnumerable<Event> expected = simulation.Model.Events.Where(one => simulation.Observers.ContainsKey(one.Kind));
        Same(expected.Select(Comparable), simulation.Heard.Select(Comparable), "events");
        simulation.Model.Events.Clear();
        simulation.Heard.Clear();
        simulation.WasLocked = false;

        Event Comparable(Event one) =>
            simulation.WasLocked && one.Trigger != Trigger.Remove ? one with { Value = null } : one;
    }

    private static KeyValuePair<Slot, object> Read(Entity entity, Slot slot) =>
        new(slot, slot.Kind.Read(entity, slot.Match));

    private static IEnumerable<(Entity, object)> RowsOf(PlainWorld model, Entity entity, Kind kind) =>
        model[entity].Where(held => held.Key.Kind == kind).Select(held => (entity, held.Value));

    private static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual, object subject)
    {
        List<T> missing = [.. expected];
        List<T> surplus = [.. actual.Where(item => !missing.Remove(item))];
        if (missing.Count + surplus.Count > 0)
        {
            Assert.Fail($"{subject}: missing [{string.Join(", ", missing)}], surplus [{string.Join(", ", surplus)}]");
        }
    }
}
