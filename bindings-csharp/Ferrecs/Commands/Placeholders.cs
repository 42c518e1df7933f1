using System.Runtime.InteropServices;

namespace Ferrecs.Commands;

/// <summary>The placeholders of one buffer's spawns. They are unique in the process, so a stale or foreign one is recognised.</summary>
internal sealed class Placeholders
{
    private const int BlockLength = 1 << 10;

    private static int s_blocks;

    private readonly List<int> _ids = [];

    /// <summary>The ids that this buffer issued, as runs that count down while their spawns' positions count up.</summary>
    private readonly List<(int FirstId, int FirstPosition, int Length)> _runs = [];

    private int _next;
    private int _left;

    /// <summary>The id of each spawn, in order.</summary>
    public ReadOnlySpan<int> Ids => CollectionsMarshal.AsSpan(_ids);

    public int Issue()
    {
        if (_left == 0)
        {
            (_next, _left) = (~(Interlocked.Increment(ref s_blocks) * BlockLength & int.MaxValue), BlockLength);
        }

        int id = _next--;
        Span<(int FirstId, int FirstPosition, int Length)> runs = CollectionsMarshal.AsSpan(_runs);
        if (runs.Length > 0 && runs[^1].FirstId - runs[^1].Length == id && runs[^1].FirstPosition + runs[^1].Length == _ids.Count)
        {
            runs[^1].Length++;
        }
        else
        {
            _runs.Add((id, _ids.Count, 1));
        }

        _left--;
        _ids.Add(id);
        return id;
    }

    /// <summary>The position of the spawn that this buffer issued an id for, or -1.</summary>
    public int PositionOf(int id)
    {
        for (int n = _runs.Count - 1; n >= 0; n--)
        {
            (int firstId, int firstPosition, int length) = _runs[n];
            if (id <= firstId && (long)firstId - id < length)
            {
                return firstPosition + (firstId - id);
            }
        }

        return -1;
    }

    /// <summary>Lists another buffer's spawns after these. Their ids stay foreign to new commands.</summary>
    public void Append(Placeholders other) => _ids.AddRange(other.Ids);

    public void Clear()
    {
        _ids.Clear();
        _runs.Clear();
    }
}
