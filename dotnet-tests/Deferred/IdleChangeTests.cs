namespace Ferrecs.Tests.Deferred;

/// <summary>
/// Changes that made sense when they were queued, and that earlier ones have left with nothing to do.
/// </summary>
public sealed class IdleChangeTests : WorldTest
{
    [Fact]
    public void Two_attackers_may_add_and_remove_the_same_things()
    {
        Entity victim = World.SpawnWith(new Health(1)), lord = World.Spawn();
        SpawnRange(2);
        using var pool = new CommandBufferPool();

        Numbers.For((ref int _) =>
        {
            victim.Add<Tag>().Add<Tag>(lord).Add(Link.With(Red)).Remove<Health>();
            pool.Local.AddComponent(victim, new Frozen());
        });
        pool.PlaybackAll(World);

        Assert.Equal(4, victim.Components.Count);
        Assert.False(victim.Has<Health>());
    }

    [Fact]
    public void A_tag_that_was_there_all_along_is_still_a_conflict()
    {
        World.SpawnWith(1, new Tag());

        Expect.Invalid(() => Numbers.For((in EntityRef self, ref int _) => self.Add<Tag>()), nameof(Tag));
    }

    [Fact]
    public void Changes_to_relations_whose_target_has_just_died_are_skipped()
    {
        World.ConfigureRelation<Velocity>(RelationCleanup.Despawn, exclusive: true);
        Entity victim = World.Spawn(), lord = World.Spawn();
        Entity hunter = World.Spawn().Add<Likes>(victim).Add<Velocity>(lord);

        using (World.Lock())
        {
            hunter.Add<Tag>(victim);
            victim.Despawn();
            hunter.Remove<Likes>(victim).Remove<Tag>(victim).Add<Velocity>(victim).ChildOf(victim);
        }

        Assert.Equal((lord, default), (Assert.Single(hunter.Components).targetEntity, hunter.Parent));
    }

    [Fact]
    public void No_route_gives_an_entity_a_relation_to_a_dead_target()
    {
        Entity dead = SpawnDead();

        World.Spawn().Add(1).Add<Likes>(dead).Write(new Likes(2), dead);
        World.Template().Add(2).Needs<Likes>(dead).Spawn(new Likes(3));
        Numbers.Batch(AddConflict.Replace).Add<Likes>(dead).Submit();

        Assert.Equal((2, 0), (Numbers.Count, World.Query<Likes>(Match.Any).Compile().Count));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Changes_after_a_bulk_despawn_are_skipped_with_or_without_aspects(bool aspect)
    {
        (aspect ? World.AddAspect("hot") : World.Main).Owns<int>();
        Entity child = World.SpawnWith(1, "child"), parent = World.SpawnWith(2);
        child.ChildOf(parent);

        using (World.Lock())
        {
            World.DespawnAllWith<int>();
            child.Add<Tag>();
            parent.Add<Tag>();
        }

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void A_streams_despawn_under_a_lock_waits_for_the_changes_before_it()
    {
        Entity entity = World.SpawnWith(1);

        using (World.Lock())
        {
            entity.Add<Tag>();
            Numbers.Despawn();
        }

        Assert.False(entity.Alive);
    }

    [Fact]
    public void Changes_to_an_entity_that_an_observer_has_despawned_are_skipped()
    {
        World.On((Entity self, Entity _, in Tag _) => self.Despawn());
        World.SpawnWith(1);

        Numbers.For((in EntityRef self, ref int _) => self.Emit(new Tag()).Add("too late"));

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void A_real_conflict_names_the_system_that_queued_it()
    {
        Entity victim = World.Spawn();
        SpawnRange(2);
        SystemHandle poison = World.AddSystem("Poison", Phase.Update, Numbers)
            .For((in SystemContext _, in int number) => victim.Add(new Health(number)));
        World.AddSystem("Slay", Phase.Update, Numbers).For((in SystemContext _, in int _) => victim.Despawn());

        Expect.Invalid(() => World.Progress(0), "\"Poison\"", nameof(Health));
        poison.Enabled = false;
        Expect.Disposed(() => World.Progress(0), "\"Slay\"", "already despawned");
    }
}
