namespace Ferrecs;

/// <summary>The exceptions that more than one place throws. Each names the cause and the remedy.</summary>
internal static class Errors
{
    public static string Describe(ComponentType type, Match match) =>
        match.IsPlain ? type.ToString() : $"{type} >> {match}";

    public static InvalidOperationException NoWorld(Entity entity) => new(entity == default
        ? "This is default(Entity), which belongs to no world. Use a handle that Spawn returned."
        : $"The world of {entity} is disposed, or the handle is not one of an entity. " +
            "Test Alive before using a stored handle.");

    public static ObjectDisposedException Dead(Entity entity)
    {
        Entity successor =
            WorldSlots.Find(entity) is { } world ? entity.Fellow(world.Heap.Records[0], entity.Index) : default;
        string reuse =
            successor == default || successor == entity ? "" : $" Its index belongs to a new generation, {successor}.";
        return new(nameof(Entity),
            $"{entity} is already despawned, or is not of this world.{reuse} Test Alive first, or use TryDespawn.");
    }

    public static InvalidOperationException Duplicate(Entity entity, ComponentType type, Match match) =>
        new($"{entity} already has a component {Describe(type, match)}. " +
            $"Assign to Ref<{type}>() to change it, or Remove it first.");

    public static InvalidOperationException Missing(Entity entity, ComponentType type, Match match) =>
        new($"{entity} has no component {Describe(type, match)}. Add it first, or test with Has<{type}>()." +
            (match.IsLink
                ? $" A call that is given an object looks for a link to it. For a plain {type}, pass no object."
                : ""));

    public static ArgumentException WildcardKey(ComponentType type, Match match) =>
        new($"{Describe(type, match)} is a wildcard, and this call needs one component. " +
            "Pass Match.Plain, an entity or a link.", nameof(match));

    public static InvalidOperationException ForeignTarget(ComponentType type, Match match) =>
        new($"The target of {Describe(type, match)} belongs to another World. Relate only entities of one world.");

    public static InvalidOperationException Unowned(Type type) =>
        new($"No aspect owns {type.Name}, and the world has StrictAspects. " +
            $"Call Owns<{type.Name}>() on an aspect, or on World.Main.");

    public static InvalidOperationException TooManyEntities() =>
        new("A world holds at most 2^30 entities. Spawn fewer.");

    public static InvalidOperationException Locked(string call) =>
        new($"{call} cannot run while the world is locked or a runner is active. " +
            "Call it afterwards, or pass it to World.Defer.");

    public static InvalidOperationException InJob(string what, string remedy) =>
        new($"{what} is not possible inside a Job or a parallel system. {remedy}");

    public static ArgumentNullException NullComponent(ComponentType type, string parameter = "value") =>
        new(parameter,
            $"A component {type} cannot be null, nor be linked to null. Pass an instance, or remove the component.");

    public static ArgumentOutOfRangeException InvalidTime(string parameter) =>
        new(parameter,
            "A time must be finite and not negative, and a step, a step count or an interval must be above zero.");

    public static InvalidOperationException Default(string type, string source) =>
        new($"This {type} is a default value that belongs to no world. Get one from {source}.");
}
