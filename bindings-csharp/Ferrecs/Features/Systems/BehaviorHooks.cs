using Ferrecs.Systems;

namespace Ferrecs.Engine;

internal static partial class Hooks
{
    public static partial Observer BehaviorObserverOf(WorldCore world) => world.Features.Of<Behaviors>();

    public static partial void CheckBehavior(object behavior)
    {
        if (behavior is Behavior { Entity.Alive: true } taken)
        {
            throw Behavior.Taken(taken);
        }
    }

    public static partial bool IsBehavior(Type type) => type.IsAssignableTo(typeof(Behavior));
}
