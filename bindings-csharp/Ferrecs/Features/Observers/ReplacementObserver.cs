namespace Ferrecs.Observers;

/// <summary>
/// Calls a user's delegate with a component that has been set, and with the value that it had before.
/// </summary>
internal sealed class ReplacementObserver<T>(SetAction<T> action) : Observer
{
    private T? _old;

    public override void TakeReplaced(WorldAccess access)
    {
        access.Replaced(ComponentType<T>.Instance, out uint block, out int row);
        _old = block == 0 ? default : ((T[])access.World.Heap[block])[row];
    }

    public override void Fire(WorldCore world, in Firing due)
    {
        (Entity entity, ulong key) = (new(due.entity), due.key);
        (T? old, _old) = (_old, default);
        ref T value = ref Arrays.At(Reading.Find<T>(world, entity, key, out int row)!, row);
        action(entity, Keys.IsRelation(key) ? new Entity(key) : default, in old, in value);
    }
}
