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
            : model.Edit(child, traits => traits with { Parent = parent, Rank = rank });
    });

    public static Outcome Inherit(this PlainWorld model, Entity entity, Entity prototype) => model.IfAlive(entity, () =>
    {
        if (model.TraitsOf(entity).Base == prototype)
        {
            return Outcome.Applied;
        }

        model.Copy(prototype, entity, slot => slot.Kind != Kind.Shared && !model[entity].Keys.Any(slot.Excludes));
        return model.Edit(
            entity, old => old with { Base = prototype, Tags = old.Tags.Union(model.TraitsOf(prototype).Tags) });
    });
}
