using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Writes commands in the core's encoding (<c>core/src/commands/encoding.rs</c>), for any world.</summary>
/// <remarks>
/// Links and managed values have numbers only within a world, so their places are noted here and filled in when the
/// commands are sent.
/// </remarks>
internal sealed class CommandWriter
{
    /// <summary>In place of a header, it has <see cref="TryWrite"/> add its item to the last command.</summary>
    public const ulong LastCommand = ulong.MaxValue;

    private ulong[] _words = new ulong[8];
    private byte[] _values = new byte[32];
    private int _wordCount;
    private int _valueCount;
    private int _open;
    private List<(int Word, Match Link)>? _links;
    private List<(int Offset, StagedList List, int Index)>? _managed;
    private StagedValues? _staged;
    private List<int>? _placeholders;

    /// <summary>
    /// How many steps that allocate have begun and not ended. One that ran out of memory leaves half a command.
    /// </summary>
    private int _unfinished;

    public bool IsEmpty => _wordCount == 0;

    public ReadOnlySpan<ulong> Words => _words.AsSpan(0, _wordCount);

    public ReadOnlySpan<byte> Values => _values.AsSpan(0, _valueCount);

    /// <summary>The point that <see cref="Rewind"/> goes back to, within the last command.</summary>
    public Mark Position => new(_words[_open], _wordCount, _valueCount, _links?.Count ?? 0, _managed?.Count ?? 0);

    /// <summary>The subject of the last command.</summary>
    public ulong Subject { set => _words[_open + 1] = value; }

    /// <summary>
    /// This thread's spare writer, holding the start of one command. <see cref="Return"/> hands it back.
    /// </summary>
    public static CommandWriter Rent(Op op, Mode mode, ulong subject)
    {
        ThreadContext thread = ThreadContext.Current;
        CommandWriter writer = thread.SpareWriter ?? new CommandWriter();
        thread.SpareWriter = null;
        return writer.Begin(op, mode, subject);
    }

    public static ulong Header(Op op, Mode mode) => (ulong)op | (ulong)mode << CommandBits.ModeShift;

    /// <summary>What the first word of an item has, beside its type's token, for a value of this length.</summary>
    public static ulong Sized(int length) => (ulong)length << CommandBits.LengthShift;

    public void Return()
    {
        Clear();
        ThreadContext.Current.SpareWriter = this;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public CommandWriter Begin(Op op, Mode mode, ulong subject)
    {
        _open = _wordCount;
        Write(Header(op, mode), subject);
        return this;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public CommandWriter Add<T>(in T value, Match match = default)
    {
        ComponentType type = ComponentType<T>.Instance;
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            _unfinished++;
            Item(type, Sized(sizeof(int)), match);
            var list = (StagedList<T>)(_staged ??= new()).Of(type);
            (_managed ??= []).Add((_valueCount, list, list.Add(value)));
            Extend(sizeof(int));
            _unfinished--;
        }
        else if (Unsafe.SizeOf<T>() == 1 && type.IsEmpty)
        {
            AddBlank(type, match);
        }
        else
        {
            Item(type, Sized(Unsafe.SizeOf<T>()), match);
            Unsafe.WriteUnaligned(ref Extend(Unsafe.SizeOf<T>()), value);
        }

        return this;
    }

    /// <summary>
    /// Writes a whole command, if there is room. It has one plain <paramref name="item"/> or, given zero, none.
    /// </summary>
    /// <param name="header">The header, without its count of items, or <see cref="LastCommand"/>.</param>
    /// <param name="subject">The entity.</param>
    /// <param name="item">The item's first word.</param>
    /// <param name="value">The item's unmanaged value, or <see cref="NoValue"/> for none.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryWrite<T>(ulong header, ulong subject, ulong item, T value)
    {
        (ulong[] words, uint first) = (_words, (uint)_wordCount);
        if (first + 4 >= (uint)words.Length || (header == LastCommand && (~words[_open] & CommandBits.MostItems) == 0))
        {
            return false;
        }

        if (typeof(T) != typeof(NoValue))
        {
            (byte[] values, uint start) = (_values, (uint)_valueCount);
            if (start + (uint)Unsafe.SizeOf<T>() >= (uint)values.Length)
            {
                return false;
            }

            Unsafe.WriteUnaligned(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(values), start), value);
            _valueCount = (int)start + Unsafe.SizeOf<T>();
        }

        ref ulong word = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(words), first);
        if (header == LastCommand)
        {
            words[_open] += CommandBits.OneItem;
        }
        else
        {
            (word, Unsafe.Add(ref word, 1)) = (item == 0 ? header : header + CommandBits.OneItem, subject);
            word = ref Unsafe.Add(ref word, 2);
            first += 2;
        }

        if (item != 0)
        {
            (word, Unsafe.Add(ref word, 1)) = (item, KeyBits.Plain);
            first += 2;
        }

        _wordCount = (int)first;
        return true;
    }

    /// <summary>Gives the last command, a spawn, a name.</summary>
    public void AddName(string name)
    {
        ReadOnlySpan<byte> units = MemoryMarshal.AsBytes(name.AsSpan());
        Item(ComponentType<Markers.Name>.Instance, Sized(units.Length), default);
        units.CopyTo(MemoryMarshal.CreateSpan(ref Extend(units.Length), units.Length));
    }

    /// <summary>
    /// Takes note that the last word written is a placeholder, if it is one, so that <see cref="Append"/> can renumber
    /// it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public CommandWriter NotePlaceholder()
    {
        if (Keys.IsPlaceholder(_words[_wordCount - 1]))
        {
            Note(ref _placeholders, _wordCount - 1);
        }

        return this;
    }

    /// <summary>Adds a component without a value. The sender writes that into the column.</summary>
    public CommandWriter AddBlank(ComponentType type, Match match)
    {
        Item(type, 0, match);
        return this;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public CommandWriter Remove(ComponentType type, Match match = default)
    {
        Item(type, CommandBits.Removal, match);
        return this;
    }

    /// <summary>Appends to the list of the last command.</summary>
    public void List(Entity entity)
    {
        Append(ref _words, ref _wordCount, 1) = entity.ToRaw();
        _words[_open] += 1UL << CommandBits.LengthShift;
    }

    /// <summary>
    /// Copies another writer's commands to the end. Its placeholders come after <paramref name="spawns"/> earlier ones.
    /// </summary>
    public void Append(CommandWriter other, int spawns = 0)
    {
        _unfinished += other._unfinished + 1;
        foreach ((int word, Match link) in CollectionsMarshal.AsSpan(other._links))
        {
            (_links ??= []).Add((_wordCount + word, link));
        }

        foreach ((int offset, StagedList list, int index) in CollectionsMarshal.AsSpan(other._managed))
        {
            StagedList own = (_staged ??= new()).Of(list.Type);
            (_managed ??= []).Add((_valueCount + offset, own, list.CopyTo(index, own)));
        }

        Arrays.Reach(ref _words, _wordCount + other._wordCount);
        other._words.AsSpan(0, other._wordCount).CopyTo(_words.AsSpan(_wordCount));
        foreach (int word in CollectionsMarshal.AsSpan(other._placeholders))
        {
            _words[_wordCount + word] += (ulong)spawns;
            (_placeholders ??= []).Add(_wordCount + word);
        }

        _wordCount += other._wordCount;
        other._values.AsSpan(0, other._valueCount).CopyTo(
            MemoryMarshal.CreateSpan(ref Extend(other._valueCount), other._valueCount));
        _unfinished--;
    }

    public void Rewind(Mark mark)
    {
        (_words[_open], _wordCount, _valueCount) = (mark.Header, mark.Words, mark.Values);
        _links?.RemoveRange(mark.Links, _links.Count - mark.Links);
        _managed?.RemoveRange(mark.Managed, _managed.Count - mark.Managed);
    }

    public void Clear()
    {
        _wordCount = _valueCount = _open = _unfinished = 0;
        _links?.Clear();
        _managed?.Clear();
        _placeholders?.Clear();
        _staged?.Clear();
    }

    /// <summary>Fills in the keys of links. This runs their objects' code, so it comes before the guard.</summary>
    public void PinLinks(WorldCore world)
    {
        if (_unfinished != 0)
        {
            throw new InsufficientMemoryException(
                "Memory ran out while these commands were being recorded, so none of them was applied. " +
                "Record them again.");
        }

        int pinned = 0;
        try
        {
            for (; pinned < _links?.Count; pinned++)
            {
                _words[_links[pinned].Word] = world.Links.Pin(_links[pinned].Link);
            }
        }
        catch
        {
            UnpinLinks(world, pinned);
            throw;
        }
    }

    private void UnpinLinks(WorldCore world, int count = int.MaxValue)
    {
        for (int n = 0; n < count && n < _links?.Count; n++)
        {
            world.Links.Unpin(_words[_links[n].Word]);
        }
    }

    /// <summary>
    /// Hands the managed values to the world, and fills in their numbers. The native call comes next.
    /// </summary>
    public void Stage(WorldAccess access)
    {
        // Unused links are let go of only after a native call, by which time the core knows of these.
        WorldCore world = access.World;
        UnpinLinks(world);
        foreach ((int offset, StagedList list, int index) in CollectionsMarshal.AsSpan(_managed))
        {
            Unsafe.WriteUnaligned(ref _values[offset], list.CopyTo(index, world.Staged.Of(list.Type)));
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Item(ComponentType type, ulong length, Match match)
    {
        if ((~_words[_open] & CommandBits.MostItems) == 0)
        {
            ThrowTooManyItems();
        }

        Write(type.Token | length, match.Key);
        _words[_open] += CommandBits.OneItem;
        if (match.IsLink)
        {
            Note(ref _links, (_wordCount - 1, match));
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Write(ulong first, ulong second)
    {
        ref ulong words = ref Append(ref _words, ref _wordCount, 2);
        (words, Unsafe.Add(ref words, 1)) = (first, second);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref byte Extend(int length) => ref Append(ref _values, ref _valueCount, length);

    /// <summary>The first of <paramref name="length"/> more elements.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref T Append<T>(ref T[] field, ref int count, int length)
    {
        (T[] elements, uint start) = (field, (uint)count);
        uint end = start + (uint)length;
        if (end >= (uint)elements.Length)
        {
            elements = Grow(ref field, end);
        }

        count = (int)end;
        return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(elements), start);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private T[] Grow<T>(ref T[] field, uint end)
    {
        _unfinished++;
        // The caller writes without a bounds check, so it must get this array even if another thread sets the field.
        T[] elements = field;
        Arrays.Reach(ref elements, (int)Math.Min(end, int.MaxValue - 1));
        _unfinished--;
        return field = elements;
    }

    private void Note<T>(ref List<T>? list, T entry)
    {
        _unfinished++;
        (list ??= []).Add(entry);
        _unfinished--;
    }

    [DoesNotReturn]
    private static void ThrowTooManyItems() =>
        throw new InvalidOperationException("One spawn or batch names at most 1,048,575 components. Name each once.");

    public readonly struct NoValue;

    public readonly record struct Mark(ulong Header, int Words, int Values, int Links, int Managed);
}
