using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>The latest references to one type's components, any of which may still be written through.</summary>
internal abstract class RecentReferences
{
    public const int Most = 32;

    private int _newest;

    /// <summary>A bit for each entry that is in use.</summary>
    public uint Used { get; private set; }

    /// <summary>Those of them that were taken inside a loop or a system, which they cannot outlive.</summary>
    public uint InLoops { get; private set; }

    /// <summary>Those of them whose value has not been looked at yet.</summary>
    protected uint Unseen { get; set; }

    protected Entity[] Entities { get; } = new Entity[Most];

    /// <summary>The bit of the newest entry, if that is the entity's.</summary>
    public uint NewestIf(Entity entity) => Entities[_newest] == entity ? Used & 1u << _newest : 0;

    /// <summary>Adds an entry, and gives the entity whose entry it has replaced, if any.</summary>
    public Entity Add(Entity entity, bool inLoop)
    {
        bool isKnown = NewestIf(entity) != 0;
        _newest = isKnown ? _newest : (_newest + 1) % Most;
        uint bit = 1u << _newest;
        Entity replaced = isKnown || (Used & bit) == 0 ? default : Entities[_newest];
        InLoops = !inLoop ? InLoops & ~bit : isKnown ? InLoops : InLoops | bit;
        (Entities[_newest], Used, Unseen) = (entity, Used | bit, Unseen | bit);
        return replaced;
    }

    /// <summary>Drops some entries, and has the next lookup look at their entities a last time.</summary>
    public void End(uint entries, ChangeLog log)
    {
        (Used, InLoops) = (Used & ~entries, InLoops & ~entries);
        for (; entries != 0; entries &= entries - 1)
        {
            log.Write(Entities[uint.TrailingZeroCount(entries)], stamp: 0);
        }
    }

    /// <summary>Lists the entities whose values may differ from those of the last call.</summary>
    public abstract void ListChanged(WorldCore world, List<Entity> changed);
}

/// <summary>Tells an unmanaged value that has not changed by its bytes, which costs far less than its key.</summary>
internal sealed class RecentReferences<T> : RecentReferences
{
    private readonly (T[]? Column, int Row, T Value)[] _seen = new (T[]?, int, T)[Most];

    public override void ListChanged(WorldCore world, List<Entity> changed)
    {
        for (uint left = Used; left != 0; left &= left - 1)
        {
            int n = (int)uint.TrailingZeroCount(left);
            if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || HasChanged(world, n))
            {
                changed.Add(Entities[n]);
            }
        }

        Unseen = 0;
    }

    private static Span<byte> BytesOf(ref T value) =>
        MemoryMarshal.CreateSpan(ref Unsafe.As<T, byte>(ref value), Unsafe.SizeOf<T>());

    private bool HasChanged(WorldCore world, int n)
    {
        ref (T[]? Column, int Row, T Value) seen = ref _seen[n];
        bool isUnseen = (Unseen >> n & 1) != 0;
        if (isUnseen)
        {
            seen.Column = Reading.Find<T>(world, Entities[n], KeyBits.Plain, out seen.Row);
        }

        if (seen.Column is null ||
            (!isUnseen && BytesOf(ref seen.Value).SequenceEqual(BytesOf(ref seen.Column[seen.Row]))))
        {
            return false;
        }

        seen.Value = seen.Column[seen.Row];
        return true;
    }
}
