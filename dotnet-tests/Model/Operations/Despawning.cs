namespace Ferrecs.Tests.Model;

internal sealed class DespawnOne : Operation
{
    protected override int Weight => 4;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Subject();
        simulation.Change(entity, "despawn", entity.Despawn, model => model.Despawn(entity));
    }
}

internal sealed class TryDespawn : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        // A queued buffer may hold a despawn that makes the answer false, and then drop it after a failed command.
        if (simulation.HasQueuedBuffer)
        {
            return;
        }

        Entity entity = dice.Subject();
        bool first = simulation.Forecast().IsAlive(entity);
        if (!first && simulation.IsLocked && !simulation.Forgiven.Contains(entity))
        {
            return;
        }

        simulation.Change(
            $"{entity} try despawn",
            () => Assert.Equal(first, entity.TryDespawn()),
            model => first ? model.Despawn(entity) : Outcome.Applied);
        if (simulation.IsLocked)
        {
            simulation.Forgiven.Add(entity);
        }
    }
}

internal sealed class DespawnAllWith : Operation
{
    protected override int Weight => 1;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Pattern pattern = dice.PatternOf(dice.KindIn());
        simulation.Change(
            $"despawn all with {pattern}",
            () => pattern.Kind.DespawnAllWith(simulation.World, pattern.Match),
            model =>
            {
                Entity[] chosen =
                    [.. model.Entities.Where(e => !model.TraitsOf(e).IsAbstract && model[e].Keys.Any(pattern.Selects))];
                model.Collateral.UnionWith(chosen);
                return model.Despawn(chosen);
            });
    }
}

internal sealed class DespawnAllButSome : Operation
{
    protected override int Weight => 1;

    protected override int MaxLockDepth => 0;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity[] doomed = [.. simulation.Model.Entities.Where(_ => dice.OneIn(4))];

        simulation.Change(
            $"despawn all of {string.Join(' ', doomed)}",
            () => simulation.World.DespawnAll(keep: entity => !doomed.Contains(entity)),
            model => model.Despawn([.. doomed.Where(entity => !model.TraitsOf(entity).IsAbstract)]));
    }
}

internal sealed class DespawnQuery : Operation
{
    protected override int Weight => 1;

    protected override int MaxLockDepth => 0;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Selection selection = dice.Terms();

        simulation.Change($"despawn {selection}", selection.Compile(simulation.World).Despawn, model =>
        {
            while (selection.In(model) is { Length: > 0 } doomed)
            {
                model.Despawn(doomed);
            }

            return Outcome.Applied;
        });
    }
}

/// <summary>
/// The model has no row order, so it checks how many went from each archetype and takes the world's word for which.
/// It leaves alone a query whose entities would take each other along.
/// </summary>
internal sealed class Truncate : Operation
{
    protected override int MaxLockDepth => 0;

    protected override void Run(Simulation simulation, Dice dice)
    {
        PlainWorld model = simulation.Model;
        Kind kind = dice.KindIn();
        var selection = new Selection(kind.Aspect, [(Clause.Has, Pattern.Exactly(new Slot(kind)))]);
        Entity[] matched = selection.In(model);
        if (matched.Any(entity => model.DyingWith([entity]).Intersect(matched).Count() > 1))
        {
            return;
        }

        int limit = dice.Below(matched.Length + 2);
        Query.TruncateMode mode = dice.Pick(Enum.GetValues<Query.TruncateMode>());
        simulation.Log($"truncate {selection} to {limit} {mode}");

        selection.Compile(simulation.World).Truncate(limit, mode);

        if (mode != Query.TruncateMode.PerArchetype || matched.Length <= limit)
        {
            Assert.Equal(Math.Min(limit, matched.Length), matched.Count(entity => entity.Alive));
        }
        else
        {
            Assert.All(
                matched.GroupBy(ArchetypeOf, HashSet<object>.CreateSetComparer()),
                rows => Assert.Equal(Math.Min(rows.Count(), limit), rows.Count(entity => entity.Alive)));
        }

        model.Despawn([.. matched.Where(entity => !entity.Alive)]);

        HashSet<object> ArchetypeOf(Entity entity) =>
        [
            .. model[entity].Keys.Where(slot => slot.Kind.Aspect == kind.Aspect),
            .. model.TraitsOf(entity).Tags,
            model.TraitsOf(entity).Base,
        ];
    }
}
