namespace Ferrecs.Tests.Snapshots;

public sealed class ScheduleReplayTests : WorldTest
{
    private readonly List<string> _log = [];

    [Fact]
    public void A_system_sees_the_changes_that_it_had_yet_to_see_at_the_snapshot()
    {
        Entity seen = World.SpawnWith(1), unseen = World.SpawnWith(2, new Tag());
        World.AddSystem("Show", Phase.Update, Numbers).For((in SystemContext _, in int n) => _log.Add($"{n}"))
            .Changed<int>();
        World.Progress(0);
        unseen.Ref<int>() = 3;

        Assert.Equal(["3"], Replayed(() => seen.Ref<int>() = 4));
    }

    [Fact]
    public void A_stamp_from_the_time_that_a_restore_has_undone_sees_everything_as_changed()
    {
        World.SpawnWith(1);
        Assert.True(HasChanged(0));
        ulong before = World.NextStamp();
        using WorldSnapshot snapshot = World.Snapshot();
        ulong undone = World.NextStamp();

        World.Restore(snapshot);

        Assert.Equal((false, true, false), (HasChanged(before), HasChanged(undone), HasChanged(World.NextStamp())));

        bool HasChanged(ulong since)
        {
            foreach (EntityChunk chunk in Numbers.Chunks())
            {
                return chunk.Changed<int>(since);
            }

            return false;
        }
    }

    [Fact]
    public void Behaviors_update_in_the_same_order_and_frame_whichever_was_used_in_between()
    {
        World.AddSystem(
            "Spawn", Phase.Update, (in SystemContext _) => World.Spawn().Add(new First(_log)).Add(new Second(_log)));

        Assert.Equal(["first", "second"], Replayed(() => World.Spawn().Add(new Second(_log))));
    }

    [Fact]
    public void A_class_system_starts_again_after_a_restore_to_before_its_start()
    {
        World.AddSystem("Count", Phase.Update, new Counter(_log));

        Assert.Equal(["start", "1"], Replayed(() => { }));
    }

    [Fact]
    public void Rows_that_overflow_under_a_lock_replay_like_those_that_fit()
    {
        World.SpawnWith(1);
        World.SpawnWith(2, new Tag());
        World.AddSystem("Spawn", Phase.Update, Numbers).For((in SystemContext c, in int number) =>
        {
            _log.Add($"{number}");
            World.Template().Add(3).Add<Tag>().Spawn(number == 5 ? 100 : 0);
        }).Changed<int>();
        World.Progress(0);
        Numbers.Query[0].Ref<int>() = 5;

        Assert.Equal(["5"], Replayed(() => { }));
    }

    /// <summary>What a frame logs, which must be the same again after a restore from another future.</summary>
    private List<string> Replayed(Action mispredict)
    {
        using WorldSnapshot start = World.Snapshot();
        _log.Clear();
        World.Progress(0);
        List<string> first = [.. _log];
        World.Restore(start);
        mispredict();
        World.Progress(0);
        World.Restore(start);
        _log.Clear();
        World.Progress(0);
        Assert.Equal(first, _log);
        return first;
    }

    private sealed class First(List<string> log) : Behavior
    {
        public override void Update(FrameTime time) => log.Add("first");
    }

    private sealed class Second(List<string> log) : Behavior
    {
        public override void Update(FrameTime time) => log.Add("second");
    }

    private sealed class Counter(List<string> log) : UpdateSystemBase
    {
        public override void OnStart(World world)
        {
            log.Add("start");
            world.SetResource(0);
        }

        public override void Update(World world, FrameTime time) => log.Add($"{++world.Resource<int>()}");
    }
}
