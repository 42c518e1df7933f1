using Ferrecs.Copying;

namespace Ferrecs.Engine;

internal static partial class Hooks
{
    public static partial ICopyHook NewCopier(ColumnHeap heap) => new CopyNotices(heap);

    public static partial int[] EntityFieldsOf(ComponentType type) => CopyPlans.EntityFieldsOf(type);
}
