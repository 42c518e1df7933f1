namespace Ferrecs.Tests.Systems;

public sealed class OrderTests : ScheduleTest
{
    [Fact]
    public void The_earliest_registered_system_whose_predecessors_have_run_goes_next()
    {
        (SystemHandle a, SystemHandle b, SystemHandle c) = (Logging("a"), Logging("b"), Logging("c"));
        Logging("d").Before(b);
        Logging("e");

        Assert.Same(a, a.After(c));

        Assert.Equal("c a d b e", Frame());
        Assert.Equal(Log, World.Systems.Select(system => system.Name));
    }

    [Fact]
    public void An_edge_that_closes_a_cycle_is_refused_with_the_path()
    {
        SystemHandle a = Logging("A"), b = Logging("B").After(a), c = Logging("C").After(b);

        string path = Expect.Invalid(() => a.After(c)).Message;
        Expect.Invalid(() => a.Before(a), "A -> A");

        Assert.Matches("A -> B -> C -> A|B -> C -> A -> B|C -> A -> B -> C", path);
        Assert.Equal("A B C", Frame());
    }

    [Fact]
    public void An_edge_across_phases_or_worlds_is_refused()
    {
        using var other = new World();
        SystemHandle update = Logging("update"), render = Logging("render", Phase.Render);
        SystemHandle foreign = other.AddSystem("foreign", Phase.Update, (in SystemContext _) => { });

        Expect.EachThrows<InvalidOperationException>(
            () => render.After(update), () => render.Before(update), () => update.After(foreign));
    }

    [Fact]
    public void The_next_system_sees_the_structural_changes_of_the_last()
    {
        Entity entity = World.Spawn();
        Logging("add", then: () => Log.Add($"{entity.Add(1).Has<int>()}"));
        Logging("look", then: () => Log.Add($"{entity.Has<int>()}"));

        Assert.Equal("add False look True", Frame());
    }

    [Fact]
    public void Edits_made_during_a_phase_apply_when_it_ends()
    {
        SystemHandle a = Logging("a"), b = Logging("b");
        SystemHandle? editor = null;
        editor = Logging("edit", then: () =>
        {
            Logging("same");
            Logging("later", Phase.Render);
            a.After(b);
            editor!.Dispose();
        }).Before(a).Before(b);

        Assert.Equal("edit a b later", Frame());
        Assert.Equal("b a same later", Frame());
    }

    [Fact]
    public void Disabling_or_disposing_stops_a_system_at_once()
    {
        List<SystemHandle> victims = [];
        SystemHandle stopper = Logging("stop", then: () =>
        {
            victims[0].Enabled = false;
            victims[1].Dispose();
        });
        victims.AddRange([Logging("paused"), Logging("gone")]);
        Assert.Equal("stop", Frame());

        stopper.Dispose();
        victims[0].Enabled = true;

        Assert.Equal("paused", Frame());
        Assert.Same(victims[0], Assert.Single(World.Systems));
    }

    [Fact]
    public void A_disposed_system_frees_its_name_and_refuses_use()
    {
        SystemHandle gone = Logging("name"), other = Logging("other").After(gone);
        gone.Dispose();
        gone.Dispose();
        Logging("name");

        Expect.EachThrows<ObjectDisposedException>(
            () => gone.Run(0), () => gone.Every(1), () => gone.Parallel(), () => gone.After(other),
            () => other.After(gone), () => gone.Enabled = true);
        Assert.Equal("other name", Frame());
    }

    [Fact]
    public void Run_plays_one_system_unless_it_is_disabled()
    {
        Logging("other");
        SystemHandle system = World.AddSystem(
            "one", Phase.Update, (in SystemContext context) => Log.Add($"{(int)context.Time.Delta}"));

        system.Run(2).Enabled = false;
        system.Run(3);
        World.RunPhase(Phase.Update, 4);

        Expect.InOrder(Log, "2", "other");
    }

    [Fact]
    public void A_throwing_system_ends_the_frame_and_leaves_the_world_usable()
    {
        Entity entity = World.Spawn().Add(1);
        var failure = new FormatException();
        SystemHandle thrower = World.AddSystem("throw", Phase.Update, Numbers)
            .For((in SystemContext context, in int _) => Explode(context.Entity.Add<Tag>()));
        Logging("same phase");
        Logging("later phase", Phase.Render);

        Assert.Same(failure, Record.Exception(() => World.Progress(0)));

        Assert.Contains(nameof(Explode), failure.StackTrace, StringComparison.Ordinal);
        Assert.Equal((true, 0), (entity.Has<Tag>(), Log.Count));
        Expect.Unlocked(World);
        thrower.Dispose();
        Assert.Equal("same phase later phase", Frame());

        void Explode(Entity _) => throw failure;
    }
}
