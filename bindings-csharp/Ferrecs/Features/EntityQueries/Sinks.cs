namespace Ferrecs.EntityQueries;

/// <summary>Receives a query's matches, in order.</summary>
internal interface ISink
{
    /// <summary>Takes one match or more, and says whether it wants any after them.</summary>
    /// <param name="entities">The matches.</param>
    /// <param name="archetype">Their archetype. Only a scan gives it: paging and sorting give zero.</param>
    /// <param name="row">The first one's row, which the others follow. Only a scan gives it.</param>
    bool Take(ReadOnlySpan<Entity> entities, int archetype = 0, int row = 0);
}

internal struct CountSink : ISink
{
    public int Total { get; private set; }

    public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
    {
        Total += entities.Length;
        return true;
    }
}

internal struct FirstSink : ISink
{
    public Entity? Found { get; private set; }

    public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
    {
        Found = entities[0];
        return false;
    }
}

internal readonly struct ListSink(List<Entity> results) : ISink
{
    public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
    {
        if (entities.Length == 1)
        {
            results.Add(entities[0]);
        }
        else
        {
            results.AddRange(entities);
        }

        return true;
    }
}

/// <summary>Passes on <paramref name="take"/> matches, at least one, after the first <paramref name="skip"/>.</summary>
internal struct PageSink<TSink>(TSink inner, int skip, int take) : ISink where TSink : struct, ISink
{
    private TSink _inner = inner;

    public readonly TSink Inner => _inner;

    public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
    {
        int skipped = Math.Min(skip, entities.Length), taken = Math.Min(take, entities.Length - skipped);
        (skip, take) = (skip - skipped, take - taken);
        return taken == 0 || (_inner.Take(entities.Slice(skipped, taken)) && take > 0);
    }
}

/// <summary>Picks one match, each with the same chance. How they are grouped does not affect the draws.</summary>
internal struct PickSink(Random random) : ISink
{
    private long _seen;
    private long _next;

    public Entity? Picked { get; private set; }

    public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
    {
        while (_next < _seen + entities.Length)
        {
            Picked = entities[(int)(_next++ - _seen)];
            // The nth match is still the pick after m matches with a chance of n / m.
            _next = Math.Max(_next, (long)Math.Min(_next / (1 - random.NextDouble()), int.MaxValue));
        }

        _seen += entities.Length;
        return true;
    }
}

/// <summary>Keeps a uniform sample of <paramref name="size"/> matches, in random order.</summary>
internal struct SampleSink(List<Entity> sample, int size, Random random) : ISink
{
    private int _seen;

    public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
    {
        // The first places of a shuffle that grows by one entity at a time.
        foreach (Entity entity in entities)
        {
            int place = random.Next(++_seen);
            if (sample.Count < size)
            {
                sample.Add(place < sample.Count ? sample[place] : entity);
            }

            if (place < size)
            {
                sample[place] = entity;
            }
        }

        return true;
    }
}
