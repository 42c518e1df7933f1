namespace Ferrecs.Snapshots;

/// <summary>
/// A snapshot of the core's, and the objects that go with it. Only the holder of a <see cref="WorldSnapshot.Use"/>
/// touches it.
/// </summary>
internal sealed unsafe class SnapshotHandle
{
    /// <summary>The <see cref="Source"/> of a snapshot whose two halves do not belong together.</summary>
    public const int Broken = 0;

    /// <summary>The <see cref="Source"/> of a snapshot that any world may restore.</summary>
    public const int FromBytes = -1;

    /// <summary>
    /// SAFETY: the core keeps these lists as they are until the snapshot's next call, which lists them anew.
    /// </summary>
    private SnapshotContents _parts;
    private Match[] _links = [];
    private ulong[] _keys = [];
    private MemoryPressure _pressure;

    public SnapshotHandle()
    {
        Library.EnsureLoaded();
        Handle = Library.SnapshotNew();
    }

    public nint Handle { get; private set; }

    public SnapshotObjects Objects { get; } = new();

    /// <summary>The <see cref="World.Number"/> of the world that it was taken of.</summary>
    public int Source { get; set; }

    /// <summary>The columns that C# fills, if they have rows, and then the resources.</summary>
    public ReadOnlySpan<SnapshotCells> Cells => new((void*)_parts.cells, (int)_parts.cell_count);

    public int ColumnCount => (int)_parts.column_count;

    /// <summary>Where the values of a snapshot from bytes lie, with their objects. Another starts at zero.</summary>
    public (nint Start, int Length) Graph => (_parts.graph, (int)_parts.graph_length);

    /// <summary>The tokens of the types whose writes have to be reported after a restore.</summary>
    public ReadOnlySpan<uint> Tracked => new((void*)_parts.tracked, (int)_parts.tracked_count);

    public ReadOnlySpan<SnapshotLink> NativeLinks => new((void*)_parts.links, (int)_parts.link_count);

    /// <summary>What each of <see cref="NativeLinks"/> stands for.</summary>
    public Span<Match> Links => _links.AsSpan(0, (int)_parts.link_count);

    /// <summary>During a restore, the world's key for each of <see cref="Links"/>.</summary>
    public Span<ulong> Keys => _keys.AsSpan(0, (int)_parts.link_count);

    public void RefuseIfBroken()
    {
        if (Source == Broken)
        {
            throw new InvalidOperationException(
                "The snapshot is empty, because the call that took it failed. Take it again.");
        }
    }

    /// <summary>Fetches the lists from the core, after each call that may have changed them.</summary>
    public void List()
    {
        Library.SnapshotContents(Handle, out SnapshotContents parts);
        _parts = parts;
        if (parts.link_count > _keys.Length)
        {
            (_links, _keys) = (new Match[parts.link_count * 2], new ulong[parts.link_count * 2]);
        }

        _pressure.RaiseTo((long)parts.memory);
    }

    /// <summary>Lets go of the linked objects of an earlier capture.</summary>
    public void ForgetLinks() => Array.Clear(_links);

    public void Free()
    {
        Library.SnapshotFree(Handle);
        (Handle, _parts, _links, _keys) = (0, default, [], []);
        Objects.Release();
        _pressure.Remove();
    }
}
