namespace Ferrecs.Tests.Inheritance;

public abstract class SharedComponentTests : WorldTest
{
    private readonly Entity _animal;
    private readonly Entity _wolf;
    private readonly Entity _cub;

    /// <summary>An animal has a shared health and team. A wolf overrides the health, and a cub is a wolf.</summary>
    private SharedComponentTests(bool secondAspect)
    {
        (secondAspect ? World.AddAspect("hot") : World.Main).Owns(typeof(Health), typeof(Team), typeof(int));
        World.Share<Health>();
        World.Share<Team>();
        _animal = World.Spawn().Add<Abstract>().Add(new Health(1)).Add(Red).Add(0);
        _wolf = World.Spawn().Add<Abstract>().IsA(_animal).Add(new Health(2));
        _cub = World.Spawn().IsA(_wolf);
    }

    [Fact]
    public void Reads_find_the_nearest_base_and_see_its_edits()
    {
        Assert.Equal((new Health(2), Red), (_cub.Read<Health>(), _cub.Read<Team>()));

        _wolf.Ref<Health>().Value = 3;
        _animal.Write(Blue);

        Assert.Equal((true, 3, Blue), (_cub.TryRead(out Health health), health.Value, _cub.Read<Team>()));
    }

    [Fact]
    public void An_override_hides_the_base_until_it_is_removed()
    {
        _cub.Write(new Health(9));
        Assert.Equal((9, 2), (_cub.Read<Health>().Value, _wolf.Read<Health>().Value));

        _cub.Remove<Health>();
        Assert.Equal(2, _cub.Read<Health>().Value);
    }

    [Fact]
    public void Access_that_could_write_sees_only_owned_components()
    {
        int visits = 0;
        World.AddSystem("write", Phase.Update, World.Stream<Health>())
            .For((in SystemContext _, ref Health _) => visits++);

        World.Progress(0);

        Assert.Equal((false, 0, 0), (_cub.Has<Health>(), World.Stream<Health>().Visited().Count, visits));
        Expect.Invalid(() => _cub.Ref<Health>());
        Expect.InOrder(World.Query<int>().Not<Health>().Compile(), _cub);
    }

    [Fact]
    public void An_in_parameter_matches_inheritors_and_owners()
    {
        World.Spawn().IsA(_wolf);
        World.Spawn().IsA(_animal);
        World.Spawn().IsA(_wolf).Add(new Health(7));
        World.Spawn().Add(-1);
        World.AddSystem("read", Phase.Update, World.Stream<int, Health>())
            .For((in SystemContext _, ref int number, in Health health) => number = health.Value);

        World.Progress(0);

        Expect.InAnyOrder(Numbers.Visited(), -1, 1, 2, 2, 7);
        Assert.Equal(0, _wolf.Read<int>());
    }

    [Fact]
    public void An_edit_of_the_base_is_a_change_of_its_inheritors()
    {
        List<int> seen = [];
        World.AddSystem("watch", Phase.Update, World.Stream<int, Health>())
            .For((in SystemContext _, in int _, in Health health) => seen.Add(health.Value)).Changed<Health>();
        World.Progress(0);
        World.Progress(0);

        _wolf.Write(new Health(3));
        World.Progress(0);
        World.Progress(0);

        Expect.InOrder(seen, 2, 3);
    }

    [Fact]
    public void A_chunk_gives_an_inherited_value_once_and_no_column()
    {
        World.Spawn().Add(-1);
        List<(bool, int, int)> seen = [];

        foreach (EntityChunk chunk in Numbers.Chunks())
        {
            seen.Add((chunk.TryReadShared(out Health health), health.Value, chunk.Read<Health>().Length));
        }

        Expect.InAnyOrder(seen, (true, 2, 0), (false, 0, 0));
    }

    [Fact]
    public void A_despawned_base_leaves_copies_to_its_instances_and_passes_them_to_its_own_base()
    {
        Entity strong = World.Spawn().IsA(_wolf).Add(new Health(9));

        _wolf.Despawn();
        Assert.Equal((_animal, 2, 9), (_cub.Base, _cub.Ref<Health>().Value, strong.Ref<Health>().Value));
        Assert.Equal((false, Red), (_cub.Has<Team>(), _cub.Read<Team>()));

        _animal.Despawn();
        Assert.Equal((default, 2, Red), (_cub.Base, _cub.Ref<Health>().Value, _cub.Ref<Team>()));
    }

    [Fact]
    public void Despawning_all_bases_at_once_leaves_the_nearest_values()
    {
        World.DespawnAllWith<Abstract>();

        Assert.Equal((default, 2, Red), (_cub.Base, _cub.Ref<Health>().Value, _cub.Ref<Team>()));
    }

    [Fact]
    public void Sharing_must_precede_the_first_component_of_its_type() =>
        Expect.Invalid(() => World.Share<int>(), nameof(Int32));

    public sealed class InMain() : SharedComponentTests(secondAspect: false);

    public sealed class InSecondAspect() : SharedComponentTests(secondAspect: true);
}
