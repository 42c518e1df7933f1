using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>Proves that a struct has no data, so that it needs no column. A size of one byte proves nothing.</summary>
internal static class Emptiness
{
    /// <remarks>
    /// An ahead-of-time build may not list fields that exist. So there it must list those of <see cref="OneByte"/>, and
    /// the type must have the explicit size that compilers give to an empty struct.
    /// </remarks>
    public static bool IsProven<T>() =>
        Unsafe.SizeOf<T>() == 1 && !typeof(T).IsPrimitive && !ListsFields<T>() &&
        (RuntimeFeature.IsDynamicCodeSupported ||
            (ListsFields<OneByte>() && typeof(T).StructLayoutAttribute?.Size == 1));

    [UnconditionalSuppressMessage(
        "Trimming", "IL2090", Justification = "The trimmer keeps every field that holds data.")]
    private static bool ListsFields<T>() =>
        typeof(T).GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).Length > 0;

    private readonly record struct OneByte(byte Value);
}
