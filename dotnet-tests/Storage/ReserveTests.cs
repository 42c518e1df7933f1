namespace Ferrecs.Tests.Storage;

public sealed class ReserveTests : WorldTest
{
    private const int Many = 20_000;

    [Fact]
    public void Reserved_spawns_move_no_column_and_allocate_nothing()
    {
        Entity first = World.SpawnWith(1, 2L);
        World.Reserve<long, int>(Many);
        ref int number = ref first.Ref<int>();

        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int n = 0; n < Many; n++)
        {
            World.SpawnWith(n, 2L);
        }

        Assert.Equal(before, GC.GetAllocatedBytesForCurrentThread());
        number = 7;
        Assert.Equal((7, Many + 1), (first.Ref<int>(), World.Count));
    }

    [Fact]
    public void A_template_reserves_for_its_keys_its_base_and_other_aspects()
    {
        World.AddAspect("other", typeof(long));
        EntityTemplate template = World.Template().Add(2L).Add(Link.With(Red)).ChildOf(World.Spawn())
            .IsA(World.SpawnWith(new Abstract(), 1));
        Entity first = template.Spawn();
        template.Reserve(Many);
        ref int number = ref first.Ref<int>();
        ref long wide = ref first.Ref<long>();

        template.Spawn(Many);
        (number, wide) = (7, 8);

        Assert.Equal((7, 8L), (first.Ref<int>(), first.Ref<long>()));
    }

    [Fact]
    public void Reserving_covers_sparse_components()
    {
        Entity first = World.SpawnWith(1, new Burning(2));
        World.Reserve<int, Burning>(Many);
        ref Burning burning = ref first.Ref<Burning>();

        World.Template().Add(1).Add(new Burning(3)).Spawn(Many);
        burning.Seconds = 7;

        Assert.Equal(7, first.Ref<Burning>().Seconds);
    }

    [Fact]
    public void Reserving_spawns_nothing_and_refuses_bad_counts_and_a_locked_or_disposed_world()
    {
        World.Reserve<int>(0);
        World.Reserve<int, string>(10);

        Assert.Equal((0, 0), (World.Count, Numbers.Count));
        Assert.Throws<ArgumentOutOfRangeException>(() => World.Reserve<int>(-1));
        Expect.Invalid(() => World.Reserve<int>(int.MaxValue), "2^30");
        using (World.Lock())
        {
            Expect.Invalid(() => World.Reserve<int>(1), "Reserve", "locked");
        }

        World.Dispose();
        Expect.Disposed(() => World.Reserve<int>(1));
    }

    [Sparse]
    private record struct Burning(int Seconds);
}
