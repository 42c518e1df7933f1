using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

internal sealed partial class ComponentType<T> : ComponentType
{
    public static readonly ComponentType<T> Instance = new();

    private ComponentType()
        : base(typeof(T), Emptiness.IsProven<T>()
            ? 0
            : Unsafe.SizeOf<T>(), RuntimeHelpers.IsReferenceOrContainsReferences<T>())
    {
    }

    public override Array Allocate(int capacity, bool pinned = false) =>
        pinned ? GC.AllocateUninitializedArray<T>(capacity, pinned: true) : new T[capacity];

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

    public override StagedList NewStagedList() => new StagedList<T>();

    public override IStrongBox Box(Array values, int row) => new StrongBox<T>(((T[])values)[row]);

    public override void Forget(int slot, int archetype)
    {
        ColumnCache<T>.Forget(slot, archetype);
        SideCache<T>.Forget(slot, archetype);
    }
}
