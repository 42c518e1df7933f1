using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Ferrecs.Kernels;
using Ferrecs.Streams;

namespace Ferrecs;

/// <summary>Arithmetic on whole columns, with vector instructions and, for large ones, on several threads.</summary>
/// <remarks>
/// A component must flatten, without padding, to numbers of one type. Factors are converted to that type once.
/// Results do not depend on the processor or the thread count, and no call allocates managed memory once warm.
/// </remarks>
public static class StreamKernels
{
    private const DynamicallyAccessedMemberTypes Fields = LaneLayout.Fields;

    /// <summary>Computes <c>c0 *= factor</c> for every field of every entity.</summary>
    /// <exception cref="InvalidOperationException">
    /// The component is not a row of floats or of doubles, or the stream has a wildcard.
    /// </exception>
    public static void Scale<[DynamicallyAccessedMembers(Fields)] C0>(this Stream<C0> stream, double factor)
        where C0 : unmanaged => Apply<C0, C0>(stream.View, stream.Filter, Kernel.Scale, factor);

    /// <summary>Limits every field to the range between the same fields of two values. NaN stays NaN.</summary>
    /// <exception cref="ArgumentException">A field is greater in <paramref name="min"/> than in the other.</exception>
    /// <exception cref="InvalidOperationException">
    /// The component is not a row of floats, of doubles or of ints, or the stream has a wildcard.
    /// </exception>
    public static unsafe void Clamp<[DynamicallyAccessedMembers(Fields)] C0>(this Stream<C0> stream, C0 min, C0 max)
        where C0 : unmanaged
    {
        KernelChecks.Components<C0, C0>(Kernel.Clamp);
        KernelChecks.Limits(Lanes<C0>.Layout, &min, &max);
        var call = new KernelCall(Kernel.Clamp, Lanes<C0>.Type, Lanes<C0>.Count) { Min = &min, Max = &max };
        call.Run(stream.View, stream.Filter);
    }

    /// <summary>Adds the components up, field by field. Ints wrap, and an empty stream gives zeros.</summary>
    /// <remarks>The order of the additions is fixed, but is not first to last.</remarks>
    /// <exception cref="InvalidOperationException">
    /// The component is not a row of floats, of doubles or of ints, or the stream has a wildcard.
    /// </exception>
    public static C0 Sum<[DynamicallyAccessedMembers(Fields)] C0>(this Stream<C0> stream)
        where C0 : unmanaged => Reduce(stream, Kernel.Sum);

    /// <summary>Finds the least value of each field, skipping NaN unless the field holds nothing else.</summary>
    /// <exception cref="InvalidOperationException">
    /// The stream is empty or has a wildcard, or the component is not a row of floats, of doubles or of ints.
    /// </exception>
    public static C0 Min<[DynamicallyAccessedMembers(Fields)] C0>(this Stream<C0> stream)
        where C0 : unmanaged => Reduce(stream, Kernel.Min);

    /// <summary>Finds the greatest value of each field, skipping NaN unless the field holds nothing else.</summary>
    /// <exception cref="InvalidOperationException">
    /// The stream is empty or has a wildcard, or the component is not a row of floats, of doubles or of ints.
    /// </exception>
    public static C0 Max<[DynamicallyAccessedMembers(Fields)] C0>(this Stream<C0> stream)
        where C0 : unmanaged => Reduce(stream, Kernel.Max);

    /// <summary>Computes <c>c0 += c1</c> for every field of every entity. Ints wrap.</summary>
    /// <exception cref="InvalidOperationException">
    /// The components are not equally long rows of floats, of doubles or of ints, or the stream has a wildcard.
    /// </exception>
    public static void Accumulate<[DynamicallyAccessedMembers(Fields)] C0, [DynamicallyAccessedMembers(Fields)] C1>(
        this Stream<C0, C1> stream)
        where C0 : unmanaged
        where C1 : unmanaged => Apply<C0, C1>(stream.View, stream.Filter, Kernel.Accumulate, factor: 1);

    /// <summary>Computes <c>c0 += c1 * factor</c> for every field of every entity.</summary>
    /// <exception cref="InvalidOperationException">
    /// The components are not equally long rows of floats or of doubles, or the stream has a wildcard.
    /// </exception>
    public static void AddScaled<[DynamicallyAccessedMembers(Fields)] C0, [DynamicallyAccessedMembers(Fields)] C1>(
        this Stream<C0, C1> stream, double factor)
        where C0 : unmanaged
        where C1 : unmanaged => Apply<C0, C1>(stream.View, stream.Filter, Kernel.AddScaled, factor);

    /// <summary>Computes <c>c0 += (c1 - c0) * t</c> for every field of every entity.</summary>
    /// <exception cref="InvalidOperationException">
    /// The components are not equally long rows of floats or of doubles, or the stream has a wildcard.
    /// </exception>
    public static void Lerp<[DynamicallyAccessedMembers(Fields)] C0, [DynamicallyAccessedMembers(Fields)] C1>(
        this Stream<C0, C1> stream, double t)
        where C0 : unmanaged
        where C1 : unmanaged => Apply<C0, C1>(stream.View, stream.Filter, Kernel.Lerp, t);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Apply<[DynamicallyAccessedMembers(Fields)] C0, [DynamicallyAccessedMembers(Fields)] C1>(
        StreamView view, ArchetypeFilter? filter, Kernel kernel, double factor)
        where C0 : unmanaged
        where C1 : unmanaged
    {
        KernelChecks.Components<C0, C1>(kernel);
        new KernelCall(kernel, Lanes<C0>.Type, Lanes<C0>.Count) { Factor = factor }.Run(view, filter);
    }

    private static unsafe C0 Reduce<[DynamicallyAccessedMembers(Fields)] C0>(Stream<C0> stream, Kernel kernel)
        where C0 : unmanaged
    {
        KernelChecks.Components<C0, C0>(kernel);
        C0 result;
        var call = new KernelCall(kernel, Lanes<C0>.Type, Lanes<C0>.Count) { Result = &result };
        if (call.Run(stream.View, stream.Filter) == 0 && kernel != Kernel.Sum)
        {
            KernelChecks.ThrowEmpty(kernel, Lanes<C0>.Layout);
        }

        return result;
    }
}
