namespace Ferrecs.Tests.Inheritance;

/// <summary>Bases that have parts: nesting, variants and paths.</summary>
public sealed class PrefabTests : WorldTest
{
    public static TheoryData<string> Routes => ["IsA", "locked", "template", "buffer", "duplicate"];

    private int Visible => World.Query<int>().Compile().Count;

    [Theory]
    [MemberData(nameof(Routes))]
    public void An_instance_of_a_variant_of_a_variant_has_every_part_once(string route)
    {
        Entity gun = Base();
        Part(gun, "barrel", 1).SetEnabled<int>(false);
        Entity tank = Base();
        World.Spawn().IsA(gun).Add(2).ChildOf(tank).Name = "gun";
        Entity heavy = Base().IsA(tank);
        Part(heavy, "plate", 3);
        Entity elite = World.Spawn().IsA(heavy).Add<Abstract>();
        Assert.Equal(0, Visible);

        Entity one = Instance(elite, route);

        Expect.InOrder(one.Descendants.Select(part => (part.Read<int>(), part.IsEnabled<int>())), (2, true), (1, false),
            (3, true));
        Assert.Equal((3, 1), (Visible, one.Lookup("gun/barrel").Read<int>()));
        Assert.True(one.Lookup("gun").Is(gun));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void No_route_leaves_a_part_visible(bool watched)
    {
        int balance = 0;
        if (watched)
        {
            World.OnAdd((Entity _, Entity _, in int _) => balance++);
            World.OnRemove((Entity _, Entity _, in int _) => balance--);
        }

        Entity Family()
        {
            Entity root = World.SpawnWith(1);
            World.SpawnWith(2).ChildOf(World.SpawnWith(3).ChildOf(root));
            return root;
        }

        Entity tank = Family().Add<Abstract>();
        Family().Add<Abstract>();
        Family().ChildOf(tank);
        Family().Add<Frozen>();
        World.Query<Frozen>().Not<Abstract>().Compile().Add<Abstract>();
        World.Template().Add(4).ChildOf(tank).Spawn(2);
        World.Template().Add<Abstract>().IsA(tank).Spawn(2);
        World.Template().IsA(tank).ChildOf(Base()).Spawn();
        tank.Duplicate();
        using (var buffer = new CommandBuffer())
        {
            buffer.Spawn().With(5).ChildOf(tank);
            buffer.Playback(World);
        }

        Assert.Equal((0, 0), (Visible, balance));
        Assert.Equal(8, World.Spawn().IsA(tank).Descendants.Count());
    }

    [Fact]
    public void Another_base_doubles_no_part_that_the_two_have_in_common()
    {
        Entity tank = Base();
        Part(Part(tank, null, 1), null, 2);
        (Entity light, Entity heavy) = (Base().IsA(tank), Base().IsA(tank));
        Part(heavy.Children.Single().Add(5f), null, 3);
        Entity one = World.Spawn().IsA(light), turret = one.Children.Single().Write(9);

        one.IsA(heavy).IsA(tank).IsA(heavy);

        Expect.InOrder(one.Descendants.Select(part => part.Read<int>()), 9, 2, 3);
        Assert.Equal((5f, heavy), (turret.Read<float>(), turret.Base.Parent));
    }

    [Fact]
    public void A_child_that_has_a_parts_name_overrides_that_part()
    {
        Entity tank = Base(), one = World.Spawn(), own = World.SpawnWith(9).ChildOf(one);
        Part(tank, "turret", 1).Add(2f);
        own.Name = "turret";

        one.IsA(tank);

        Assert.Equal((own, 9, 2f), (one.Children.Single(), own.Read<int>(), own.Read<float>()));
    }

    [Fact]
    public void Later_instances_follow_a_base_that_changes_and_earlier_ones_stay()
    {
        World.Share<Health>();
        Entity wolf = Base().Add(1), alpha = Base().IsA(Base().IsA(wolf)), early = World.Spawn().IsA(alpha);
        int read = 0;
        World.AddSystem("read", Phase.Update, World.Stream<Health>()).For(
            (in SystemContext _, in Health health) => read += health.Value);
        World.Progress(1);

        wolf.Remove<int>().Add(2f).Add(new Health(7));
        World.Progress(1);
        Entity late = World.Spawn().IsA(alpha);

        Assert.Equal((true, false, 7), (early.Has<int>(), early.Has<float>(), read));
        Assert.Equal((false, 2f), (late.Has<int>(), late.Read<float>()));
        wolf.Remove<Health>();
        World.Progress(1);
        Assert.Equal((false, 7), (early.TryRead(out Health _), read));
        Expect.Invalid(() => wolf.Remove<Abstract>(), "has instances");
    }

    [Fact]
    public void Variants_follow_the_parts_of_their_base_whatever_is_built_first()
    {
        (Entity tank, Entity heavy, Entity gun) = (Base(), Base(), Base().Add(2));
        Entity elite = Base().IsA(heavy);
        heavy.IsA(tank);
        Part(gun, "barrel", 3);
        Entity turret = Part(tank, "turret", 1), flag = Part(tank, "flag", 4);
        World.Spawn().ChildOf(turret).IsA(gun).Add(new Mounts(tank)).Add<Likes>(turret).Name = "gun";
        Entity early = World.Spawn().IsA(elite);

        flag.Despawn();
        Entity one = World.Spawn().IsA(elite), own = one.Lookup("turret/gun");

        Expect.InOrder(one.Descendants.Select(part => part.Read<int>()), 1, 2, 3);
        Assert.Equal((one, own.Parent), (own.Read<Mounts>().Gun, own.Target<Likes>()));
        Assert.Equal((4, 7), (early.Descendants.Count(), Visible));
    }

    [Fact]
    public void Bases_that_contain_each_other_stay_finite()
    {
        (Entity hen, Entity egg) = (Base(), Base());

        World.Spawn().IsA(egg).ChildOf(hen);
        World.Spawn().IsA(hen).ChildOf(egg);

        Assert.InRange(World.Spawn().IsA(hen).Descendants.Count(), 3, 8);
    }

    [Fact]
    public void Deep_bases_need_no_stack()
    {
        const int Depth = 20_000;
        Entity root = Base(), part = root, first = Base(), last = first;
        for (int n = 0; n < Depth; n++)
        {
            (part, last) = (Part(part, null, n), Base().IsA(last));
        }

        World.Spawn().IsA(root);
        first.Add(1f);

        Assert.Equal((Depth, 1f), (Visible, last.Read<float>()));
    }

    [Fact]
    public void Two_prefabs_and_each_instance_have_a_turret_of_their_own()
    {
        (Entity tank, Entity ship) = (Base(), Base());
        (tank.Name, ship.Name) = ("tank", "ship");
        Entity barrel = Part(Part(tank, "turret", 1), "barrel", 2), turret = Part(ship, "turret", 3);
        Entity one = World.Spawn().IsA(tank);
        one.Name = "one";
        World.Restore(WorldSnapshot.FromBytes(World.Snapshot().ToBytes()));

        Assert.Equal((barrel, barrel, turret),
            (World.GetEntityByName("tank/turret/barrel"), World.GetEntityByName("barrel"), ship.Lookup("turret")));
        Assert.Equal(one.Descendants.Last(), World.GetEntityByName("one/turret/barrel"));
        Assert.All(["turret", "tank/barrel", "tank/", "/tank", ""], path =>
            Assert.Equal(default, World.GetEntityByName(path)));
    }

    [Fact]
    public void Siblings_cannot_come_to_have_one_name()
    {
        (Entity first, Entity second) = (World.Spawn(), World.Spawn());
        Entity left = Part(first, "wheel", 1), right = Part(second, "wheel", 2);

        Expect.EachThrows<ArgumentException>(
            () => right.ChildOf(first), () => World.Spawn().ChildOf(first).Name = "wheel");
        left.Unparent();
        Assert.Throws<ArgumentException>(() => right.Unparent());

        Assert.Equal(
            (left, right, default), (World.GetEntityByName("wheel"), second.Lookup("wheel"), first.Lookup("wheel")));
    }

    [Fact]
    public void A_name_with_a_slash_is_found_whole()
    {
        Entity odd = Part(World.Spawn(), "and/or", 1);

        Assert.Equal((odd, odd), (World.GetEntityByName("and/or"), odd.Parent.Lookup("and/or")));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_buffer_builds_a_base_and_an_instance_and_skips_dead_kin(bool locked)
    {
        using var buffer = new CommandBuffer();
        EntityCommands tank = buffer.Spawn().WithTag<Abstract>().With(1).With(2f), one = buffer.Spawn();
        buffer.Spawn("turret").With(3).ChildOf(tank);
        one.IsA(tank).With(9).ChildOf(SpawnDead()).IsA(SpawnDead()).ChildOf(default(Entity));
        Dictionary<int, Entity> spawned;

        using (locked ? World.Lock() : default)
        {
            spawned = buffer.Flush(World);
        }

        Entity made = spawned[one.PlaceholderId];
        Assert.Equal((9, 2f, 3, default),
            (made.Read<int>(), made.Read<float>(), made.Lookup("turret").Read<int>(), made.Parent));
        buffer.IsA(made, made);
        Expect.Invalid(() => buffer.Flush(World), "Abstract");
    }

    private Entity Base() => World.Spawn().Add<Abstract>();

    private Entity Part(Entity parent, string? name, int number)
    {
        Entity part = World.SpawnWith(number).ChildOf(parent);
        part.Name = name;
        return part;
    }

    private Entity Instance(Entity prefab, string route)
    {
        using World.WorldLock held = route == "locked" ? World.Lock() : default;
        using var buffer = new CommandBuffer();
        switch (route)
        {
            case "template":
                return World.Template().IsA(prefab).Spawn();
            case "buffer":
                buffer.Spawn().IsA(prefab);
                return buffer.Flush(World).Values.Single();
            case "duplicate":
                Entity first = World.Spawn().IsA(prefab), copy = first.Duplicate();
                first.Despawn();
                return copy;
            default:
                return World.Spawn().IsA(prefab);
        }
    }
}

internal record struct Mounts(Entity Gun);
