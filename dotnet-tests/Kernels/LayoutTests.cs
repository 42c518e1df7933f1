using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

namespace Ferrecs.Tests.Kernels;

public sealed class LayoutTests : WorldTest
{
    [Fact]
    public void Numerics_types_are_rows_of_floats()
    {
        AssertScales<float>();
        AssertScales<Vector2>();
        AssertScales<Quaternion>();
        AssertScales<Plane>();
        AssertScales<Matrix3x2>();
        AssertScales<Matrix4x4>();
        AssertScales<Vector<float>>();
        AssertScales<Vector128<float>>();
    }

    [Fact]
    public void Nested_and_generic_structs_flatten() => AssertScales<Pair<Pair<Speed>>>();

    [Fact]
    public void Fixed_buffers_flatten() => AssertScales<Buffered>();

    [Fact]
    public void Inline_arrays_flatten() => AssertScales<Pair<Trail>>();

    [Fact]
    public void Fields_that_share_their_lanes_count_once() => AssertScales<Union>();

    [Fact]
    public void Mixed_lane_types_are_refused() => AssertRefused<Mixed>("Mixed.Count is int", "Mixed.Weight is float");

    [Fact]
    public void A_field_of_another_type_is_named_through_its_parents()
    {
        AssertRefused<Pair<Pair<byte>>>("Pair.First.First", "Byte");
        AssertRefused<Pair<long>>("Pair.First", "Int64");
        AssertRefused<Optional>("Optional.Value", "Nullable");
        AssertRefused<Vector128<uint>>("UInt32");
    }

    [Fact]
    public void Enums_are_refused() => AssertRefused<Pair<DayOfWeek>>("Pair.First is an enum");

    [Fact]
    public void A_tag_is_refused() => AssertRefused<Tag>("Tag has no fields");

    [Fact]
    public void Padding_is_refused()
    {
        AssertRefused<Gapped>("padding before Gapped.Y");
        AssertRefused<Oversized>("padding after Oversized.X");
        AssertRefused<Pair<Oversized>>("padding before Pair.Second.X");
    }

    [Fact]
    public void Fields_that_partly_overlap_are_refused() => AssertRefused<Straddled>("Straddled.Y overlaps");

    [Fact]
    public void The_two_components_must_have_the_same_lanes()
    {
        Expect.Invalid(() => World.Stream<Vector2, Speed>().Accumulate(), "Vector2", "Speed.Value.Z");
        Expect.Invalid(() => World.Stream<Speed, Vector2>().Lerp(1), "Vector2", "Speed.Value.Z");
        Expect.Invalid(() => World.Stream<Vector2, Precise>().AddScaled(1), "Vector2.X", "Precise.X");
        Expect.Invalid(() => World.Stream<Vector2, Mixed>().Accumulate(), "Mixed.Count");
    }

    [Fact]
    public void Kernels_with_a_factor_refuse_integers()
    {
        Expect.Invalid(() => World.Stream<Cell>().Scale(2), "Scale", "Cell.Column");
        Expect.Invalid(() => World.Stream<Position, Velocity>().AddScaled(2), "AddScaled", "Position.Value");
        Expect.Invalid(() => World.Stream<Position, Velocity>().Lerp(1), "Lerp", "Position.Value");
    }

    private void AssertScales<T>()
        where T : unmanaged
    {
        var values = new T[2];
        Span<float> lanes = MemoryMarshal.Cast<T, float>(values.AsSpan());
        for (int lane = 0; lane < lanes.Length; lane++)
        {
            lanes[lane] = lane + 1;
        }

        Entity[] entities = [.. values.Select(value => World.Spawn().Add(value))];

        World.Stream<T>().Scale(2);

        T[] scaled = [.. entities.Select(entity => entity.Ref<T>())];
        Assert.Equal(lanes.ToArray().Select(lane => lane * 2), MemoryMarshal.Cast<T, float>(scaled.AsSpan()).ToArray());
    }

    private void AssertRefused<T>(params string[] fragments)
        where T : unmanaged
    {
        Stream<T> stream = World.Stream<T>();
        Expect.Invalid(() => stream.Sum(), fragments);
        Expect.Invalid(() => stream.Scale(2), fragments);
        Expect.Invalid(() => stream.Clamp(default, default), fragments);
        Expect.Unlocked(World);
    }

    private record struct Pair<T>(T First, T Second);

    private record struct Mixed(float Weight, int Count);

    private record struct Optional(float? Value);

    [StructLayout(LayoutKind.Sequential)]
    private unsafe struct Buffered
    {
        public float Before;
        public fixed float Samples[5];
        public float After;
    }

    [InlineArray(100)]
    private struct Trail
    {
        private Vector3 _point;
    }

    [StructLayout(LayoutKind.Explicit)]
    private record struct Union([field: FieldOffset(8)] float Z, [field: FieldOffset(0)] Vector3 All);

    [StructLayout(LayoutKind.Explicit)]
    private record struct Gapped([field: FieldOffset(0)] float X, [field: FieldOffset(8)] float Y);

    [StructLayout(LayoutKind.Explicit)]
    private record struct Straddled([field: FieldOffset(0)] float X, [field: FieldOffset(2)] float Y);

    [StructLayout(LayoutKind.Sequential, Size = 8)]
    private record struct Oversized(float X);
}
