namespace Ferrecs.Engine;

internal abstract partial class ComponentType
{
    public abstract void AddBoxed(Entity entity, object value, Match match);

    /// <summary>An array that holds what <see cref="Entity.TryRead"/> gives, or an empty one.</summary>
    public abstract Array Fetch(Entity entity, Match match);

    /// <summary>Calls <see cref="Entity.Write"/> with a cell of an array of the type.</summary>
    public abstract void Write(Entity entity, Array values, int row, Match match);
}

internal sealed partial class ComponentType<T>
{
    public override void AddBoxed(Entity entity, object value, Match match) => entity.With((T)value, match);

    public override Array Fetch(Entity entity, Match match) =>
        entity.TryRead(out T? value, match) ? new[] { value } : [];

    public override void Write(Entity entity, Array values, int row, Match match) =>
        Changing.Add(entity, ((T[])values)[row], match, Mode.Replace);
}
