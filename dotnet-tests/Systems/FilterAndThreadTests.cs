namespace Ferrecs.Tests.Systems;

public sealed class FilterAndThreadTests : WorldTest
{
    private const int Many = 70_000;

    [Fact]
    public void A_system_takes_a_builder_and_filters_by_tag_and_enabled_bit()
    {
        List<int> seen = [];
        SystemHandle system = World.AddSystem("see", Phase.Update, World.Query<int>().HasTag("a").NotTag("b"))
            .For((in SystemContext _, in int n) => seen.Add(n)).OnlyEnabled<int>();
        Entity[] all = SpawnRange(5);
        Array.ForEach(all[1..], entity => entity.AddTag("a"));
        all[2].AddTag("b");
        all[3].SetEnabled<int>(false);

        World.Progress(0);

        Assert.Equal([1, 4], seen.Order());
        Assert.Equal(2, system.Stats.Entities);
        Assert.Equal([all[2]], World.Query<int>().AnyTag("b").AnyTag("c").Compile());
    }

    [Fact]
    public void A_multithreaded_system_has_the_serial_result_and_does_not_see_its_own_writes()
    {
        Entity[] all = SpawnRange(Many);
        SystemHandle system = World.AddSystem("mark", Phase.Update, Numbers)
            .For(static (in SystemContext c, ref int n) => c.Entity.Emit(new Health(n++)))
            .Changed<int>().Multithreaded();
        List<int> heard = [];
        World.On((Entity _, Entity _, in Health health) => heard.Add(health.Value));

        World.Progress(0);
        SystemStats first = system.Stats;
        World.Progress(0);

        Assert.Equal(Enumerable.Range(0, Many), heard);
        Assert.Equal((Many, 0, Many), (first.Entities, system.Stats.Entities, all[^1].Read<int>()));
        Assert.True(first.LastFlush > TimeSpan.Zero && first.LastBody > TimeSpan.Zero);
        Assert.Equal((TimeSpan.Zero, first.LastFlush), (system.Stats.LastFlush, system.Stats.TotalFlush));
    }

    [Fact]
    public void Only_a_system_over_plain_rows_can_be_split_or_filtered()
    {
        SystemHandle action = World.AddSystem("action", Phase.Update, (in SystemContext _) => { });
        SystemHandle wild = World.AddSystem("wild", Phase.Update, World.Stream<int>(Match.Any))
            .For((in SystemContext _, in int _) => { });

        Assert.Throws<InvalidOperationException>(action.Multithreaded);
        Assert.Throws<InvalidOperationException>(action.OnlyEnabled<int>);
        Assert.Throws<InvalidOperationException>(wild.Multithreaded);
    }

    [Fact]
    public void A_job_of_chunks_visits_each_passing_row_once_and_no_chunk_sees_anothers_write()
    {
        Entity[] all = SpawnRange(Many);
        all[0].Add<Frozen>();
        int changed = 0;
        SystemHandle system = World.AddSystem("job", Phase.Update, (in SystemContext c) =>
            Numbers.Not(Comp<Frozen>.Plain).Chunks().Job(c.LastRun, (since, chunk) =>
            {
                Interlocked.Add(ref changed, chunk.Changed<int>(since) ? chunk.Count : 0);
                Span<int> numbers = chunk.Write<int>();
                for (int row = 0; row < chunk.Count; row++)
                {
                    numbers[row] = chunk.Entities[row].Read<int>() + 1;
                }
            }));

        World.Progress(0);
        World.Progress(0);

        Assert.Equal(Enumerable.Range(3, Many - 1).Prepend(0), all.Select(entity => entity.Read<int>()));
        Assert.Equal((Many - 1, Many - 1), (changed, system.Stats.Entities));
    }

    [Fact]
    public void Stats_count_the_rows_of_chunks()
    {
        SpawnRange(7);
        SystemHandle system = World.AddSystem("chunks", Phase.Update, (in SystemContext _) =>
        {
            foreach (EntityChunk chunk in Numbers.Chunks())
            {
                chunk.Write<int>().Clear();
            }
        });

        Assert.Equal(7, system.Run(0).Run(0).Stats.Entities);
    }
}
