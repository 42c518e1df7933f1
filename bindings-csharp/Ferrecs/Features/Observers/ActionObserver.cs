using System.Runtime.CompilerServices;

namespace Ferrecs.Observers;

/// <summary>Calls a user's delegate with the value that an event is about.</summary>
internal sealed class ActionObserver<T>(ObserverAction<T> action) : Observer
{
    private T? _payload;

    // SAFETY: the core points at the emitted bytes: a T, or the number of a staged one.
    public override unsafe void TakePayload(WorldAccess access, nint payload) =>
        _payload = RuntimeHelpers.IsReferenceOrContainsReferences<T>()
            ? ((StagedList<T>)access.World.Staged.Of(ComponentType<T>.Instance))[
                Unsafe.ReadUnaligned<int>((void*)payload)]
            : ComponentType<T>.Instance.IsEmpty ? default : Unsafe.ReadUnaligned<T>((void*)payload);

    public override void Fire(WorldCore world, in Firing due)
    {
        var entity = new Entity(due.entity);
        if (due.happening == (uint)Event.Emit)
        {
            (T payload, _payload) = (_payload!, default);
            action(entity, default, in payload);
            return;
        }

        if (due.key == KeyBits.Plain &&
            (ColumnCache<T>.Find(entity, out int row) ?? SideCache<T>.Of(entity)?.Find(entity, out row)) is
            { Length: > 0 } column)
        {
            action(entity, default, in Arrays.At(column, row));
        }
        else
        {
            action(entity, Keys.IsRelation(due.key) ? new Entity(due.key) : default, in Search(world, entity, due.key));
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ref T Search(WorldCore world, Entity entity, ulong key) =>
        ref Arrays.At(Reading.Find<T>(world, entity, key, out int row)!, row);
}
