#if NET10_0_OR_GREATER
using Ferrecs.CRUD;
#endif

namespace Ferrecs.Tests.Bulk;

public sealed class BatchTests : WorldTest
{
    [Fact]
    public void Additions_and_removals_are_one_step_and_merged_rows_keep_their_values()
    {
        Entity[] entities =
        [
            World.SpawnWith(1, "one", new Tag()),
            World.SpawnWith(2, "two", new Tag(), new Frozen()),
            World.SpawnWith(3, "three", 9f),
        ];

        World.Query<Tag>().Not<float>().Compile().Batch(RemoveConflict.Allow).Remove<Tag>().Remove<Frozen>().Add(4f)
            .Submit();

        Expect.InOrder(
            entities.Select(
                entity => (entity.Ref<int>(), entity.Ref<string>(), entity.Ref<float>(), entity.Components.Count)),
            (1, "one", 4f, 3), (2, "two", 4f, 3), (3, "three", 9f, 3));
    }

    [Theory]
    [InlineData(AddConflict.Preserve, "old")]
    [InlineData(AddConflict.Replace, "new")]
    public void The_add_mode_decides_for_entities_that_have_the_component(AddConflict mode, string expected)
    {
        Entity lacking = World.SpawnWith(1);
        Entity having = World.SpawnWith(2, "old", new Health(3));

        Numbers.Query.Batch(addConflict: mode).Add("new").Add(new Health(3)).Submit();

        Assert.Equal(
            ("new", expected, new Health(3)), (lacking.Ref<string>(), having.Ref<string>(), lacking.Ref<Health>()));
    }

    [Fact]
    public void A_strict_removal_skips_entities_that_have_nothing_matching()
    {
        Entity[] entities = [World.Spawn().Add<Tag>(), World.Spawn().Add<Frozen>()];

        World.Query().Any<Tag>().Any<Frozen>().Compile().Remove<Tag>();

        Expect.InOrder(entities.Select(entity => entity.Components.Count), 0, 1);
    }

    [Fact]
    public void A_query_adds_and_removes_directly()
    {
        Entity entity = World.Spawn().Add(1).Add(2, World.Spawn());

        World.Query<int>().Not<Inventory>().Compile().Add<Inventory>();
        World.Query<int>().Not<float>().Compile().Add(data: 3f);
        Numbers.Query.Remove<int>(match: Match.Any);

        Assert.Equal((10, 3f, 2), (entity.Ref<Inventory>().Gold, entity.Ref<float>(), entity.Components.Count));
    }

    [Fact]
    public void Copies_share_one_state_and_cannot_be_used_after_Submit()
    {
        Entity entity = World.Spawn().Add(1).Add(Link.With(Red)).Add(Link.With(Blue));
        Batch batch = Numbers.Batch(add: AddConflict.Replace, remove: RemoveConflict.Allow);
        Batch copy = batch.Remove(linkedObject: Red);
        copy.Remove(link: Link.With(Blue));

        batch.Submit();

        Assert.False(entity.Has<Team>(Match.Any));
        Expect.EachThrows<ObjectDisposedException>(copy.Submit, () => copy.Add<Tag>(), () => batch.Remove<int>());
    }

    [Fact]
    public void Dispose_abandons_a_batch_and_can_be_repeated_without_harming_the_next()
    {
        Entity entity = World.Spawn().Add(1);
        Batch abandoned = Numbers.Batch(add: AddConflict.Replace).Add(2f);
        abandoned.Dispose();
        using Batch next = Numbers.Batch(AddConflict.Replace).Add(3L);

        abandoned.Dispose();
        Expect.Disposed(abandoned.Submit);
        next.Submit();

        Assert.Equal((false, true), (entity.Has<float>(), entity.Has<long>()));
    }

    [Fact]
    public void Entities_are_selected_when_the_batch_is_applied()
    {
        Entity leaver = World.Spawn().Add(1);
        Batch batch = Numbers.Batch(AddConflict.Preserve).Add("marked");
        Entity early = World.Spawn().Add(2).Add<Tag>();
        Entity queued;
        Entity late;

        using (World.Lock())
        {
            queued = World.Spawn().Add(3).Add<Frozen>();
            leaver.Remove<int>();
            batch.Submit();
            batch.Dispose();
            late = World.Spawn().Add(4);
        }

        Expect.InAnyOrder(World.Query<string>().Compile(), early, queued);
        Assert.True(late.Has<int>());
    }
}
