namespace Ferrecs.Tests.Model;

/// <summary>The model's hierarchy and inheritance, found by searching all entities each time.</summary>
internal static class Lineage
{
    public static IEnumerable<Entity> ChildrenOf(this PlainWorld model, Entity parent) => model.Entities
        .Where(entity => model.TraitsOf(entity).Parent == parent)
        .OrderBy(entity => model.TraitsOf(entity).Rank);

    /// <summary>The entity and its descendants, in pre-order.</summary>
    public static IEnumerable<Entity> SubtreeOf(this PlainWorld model, Entity root) =>
        model.ChildrenOf(root).SelectMany(model.SubtreeOf).Prepend(root);

    public static IEnumerable<Entity> InstancesOf(this PlainWorld model, Entity prototype) =>
        model.Entities.Where(entity => model.TraitsOf(entity).Base == prototype);

    /// <summary>The entity, its base, that one's base, and so on.</summary>
    public static IEnumerable<Entity> AncestryOf(this PlainWorld model, Entity entity) =>
        entity == default ? [] : model.AncestryOf(model.TraitsOf(entity).Base).Prepend(entity);

    /// <summary>The chosen entities and all that their despawn takes along.</summary>
    public static HashSet<Entity> DyingWith(this PlainWorld model, IEnumerable<Entity> chosen)
    {
        HashSet<Entity> doomed = [.. chosen];
        while (model.Entities.Except(doomed).Where(Depends).ToArray() is { Length: > 0 } more)
        {
            doomed.UnionWith(more);
        }

        return doomed;

        bool Depends(Entity entity) => doomed.Contains(model.TraitsOf(entity).Parent)
            || model[entity].Keys.Any(slot => slot.Kind == Kind.Leash && doomed.Contains(slot.Target ?? default));
    }

    /// <summary>Makes the entity the last child of <paramref name="parent"/>, or a root for the default.</summary>
    public static Outcome Attach(this PlainWorld model, Entity child, Entity parent) => model.IfAlive(child, () =>
    {
        int rank = model.Entities.Max(entity => model.TraitsOf(entity).Rank) + 1;
        return model.SubtreeOf(child).Contains(parent)
            ? Outcome.Invalid
            : model.IsTaken(model.TraitsOf(child).Name, parent, child) ? Outcome.NameTaken
            : model.Edit(child, traits => traits with { Parent = parent, Rank = rank });
    });

    public static Outcome Inherit(this PlainWorld model, Entity entity, Entity prototype) => model.IfAlive(entity, () =>
    {
        if (model.TraitsOf(entity).Base == prototype)
        {
            return Outcome.Applied;
        }

        model.Give(prototype, entity, [.. model[prototype].Keys]);
        return model.Edit(
            entity, old => old with { Base = prototype, Tags = old.Tags.Union(model.TraitsOf(prototype).Tags) });
    });

    public static bool IsTaken(this PlainWorld model, string? name, Entity parent, Entity claimant) =>
        name is not null &&
        model.ChildrenOf(parent).Any(other => other != claimant && model.TraitsOf(other).Name == name);

    /// <summary>The root that has the name, or else the only entity that has it.</summary>
    public static Entity Named(this PlainWorld model, string name) =>
        model.Entities.Where(entity => model.TraitsOf(entity).Name == name).ToArray() switch
        {
            [var only] => only,
            var all => all.FirstOrDefault(entity => model.TraitsOf(entity).Parent == default),
        };

    /// <summary>Makes a change to an entity's set of components, which its variants follow.</summary>
    public static Outcome Reshape(this PlainWorld model, Entity entity, Action change)
    {
        Slot[] before = [.. model[entity].Keys];
        change();
        (Slot[] lost, Slot[] gained) = ([.. before.Except(model[entity].Keys)], [.. model[entity].Keys.Except(before)]);
        foreach (Entity variant in model.InstancesOf(entity).Where(other => model.TraitsOf(other).IsAbstract).ToList())
        {
            model.Reshape(variant, () =>
            {
                model.Drop(
                    variant, slot => slot.Kind != Kind.Shared && lost.Any(old => Own(old, entity, variant) == slot));
                model.Give(entity, variant, gained);
            });
        }

        return Outcome.Applied;
    }

    private static Slot Own(Slot slot, Entity prototype, Entity instance) =>
        slot.Target == prototype ? slot with { Target = instance } : slot;

    /// <summary>Gives an instance those of its base's components that it lacks, with their enabled bits.</summary>
    private static void Give(this PlainWorld model, Entity prototype, Entity instance, Slot[] slots)
    {
        foreach (Slot slot in slots.Where(slot => slot.Kind != Kind.Shared))
        {
            Slot own = Own(slot, prototype, instance);
            bool isDoubled = own != slot && model[prototype].ContainsKey(own);
            if (!isDoubled && !model[instance].ContainsKey(own) && !model[instance].Keys.Any(own.Excludes))
            {
                model.Store(instance, own, model[prototype][slot]);
                bool isOff = slot.IsPlain && model.TraitsOf(prototype).SwitchedOff.Contains(slot.Kind);
                model.Edit(instance, old => isOff ? old with { SwitchedOff = old.SwitchedOff.Add(slot.Kind) } : old);
            }
        }
    }
}
