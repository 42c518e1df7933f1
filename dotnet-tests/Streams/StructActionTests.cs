namespace Ferrecs.Tests.Streams;

public sealed class StructActionTests : WorldTest
{
    [Fact]
    public void For_keeps_the_actions_state_across_archetypes()
    {
        SpawnNumbers(1, 2, 3)[2].Add<Tag>();
        var action = new RunningTotal { Total = 10 };

        Numbers.For(action: ref action);

        Assert.Equal(16, action.Total);
        Expect.InOrder(Numbers.Visited(), 11, 13, 16);
    }

    [Fact]
    public void For_keeps_the_state_reached_before_an_exception_and_unlocks()
    {
        SpawnNumbers(5, int.MaxValue, 7);
        var action = new RunningTotal();

        Assert.Throws<OverflowException>(() => Numbers.For(ref action));

        Assert.Equal(5, action.Total);
        Expect.Unlocked(World);
    }

    [Fact]
    public void Job_works_on_copies_of_the_action()
    {
        World.Template().Add(0).Spawn(100_000);
        var action = new RunningTotal { Total = 4 };
        World.Spawn().Add(1).Add<Tag>();

        Numbers.Job(action: in action);

        Assert.Equal(4, action.Total);
        Assert.DoesNotContain(0, Numbers.Visited());
    }

    [Fact]
    public void A_wildcard_stream_cross_joins_in_For_and_is_refused_by_Job()
    {
        World.Spawn().Add(1).Add(2, World.Spawn());
        var action = new RunningTotal();

        World.Stream<int>(Match.Any).For(ref action);

        Assert.Equal(3, action.Total);
        Expect.Invalid(() => World.Stream<int>(Match.Any).Job(in action));
    }

    private struct RunningTotal : IAction<int>
    {
        public int Total { get; set; }

        public void Run(ref int comp0) => comp0 = Total = checked(Total + comp0);
    }
}
