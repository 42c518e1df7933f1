using System.Runtime.InteropServices;
using Ferrecs.Tests.Inheritance;

namespace Ferrecs.Tests.Copying;

/// <summary>A duplicate or an instance is whole, and its own.</summary>
public sealed class OwnCopyTests : WorldTest
{
    [Theory]
    [InlineData("IsA", false)]
    [InlineData("IsA", true)]
    [InlineData("template", false)]
    [InlineData("template", true)]
    [InlineData("duplicate", false)]
    [InlineData("duplicate", true)]
    public void References_inside_the_set_point_at_the_copies_by_the_time_observers_run(string route, bool locked)
    {
        World.AddAspect("hot", typeof(Mounts));
        Entity outsider = World.Spawn(), tank = route == "duplicate" ? World.Spawn() : World.Spawn().Add<Abstract>();
        Entity gun = World.Spawn().ChildOf(tank);
        var crew = new Crew { Posts = { [gun] = 1, [outsider] = 2 }, Order = { gun, tank }, Seen = { new Node() } };
        tank.Add(new Likes(1), gun).Add(new Health(2), outsider).Add(new Mounts(gun)).Add(crew);
        gun.Add(new Packed(1, tank, outsider)).Add(new Holder(crew));
        List<Entity> seen = [];
        World.OnAdd((Entity copy, Entity _, in Crew own) =>
        {
            Entity ownGun = copy.Children.Single();
            Assert.Equal(
                (ownGun, ownGun, outsider), (copy.Target<Likes>(), copy.Read<Mounts>().Gun, copy.Target<Health>()));
            Assert.Equal(new Packed(1, copy, outsider), ownGun.Read<Packed>());
            Assert.Equal((1, 2, false), (own.Posts[ownGun], own.Posts[outsider], own.Posts.ContainsKey(gun)));
            Assert.True(own.Order.Contains(copy) && own.Order.Contains(ownGun) && own.Seen.Contains(own.Seen.Single()));
            Assert.Same(own, ownGun.Read<Holder>().Target);
            seen.Add(copy);
        });

        using (locked ? World.Lock() : default)
        {
            for (int n = 0; n < 2; n++)
            {
                _ = route switch
                {
                    "template" => World.Template().IsA(tank).Spawn(),
                    "duplicate" => tank.Duplicate(),
                    _ => World.Spawn().IsA(tank),
                };
            }
        }

        Assert.Equal(3, seen.Append(tank).Select(entity => entity.Read<Crew>().Posts).Distinct().Count());
        Assert.Equal((gun, 1), (tank.Read<Mounts>().Gun, crew.Posts[gun]));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_wave_whose_entities_relate_to_their_own_parts_gets_its_values(bool locked)
    {
        Entity tank = World.Spawn().Add<Abstract>();
        tank.Add<Likes>(World.Spawn().ChildOf(tank));
        var wave = new Entity[50];

        using (locked ? World.Lock() : default)
        {
            World.Template().IsA(tank).Needs<int>().Needs<string>().Spawn(wave, index => (index, $"#{index}"));
        }

        Assert.All(wave, (one, index) => Assert.Equal(
            (index, $"#{index}", one), (one.Read<int>(), one.Read<string>(), one.Target<Likes>().Parent)));
    }

    [Fact]
    public void A_templates_own_objects_assets_links_and_behaviors_are_shared()
    {
        (Mesh mesh, Inventory bank, Node own, Snapshots.Counter brain) = (new(), new(), new(), new());
        World.Spawn().Add(brain);
        Entity tank =
            World.Spawn().Add<Abstract>().Add(mesh).Add(Link.With(bank)).Add(new List<object> { bank, brain });

        Entity one = World.Template().IsA(tank).Add(own).Spawn();

        Assert.True(one.Read<Mesh>() == mesh && one.Read<Node>() == own && one.Has(bank));
        Assert.NotSame(tank.Read<List<object>>(), one.Read<List<object>>());
        Expect.InOrder<object>(one.Read<List<object>>(), bank, brain);
    }

    [Fact]
    public void A_base_and_its_instance_as_keys_become_one_key()
    {
        (Entity tank, Entity one) = (World.Spawn().Add<Abstract>(), World.Spawn());
        Dictionary<Entity, int> map = new() { [tank] = 1, [one] = 2 };
        tank.Add<IEnumerable<Entity>[]>([map.Keys, map.Keys.ToHashSet(), new SortedList<Entity, int>(map).Keys]);

        one.IsA(tank);

        Assert.All(one.Read<IEnumerable<Entity>[]>(), keys => Expect.InOrder(keys, one));
    }

    [Fact]
    public void A_key_that_uses_the_world_to_hash_itself_may()
    {
        Entity original = World.SpawnWith(new HashSet<Spawner> { new(World) });

        HashSet<Spawner> copy = original.Duplicate().Read<HashSet<Spawner>>();

        Assert.Equal((4, 2), (World.Count, copy.Single().Hashed));
    }

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    private record struct Packed(byte Lead, Entity? Owner, Entity Foe);

    private sealed class Crew
    {
        public Dictionary<Entity, int> Posts { get; } = [];

        public SortedSet<Entity> Order { get; } = [];

        public HashSet<Node> Seen { get; } = [];
    }

    private sealed class Spawner(World world)
    {
        public int Hashed { get; private set; }

        public override int GetHashCode() => world.SpawnWith(++Hashed).Alive ? 1 : 0;
    }
}
