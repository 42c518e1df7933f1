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
    public Array Fetch() =>
        (_entity == default ? Type.FetchResource(_world) : Type.Fetch(_entity, _match))
        ?? throw new MissingValueException($"The program has removed {Type} meanwhile.");

    public void Store(Array value)
    {
        if (_entity != default)
        {
            Type.Write(_entity, value, 0, _match);
            return;
        }

        using WorldAccess access = _world.Enter();
        Resources.Of(_world).Put(access, Type, value, 0);
    }

    public void Remove() => Changing.Remove(_entity, Type, _match, default);
}

/// <summary>What a request names is no longer there. Nothing has been changed.</summary>
internal sealed class MissingValueException(string message) : InvalidOperationException(message);
