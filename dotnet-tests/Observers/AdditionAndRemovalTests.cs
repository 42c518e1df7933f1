namespace Ferrecs.Tests.Observers;

/// <summary>What systems and observers learn of additions, removals and overwritten values.</summary>
public sealed class AdditionAndRemovalTests : WorldTest
{
    public static TheoryData<bool> Sparseness => [false, true];

    [Theory]
    [MemberData(nameof(Sparseness))]
    public void Added_shows_each_addition_once_and_no_write(bool sparse)
    {
        Entity[] all = Populate(sparse);
        List<int> seen = [];
        World.AddSystem("greet", Phase.Update, Numbers).For((in SystemContext _, in int n) => seen.Add(n))
            .Added<Health>();
        World.Progress(0);

        all[0].Write(new Health(9)).Add<Tag>();
        all[1].Remove<Health>().Add(new Health(1));
        all[3].Add(new Health(3));
        World.Progress(0);
        World.Progress(0);

        Assert.Equal([0, 1, 1, 2, 3], seen.Order());
    }

    [Theory]
    [MemberData(nameof(Sparseness))]
    public void Removed_lists_removals_and_despawns_over_skipped_frames(bool sparse)
    {
        Entity[] all = Populate(sparse);
        List<Entity> seen = [];
        SystemHandle system = World.AddSystem(
            "mourn", Phase.Update, (in SystemContext c) => seen.AddRange(c.Removed<Health>()));
        World.Progress(0);

        system.Enabled = false;
        all[2].Despawn();
        all[3].Despawn();
        World.Progress(0);
        all[0].Remove<Health>();
        system.Enabled = true;
        World.Progress(0);
        World.Progress(0);

        Assert.Equal([all[0], all[2]], seen);
    }

    [Theory]
    [MemberData(nameof(Sparseness))]
    public void OnSet_gives_the_value_that_was_overwritten(bool sparse)
    {
        Entity[] all = Populate(sparse);
        List<(int, int)> seen = [];
        World.OnSet((Entity _, Entity _, in Health old, in Health health) => seen.Add((old.Value, health.Value)));

        all[3].Add(new Health(30));
        using (World.Lock())
        {
            all[1].Write(new Health(10)).Write(new Health(11));
        }

        World.Stream<Health>().Blit(new Health(-1));

        Assert.Equal([(0, 30), (1, 10), (10, 11)], seen[..3]);
        Expect.InAnyOrder(seen[3..], (0, -1), (11, -1), (2, -1), (30, -1));
    }

    [Fact]
    public void OnSet_gives_the_object_that_was_replaced()
    {
        Entity entity = World.SpawnWith("old");
        List<(string?, string)> seen = [];
        World.OnSet((Entity _, Entity _, in string? old, in string text) => seen.Add((old, text)));

        entity.Write("new");
        World.SpawnWith("first");

        Assert.Equal([("old", "new"), (null, "first")], seen);
    }

    private Entity[] Populate(bool sparse)
    {
        if (sparse)
        {
            World.MakeSparse<Health>();
        }

        Entity[] all = SpawnRange(4);
        Array.ForEach(all[..3], entity => entity.Add(new Health(entity.Read<int>())));
        return all;
    }
}
