using System.Collections;
using System.Collections.Frozen;
using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Kernels;

namespace Ferrecs.Copying;

/// <summary>Lets a set or a dictionary find its keys again once they have been replaced by copies.</summary>
/// <param name="Key">The layout of a key.</param>
/// <param name="Run">Does it to one container. It runs the keys' and the comparer's code.</param>
/// <param name="IsSorted">Whether it goes by the keys' order, which only other entities in them can change.</param>
internal sealed record Rehasher(FieldLayout Key, Action<object> Run, bool IsSorted = false);

/// <summary>The rehashers of .NET's containers, where there is a JIT.</summary>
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
        where TKey : notnull =>
        Relink(typeof(Dictionary<TKey, TValue>), "key", map => ((Dictionary<TKey, TValue>)map).Comparer);

    private static Action<object> RelinkSet<T>() =>
        Relink(typeof(HashSet<T>), "value", set => ((HashSet<T>)set).Comparer);

    /// <summary>
    /// Chains the entries anew where they lie. Filling the container again would close the gaps that removals have
    /// left, so that a replay would find later additions in another order.
    /// </summary>
    private static Action<object> Relink<TKey>(
        Type type, string keyName, Func<object, IEqualityComparer<TKey>> comparerOf)
    {
        FieldInfo bucketsField = Field(type, "_buckets"), entriesField = Field(type, "_entries");
        FieldInfo countField = Field(type, "_count");
        Type entryType = entriesField.FieldType.GetElementType()!;
        int OffsetOf(string name) => ReflectedPlans.OffsetOf(Field(entryType, name), null);
        (int keyAt, int hashAt, int nextAt) = (OffsetOf(keyName), OffsetOf("hashCode"), OffsetOf("next"));
        return container =>
        {
            if (bucketsField.GetValue(container) is not int[] buckets ||
                entriesField.GetValue(container) is not Array entries)
            {
                return;
            }

            (IEqualityComparer<TKey> comparer, int stride) = (comparerOf(container), FieldLayout.StrideOf(entries));
            int count = Math.Min((int)countField.GetValue(container)!, entries.Length);
            Array.Clear(buckets);
            for (int index = 0; index < count; index++)
            {
                // SAFETY: the index is within the array, and each offset is that of a field of the type read there.
                ref byte entry = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(entries), (nint)index * stride);
                ref int next = ref Unsafe.As<byte, int>(ref Unsafe.Add(ref entry, nextAt));
                ref int hash = ref Unsafe.As<byte, int>(ref Unsafe.Add(ref entry, hashAt));
                TKey key = Unsafe.As<byte, TKey>(ref Unsafe.Add(ref entry, keyAt));

                // A lower link marks a free entry. A bucket counts entries from one.
                if (next >= -1)
                {
                    hash = key is null ? 0 : comparer.GetHashCode(key);
                    ref int bucket = ref buckets[(uint)hash % (uint)buckets.Length];
                    (next, bucket) = (bucket - 1, index + 1);
                }
            }
        };
    }

    private static FieldInfo Field(Type type, string name) =>
        type.GetField(name, Flattener.InstanceFields | BindingFlags.IgnoreCase)!;

    private static Action<object> Refill<T>() => container =>
    {
        var collection = (ICollection<T>)container;
        T[] elements = [.. collection];
        collection.Clear();
        Array.ForEach(elements, collection.Add);
    };

    private static Action<object> RefillPairs<TKey, TValue>() => Refill<KeyValuePair<TKey, TValue>>();

    private static void RefillHashtable(object container)
    {
        var table = (Hashtable)container;
        DictionaryEntry[] entries = [.. table.Cast<DictionaryEntry>()];
        table.Clear();
        Array.ForEach(entries, entry => table.Add(entry.Key, entry.Value));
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
            : ((IImmutableDictionary<TKey, TValue>)container).Clear().AddRange(pairs));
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
