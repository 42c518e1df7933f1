using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

internal static class Arrays
{
    /// <summary>
    /// An element of an array whose type is exactly <c>T[]</c>: the bounds check without the covariance check.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ref T At<T>(T[] values, int index)
    {
        if ((uint)index >= (uint)values.Length)
        {
            ThrowRace();
        }

        return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(values), (uint)index);
    }

    /// <summary>An element of an array, which grows if it is too short.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ref T Reach<T>(ref T[] values, int index)
    {
        if (index >= values.Length)
        {
            Array.Resize(ref values, Math.Max(index + 1, Math.Max(8, values.Length * 2)));
        }

        return ref values[index];
    }

    /// <summary>The start of an object's fields, or of the value in a box.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ref byte DataOf(object instance) => ref Unsafe.As<StrongBox<byte>>(instance).Value;

    [DoesNotReturn]
    private static void ThrowRace() =>
        throw new InvalidOperationException(
            "Another thread changed the world during this read. Let one thread at a time make structural changes.");
}
