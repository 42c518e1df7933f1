namespace Ferrecs.Tests.Hierarchy;

public sealed class SubtreeDuplicateTests : WorldTest
{
    [Fact]
    public void A_duplicate_has_the_tags_bits_parent_and_base_but_no_name()
    {
        (Entity parent, Entity prototype) = (World.Spawn(), World.Spawn().Add<Abstract>());
        Entity original = World.SpawnWith(1, 2f).IsA(prototype).ChildOf(parent).AddTag("elite").SetEnabled<int>(false);
        original.Name = "original";
        original.IsActive = false;

        Entity copy = original.Duplicate();

        Assert.Equal((null, prototype, "elite"), (copy.Name, copy.Base, Assert.Single(copy.Tags)));
        Assert.Equal((false, true, false), (copy.IsEnabled<int>(), copy.IsEnabled<float>(), copy.IsActive));
        Expect.InOrder(parent.Children, original, copy);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Descendants_are_copied_in_order_and_relations_among_them_point_at_the_copies(bool locked)
    {
        Entity[] nodes = SpawnRange(5);
        nodes[2].ChildOf(nodes[0]).Add<Likes>(nodes[3]).Add<Likes>(nodes[4]);
        nodes[3].ChildOf(nodes[1].ChildOf(nodes[0])).Add<Likes>(nodes[0]);
        Entity copy;

        using (locked ? World.Lock() : default)
        {
            copy = nodes[0].Duplicate();
        }

        Entity[] below = [.. copy.Descendants];
        Expect.InOrder(below.Select(node => node.Read<int>()), 2, 1, 3);
        Assert.True(below[0].Has<Likes>(below[2]) && below[0].Has<Likes>(nodes[4]) && below[2].Has<Likes>(copy));
        Assert.Equal((9, 2, below[1]), (World.Count, below[0].Get<Likes>(Match.Any).Length, below[2].Parent));
    }

    [Fact]
    public void Without_descendants_a_relation_to_a_child_keeps_its_target()
    {
        Entity original = World.Spawn(), child = World.Spawn().ChildOf(original);

        Entity copy = original.Add<Likes>(child).Duplicate(descendants: false);

        Assert.Equal((child, 0), (copy.Target<Likes>(), copy.Children.Count()));
    }

    [Fact]
    public void Duplicating_an_instance_does_not_instantiate_its_base_again()
    {
        Entity prototype = World.Spawn().Add<Abstract>().Add(1);
        World.Spawn().Add<Abstract>().ChildOf(prototype);

        Entity copy = World.Spawn().IsA(prototype).Remove<int>().Duplicate();

        Assert.Equal((1, false), (copy.Children.Count(), copy.Has<int>()));
    }
}
