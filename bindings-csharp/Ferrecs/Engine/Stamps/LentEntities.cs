using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Something that is derived from the plain components of one type.</summary>
internal interface IRefiles
{
    /// <summary>Looks at an entity again, which may be dead by now.</summary>
    void Refile(Entity entity);
}

/// <summary>Keeps the indexes of one type current under writes through references and spans.</summary>
/// <remarks>
/// A stamp says that access was handed out, and the write may come after the next lookup. So every lookup looks at the
/// recent references again. Older ones, and spans, are held until their loop, system or frame has ended, and are looked
/// at once more then.
/// </remarks>
internal sealed class LentEntities(ChangeLog log, RecentReferences recent)
{
    private const int NoDepth = int.MaxValue;

    private readonly List<Entity> _due = [];

    /// <summary>The indices of the entities that are held.</summary>
    private readonly HashSet<int> _held = [];
    private IRefiles[] _indexes = [];

    /// <summary>The fewest and the most loops that have been running when something to hold was handed out.</summary>
    private (int Least, int Most) _depths = (NoDepth, -1);
    private bool _isCatchingUp;

    public bool HasIndexes => _indexes.Length > 0;

    private int Depth => log.World.Locks.Runners;

    public void Add(IRefiles index) => _indexes = [.. _indexes, index];

    public void Remove(IRefiles index) => _indexes = Array.FindAll(_indexes, other => other != index);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void NoteReference(Entity entity)
    {
        if (!log.World.Jobs.AnyRunning && recent.Add(entity, inLoop: Depth > 0) is var replaced && replaced != default)
        {
            log.Write(replaced, stamp: 0);
            NoteSpans();
        }
    }

    public void NoteSpans() => _depths = (Math.Min(_depths.Least, Depth), Math.Max(_depths.Most, Depth));

    /// <summary>Takes note that the newest reference, if it is the entity's, is written through no more.</summary>
    public void EndReference(Entity entity) => recent.End(recent.NewestIf(entity), log);

    /// <summary>Follows the body of a loop or a system, or comes before a frame.</summary>
    public void EndSpans() => EndSpans(Depth);

    /// <summary>
    /// Has the indexes look at what may have been written, unless a job's threads may be reading them.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void CatchUp()
    {
        if (log.AnyLent || recent.Used != 0 || _isCatchingUp || _depths.Most > 0)
        {
            CatchUpSlowly();
        }
    }

    private void CatchUpSlowly()
    {
        if (!log.World.Jobs.AnyRunning && HasIndexes)
        {
            lock (_due)
            {
                // A key's function may look things up itself.
                if (!_isCatchingUp)
                {
                    RefileAll();
                }
            }
        }
    }

    /// <summary>Has the next lookup look at what was handed out inside at least so many loops.</summary>
    private void EndSpans(int depth)
    {
        if (log.World.Jobs.AnyRunning)
        {
            return;
        }

        if (Depth == 0)
        {
            recent.End(recent.InLoops, log);
        }

        if (depth <= _depths.Most)
        {
            foreach (int index in _held)
            {
                log.Write(new Entity((ulong)index), stamp: 0);
            }

            _depths = depth <= _depths.Least ? (NoDepth, -1) : (_depths.Least, depth - 1);
            if (_depths.Most < 0)
            {
                _held.Clear();
            }
        }
    }

    private void RefileAll()
    {
        (_isCatchingUp, int done) = (true, 0);
        try
        {
            EndSpans(Depth + 1);
            TakeDue();
            recent.ListChanged(log.World, _due);
            while (done < _due.Count)
            {
                Refile(_due[done++]);
            }
        }
        finally
        {
            // One key that throws does not cost the other entities their turn.
            foreach (Entity left in CollectionsMarshal.AsSpan(_due)[done..])
            {
                log.Write(left, stamp: 0);
            }

            _due.Clear();
            _isCatchingUp = false;
        }
    }

    private void TakeDue()
    {
        if (log.AnyLent)
        {
            using WorldAccess access = log.World.Enter();
            _due.AddRange(access.StampTakeLent(log.Type));
            for (int n = 0; n < _due.Count && _depths.Most >= 0; n++)
            {
                _held.Add(_due[n].Index);
            }
        }
    }

    private void Refile(Entity entity)
    {
        foreach (IRefiles index in _indexes)
        {
            index.Refile(entity);
        }
    }
}
