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
            Assert.Equal((entity, model[entity].Count), (entity, entity.Components.Count));
        }

        foreach (Aspect aspect in world.Aspects)
        {
            Same(model.MembersOf(aspect.Name), aspect, $"members of {aspect.Name}");
        }

        foreach (Kind kind in Kind.All)
        {
            Same(model.Entities.SelectMany(entity => RowsOf(model, entity, kind)), kind.Rows(world), $"rows of {kind}");
        }

        foreach ((Selection selection, Query query) in simulation.Watched)
        {
            Entity[] expected = selection.In(model);
            Same(expected, query, selection);
            Same(expected, simulation.Handles.Where(query.Contains), selection);
            Assert.Equal(expected.Length, query.Count);
        }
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
