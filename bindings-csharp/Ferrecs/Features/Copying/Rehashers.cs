using System.Collections;
using System.Collections.Frozen;
using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Ferrecs.Copying;

/// <summary>Lets a set or a dictionary find its keys again once they have been replaced by copies.</summary>
/// <param name="Key">The layout of a key.</param>
/// <param name="Run">Does it to one container. It runs the keys' and the comparer's code.</param>
/// <param name="IsSorted">Whether it goes by the keys' order, which only other entities in them can change.</param>
internal sealed record Rehasher(FieldLayout Key, Action<object> Run, bool IsSorted = false);

/// <summary>The rehashers of .NET's containers, where there is a JIT.</summary>
/// <remarks>Keys that have become equal, as a base and its instance may, become one.</remarks>
[UnconditionalSuppressMessage("AOT", "IL3050", Justification = "It is called only where there is dynamic code.")]
[UnconditionalSuppressMessage("Trimming", "IL2060", Justification = "No type argument has annotations.")]
[UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "The containers use these fields and interfaces.")]
[UnconditionalSuppressMessage("Trimming", "IL2075", Justification = "The containers use these fields and interfaces.")]
internal static class Rehashers
{
    /// <summary>The rehasher for an object's class, or null if it has no keys that a copy could replace.</summary>
    public static Rehasher? Of(object sample)
    {
        if (sample is Hashtable)
        {
            return new Rehasher(FieldLayout.Reference, RefillHashtable);
        }

        foreach (Type type in Assets.Lineage(sample.GetType()))
        {
            if (MakerOf(Assets.DefinitionOf(type)) is { } maker)
            {
                FieldLayout key = ReflectedPlans.LayoutOf(type.GenericTypeArguments[0]);
                MethodInfo make =
                    maker.Method.GetGenericMethodDefinition().MakeGenericMethod(type.GenericTypeArguments);
                bool isSorted = type.Name.Contains("Sorted", StringComparison.Ordinal);
                return key.IsEmpty ? null : new Rehasher(key, make.CreateDelegate<Func<Action<object>>>()(), isSorted);
            }
        }

        return null;
    }

    /// <summary>
    /// A method that has the container's type parameters, with any arguments. Names load no assembly.
    /// </summary>
    private static Func<Action<object>>? MakerOf(Type definition) => definition.FullName switch
    {
        "System.Collections.Generic.Dictionary`2" => RelinkDictionary<object, object>,
        "System.Collections.Generic.HashSet`1" => RelinkSet<object>,
        "System.Collections.Generic.SortedSet`1" => Refill<object>,
        "System.Collections.Generic.SortedList`2" or "System.Collections.Generic.OrderedDictionary`2" or
            "System.Collections.Concurrent.ConcurrentDictionary`2" => RefillPairs<object, object>,
        "System.Collections.Immutable.ImmutableHashSet`1" or "System.Collections.Immutable.ImmutableSortedSet`1" or
            "System.Collections.Frozen.FrozenSet`1" => RebuildSet<object>,
        "System.Collections.Immutable.ImmutableDictionary`2" or "System.Collections.Frozen.FrozenDictionary`2" or
            "System.Collections.Immutable.ImmutableSortedDictionary`2" => RebuildDictionary<object, object>,
        _ => null,
    };

    private static Action<object> RelinkDictionary<TKey, TValue>()
        where TKey : notnull
    {
        var table = new EntryTable<TKey>(typeof(Dictionary<TKey, TValue>), "key");
        return map =>
        {
            if (!table.Relink(map, ((Dictionary<TKey, TValue>)map).Comparer))
            {
                RefillPairs<TKey, TValue>()(map);
            }
        };
    }

    private static Action<object> RelinkSet<T>()
    {
        var table = new EntryTable<T>(typeof(HashSet<T>), "value");
        return set =>
        {
            if (!table.Relink(set, ((HashSet<T>)set).Comparer))
            {
                Refill<T>()(set);
            }
        };
    }

    private static Action<object> Refill<T>() => container =>
    {
        var collection = (ICollection<T>)container;
        T[] elements = [.. collection];
        collection.Clear();
        Array.ForEach(elements, collection.Add);
    };

    private static Action<object> RefillPairs<TKey, TValue>() => container =>
    {
        var map = (IDictionary<TKey, TValue>)container;
        KeyValuePair<TKey, TValue>[] pairs = [.. map];
        map.Clear();
        Array.ForEach(pairs, pair => map[pair.Key] = pair.Value);
    };

    private static void RefillHashtable(object container)
    {
        var table = (Hashtable)container;
        DictionaryEntry[] entries = [.. table.Cast<DictionaryEntry>()];
        table.Clear();
        Array.ForEach(entries, entry => table[entry.Key] = entry.Value);
    }

    private static Action<object> RebuildSet<T>() => container =>
    {
        T[] elements = [.. (IEnumerable<T>)container];
        Overwrite(container, container is FrozenSet<T> frozen
            ? elements.ToFrozenSet(frozen.Comparer)
            : ((IImmutableSet<T>)container).Clear().Union(elements));
    };

    private static Action<object> RebuildDictionary<TKey, TValue>()
        where TKey : notnull => container =>
    {
        KeyValuePair<TKey, TValue>[] pairs = [.. (IEnumerable<KeyValuePair<TKey, TValue>>)container];
        Overwrite(container, container is FrozenDictionary<TKey, TValue> frozen
            ? pairs.ToFrozenDictionary(frozen.Comparer)
            : ((IImmutableDictionary<TKey, TValue>)container).Clear().SetItems(pairs));
    };

    /// <summary>
    /// Gives an immutable container, which other copies refer to by now, the fields of a rebuilt one.
    /// </summary>
    private static void Overwrite(object container, object rebuilt)
    {
        foreach (FieldInfo field in FieldLayout.FieldsOf(container.GetType()))
        {
            field.SetValue(container, field.GetValue(rebuilt));
        }
    }
}
