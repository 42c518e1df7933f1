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
/// A stamp says that access was handed out, and the write may come after the next lookup. So the last few references
/// are looked at for every lookup until the next frame, and a span's entities once more when its loop has ended.
/// </remarks>
internal sealed class LentEntities(ChangeLog log)
{
    private const int KeptReferences = 4;

    private readonly List<Entity> _due = [];
    private readonly List<Entity> _inSpans = [];
    private readonly Entity[] _references = new Entity[KeptReferences];
    private IRefiles[] _indexes = [];
    private int _newest;
    private bool _hasReferences;
    private bool _hasSpans;
    private bool _isCatchingUp;

    public bool HasIndexes => _indexes.Length > 0;

    public void Add(IRefiles index) => _indexes = [.. _indexes, index];

    public void Remove(IRefiles index) => _indexes = Array.FindAll(_indexes, other => other != index);

    public void NoteReference(Entity entity)
    {
        if (_references[_newest] != entity && !log.World.Jobs.AnyRunning)
        {
            int next = (_newest + 1) % KeptReferences;
            Release(ref _references[next]);
            (_references[next], _newest, _hasReferences) = (entity, next, true);
        }
    }

    public void NoteSpans() => _hasSpans = true;

    /// <summary>Takes note that no reference which was handed out so far is written through any more.</summary>
    public void EndReferences()
    {
        for (int n = 0; n < KeptReferences && _hasReferences; n++)
        {
            Release(ref _references[n]);
        }

        _hasReferences = false;
    }

    /// <summary>The same for the newest.</summary>
    public void EndReference(Entity entity)
    {
        if (_references[_newest] == entity)
        {
            Release(ref _references[_newest]);
            _hasReferences = _references.AsSpan().ContainsAnyExcept(default(Entity));
        }
    }

    public void EndSpans()
    {
        if (!log.World.Jobs.AnyRunning)
        {
            foreach (ref Entity entity in CollectionsMarshal.AsSpan(_inSpans))
            {
                Release(ref entity);
            }

            _inSpans.Clear();
        }
    }

    /// <summary>
    /// Has the indexes look at what may have been written, unless a job's threads may be reading them.
    /// </summary>
    public void CatchUp()
    {
        if ((log.AnyLent || _hasReferences || _isCatchingUp) && !log.World.Jobs.AnyRunning && HasIndexes)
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

    /// <summary>Has the next lookup look at an entity once more.</summary>
    private void Release(ref Entity entity)
    {
        if (entity != default)
        {
            log.Write(entity, stamp: 0);
            entity = default;
        }
    }

    private void RefileAll()
    {
        (_isCatchingUp, int done) = (true, 0);
        try
        {
            TakeDue();
            while (done < _due.Count)
            {
                Refile(_due[done++]);
            }

            foreach (Entity entity in _references)
            {
                Refile(entity);
            }
        }
        finally
        {
            // One key that throws does not cost the other entities their turn.
            foreach (ref Entity left in CollectionsMarshal.AsSpan(_due)[done..])
            {
                Release(ref left);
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
            if (_hasSpans &= log.World.Locks.Runners > 0)
            {
                _inSpans.AddRange(_due);
            }
        }
    }

    private void Refile(Entity entity)
    {
        foreach (IRefiles index in entity == default ? [] : _indexes)
        {
            index.Refile(entity);
        }
    }
}
