namespace Ferrecs.Tests.Hierarchy;

public sealed class ParentingTests : WorldTest
{
    private readonly Entity[] _nodes;

    /// <summary>Builds 0(3(4), 1(5, 2)), where each node holds its own number.</summary>
    public ParentingTests()
    {
        _nodes = SpawnRange(6);
        foreach ((int child, int parent) in new[] { (3, 0), (1, 0), (5, 1), (2, 1), (4, 3) })
        {
            _nodes[child].ChildOf(_nodes[parent]);
        }
    }

    [Fact]
    public void Children_keep_attachment_order_and_descendants_come_in_pre_order()
    {
        Assert.Equal(("31", "34152", ""), (Text(_nodes[0].Children), Tree(), Text(_nodes[4].Descendants)));
        Assert.Equal(("52", _nodes[1], default), (Text(_nodes[1].Descendants), _nodes[2].Parent, _nodes[0].Parent));
    }

    [Fact]
    public void ChildOf_moves_a_subtree_and_Unparent_makes_it_a_root()
    {
        _nodes[3].ChildOf(_nodes[1]);
        Assert.Equal("15234", Tree());

        _nodes[2].Unparent().Unparent();
        Assert.Equal(("1534", default), (Tree(), _nodes[2].Parent));
    }

    [Fact]
    public void A_cycle_a_dead_parent_and_a_foreign_one_are_refused()
    {
        using var other = new World();

        Expect.EachThrows<InvalidOperationException>(
            () => _nodes[1].ChildOf(_nodes[1]), () => _nodes[0].ChildOf(_nodes[2]), () => _nodes[1].ChildOf(_nodes[5]),
            () => _nodes[1].ChildOf(other.Spawn()));
        Expect.EachThrows<ObjectDisposedException>(
            () => _nodes[1].ChildOf(SpawnDead()), () => SpawnDead().ChildOf(_nodes[0]), () => SpawnDead().Unparent());

        Assert.Equal("34152", Tree());
    }

    [Fact]
    public void Under_a_lock_parenting_waits_and_a_cycle_is_thrown_after_the_rest()
    {
        World.WorldLock held = World.Lock();
        _nodes[3].ChildOf(_nodes[2]);
        _nodes[1].ChildOf(_nodes[4]);
        _nodes[5].Unparent();
        Assert.Equal("34152", Tree());

        Expect.Invalid(held.Dispose);

        Assert.Equal("1234", Tree());
    }

    [Fact]
    public void A_runners_entity_has_the_same_members()
    {
        List<string> seen = [];

        Numbers.For((in EntityRef self, ref int number) =>
        {
            seen.Add($"{self.Parent.Alive}:{Text(self.Children)}:{Text(self.Descendants)}");
            _ = number == 0 ? self.Unparent() : self.ChildOf(_nodes[0]);
        });

        Expect.InOrder(seen.Take(3), "False:31:34152", "True:52:52", "True::");
        Expect.InAnyOrder(_nodes[0].Children, _nodes[1..]);
    }

    [Fact]
    public void Despawning_takes_the_descendants_children_first()
    {
        List<int> removed = [];
        World.OnRemove((Entity _, Entity _, in int number) => removed.Add(number));

        _nodes[1].Despawn();
        Assert.Equal(("34", 1), (Tree(), removed[2]));

        _nodes[0].Despawn();
        Expect.InOrder(removed.Skip(3), 4, 3, 0);
        Assert.Equal(0, World.Count);
    }

    [Theory]
    [InlineData("Query.Despawn")]
    [InlineData("Stream.Despawn")]
    [InlineData("Truncate")]
    [InlineData("DespawnAllWith")]
    [InlineData("DespawnAll")]
    public void A_bulk_despawn_takes_descendants_that_it_did_not_select(string route)
    {
        _nodes[1].Add<Tag>();
        _nodes[5].Add<Tag>();
        _nodes[2].IsActive = false;
        Stream<Tag> tagged = World.Stream<Tag>();
        Action despawn = route switch
        {
            "Query.Despawn" => tagged.Query.Despawn,
            "Stream.Despawn" => tagged.Despawn,
            "Truncate" => () => tagged.Truncate(0),
            "DespawnAllWith" => () => World.DespawnAllWith<Tag>(),
            _ => () => World.DespawnAll(keep: entity => !entity.Has<Tag>()),
        };

        despawn();

        Assert.Equal(("34", 3), (Tree(), World.Count));
    }

    [Fact]
    public void Queued_changes_to_an_entity_that_died_with_its_parent_are_skipped()
    {
        Numbers.For((in EntityRef self, ref int _) => self.Add<Tag>().Despawn());

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void A_reused_index_has_no_family()
    {
        using var world = new World(0);
        world.Spawn().ChildOf(world.Spawn()).Parent.Despawn();

        Assert.All([world.Spawn(), world.Spawn()], entity => Assert.False(entity.Parent || entity.Children.Any()));
    }

    [Fact]
    public void A_template_attaches_everything_it_spawns()
    {
        World.Template().ChildOf(_nodes[4]).Needs<int>().Spawn(3, index => 6 + index);

        Assert.Equal("34678152", Tree());
    }

    private static string Text(IEnumerable<Entity> nodes) => string.Concat(nodes.Select(node => node.Read<int>()));

    private string Tree() => Text(_nodes[0].Descendants);
}
