namespace Ferrecs.Tests.Hierarchy;

public sealed class WalkTests : WorldTest
{
    private readonly Entity _root;
    private readonly Entity[] _below;

    /// <summary>Two children, of which the first has two.</summary>
    public WalkTests()
    {
        _root = World.Spawn();
        Entity first = World.Spawn().ChildOf(_root);
        _below = [first, World.Spawn().ChildOf(first), World.Spawn().ChildOf(first), World.Spawn().ChildOf(_root)];
    }

    [Fact]
    public void A_walk_does_not_visit_the_entities_that_it_makes()
    {
        Expect.InOrder(Walk(_root.Descendants, entity => entity.Duplicate()), _below);

        Assert.Equal(4, Walk(_root.Children, entity => entity.Duplicate()).Count);
    }

    [Fact]
    public void A_walk_visits_those_that_are_moved_away_during_it() =>
        Expect.InOrder(Walk(_root.Descendants, _ => Array.ForEach(_below, entity => entity.Unparent())), _below);

    [Fact]
    public void A_walk_skips_those_that_have_died_during_it() =>
        Expect.InOrder(Walk(_root.Descendants, entity => entity.Despawn()), _below[0], _below[3]);

    [Fact]
    public void An_abandoned_walk_holds_no_lock_and_disturbs_no_other()
    {
        EntityWalk.Enumerator abandoned = _root.Descendants.GetEnumerator();
        abandoned.MoveNext();

        Expect.InOrder(_root.Children, _below[0], _below[3]);
        Expect.Unlocked(World);
        Assert.Equal((true, _below[1]), (abandoned.MoveNext(), abandoned.Current));
        World.Dispose();

        Assert.False(_root.Alive || abandoned.MoveNext());
    }

    [Fact]
    public void Nested_walks_allocate_nothing()
    {
        Allocations.None(() => Count(_root));

        Assert.Equal(5, Count(_root));

        static int Count(Entity parent)
        {
            int count = 1;
            foreach (Entity child in parent.Children)
            {
                count += Count(child);
            }

            return count;
        }
    }

    private static List<Entity> Walk(EntityWalk walk, Action<Entity> action)
    {
        List<Entity> visited = [];
        foreach (Entity entity in walk.Take(100))
        {
            visited.Add(entity);
            action(entity);
        }

        return visited;
    }
}
