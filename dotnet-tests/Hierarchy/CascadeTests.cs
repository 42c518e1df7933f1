namespace Ferrecs.Tests.Hierarchy;

public sealed class CascadeTests : WorldTest
{
    [Fact]
    public void Parents_come_first_whatever_the_storage_order()
    {
        (Entity leaf, Entity root, Entity alone) = (Node(3), Node(1).Add<Tag>(), Node(9));
        Entity middle = Node(2).Add<Frozen>().ChildOf(root);
        leaf.ChildOf(middle);

        Cascade();

        Expect.InOrder(Paths(root, middle, leaf, alone), "/1", "/1/2", "/1/2/3", "/9");
    }

    [Fact]
    public void The_parent_value_is_that_of_the_nearest_ancestor_owning_one()
    {
        Entity outside = World.Spawn().Add("outside the stream");
        Entity underGap = Node(1).ChildOf(World.Spawn().Add(5).ChildOf(outside));
        Entity underNothing = Node(2).ChildOf(World.Spawn());
        Entity inactive = Node(3).Write("asleep").Add<Disabled>();
        Entity underInactive = Node(4).ChildOf(inactive);

        Cascade();

        Expect.InOrder(Paths(underGap, underNothing, underInactive), "outside the stream/1", "/2", "asleep/4");
    }

    [Fact]
    public void A_cascade_follows_changes_made_since_the_last_one()
    {
        (Entity first, Entity second, Entity doomed) = (Node(1), Node(2), Node(0));
        Entity third = Node(3).ChildOf(second.ChildOf(first));
        Cascade();

        first.ChildOf(second.Unparent());
        Cascade();
        Expect.InOrder(Paths(first, second, third), "/2/1", "/2", "/2/3");

        doomed.Despawn();
        second.Add<Tag>().Write(7);
        Entity fourth = Node(4);
        Cascade();
        Expect.InOrder(Paths(first, second, third, fourth), "/7/1", "/7", "/7/3", "/4");
    }

    [Fact]
    public void The_callback_runs_under_a_lock_that_an_exception_releases()
    {
        Entity node = Node(1);

        Assert.Throws<FormatException>(() => World.Stream<int, string>().Cascade(
            "", (in string _, in int _, ref string _) =>
            {
                Assert.False(node.Add<Tag>().Has<Tag>());
                throw new FormatException();
            }));

        Assert.True(node.Has<Tag>());
    }

    private static IEnumerable<string> Paths(params Entity[] nodes) => nodes.Select(node => node.Read<string>());

    private Entity Node(int number) => World.SpawnWith(number, "");

    private void Cascade() => World.Stream<int, string>()
        .Cascade("", (in string parent, in int local, ref string path) => path = $"{parent}/{local}");
}
