using System.Numerics;
using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Kernels;

public sealed class ArithmeticTests : WorldTest
{
    private const double Factor = 0.1;

    private static readonly double[] Edges =
        [0.0, -0.0, double.NaN, double.PositiveInfinity, double.NegativeInfinity, float.MaxValue, float.Epsilon];

    public static TheoryData<int, int> Sizes =>
        new() { { 1, 1 }, { 37, 1 }, { 1000, 4 }, { 120_000, 1 }, { 120_000, 3 } };

    [Theory]
    [MemberData(nameof(Sizes))]
    public void Float_kernels_equal_the_scalar_expressions(int count, int threads) =>
        CheckEachKernel<Vector3, Speed, float>(count, threads);

    [Theory]
    [MemberData(nameof(Sizes))]
    public void Double_kernels_equal_the_scalar_expressions(int count, int threads) =>
        CheckEachKernel<Precise, (double, double), double>(count, threads);

    [Fact]
    public void Accumulating_integers_wraps()
    {
        Entity entity = World.Spawn().Add(new Position(int.MaxValue)).Add(new Velocity(2));

        World.Stream<Position, Velocity>().Accumulate();

        Assert.Equal(new Position(int.MinValue + 1), entity.Ref<Position>());
        Assert.Equal(new Velocity(2), entity.Ref<Velocity>());
    }

    [Fact]
    public void A_component_can_be_its_own_source()
    {
        Entity entity = World.Spawn().Add(new Vector2(2, 4));

        World.Stream<Vector2, Vector2>().AddScaled(0.5);

        Assert.Equal(new Vector2(3, 6), entity.Ref<Vector2>());
    }

    [Fact]
    public void Clamp_gives_each_field_its_own_limits()
    {
        Entity low = World.Spawn().Add(new Cell(-9, -9));
        Entity inside = World.Spawn().Add(new Cell(1, 15));
        Entity high = World.Spawn().Add(new Cell(99, 99)).Add<Tag>();

        World.Stream<Cell>().Clamp(new Cell(0, 10), new Cell(5, 20));

        Assert.Equal([new(0, 10), new(1, 15), new(5, 20)], new[] { low, inside, high }.Select(e => e.Ref<Cell>()));
    }

    [Fact]
    public void A_NaN_limit_limits_nothing()
    {
        Entity entity = World.Spawn().Add(new Vector2(-5, 5));

        World.Stream<Vector2>().Clamp(new Vector2(float.NaN, 0), new Vector2(0, float.NaN));

        Assert.Equal(new Vector2(-5, 5), entity.Ref<Vector2>());
    }

    [Fact]
    public void Clamp_refuses_inverted_limits_and_names_the_field()
    {
        Entity entity = World.Spawn().Add(new Cell(7, 7));

        Expect.Throws<ArgumentException>(() => World.Stream<Cell>().Clamp(new(0, 2), new(1, 1)), "Cell.Row");
        Expect.Throws<ArgumentException>(() => World.Stream<Vector2>().Clamp(Vector2.UnitX, default), "Vector2.X");
        Expect.Throws<ArgumentException>(() => World.Stream<double>().Clamp(-1, -2), "Double");

        Assert.Equal(new Cell(7, 7), entity.Ref<Cell>());
    }

    private static void CheckEachKernel<TValue, TSource, TLane>(int count, int threads)
        where TValue : unmanaged
        where TSource : unmanaged
        where TLane : unmanaged, IFloatingPointIeee754<TLane>
    {
        using var world = new World { ThreadCount = threads };
        var random = new Random(count);
        TValue[] expected = RandomValues<TValue, TLane>(random, count);
        TSource[] sources = RandomValues<TSource, TLane>(random, count);
        Entity[] entities = [.. expected.Select((value, row) => world.Spawn().Add(value).Add(sources[row]))];
        for (int row = 5; row < count; row += 7)
        {
            entities[row].Add<Tag>();
        }

        Stream<TValue, TSource> pairs = world.Stream<TValue, TSource>();
        TLane factor = TLane.CreateTruncating(Factor);
        TValue min = Filled<TValue, TLane>(-TLane.One);
        TValue max = Filled<TValue, TLane>(TLane.Pi);

        Check(() => pairs.AddScaled(Factor), (value, source) => value + (source * factor));
        Check(() => pairs.Lerp(Factor), (value, source) => value + ((source - value) * factor));
        Check(() => pairs.Accumulate(), (value, source) => value + source);
        Check(() => world.Stream<TValue>().Scale(Factor), (value, _) => value * factor);
        Check(() => world.Stream<TValue>().Clamp(min, max), (value, _) => TLane.Clamp(value, -TLane.One, TLane.Pi));

        void Check(Action kernel, Func<TLane, TLane, TLane> scalar)
        {
            kernel();

            Span<TLane> lanes = MemoryMarshal.Cast<TValue, TLane>(expected.AsSpan());
            Span<TLane> sourceLanes = MemoryMarshal.Cast<TSource, TLane>(sources.AsSpan());
            TValue[] stored = [.. entities.Select(entity => entity.Ref<TValue>())];
            Span<TLane> actual = MemoryMarshal.Cast<TValue, TLane>(stored.AsSpan());
            for (int lane = 0; lane < lanes.Length; lane++)
            {
                lanes[lane] = scalar(lanes[lane], sourceLanes[lane]);
                if (BitsOf(lanes[lane]) != BitsOf(actual[lane]))
                {
                    Assert.Fail($"Lane {lane} is {actual[lane]}, not {lanes[lane]}.");
                }
            }
        }

        static long BitsOf(TLane lane) =>
            BitConverter.DoubleToInt64Bits(TLane.IsNaN(lane) ? double.NaN : double.CreateChecked(lane));
    }

    private static T[] RandomValues<T, TLane>(Random random, int count)
        where T : unmanaged
        where TLane : unmanaged, INumber<TLane>
    {
        var values = new T[count];
        foreach (ref TLane lane in MemoryMarshal.Cast<T, TLane>(values.AsSpan()))
        {
            int pick = random.Next(100);
            lane = TLane.CreateTruncating(pick < Edges.Length ? Edges[pick] : (random.NextDouble() - 0.5) * 100);
        }

        return values;
    }

    private static T Filled<T, TLane>(TLane lane)
        where T : unmanaged
        where TLane : unmanaged
    {
        T value = default;
        MemoryMarshal.Cast<T, TLane>(new Span<T>(ref value)).Fill(lane);
        return value;
    }
}
