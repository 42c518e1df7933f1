using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ferrecs.Spatial;

/// <summary>A query's spatial filters: a radius, bounds, both or neither.</summary>
internal struct Area
{
    private NativeArea _native;

    [UnscopedRef]
    public readonly ref readonly NativeArea Native => ref _native;

    public readonly bool HasRadius => _native.ball_axes != 0;

    public readonly bool HasBounds => _native.bounds_axes != 0;

    public readonly bool IsSet => HasRadius || HasBounds;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void CheckRadius(float radius, string? parameter)
    {
        if (!(radius >= 0))
        {
            ThrowBadRadius(radius, parameter);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void SetRadius<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(
        V center, float radius, [CallerArgumentExpression(nameof(radius))] string? radiusName = null)
        where V : unmanaged
    {
        NativePoint point = PointOf(center, nameof(center));
        CheckRadius(radius, radiusName);
        (_native.ball_axes, _native.center, _native.radius) = ((uint)Lanes<V>.Count, point, radius);
    }

    public void SetBounds<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V min, V max) where V : unmanaged =>
        (_native.bounds_axes, _native.min, _native.max) =
            ((uint)Lanes<V>.Count, PointOf(min, nameof(min)), PointOf(max, nameof(max)));

    /// <summary>Refuses filters whose number of axes is not the position's.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly void Check(PositionSource position)
    {
        if ((HasRadius && _native.ball_axes != position.Axes) || (HasBounds && _native.bounds_axes != position.Axes))
        {
            ThrowMixedAxes(position);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static NativePoint PointOf<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V vector, string parameter)
        where V : unmanaged
    {
        if (Lanes<V>.Type != LaneType.F32 || Lanes<V>.Count is not (2 or 3))
        {
            ThrowNotAVector(Lanes<V>.Layout, parameter);
        }

        ref float first = ref Unsafe.As<V, float>(ref vector);
        return new NativePoint
        { x = first, y = Unsafe.Add(ref first, 1), z = Lanes<V>.Count == 3 ? Unsafe.Add(ref first, 2) : 0 };
    }

    [DoesNotReturn]
    private static void ThrowNotAVector(LaneLayout layout, string parameter) =>
        throw PositionSource.NotAVector(layout, parameter, "Pass a struct such as Vector2 or Vector3.");

    [DoesNotReturn]
    private static void ThrowBadRadius(float radius, string? parameter) =>
        throw new ArgumentOutOfRangeException(
            parameter, radius, "A radius cannot be negative or NaN. Pass a value from 0 to positive infinity.");

    [DoesNotReturn]
    private static void ThrowMixedAxes(PositionSource position) => throw new InvalidOperationException(
        $"The position, {position.Name}, is {position.Axes}D, and the radius or bounds are {5 - position.Axes}D. " +
        $"Pass vectors of {position.Axes} floats, or choose another position with World.UsePosition.");
}
