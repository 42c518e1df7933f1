namespace Ferrecs.Explorer;

/// <summary>A component or a resource that a request is about. Its value travels as an array of one element.</summary>
internal readonly struct Place
{
    private readonly WorldCore _world;
    private readonly Entity _entity;
    private readonly Match _match;

    public Place(WorldCore world, ValuePlace place)
    {
        Type = ComponentType.FromToken((uint)place.Token)
            ?? throw new NotSupportedException("The component's type was registered from C. Change it there.");
        using WorldAccess access = world.Enter();
        (_world, _entity, _match) = (world, new Entity(place.Entity), world.MatchOf(place.Key));
    }

    public ComponentType Type { get; }

    /// <summary>A copy of a struct, or the very instance of a class.</summary>
    public Array Fetch()
    {
        Array found = _entity == default ? ResourceCache.Of(_world, Type) : Type.Fetch(_entity, _match);
        Array value = Type.Allocate(1);
        Array.Copy(Present(found), value, 1);
        return value;
    }

    public void Store(Array value)
    {
        if (_entity == default)
        {
            Array.Copy(value, Present(ResourceCache.Of(_world, Type)), 1);
        }
        else
        {
            Type.Write(_entity, value, 0, _match);
        }
    }

    public void Remove() => Changing.Remove(_entity, Type, _match, default);

    private Array Present(Array values) =>
        values.Length > 0 ? values : throw new MissingValueException($"The program has removed {Type} meanwhile.");
}

/// <summary>What a request names is no longer there. Nothing has been changed.</summary>
internal sealed class MissingValueException(string message) : InvalidOperationException(message);
