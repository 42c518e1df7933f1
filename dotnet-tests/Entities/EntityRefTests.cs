namespace Ferrecs.Tests.Entities;

public sealed class EntityRefTests : WorldTest
{
    [Fact]
    public void An_EntityRef_reads_like_its_entity()
    {
        World.AddAspect("hot", typeof(Position));
        Entity target = World.Spawn();
        Entity entity = World.Spawn().Add(1).Add(new Position(2)).Add(new Likes(3), target).Add(Link.With(Red));

        Numbers.For((in EntityRef self, ref int number) =>
        {
            Entity converted = self;
            Assert.Equal((entity, entity, entity.ToString()), (converted, self.Entity, self.ToString()));
            Assert.Same(World, self.World);
            Assert.True(self.Alive && self.Has<Position>() && self.Has<Likes>(target) && self.Has<Likes>(Match.Any));
            Assert.True(self.Has(Red) && self.Has(Link.With(Red)));
            Assert.False(self.Has<Likes>() || self.Has(Blue));
            number = self.Ref<Position>().Value++ * self.Ref<Likes>(target).Value;
        });

        Assert.Equal((6, new Position(3)), (entity.Ref<int>(), entity.Ref<Position>()));
    }

    [Fact]
    public void An_EntityRef_adds_and_removes_every_kind_of_component()
    {
        Entity entity = World.Spawn().Add(1);

        Numbers.For((in EntityRef self, ref int _) => self
            .Add<Tag>().Add(data: 2f).Add<Likes>(relation: entity).Add(value: 3d, relation: entity)
            .Add(link: Link.With(Red)).Add(Link.With(Blue)).AddAll(4L, "five"));
        Assert.Equal(9, entity.Components.Count);

        Numbers.For((in EntityRef self, ref int _) => self
            .Remove<Tag>().Remove<float>(match: Match.Any).Remove<Likes>(relation: entity).Remove<double>(entity)
            .Remove(linkedObject: Red).Remove(link: Link.With(Blue))
            .Remove<Frozen>(match: default, mode: RemoveConflict.Allow).RemoveAll<long, string>());
        Assert.Equal(typeof(int), Assert.Single(entity.Components).Type);
    }

    [Fact]
    public void An_EntityRef_stays_alive_after_its_queued_despawn()
    {
        SpawnNumbers(1);

        Numbers.For((in EntityRef self, ref int _) =>
        {
            self.Despawn();
            Assert.True(self.Alive && self.IsDespawning);
        });

        Assert.Equal(0, World.Count);
    }
}
