using System.Runtime.CompilerServices;

namespace Ferrecs.Commands;

/// <summary>
/// The placeholders of one buffer's spawns. They are unique in the process, so a stale or foreign one is recognised.
/// </summary>
internal sealed class Placeholders
{
    private const int BlockLength = 1 << 10;

    private static int s_blocks;

    /// <summary>
    /// The spawns' ids, as runs that count down while their positions count up. Each lasts until the next.
    /// </summary>
    private readonly List<(int FirstId, int FirstPosition, bool IsOwn)> _runs = [];

    private int _next;

    /// <summary>
    /// How many ids the block has left. They are in <see cref="_inRun"/> while the last run can go on.
    /// </summary>
    private int _left;
    private int _inRun;

    /// <summary>The number of spawns.</summary>
    public int Count { get; private set; }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Issue()
    {
        if (_inRun <= 0)
        {
            BeginRun();
        }

        (_inRun, Count) = (_inRun - 1, Count + 1);
        return _next--;
    }

    /// <summary>The position of the spawn that this buffer issued an id for, or -1.</summary>
    public int PositionOf(int id)
    {
        for (int n = _runs.Count - 1, end = Count; n >= 0; end = _runs[n--].FirstPosition)
        {
            (int firstId, int firstPosition, bool isOwn) = _runs[n];
            if (isOwn && id <= firstId && (long)firstId - id < end - firstPosition)
            {
                return firstPosition + (firstId - id);
            }
        }

        return -1;
    }

    /// <summary>Enters the entity of each spawn under its id, in order.</summary>
    public void Map(ReadOnlySpan<Entity> spawned, Dictionary<int, Entity> map)
    {
        for (int position = 0, run = 0; position < spawned.Length; position++)
        {
            run += run + 1 < _runs.Count && _runs[run + 1].FirstPosition == position ? 1 : 0;
            map[_runs[run].FirstId - (position - _runs[run].FirstPosition)] = spawned[position];
        }
    }

    /// <summary>Lists another buffer's spawns after these. Their ids stay foreign to new commands.</summary>
    public void Append(Placeholders other)
    {
        EndRun();
        foreach ((int firstId, int firstPosition, _) in other._runs)
        {
            _runs.Add((firstId, Count + firstPosition, false));
        }

        Count += other.Count;
    }

    public void Clear()
    {
        EndRun();
        _runs.Clear();
        Count = 0;
    }

    private void BeginRun()
    {
        if (_left <= 0)
        {
            (_next, _left) = (~(Interlocked.Increment(ref s_blocks) * BlockLength & int.MaxValue), BlockLength);
        }

        _runs.Add((_next, Count, true));
        (_inRun, _left) = (_left, 0);
    }

    private void EndRun() => (_left, _inRun) = (_left + _inRun, 0);
}
