using System.Runtime.CompilerServices;
using Ferrecs.Reflection;

namespace Ferrecs.Copying;

/// <summary>The plans of collections where there is no JIT, which can use only their public members.</summary>
internal static class CollectionPlans
{
    public static CopyPlan List<T>() => new ListPlan<T>(LayoutOf<T>(), null);

    public static CopyPlan Set<T>() => new SetPlan<T>(LayoutOf<T>());

    public static CopyPlan Map<TKey, TValue>()
        where TKey : notnull => new MapPlan<TKey, TValue>(LayoutOf<TKey>(), LayoutOf<TValue>());

    private static FieldLayout LayoutOf<T>() =>
        RuntimeHelpers.IsReferenceOrContainsReferences<T>() || Catalog.Known(typeof(T)) is not null
            ? SchemaPlans.LayoutOf(typeof(T))
            : FieldLayout.None;

    private static T[] Copies<T>(IEnumerable<T> originals, FieldLayout layout, Copier copier)
    {
        T[] copies = [.. originals];
        copier.Detach(copies.AsSpan(), layout);
        return copies;
    }

    private sealed class SetPlan<T>(FieldLayout element) : CopyPlan(typeof(HashSet<T>), keeps: false)
    {
        public override object Clone(object original) => new HashSet<T>(((HashSet<T>)original).Comparer);

        public override void Detach(object original, object clone, Copier copier)
        {
            T[] elements = Copies((HashSet<T>)original, element, copier);
            copier.Postpone(clone, new Rehasher(element, set => ((HashSet<T>)set).UnionWith(elements)));
        }
    }

    private sealed class MapPlan<TKey, TValue>(FieldLayout key, FieldLayout value)
        : CopyPlan(typeof(Dictionary<TKey, TValue>), keeps: false)
        where TKey : notnull
    {
        public override object Clone(object original) =>
            new Dictionary<TKey, TValue>(((Dictionary<TKey, TValue>)original).Comparer);

        public override void Detach(object original, object clone, Copier copier)
        {
            var source = (Dictionary<TKey, TValue>)original;
            (TKey[] keys, TValue[] values) = (Copies(source.Keys, key, copier), Copies(source.Values, value, copier));
            copier.Postpone(clone, new Rehasher(key, map =>
            {
                for (int index = 0; index < keys.Length; index++)
                {
                    ((Dictionary<TKey, TValue>)map)[keys[index]] = values[index];
                }
            }));
        }
    }
}
