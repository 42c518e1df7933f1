using System.Reflection;
using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>Finds the components that a callback takes as <c>in</c>, where its delegate type has <c>ref</c>.</summary>
internal static class ReadOnlyParameters
{
    private static readonly ConditionalWeakTable<Delegate, StrongBox<int>> s_known = [];

    /// <summary>The fields that a loop with this callback writes, if that matters to the view's world.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int WritesOf(this StreamView view, Delegate? action) =>
        view.World.WatchesAccess && action is not null ? ~Of(action, view.Fields.Length) : Writes.AllRows;

    /// <summary>A bit for each of the last <paramref name="fields"/> parameters that is an <c>in</c>.</summary>
    public static int Of(Delegate action, int fields)
    {
        int fromLast = s_known.GetValue(action, static action => new(FromLast(action))).Value, reads = 0;
        for (int field = 0; field < fields; field++)
        {
            reads |= (fromLast >> (fields - 1 - field) & 1) << field;
        }

        return reads;
    }

    private static int FromLast(Delegate action)
    {
        int reads = -1;
        foreach (Delegate single in action.GetInvocationList())
        {
            ParameterInfo[] parameters = single.Method.GetParameters();
            reads &= parameters.Aggregate(0, static (bits, parameter) => bits << 1 | (parameter.IsIn ? 1 : 0));
        }

        return reads;
    }
}
