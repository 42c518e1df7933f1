namespace Ferrecs.Tests.Model;

/// <summary>What a buffered command names: a placeholder if there is one, and otherwise the entity.</summary>
internal readonly record struct Subject(Entity Entity, int? Placeholder = null)
{
    public CommandTarget Target => Placeholder is int id ? (CommandTarget)id : (CommandTarget)Entity;

    /// <summary>Calls the overload that fits.</summary>
    public void Either(Action<Entity> onEntity, Action<int> onPlaceholder)
    {
        if (Placeholder is int id)
        {
            onPlaceholder(id);
        }
        else
        {
            onEntity(Entity);
        }
    }

    public override string ToString() => Placeholder is int id ? $"#{id}" : Entity.ToString();
}
