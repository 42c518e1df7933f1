namespace Ferrecs.Tests.Streams;

public sealed class ForTests : WorldTest
{
    [Fact]
    public void For_hands_out_the_storage_itself_on_the_calling_thread()
    {
        Entity entity = World.Spawn().Add(1).Add("old");
        int caller = Environment.CurrentManagedThreadId;

        World.Stream<int, string>().For((ref int number, ref string text) =>
        {
            (number, text) = (2, "new");
            Assert.Equal(
                (2, "new", caller), (entity.Ref<int>(), entity.Ref<string>(), Environment.CurrentManagedThreadId));
        });

        Assert.Equal("new", entity.Ref<string>());
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void An_exception_stops_the_run_keeps_earlier_work_and_unlocks(bool raw)
    {
        Entity first = World.Spawn().Add(1);
        Entity second = World.Spawn().Add(2).Add<Frozen>();
        var failure = new FormatException();

        Assert.Same(
            failure,
            Record.Exception(raw ? () => Numbers.Raw(column => Fail(ref column.Span[0])) : () => Numbers.For(Fail)));

        Assert.Equal((10, 2, true), (first.Ref<int>(), second.Ref<int>(), first.Has<Tag>()));
        Expect.Unlocked(World);

        void Fail(ref int number)
        {
            number = 10;
            first.Add<Tag>();
            throw failure;
        }
    }

    [Fact]
    public void Runners_nest_on_one_stream()
    {
        SpawnNumbers(1, 2);
        Stream<int> stream = Numbers;
        List<int> pairs = [];

        stream.For((ref int outer) => stream.For(outer, (int tens, ref int ones) => pairs.Add((tens * 10) + ones)));

        Expect.InOrder(pairs, 11, 12, 21, 22);
    }

    [Fact]
    public void One_call_site_runs_whichever_delegate_it_is_given()
    {
        SpawnNumbers(0);
        ComponentAction<int>[] actions = [(ref int number) => number += 3, (ref int number) => number *= 2];

        for (int round = 0; round < 4; round++)
        {
            Numbers.For(actions[round % 2]);
        }

        Expect.InOrder(Numbers.Visited(), 18);
    }

    [Fact]
    public void Eight_components_are_reached_in_one_pass_through_the_entity()
    {
        Entity entity = World.SpawnWith(1, 2L, 3f, 4d, 5m, new Position(6), new Velocity(7), new Health(0));

        World.Stream<int, long, float, double, decimal>().For(
            (in EntityRef self, ref int a, ref long b, ref float c, ref double d, ref decimal e) =>
                self.Ref<Health>().Value = a + (int)b + (int)c + (int)d + (int)e
                    + self.Ref<Position>().Value + self.Ref<Velocity>().Value);

        Assert.Equal(new Health(28), entity.Ref<Health>());
    }
}
