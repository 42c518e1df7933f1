using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Stamps the components of one type that are handed out for writing. Any thread may do so.</summary>
/// <remarks>
/// It writes the core's words for plain components. Word 0 is the latest of all, and word 1 is the clock. Then come
/// groups of entities, each led by its own latest word. A word is a stamp, doubled, plus one while no index has looked.
/// </remarks>
internal sealed class ChangeLog(WorldCore world, ComponentType type)
{
    private const uint Group = (uint)StampBits.Group;

    public WorldCore World => world;

    public ComponentType Type => type;

    public ulong[] Words { get; set; } = [];

    /// <summary>Null unless the type has had an index.</summary>
    public LentEntities? Lent { get; set; }

    /// <summary>Whether write access has been handed out since an index last looked.</summary>
    public bool AnyLent => (Words[0] & StampBits.Lent) != 0;

    /// <summary>A system's own writes get its run's stamp, so that it does not see them as changes.</summary>
    private ulong Stamp
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => RunningSystem.In(world)?.Stamp ?? Words[1];
    }

    /// <summary>Takes note of a reference to a living entity's plain component.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Lend(Entity entity)
    {
        Write(entity, Stamp);
        Lent?.NoteReference(entity);
    }

    /// <summary>The same, unless that would take a call: for an index, or to find out which thread this is.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryLendQuickly(Entity entity)
    {
        ThreadContext? thread = world.Jobs.FrameThread;
        if (Lent is not null || thread is { IsKnownCurrent: false })
        {
            return false;
        }

        Write(entity, thread?.System is { } run && run.World == world ? run.Stamp : Words[1]);
        return true;
    }

    /// <summary>The same for any key.</summary>
    public void Lend(Entity entity, ulong key)
    {
        if (key == KeyBits.Plain)
        {
            Lend(entity);
        }
        else
        {
            Lend(new ReadOnlySpan<Entity>(in entity), key);
        }
    }

    /// <summary>Takes note of a span of the components of living entities.</summary>
    public void Lend(ReadOnlySpan<Entity> entities, ulong key)
    {
        ulong stamp = Stamp;
        if (key == KeyBits.Plain)
        {
            Lent?.NoteSpans();
            foreach (Entity entity in entities)
            {
                Write(entity, stamp);
            }
        }
        else
        {
            using WorldAccess access = world.Enter();
            access.StampLend(entities, type, key, stamp);
        }
    }

    /// <summary>Has an entity's words say at least this stamp, and that no index has looked.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Write(Entity entity, ulong stamp)
    {
        (ulong[] words, uint index, ulong word) = (Words, (uint)entity.Index, stamp << 1 | StampBits.Lent);
        uint own = (uint)StampBits.Header + 1 + index + index / Group;
        // An entity has no word only if memory ran out, and then it always counts as changed.
        if (own < (uint)words.Length)
        {
            // SAFETY: the three places are no later than the one that was checked.
            ref ulong first = ref MemoryMarshal.GetArrayDataReference(words);
            Raise(ref Unsafe.Add(ref first, own), word);
            Raise(ref Unsafe.Add(ref first, own - 1 - index % Group), word);
            Raise(ref first, word);
        }
    }

    /// <summary>Threads share the leading words, so it writes one only if that changes it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Raise(ref ulong place, ulong word)
    {
        // A word that is given has its lowest bit set.
        ulong old = place;
        if (old < word)
        {
            place = word;
        }
        else if ((old & StampBits.Lent) == 0)
        {
            place = old | StampBits.Lent;
        }
    }
}
