namespace Ferrecs.Api;

/// <summary>
/// Walks picked rows for an enumerator. It holds no lock, so it lists their entities and keys at its start, and passes
/// over those that have stopped matching by their turn.
/// </summary>
internal struct PickedWalk
{
    private BufferPool<ulong>.Rented _keys;
    private int _at;
    private int _end;

    public readonly bool HasBegun => _end > 0;

    public Entity Entity { get; private set; }

    public readonly void Dispose() => _keys.Return();

    public readonly ref T Value<T>(WorldCore world, int field) => ref Arrays.At(
        Reading.Find<T>(world, Entity, _keys.Items![_at + 1 + field], out int row) ?? [], row);

    public bool MoveNext(StreamView view, TermFilter? filter)
    {
        if (!HasBegun)
        {
            Begin(view, filter);
        }

        int stride = view.Fields.Length + 1;
        while (_keys.Items is { } keys && (_at += stride) < _end - 1)
        {
            Entity = new Entity(keys[_at]);
            if (view.Source.Contains(Entity) && HasFields(view, keys.AsSpan(_at + 1)) &&
                filter?.Accepts(view.World, Entity) != false)
            {
                return true;
            }
        }

        Dispose();
        return false;
    }

    private void Begin(StreamView view, TermFilter? filter)
    {
        view.CheckAccess(writes: 0);
        Span<NativeTerm> fields = Term.Encode(view.Fields, view.World, stackalloc NativeTerm[8]);
        Span<NativeTerm> terms = TermFilter.Encode(filter, view.World, stackalloc NativeTerm[8], out bool mayPass);
        NativePick pick = view.PickFor(0, singly: false);
        (_at, _end) = (-fields.Length - 1, 1);
        using WorldAccess access = view.World.Enter();
        if (mayPass && access.QueryPickKeys(pick, fields, terms, out Span<ulong> keys))
        {
            (_keys, _end) = (access.Buffers().PickedKeys.Rent(access, keys.Length), keys.Length + 1);
            keys.CopyTo(_keys.Items);
        }
    }

    private readonly bool HasFields(StreamView view, ReadOnlySpan<ulong> keys)
    {
        for (int field = 0; field < view.Fields.Length; field++)
        {
            if (Reading.Find(view.World, Entity, view.Fields[field].Type, keys[field], out _) is null)
            {
                return false;
            }
        }

        return true;
    }
}
