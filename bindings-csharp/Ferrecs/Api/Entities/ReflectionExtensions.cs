namespace Ferrecs.reflection;

/// <summary>Access to components by their run-time types and base types.</summary>
public static class ReflectionExtensions
{
    /// <summary>Adds a component of the value's run-time type.</summary>
    public static Entity AddVirtual(this Entity entity, object value, Match match = default)
    {
        entity.Set(value, match);
        return entity;
    }

    /// <summary>
    /// The values of all components, under any key, whose type is assignable to <typeparamref name="T"/>.
    /// </summary>
    public static T[] GetVirtual<T>(this Entity entity) =>
        [.. Reading.Columns(entity).Where(held => held.Column.Type.Type.IsAssignableTo(typeof(T))).Select(
            held => (T)held.Column.Values.GetValue(held.Row)!)];

    /// <summary>
    /// Whether the entity has a component, under any key, whose type is assignable to <typeparamref name="T"/>.
    /// </summary>
    public static bool HasVirtual<T>(this Entity entity) =>
        entity.Alive && Reading.Columns(entity).Any(held => held.Column.Type.Type.IsAssignableTo(typeof(T)));
}
