using System.Runtime.CompilerServices;
using Ferrecs.Reflection;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Copying;

/// <summary>The plans of collections where there is no JIT, which can use only their public members.</summary>
internal sealed class CollectionPlans : ICollectionVisitor
{
    /// <summary>What each clone that is still empty will hold, since one flush may copy it again.</summary>
    private static readonly ConditionalWeakTable<object, object> s_unfilled = [];

    public object List<T>() => new ListPlan<T>(LayoutOf<T>(), null);

    public object Sequence<T, TElement>(Action<T, TElement[]> refill) where T : class, IEnumerable<TElement>, new() =>
        new SequencePlan<T, TElement>(LayoutOf<TElement>(), refill);

    public object Set<T>() => new SetPlan<T>(LayoutOf<T>());

    public object Map<TKey, TValue>()
        where TKey : notnull => new MapPlan<TKey, TValue>(LayoutOf<TKey>(), LayoutOf<TValue>());

    private static FieldLayout LayoutOf<T>() =>
        RuntimeHelpers.IsReferenceOrContainsReferences<T>() || Catalog.Known(typeof(T)) is not null
            ? SchemaPlans.LayoutOf(typeof(T))
            : FieldLayout.None;

    /// <summary>Gives a clone its contents once user code may run.</summary>
    private static void FillLater(object clone, object contents, Action fill, Copier copier)
    {
        s_unfilled.Add(clone, contents);
        copier.Postpone(clone, new Rehasher(FieldLayout.None, _ =>
        {
            s_unfilled.Remove(clone);
            fill();
        }));
    }

    /// <summary>A collection that <paramref name="fill"/> gives its elements, in the order of enumeration.</summary>
    private sealed class SequencePlan<T, TElement>(FieldLayout element, Action<T, TElement[]> fill)
        : CopyPlan(typeof(T), keeps: false)
        where T : class, IEnumerable<TElement>, new()
    {
        public override object Clone(object original) => new T();

        public override void Detach(object original, object clone, Copier copier)
        {
            TElement[] elements = [.. (T)original];
            copier.Detach(elements.AsSpan(), element);
            fill((T)clone, elements);
        }
    }

    private sealed class SetPlan<T>(FieldLayout element) : CopyPlan(typeof(HashSet<T>), keeps: false)
    {
        public override object Clone(object original) => new HashSet<T>(((HashSet<T>)original).Comparer);

        public override void Detach(object original, object clone, Copier copier)
        {
            T[] elements = [.. (IEnumerable<T>)(s_unfilled.TryGetValue(original, out object? due) ? due : original)];
            FillLater(clone, elements, () => ((HashSet<T>)clone).UnionWith(elements), copier);
            copier.Detach(elements.AsSpan(), element);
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
            var (source, map) = ((Dictionary<TKey, TValue>)original, (Dictionary<TKey, TValue>)clone);
            Contents from =
                s_unfilled.TryGetValue(original, out object? due) ? (Contents)due : new(source.Keys, source.Values);
            (TKey[] keys, TValue[] values) = ([.. from.Keys], [.. from.Values]);
            FillLater(clone, new Contents(keys, values), Fill, copier);
            copier.Detach(keys.AsSpan(), key);
            copier.Detach(values.AsSpan(), value);

            void Fill()
            {
                for (int index = 0; index < keys.Length; index++)
                {
                    map[keys[index]] = values[index];
                }
            }
        }

        private sealed record Contents(IEnumerable<TKey> Keys, IEnumerable<TValue> Values);
    }
}
