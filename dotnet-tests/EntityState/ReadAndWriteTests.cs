namespace Ferrecs.Tests.EntityState;

public sealed class ReadAndWriteTests : WorldTest
{
    [Fact]
    public void GetComponent_gives_the_instance_of_a_class_or_null()
    {
        Entity entity = World.Spawn().Add(Red);

        Assert.Same(Red, entity.GetComponent<Team>());
        Assert.Null(entity.GetComponent<Inventory>());
    }

    [Fact]
    public void GetComponent_gives_a_copy_of_a_struct_or_throws()
    {
        Entity entity = World.Spawn().Add(new Health(1));

        Health copy = entity.GetComponent<Health>();
        entity.Ref<Health>().Value++;

        Assert.Equal(new Health(1), copy);
        Expect.Invalid(() => entity.GetComponent<Position>(), nameof(Position));
    }

    [Fact]
    public void Write_adds_or_overwrites_under_any_concrete_key()
    {
        Entity target = World.Spawn();

        Entity entity = World.Spawn().Write(1).Write(2).Write(3, target).Write(4, target).Write("a").Write("b");

        Assert.Equal((2, 4, "b"), (entity.Read<int>(), entity.Read<int>(target), entity.Read<string>()));
    }

    [Fact]
    public void Write_queues_under_a_lock_even_when_it_overwrites()
    {
        Entity entity = World.Spawn().Add(1);

        Numbers.For((in EntityRef self, ref int _) =>
        {
            self.Write(2).Write("a").Write("b");
            Assert.Equal((1, false), (self.Read<int>(), self.Has<string>()));
        });

        Assert.Equal((2, "b"), (entity.Read<int>(), entity.Read<string>()));
    }

    [Fact]
    public void Read_points_at_storage_and_TryRead_reports_absence()
    {
        Entity entity = World.Spawn().Add(1);
        ref readonly int number = ref entity.Read<int>();

        entity.Ref<int>() = 2;

        Assert.Equal((2, true, 2), (number, entity.TryRead(out int copy), copy));
        Assert.False(entity.TryRead(out Health _));
    }

    [Fact]
    public void Bad_reads_and_writes_are_refused()
    {
        (Entity entity, Entity dead) = (World.Spawn().Add(1), SpawnDead());

        Expect.Invalid(() => entity.Read<Health>(), nameof(Health));
        Expect.Invalid(() => entity.Read<int>(Match.Any));
        Expect.Throws<ArgumentException>(() => entity.Write(2, Match.Any));
        Expect.Throws<ArgumentNullException>(() => entity.Write<string>(null!));
        Expect.EachThrows<ObjectDisposedException>(() => dead.Read<int>(), () => dead.Write(1));
    }
}
