using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Storage;

namespace Ferrecs.Components;

internal sealed class ComponentType<T> : ComponentType
{
    public static readonly ComponentType<T> Instance = new();

    private ComponentType()
        : base(typeof(T), Emptiness.IsProven<T>() ? 0 : Unsafe.SizeOf<T>(), RuntimeHelpers.IsReferenceOrContainsReferences<T>())
    {
    }

    public override Array Allocate(int capacity) =>
        IsManaged || IsEmpty ? new T[capacity] : GC.AllocateUninitializedArray<T>(capacity, pinned: true);

    public override void Transfer(Array source, int row, int last, Array? target, int targetRow)
    {
        ref T value = ref Arrays.At(Unsafe.As<T[]>(source), row);
        ref T filler = ref Arrays.At(Unsafe.As<T[]>(source), last);
        if (target is not null)
        {
            Arrays.At(Unsafe.As<T[]>(target), targetRow) = value;
        }

        value = filler;
        filler = default!;
    }

    public override Shelf NewShelf() => new Shelf<T>();

    public override IStrongBox Box(Array values, int row) => new StrongBox<T>(((T[])values)[row]);

    public override void AddBoxed(Entity entity, object value, Match match) => entity.With((T)value, match);

    public override void Write(Entity entity, Array values, int row, Match match) => Changing.Add(entity, ((T[])values)[row], match, Mode.Replace);

    public override void Forget(int slot, int archetype) => ColumnCache<T>.Forget(slot, archetype);

    public override ValueCodec Describe() => SchemaTable.Describe<T>();
}
