using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Copying;

/// <summary>The private table of a <see cref="HashSet{T}"/> or a <see cref="Dictionary{TKey, TValue}"/>.</summary>
/// <remarks>
/// Filling a copy through its public members would close the gaps that removals have left, so that a replay would
/// find later additions in another order.
/// </remarks>
internal sealed class EntryTable<TKey>
{
    private readonly FieldInfo _buckets;
    private readonly FieldInfo _entries;
    private readonly FieldInfo _count;
    private readonly int _keyAt;
    private readonly int _hashAt;
    private readonly int _nextAt;

    /// <param name="container">The type of the set or the dictionary.</param>
    /// <param name="keyName">What its entries call their key.</param>
    public EntryTable(Type container, string keyName)
    {
        _buckets = Field(container, "_buckets");
        _entries = Field(container, "_entries");
        _count = Field(container, "_count");
        int OffsetOf(string name) => ReflectedPlans.OffsetOf(Field(_entries.FieldType.GetElementType()!, name), null);
        (_keyAt, _hashAt, _nextAt) = (OffsetOf(keyName), OffsetOf("hashCode"), OffsetOf("next"));
    }

    /// <summary>Chains the entries anew where they lie. It gives false if two keys are equal.</summary>
    public bool Relink(object container, IEqualityComparer<TKey> comparer)
    {
        if (_buckets.GetValue(container) is not int[] buckets || _entries.GetValue(container) is not Array entries)
        {
            return true;
        }

        (int stride, bool areDistinct) = (FieldLayout.StrideOf(entries), true);
        int count = Math.Min((int)_count.GetValue(container)!, entries.Length);
        Array.Clear(buckets);
        for (int index = 0; index < count; index++)
        {
            // A lower link marks a free entry. A bucket counts entries from one.
            if (At<int>(index, _nextAt) >= -1)
            {
                TKey key = At<TKey>(index, _keyAt);
                int hash = At<int>(index, _hashAt) = key is null ? 0 : comparer.GetHashCode(key);
                ref int bucket = ref buckets[(uint)hash % (uint)buckets.Length];
                for (int other = bucket - 1; (uint)other < (uint)index; other = At<int>(other, _nextAt))
                {
                    areDistinct &= At<int>(other, _hashAt) != hash || !comparer.Equals(At<TKey>(other, _keyAt), key);
                }

                (At<int>(index, _nextAt), bucket) = (bucket - 1, index + 1);
            }
        }

        return areDistinct;

        // SAFETY: every index is below the array's length, and each offset is that of a field of the type read there.
        ref T At<T>(int index, int offset) => ref Unsafe.As<byte, T>(
            ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(entries), (nint)index * stride + offset));
    }

    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "The containers use these fields.")]
    private static FieldInfo Field(Type type, string name) =>
        type.GetField(name, Flattener.InstanceFields | BindingFlags.IgnoreCase)!;
}
