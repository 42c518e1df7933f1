namespace Ferrecs.Tests.Observers;

/// <summary>Writes down a type's events: <c>+</c> for OnAdd, <c>=</c> for OnSet and <c>-</c> for OnRemove.</summary>
internal sealed class EventLog
{
    private readonly List<string> _lines = [];

    public EventLog Watch<T>(World world, Match match = default)
        where T : notnull
    {
        world.OnAdd(Writing<T>('+'), match: match);
        world.OnSet(Writing<T>('='), match: match);
        world.OnRemove(Writing<T>('-'), match: match);
        return this;
    }

    /// <summary>Returns the events since the last call.</summary>
    public string Take()
    {
        string events = string.Join(' ', _lines);
        _lines.Clear();
        return events;
    }

    /// <summary>An event whose value is not on the entity at that moment gets a question mark.</summary>
    private ObserverAction<T> Writing<T>(char sign)
        where T : notnull => (Entity entity, Entity _, in T value) =>
            _lines.Add($"{sign}{value}{(entity.Get<T>(Match.Any).Contains(value) ? "" : "?")}");
}
