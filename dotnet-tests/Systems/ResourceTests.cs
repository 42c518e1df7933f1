namespace Ferrecs.Tests.Systems;

public sealed class ResourceTests : WorldTest
{
    [Fact]
    public void A_world_has_one_value_per_type_which_no_query_sees()
    {
        using var other = new World();
        World.SetResource(1);
        World.SetResource(2);
        World.SetResource(Red);

        World.Resource<int>()++;

        Assert.Equal((3, Red), (World.ReadResource<int>(), World.ReadResource<Team>()));
        Assert.Equal((false, 0, 0), (other.HasResource<int>(), Numbers.Count, World.Count));
    }

    [Fact]
    public void Resources_come_and_go_at_once_under_a_lock()
    {
        using World.WorldLock held = World.Lock();

        World.SetResource(1);
        Assert.True(World.HasResource<int>());

        Assert.Equal(
            (true, false, false), (World.RemoveResource<int>(), World.RemoveResource<int>(), World.HasResource<int>()));
    }

    [Fact]
    public void An_absent_or_null_resource_is_refused()
    {
        Expect.Invalid(() => World.Resource<Health>(), nameof(Health));
        Expect.Invalid(() => World.ReadResource<Health>(), nameof(Health));
        Expect.Throws<ArgumentNullException>(() => World.SetResource<string>(null!));
    }

    [Fact]
    public void A_ref_outlasts_other_resources_replacement_and_collections()
    {
        World.SetResource(new Health(1));
        ref Health health = ref World.Resource<Health>();

        World.SetResource(2f);
        World.SetResource("three");
        World.SetResource(new Health(4));
        World.GC();
        Heap.Compact();
        health.Value++;

        Assert.Equal(new Health(5), World.ReadResource<Health>());
    }

    [Fact]
    public void The_world_disposes_no_resource()
    {
        using MemoryStream replaced = new(), removed = new(), kept = new();
        World.SetResource(replaced);
        World.SetResource(removed);
        World.RemoveResource<MemoryStream>();
        World.SetResource(kept);

        World.Dispose();

        Assert.True(replaced.CanRead && removed.CanRead && kept.CanRead);
    }
}
