using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>Refuses the components and arguments that a kernel cannot take.</summary>
[StackTraceHidden]
internal static class KernelChecks
{
    /// <summary>Checks the components of a kernel. One with a single component passes it as both.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Components<
        [DynamicallyAccessedMembers(LaneLayout.Fields)] C0,
        [DynamicallyAccessedMembers(LaneLayout.Fields)] C1>(Kernel kernel)
        where C0 : unmanaged
        where C1 : unmanaged
    {
        bool alike = Lanes<C0>.Count > 0 && Lanes<C0>.Count == Lanes<C1>.Count && Lanes<C0>.Type == Lanes<C1>.Type;
        if (!alike || (Lanes<C0>.Type == LaneType.I32 && kernel is Kernel.Scale or Kernel.AddScaled or Kernel.Lerp))
        {
            ThrowUnsuitable(kernel, Lanes<C0>.Layout, Lanes<C1>.Layout);
        }
    }

    /// <summary>Checks that no lane of <paramref name="min"/> is greater than that of <paramref name="max"/>.</summary>
    public static unsafe void Limits(LaneLayout layout, void* min, void* max)
    {
        // SAFETY: both point to a component of this layout, which is `Count` lanes of its type.
        int lane = layout.Type switch
        {
            LaneType.F32 => FirstGreater((float*)min, (float*)max, layout.Count),
            LaneType.F64 => FirstGreater((double*)min, (double*)max, layout.Count),
            _ => FirstGreater((int*)min, (int*)max, layout.Count),
        };
        if (lane >= 0)
        {
            throw new ArgumentException(
                $"{layout.PathOf(lane)} is greater in min than in max. Swap the two.", nameof(min));
        }
    }

    [DoesNotReturn]
    public static void ThrowEmpty(Kernel kernel, LaneLayout layout) =>
        throw new InvalidOperationException(
            $"The stream is empty, so its {layout.Name} has no {kernel}. Check Count first.");

    [DoesNotReturn]
    private static void ThrowUnsuitable(Kernel kernel, LaneLayout first, LaneLayout second) =>
        throw new InvalidOperationException($"{kernel} needs {Unmet(first, second)} Use For instead.");

    private static string Unmet(LaneLayout first, LaneLayout second)
    {
        if ((first.Problem ?? second.Problem) is { } problem)
        {
            return $"a component made only of floats, only of doubles or only of ints, and {problem}";
        }

        if (first.Type != second.Type)
        {
            return $"two components with fields of one type, and {first.PathOf(0)} is " +
                $"{LaneLayout.Keyword(first.Type)} while {second.PathOf(0)} is {LaneLayout.Keyword(second.Type)}.";
        }

        if (first.Count != second.Count)
        {
            (LaneLayout shorter, LaneLayout longer) = first.Count < second.Count ? (first, second) : (second, first);
            return $"two components with as many fields, and " +
                $"{shorter.Name} has none for {longer.PathOf(shorter.Count)}.";
        }

        return $"float or double fields, and {first.PathOf(0)} is int.";
    }

    private static unsafe int FirstGreater<T>(T* left, T* right, int count)
        where T : unmanaged, INumber<T>
    {
        // SAFETY: the caller has `count` lanes behind each pointer.
        for (int lane = 0; lane < count; lane++)
        {
            if (Unsafe.ReadUnaligned<T>(left + lane) > Unsafe.ReadUnaligned<T>(right + lane))
            {
                return lane;
            }
        }

        return -1;
    }
}
