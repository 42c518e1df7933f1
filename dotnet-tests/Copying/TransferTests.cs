using Ferrecs.Tests.Inheritance;
using Ferrecs.Tests.Snapshots;

namespace Ferrecs.Tests.Copying;

public sealed class TransferTests : WorldTest
{
    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Entities_arrive_whole_with_their_descendants(bool moves)
    {
        using var other = new World();
        other.AddAspect("hot", typeof(Mounts));
        (Entity home, Mesh mesh) = (World.Spawn(), new Mesh());
        Entity gun = World.SpawnWith(new Tag(), 2);
        Entity tank = World.SpawnWith(new Tag(), mesh).ChildOf(home).AddTag("red").Add(Link.With(Red));
        Entity shell =
            World.SpawnWith(new Disabled(), new Mounts(home)).ChildOf(gun.ChildOf(tank).SetEnabled<int>(false));
        tank.Add(new Mounts(gun)).Add(new Likes(1), gun).Add(new Likes(2), home)
            .Add(new Dictionary<Entity, int> { [shell] = 3 });
        tank.Add(new Counter { Updates = 4 });
        (tank.Name, gun.Name) = ("tank", "gun");
        Query query = World.Query<Tag>().Compile();

        Dictionary<Entity, Entity> map = moves ? query.MoveTo(other) : query.CopyTo(other);

        Invariants.Check(other);
        Entity copy = map[tank];
        Assert.Equal((3, 3, moves ? 1 : 4), (map.Count, other.Count, World.Count));
        Assert.Equal(
            (default, map[gun], map[gun]), (copy.Parent, other.GetEntityByName("tank/gun"), map[shell].Parent));
        Assert.Equal((map[gun], map[gun], home),
            (copy.Read<Mounts>().Gun, copy.Target<Likes>(), map[shell].Read<Mounts>().Gun));
        Assert.Equal((false, false, 3),
            (map[gun].IsEnabled<int>(), map[shell].IsActive, copy.Read<Dictionary<Entity, int>>()[map[shell]]));
        Assert.True(copy.HasTag("red") && copy.Has(Red) && copy.Read<Mesh>() == mesh);
        Assert.Equal((copy, 4), (copy.Read<Counter>().Entity, copy.Read<Counter>().Updates));
    }

    [Fact]
    public void An_instance_whose_base_stays_keeps_its_shared_values_and_its_paths()
    {
        using var other = new World();
        World.Share<Health>();
        Entity tank = World.Spawn().Add<Abstract>().Add(new Health(5)), one = World.Spawn().Add<Tag>();
        World.SpawnWith(1).ChildOf(tank).Name = "turret";
        one.IsA(tank);

        Entity copy = World.Query<Tag>().Compile().MoveTo(other)[one];

        Assert.Equal((default, 5, 1), (copy.Base, copy.Ref<Health>().Value, copy.Lookup("turret").Read<int>()));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void An_instance_whose_base_goes_along_reads_the_same_values(bool sharedThere)
    {
        using var other = new World();
        World.Share<Health>();
        if (sharedThere)
        {
            other.Share<Health>();
        }

        Entity tank = World.Spawn().Add<Abstract>().Add(new Health(5)), one = World.Spawn().IsA(tank);

        Dictionary<Entity, Entity> map = World.Query().IncludeAbstract().Compile().CopyTo(other);

        Assert.Equal(
            (map[tank], 5, !sharedThere), (map[one].Base, map[one].Read<Health>().Value, map[one].Has<Health>()));
    }

    [Fact]
    public void Observers_hear_of_the_removals_and_then_of_the_additions_even_if_one_throws()
    {
        using var other = new World();
        List<string> heard = [];
        SpawnNumbers(1, 2);
        World.OnRemove(
            (Entity _, Entity _, in int number) => heard.Add(number == 1 ? throw new TimeoutException() : "-2"));
        other.OnAdd((Entity _, Entity _, in int number) => heard.Add($"+{number}"));

        Assert.Throws<TimeoutException>(() => World.All.MoveTo(other));

        Expect.InOrder(heard, "-2", "+1", "+2");
        Assert.Equal((0, 2), (World.Count, other.Count));
    }

    [Theory]
    [InlineData("name")]
    [InlineData("aspect")]
    [InlineData("exclusive")]
    [InlineData("hash")]
    [InlineData("locked")]
    public void A_refusal_changes_neither_world(string cause)
    {
        using var other = new World { StrictAspects = cause == "aspect" };
        var key = new Moody();
        Entity[] entities = SpawnNumbers(1, 2);
        entities[1].Add<Likes>(entities[0]).Add<Likes>(entities[1]).Add(new HashSet<Moody> { key }).Name = "taken";
        (other.Spawn().Name, key.Throws) = (cause == "name" ? "taken" : null, cause == "hash");
        int heard = 0;
        if (cause != "aspect")
        {
            other.ConfigureRelation<Likes>(RelationCleanup.Remove, exclusive: cause == "exclusive");
            other.OnAdd((Entity _, Entity _, in int _) => heard++);
            other.OnRemove((Entity _, Entity _, in int _) => heard++);
        }

        using (cause == "locked" ? World.Lock() : default)
        {
            Exception thrown = Record.Exception(() => World.All.MoveTo(other));
            Type expected = cause switch
            {
                "name" => typeof(ArgumentException),
                "hash" => typeof(TimeoutException),
                _ => typeof(InvalidOperationException),
            };
            Assert.IsType(expected, thrown);
        }

        Invariants.Check(other);
        Assert.Equal((2, 1, 0), (World.Count, other.Count, heard));
        Assert.Throws<ArgumentException>(() => World.All.CopyTo(World));
    }
}
