using System.Numerics;

namespace Ferrecs.Tests.Kernels;

public sealed class ReductionTests : WorldTest
{
    [Fact]
    public void Reductions_work_field_by_field_across_archetypes()
    {
        World.Spawn().Add(new Precise(1, 20));
        World.Spawn().Add(new Precise(-3, 30)).Add<Tag>();
        World.Spawn().Add(new Precise(5, 10)).Add<Frozen>();
        Stream<Precise> stream = World.Stream<Precise>();

        Assert.Equal(new Precise(3, 60), stream.Sum());
        Assert.Equal(new Precise(-3, 10), stream.Min());
        Assert.Equal(new Precise(5, 30), stream.Max());
    }

    [Fact]
    public void An_integer_sum_wraps()
    {
        SpawnNumbers(int.MaxValue, 1, 2);

        Assert.Equal(int.MinValue + 2, Numbers.Sum());
    }

    [Fact]
    public void Min_and_Max_skip_NaN_unless_a_field_holds_nothing_else()
    {
        World.Spawn().Add(new Vector2(float.NaN, float.NaN));
        World.Spawn().Add(new Vector2(2, float.NaN));
        World.Spawn().Add(new Vector2(4, float.NaN));

        Assert.Equal(new Vector2(2, float.NaN), World.Stream<Vector2>().Min());
        Assert.Equal(new Vector2(4, float.NaN), World.Stream<Vector2>().Max());
    }

    [Fact]
    public void An_empty_stream_sums_to_zero_and_has_no_Min_or_Max()
    {
        World.Spawn().Add(new Cell(1, 1)).Despawn();
        Stream<Cell> stream = World.Stream<Cell>();

        Assert.Equal(default, stream.Sum());
        Expect.Invalid(() => stream.Min(), "Min", "Cell");
        Expect.Invalid(() => stream.Max(), "Max", "Cell");
        Expect.Unlocked(World);
    }

    [Fact]
    public void A_float_sum_is_the_same_on_any_number_of_threads()
    {
        var random = new Random(1);
        float[] values = [.. Enumerable.Range(0, 100_000).Select(_ => random.NextSingle())];

        Vector4 alone = SumOn(threads: 1);

        Assert.Equal(values.Sum(value => (double)value), alone.W, tolerance: 0.05);
        Assert.Equal(alone, SumOn(threads: 2));
        Assert.Equal(alone, SumOn(threads: 4));

        Vector4 SumOn(int threads)
        {
            using var world = new World { ThreadCount = threads };
            Array.ForEach(values, value => world.Spawn().Add(new Vector4(value)));
            return world.Stream<Vector4>().Sum();
        }
    }
}
