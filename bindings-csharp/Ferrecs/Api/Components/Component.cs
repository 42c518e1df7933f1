using System.Runtime.CompilerServices;

namespace Ferrecs;

/// <summary>A copy of one of an entity's components, with its type and key.</summary>
public readonly record struct Component
{
    private readonly Match _match;

    internal Component(Type type, Match match, IStrongBox box) => (Type, _match, Box) = (type, match, box);

    /// <summary>The component's type.</summary>
    public Type Type { get; }

    /// <summary>A <see cref="StrongBox{T}"/> that holds a copy of the value.</summary>
    public IStrongBox Box { get; }

    /// <summary>Whether the key is an entity.</summary>
    public bool isRelation => Keys.IsRelation(_match.Key);

    /// <summary>Whether the key is an object.</summary>
    public bool isLink => _match.IsLink;

    /// <summary>The relation's target.</summary>
    /// <exception cref="InvalidOperationException">The component is not a relation.</exception>
    public Entity targetEntity => isRelation
        ? new Entity(_match.Key)
        : throw new InvalidOperationException($"{this} is not a relation, so it has no target. Test isRelation first.");

    internal Match Match => _match;

    internal static Component[] AllOf(Entity entity)
    {
        WorldCore world = WorldSlots.Of(entity);
        return
        [
            .. from held in Reading.Columns(entity)
            let type = held.Column.Type
            let match = world.MatchOf(held.Column.Key)
            orderby match.IsLink ? 2 : match.IsPlain ? 0 : 1
            select new Component(type.Type, match, type.Box(held.Column.Values, held.Row)),
        ];
    }

    /// <summary>The type's name and the key.</summary>
    public override string ToString() => $"Component<{Type?.Name}>({_match})";
}
