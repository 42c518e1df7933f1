using System.Numerics;

namespace Ferrecs.Tests.Kernels;

public sealed class KernelStreamTests : WorldTest
{
    [Fact]
    public void Only_the_entities_of_the_query_change()
    {
        Entity moving = World.Spawn().Add(1f);
        Entity frozen = World.Spawn().Add(1f).Add<Frozen>();

        World.Query<float>().Not<Frozen>().Stream().Scale(3);

        Assert.Equal((3f, 1f), (moving.Ref<float>(), frozen.Ref<float>()));
    }

    [Fact]
    public void Archetype_filters_are_honoured()
    {
        World.Spawn().Add(1);
        World.Spawn().Add(10).Add<Tag>();
        World.Spawn().Add(100).Add<Tag>().Add<Frozen>();

        Assert.Equal(110, Numbers.Has(Comp<Tag>.Plain).Sum());
        Assert.Equal(11, Numbers.Not(Comp<Frozen>.Plain).Sum());
        Expect.Invalid(() => Numbers.Has(Comp<Health>.Plain).Min());
    }

    [Fact]
    public void A_relation_with_one_target_is_a_column_like_any_other()
    {
        Entity target = World.Spawn();
        Entity entity = World.Spawn().Add(2f).Add(5f, target);

        World.Query<float, float>(Match.Plain, target).Stream().Accumulate();

        Assert.Equal((7f, 5f), (entity.Ref<float>(), entity.Ref<float>(target)));
    }

    [Fact]
    public void Wildcard_streams_are_refused_even_when_empty()
    {
        Stream<float> single = World.Query<float>(Match.Any).Stream();
        Stream<float, float> pair = World.Query<float, float>(Match.Plain, Match.Entity).Stream();

        Expect.EachThrows<InvalidOperationException>(
            () => single.Scale(2), () => single.Clamp(0, 1), () => single.Sum(), () => single.Max(),
            () => pair.Accumulate(), () => pair.AddScaled(2), () => pair.Lerp(1));
        Expect.Unlocked(World);
    }

    [Fact]
    public void Hundreds_of_archetypes_are_all_reached()
    {
        SpawnInArchetypesOfTheirOwn(300);

        World.Stream<Vector3, Speed>().AddScaled(2);

        Assert.Equal(new Vector3(900), World.Stream<Vector3>().Sum());
    }

    [Fact]
    public void A_kernel_inside_a_runner_sees_what_a_runner_would()
    {
        SpawnNumbers(1);
        Stream<int> numbers = Numbers;

        numbers.For((ref int _) =>
        {
            for (int spawned = 0; spawned < 100; spawned++)
            {
                World.Spawn().Add(1);
            }

            Assert.Equal(1, numbers.Sum());
        });

        Assert.Equal(101, numbers.Sum());
    }

    [Fact]
    public void A_job_can_run_a_kernel()
    {
        using var world = new World { ThreadCount = 3 };
        world.Spawn().Add(3f);
        for (int row = 0; row < 20_000; row++)
        {
            world.Spawn().Add(row);
        }

        Stream<float> floats = world.Stream<float>();
        Stream<int> numbers = world.Stream<int>();

        numbers.Job((ref int number) => number = (int)floats.Sum());

        Assert.Equal((3, 3), (numbers.Min(), numbers.Max()));
    }

    [Fact]
    public void A_stream_outlives_its_world()
    {
        SpawnNumbers(1, 2);
        Stream<int> numbers = Numbers;

        World.Dispose();

        Assert.Equal(3, numbers.Sum());
    }

    [Theory]
    [InlineData(2)]
    [InlineData(200)]
    public void Kernels_allocate_nothing_once_warm(int archetypes)
    {
        SpawnInArchetypesOfTheirOwn(archetypes);
        Stream<Vector3> single = World.Stream<Vector3>();
        Stream<Vector3, Speed> pair = World.Stream<Vector3, Speed>();

        Allocations.None(() =>
        {
            pair.Accumulate();
            pair.AddScaled(0.5);
            pair.Lerp(0.5);
            single.Scale(2);
            single.Clamp(single.Min(), single.Max() + single.Sum());
        });
    }

    private void SpawnInArchetypesOfTheirOwn(int count)
    {
        for (int index = 0; index < count; index++)
        {
            World.Spawn().Add(Vector3.One).Add(new Speed(Vector3.One)).Add(new Likes(1), World.Spawn());
        }
    }
}
