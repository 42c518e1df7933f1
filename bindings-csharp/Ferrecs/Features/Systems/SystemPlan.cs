namespace Ferrecs.Systems;

/// <summary>All of a system over a stream but its callback.</summary>
/// <param name="Name">The system's name.</param>
/// <param name="Phase">The phase that it runs in.</param>
/// <param name="View">The stream's view.</param>
/// <param name="Filter">The stream's filter.</param>
/// <param name="Optional">A bit for each field that an entity may lack.</param>
internal sealed record SystemPlan(string Name, Phase Phase, StreamView View, StreamFilter Filter, int Optional = 0)
{
    public SystemPlan WithOptional(ComponentType type)
    {
        int fields = View.Fields.Select((field, n) => field.Type == type ? 1 << n : 0).Sum();
        return fields != 0 && (fields & Filter.Tested) == 0
            ? this with { Optional = Optional | fields }
            : throw new InvalidOperationException(fields == 0
                ? $"{type} is not one of the stream's types, so it cannot be optional. Add it to the stream."
                : $"The stream has a test on {type}, which needs a value. Test it in the callback instead.");
    }
}
