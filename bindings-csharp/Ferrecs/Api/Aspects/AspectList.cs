namespace Ferrecs.Api;

/// <summary>One world's <see cref="Aspect"/> objects.</summary>
internal sealed class AspectList(WorldCore world) : IFeature<AspectList>
{
    /// <summary>By id. The array is replaced, never changed, so any thread may read it.</summary>
    public Aspect[] All { get; private set; } = [new Aspect(world, 0)];

    public Aspect Main => All[0];

    public static AspectList Create(WorldCore world) => new(world);

    public Aspect Add(string name, Type[] owns)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        return world.Types.AspectNames.Contains(name)
            ? throw new ArgumentException(
                $"The world has an aspect named \"{name}\" already. Choose another name.", nameof(name))
            : Own(null, name, owns);
    }

    /// <summary>Gives types to an aspect or, given none, to a new one.</summary>
    public Aspect Own(Aspect? aspect, string name, Type[] types)
    {
        ArgumentNullException.ThrowIfNull(types);
        world.RefuseInJob("Changing aspects");
        ComponentType[] owned = Array.ConvertAll(types, Ownable);
        using WorldAccess access = world.Enter();
        aspect ??= new Aspect(world, All.Length);
        Aspect[] all = aspect.Id < All.Length ? All : [.. All, aspect];
        if (world.Types.Own(access, aspect.Id, name, owned))
        {
            All = all;
            world.Features.Find<QueryCache>()?.ForgetShortcuts(access);
        }

        return aspect;
    }

    private ComponentType Ownable(Type type) => type == typeof(Entity)
        ? throw new InvalidOperationException(
            $"All aspects of {world.Facade.Name} share the entities, so none can own Entity. " +
            "Wrap it in a type of your own.")
        : ComponentType.Of(type);
}
